#include "plugins/web/origin.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/address.h"
#include "proto/prefix.h"

static char *without_port(const char *host)
{
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    return ndfc_must(strndup(host, has_port ? (size_t)(colon - host) : strlen(host)));
}

static bool is_listed(const char *host, const ndfc_value *names)
{
    for (size_t i = 0; i < ndfc_count(names); i++)
        if (strcasecmp(host, ndfc_as_text(ndfc_at(names, i))) == 0)
            return true;
    return false;
}

static bool is_our_address(const char *name, bool is_loopback)
{
    char *with_port = ndfc_format("%s:80", name);
    kit_listen address;
    bool ours = *name && kit_listen_read(with_port, "any", &address, NULL) &&
                (address.is_loopback || !is_loopback);
    free(with_port);
    return ours;
}

bool origin_host_is_ours(const char *host, const ndfc_value *names, bool is_loopback)
{
    if (!host)
        return false;
    char *name = without_port(host);
    bool ours =
        is_listed(host, names) || is_listed(name, names) || is_our_address(name, is_loopback);
    free(name);
    return ours;
}

bool origin_is_ours(const char *origin, const char *host, const ndfc_value *names)
{
    if (!has_prefix(origin, "http://") && !has_prefix(origin, "https://"))
        return false;
    const char *page_host = strchr(origin, '/') + 2;
    return strcasecmp(page_host, host) == 0 || is_listed(page_host, names);
}
