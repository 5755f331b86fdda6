/* Looking things up: from the running host, or else straight from its database. Each function
 * reports its own failure and then returns NULL. */
#ifndef HOST_CLI_CLIENT_LOOKUP_H
#define HOST_CLI_CLIENT_LOOKUP_H

#include "cli/cli.h"

/* Makes local times, and so the days of costs, those of [bot] timezone. A config that cannot be
 * read leaves the system's. lookup_take calls it. */
void lookup_use_zone(const cli_call *call);

/* One of the methods of chat/methods/report.h. */
ndfc_value *lookup_take(cli_call *call, const char *method, ndfc_value *params);

/* Params for a listing, from the call's --stream, --state, --status, --plugin, --limit, --offset.
 */
ndfc_value *lookup_filters(const cli_call *call);

/* The item of `conversations` with this stream id, or the only one whose id holds it. */
ndfc_value *lookup_conversation(cli_call *call, const char *stream);

/* Whether this is a whole stream id, or NULL for none given. Otherwise it reports an error, so that
 * a mistyped id does not look like an empty conversation. */
bool lookup_check_stream(cli_call *call, const ndfc_value *stream);

#endif
