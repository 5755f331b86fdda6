/* Listings of any length, which the host gives a page at a time. Each function reports its own
 * failure and then returns NULL. */
#ifndef HOST_CLI_CLIENT_PAGES_H
#define HOST_CLI_CLIENT_PAGES_H

#include "cli/cli.h"

/* The latest `count` rows of `messages`, `records`, `replies` or `state`, the newest first; or
 * the soonest of `jobs`. */
ndfc_value *pages_latest_take(cli_call *call, const char *method, ndfc_value *params,
                              int64_t count);

/* All the rows of `documents`, the oldest first. */
ndfc_value *pages_documents_take(cli_call *call, ndfc_value *params);

/* As many as --limit asks for, in the method's own order. It says on stderr if there are more. */
ndfc_value *pages_list_take(cli_call *call, const char *method, ndfc_value *params);

#endif
