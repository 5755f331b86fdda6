/* Reactions, members who come and go, and the bot's own timeout, as notices. Pure.
 *
 * A timeout holds in a whole server, where the host knows a conversation for each channel. So the
 * channels that had a message lately are told at once, and any other before its next message. For
 * each such server, `timeouts` has {until, streams}: when it ends, and which have been told. */
#ifndef PLUGINS_DISCORD_NOTICES_H
#define PLUGINS_DISCORD_NOTICES_H

#include "plugins/discord/dispatch.h"

void discord_notices_read(dispatch_reader *reader, const char *type, const ndfc_value *event,
                          const char *event_id);

#endif
