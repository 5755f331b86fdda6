/* Who may come in: the holder of a token, or a browser that has signed in with the operator's or
 * with a link from `ndfc-host console`.
 *
 * Sessions are kept as digests in the state folder. They outlast a restart, and end when the token
 * changes. */
#ifndef PLUGINS_WEB_ACCESS_H
#define PLUGINS_WEB_ACCESS_H

#include "plugins/web/server.h"

/* Each may do what those before it may. */
typedef enum role {
    ROLE_ANONYMOUS,
    ROLE_CLIENT, /* holds the API token */
    ROLE_OPERATOR,
} role;

typedef struct access_control access_control;

/* Makes the token's file if `token_env` is empty and there is none. Logs where the token is. */
access_control *access_new(const ndfc_plugin *plugin, int port, ndfc_error *error);
void access_free(access_control *auth);

role access_role(const access_control *auth, const request *request);
void access_sign_in(access_control *auth, request *request);
void access_sign_out(access_control *auth, request *request);

/* That many random bytes, at most 32, in hexadecimal. free() it. */
char *access_random_word(size_t size);

#endif
