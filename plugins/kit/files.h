/* The files of a message that are yet to be downloaded: those of its pictures and attachments, and
 * of its quote's, that have a "url". Pure. */
#ifndef PLUGINS_KIT_FILES_H
#define PLUGINS_KIT_FILES_H

#include <ndfc/value.h>

enum {
    KIT_SMALL_FILE_BYTES = 64 * 1024, /* the host reads such a file if it turns out to be text */
};

ndfc_value *kit_files_wanted(const ndfc_value *message);

/* A copy of the message with no addresses in it. `loaded` holds the bytes of the wanted files, in
 * their order, with nil for one that is missing. It may end early. */
ndfc_value *kit_files_fill(const ndfc_value *message, const ndfc_value *loaded);

#endif
