/* Asking the running host, for a command that has nothing to do until the answer comes. */
#ifndef HOST_CLI_REMOTE_H
#define HOST_CLI_REMOTE_H

#include "cli/cli.h"
#include "proto/wire.h"

typedef struct remote remote;

/* Gives the method's answer, or says on stderr why there is none and gives NULL. `params` may be
 * NULL. The first request connects, and cli_main closes the connection. */
ndfc_value *remote_ask_take(cli_call *call, const char *method, ndfc_value *params);

void remote_close(remote *remote); /* accepts NULL */

/* For a command with a loop of its own: dials `socket` (from daemon/paths.h) in the call's state
 * folder. */
wire *remote_dial(const cli_call *call, struct uv_loop_s *loop, wire_role role, const char *socket,
                  const wire_handlers *handlers, void *context, ndfc_error *error);

/* What a wire_answered callback was given, as the reason why there is no answer, or as NULL. The
 * answer is then the frame's "ok". */
const char *remote_refusal(wire_outcome outcome, const ndfc_value *frame, const char *problem);

#endif
