/* The stickers that are there now. It follows the folder, and tells the log and `status`. */
#ifndef PLUGINS_STICKERS_SHELF_H
#define PLUGINS_STICKERS_SHELF_H

#include <ndfc.h>

#include "plugins/stickers/folder.h"

typedef struct shelf {
    folder folder;
    ndfc_value *files; /* as last listed */
    ndfc_value *stickers;
    ndfc_value *problems; /* as last logged */
} shelf;

void shelf_open(shelf *shelf, const ndfc_value *setup);
void shelf_clear(shelf *shelf);

/* Looks at the folder again, and gives whether anything in it has changed. */
bool shelf_refresh(shelf *shelf, ndfc_plugin *plugin);

#endif
