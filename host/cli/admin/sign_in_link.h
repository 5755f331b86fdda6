/* A link that signs in to the web console once.
 *
 * Its secret stands in the fragment, which a browser sends to no server or proxy. The state folder
 * keeps only its digest, as the name of an empty file whose time is when the link expires.
 * plugins/web/access.c redeems the link by removing that file. */
#ifndef HOST_CLI_ADMIN_SIGN_IN_LINK_H
#define HOST_CLI_ADMIN_SIGN_IN_LINK_H

#include <ndfc/memory.h>

enum {
    SIGN_IN_LINK_MINUTES = 15
};

/* `listen` is the web plugin's setting. free() the result. */
char *sign_in_link_new(const char *state_dir, const char *listen, ndfc_error *error);

#endif
