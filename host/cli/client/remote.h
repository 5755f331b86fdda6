/* A command's connection to the host. The first request connects, and cli_main closes what was
 * opened. */
#ifndef HOST_CLI_CLIENT_REMOTE_H
#define HOST_CLI_CLIENT_REMOTE_H

#include "cli/cli.h"
#include "proto/wire.h"
#include "store/store.h"

typedef struct remote remote;

enum {
    REMOTE_PAGE = 500 /* the most that the host lists at once */
};

/* Runs the loop until the method's answer comes; so never call it from a callback. Where there is
 * no answer it says why on stderr and gives NULL. `params` may be NULL. */
ndfc_value *remote_ask_take(cli_call *call, const char *method, ndfc_value *params);

/* The same, with the reason left in `error`. */
ndfc_value *remote_try_take(cli_call *call, const char *method, ndfc_value *params,
                            ndfc_error *error);

/* `add_plugin`, to be run in our working folder. */
ndfc_value *remote_add_plugin(cli_call *call, const char *spec);

/* The host's database, for reading, whether or not the host runs. NULL is a failure that has been
 * reported. */
store *remote_store(cli_call *call);

void remote_close(remote *remote); /* accepts NULL */

/* For a command that does several things at once */

struct uv_loop_s *remote_loop(cli_call *call);

/* The control socket; it is dialled again if its host has exited. Never call this from a
 * callback. */
wire *remote_control(cli_call *call, ndfc_error *error);

/* Dials `socket` (from base/paths.h) in the call's state folder. */
wire *remote_dial(cli_call *call, wire_role role, const char *socket, const wire_handlers *handlers,
                  void *context, ndfc_error *error);

/* Ends the wait of remote_ask_take, if there is one, with an error. */
void remote_interrupt(cli_call *call);

#endif
