/* The bot's presence on one server: it registers, joins, stays alive, and redials when it must. */
#ifndef PLUGINS_IRC_SESSION_H
#define PLUGINS_IRC_SESSION_H

#include "plugins/irc/feed.h"
#include "plugins/irc/settings.h"
#include "plugins/kit/deliverer.h"

typedef struct irc_session irc_session;

irc_session *irc_session_new(ndfc_plugin *plugin, const irc_settings *settings, irc_feed *feed);
void irc_session_free(irc_session *session); /* kit_deliverer_free settles the open pieces */

const char *irc_session_nick(const irc_session *session);
void irc_session_send(irc_session *session, kit_piece *piece);
ndfc_answer irc_session_call(irc_session *session, ndfc_call *call); /* `call_platform` */

/* The channel or nickname that the params of `deliver` or `call_platform` are for. */
const char *irc_target_of(const ndfc_value *params);

#endif
