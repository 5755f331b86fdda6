/* The bans of every group, as ban.h describes them. The host stores them, so that after a restart
 * the lifting of one kind does not seem to lift the other. */
#ifndef PLUGINS_ONEBOT_BANS_H
#define PLUGINS_ONEBOT_BANS_H

#include <ndfc.h>

#include "plugins/onebot/ban.h"
#include "plugins/onebot/reader.h"

typedef struct bans bans;

bans *bans_new(ndfc_plugin *plugin);
void bans_free(bans *self); /* in the stop function */

ban bans_of(const bans *self, const char *stream_id);

/* Reads an event that changes a ban, into the params of a `notify` or NULL. It is applied only when
 * the reader has no question left. */
ndfc_value *bans_read(bans *self, reader *reader, const ndfc_value *event, const char *id);

#endif
