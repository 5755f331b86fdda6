/* The variables mean what they mean to curl. The choice is made here and not left to libcurl,
 * because the guard must know beforehand whether a connection goes to a proxy. */
#include "proto/net/route.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/memory.h>

#include "proto/net/libcurl.h"
#include "proto/net/ranges.h"
#include "proto/prefix.h"

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void drop_final_dots(char *name)
{
    for (size_t size = strlen(name); size && name[size - 1] == '.'; size--)
        name[size - 1] = '\0';
}

char *route_host(const char *url)
{
    CURLU *parsed = ndfc_must(libcurl.url());
    char *part = NULL;
    bool parses = libcurl.url_set(parsed, CURLUPART_URL, url, CURLU_GUESS_SCHEME) == CURLUE_OK &&
                  libcurl.url_get(parsed, CURLUPART_HOST, &part, CURLU_PUNYCODE) == CURLUE_OK;
    const char *start = parses ? part + (*part == '[') : "";
    char *host = ndfc_format("%.*s", (int)strcspn(start, "]"), start);
    drop_final_dots(host);
    libcurl.free(part);
    libcurl.url_cleanup(parsed);
    return host;
}

static bool is_listed(const char *host, const char *list)
{
    char *entries = ndfc_strdup(list);
    char *rest = entries;
    bool found = false;
    for (char *entry; !found && (entry = strsep(&rest, ", \t"));) {
        drop_final_dots(entry);
        found = strcmp(entry, "*") == 0 || host_is_within(host, entry + (*entry == '.'));
    }
    free(entries);
    return found;
}

const char *route_proxy(const char *url)
{
    /* A connection to 0.0.0.0 or :: reaches this machine too. */
    static const char loopback[] = "localhost, 127.0.0.0/8, ::1, ::ffff:127.0.0.0/104, 0.0.0.0, ::";
    const char *general = variable("all_proxy", variable("ALL_PROXY", ""));
    const char *proxy = has_prefix_in_any_case(url, "https:")
                            ? variable("https_proxy", variable("HTTPS_PROXY", general))
                            : variable("http_proxy", general);
    if (!*proxy)
        return "";
    char *host = route_host(url);
    bool is_direct = !*host || is_listed(host, loopback) ||
                     is_listed(host, variable("no_proxy", variable("NO_PROXY", "")));
    free(host);
    return is_direct ? "" : proxy;
}

const char *route_ca_file(void)
{
    return variable("SSL_CERT_FILE", NULL);
}
