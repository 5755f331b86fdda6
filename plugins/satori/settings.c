#include "plugins/satori/settings.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/url.h"
#include "proto/prefix.h"

char *settings_url(const char *given, ndfc_error *error)
{
    char *web = kit_socket_as_web(given);
    char *url = kit_base_url(web, NULL);
    free(web);
    if (!url) {
        ndfc_fail(error, *given
                             ? "url must be an address such as http://127.0.0.1:5140/satori, with "
                               "no user name, query or fragment"
                             : "set url in [plugin.satori]");
        return NULL;
    }
    char *path = strchr(strstr(url, "://") + strlen("://"), '/');
    for (char *at = path; at; at = strchr(at + 1, '/')) {
        if (strcasecmp(at, "/v1") == 0 || strcasecmp(at, "/v1/events") == 0) {
            *at = '\0';
            break;
        }
    }
    return url;
}

char *settings_token(const char *given)
{
    const char *bare = after_prefix_in_any_case(given, "Bearer ");
    char *token = ndfc_text_trim(bare ? bare : given);
    for (const char *at = token; *at; at++) {
        if ((unsigned char)*at < ' ') {
            free(token);
            return NULL;
        }
    }
    return token;
}

const char *settings_stray_owner(const ndfc_value *owners)
{
    for (size_t i = 0; i < ndfc_count(owners); i++) {
        const char *owner = ndfc_as_text(ndfc_at(owners, i));
        const char *person = after_prefix_in_any_case(owner, "satori:");
        if (person && person[strcspn(person, ":/")] != '/')
            return owner;
    }
    return NULL;
}
