#include "plugins/satori/resources.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/url.h"
#include "plugins/satori/ids.h"
#include "proto/prefix.h"

enum {
    MAX_ADDRESS_BYTES = 8192,
    DECODINGS = 2, /* how often a server may undo the escapes that an address came with */
};

static ndfc_value *decode_data(const char *source, size_t limit)
{
    static const char mark[] = ";base64,";
    const char *found = strstr(source, mark);
    if (!found || strlen(found + strlen(mark)) / 4 * 3 > limit + 2)
        return NULL;
    ndfc_value *data = ndfc_from_base64(found + strlen(mark));
    if (ndfc_size(data) > limit)
        ndfc_replace_take(&data, NULL);
    return data;
}

/* In internal:PLATFORM/ACCOUNT/PATH, a path with an underscore first is the server's own. Of those,
 * only an upload is a file: `_api` makes calls in the bot's name. And satori-python's OneBot
 * adapter fetches a path that is itself an address, wherever that leads. */
static bool is_internal_file(const char *address)
{
    const char *platform = address + strlen("internal:");
    const char *account = platform + strcspn(platform, "/?");
    const char *slash = *account == '/' ? account + 1 + strcspn(account + 1, "/?") : "";
    if (strchr("./", *platform) || *slash != '/')
        return false;
    const char *path = slash + 1;
    if (has_prefix(path, "_tmp/"))
        return !strpbrk(path + strlen("_tmp/"), "/:");
    return !strchr("_/ ", *path) && path[strcspn(path, ":/?")] != ':';
}

/* A listed https://cdn.example does not cover https://cdn.example.org. */
static bool is_listed(const resources *self, const char *address)
{
    for (size_t i = 0; i < ndfc_count(self->proxy_urls); i++) {
        const char *start = ndfc_as_text(ndfc_at(self->proxy_urls, i));
        const char *host = strstr(start, "://");
        if (host && host[strlen("://")] && has_prefix(address, start) &&
            (strchr(host + strlen("://"), '/') || address[strlen(start)] == '/'))
            return true;
    }
    return false;
}

/* Whether every server reads the path as it is written. Some drop a tab, as in "/.\t./". */
static bool is_plain(const char *address)
{
    return !strpbrk(address, "\\\t\r\n") && !strstr(address, "%00") && !strstr(address, "/..") &&
           !strstr(address, "/./");
}

/* A stranger may have written the address, and the server does not check where it leads. */
static bool is_for_proxy(const resources *self, const char *source)
{
    ndfc_value *form = ndfc_text(source);
    bool is_sound = true;
    for (int i = 0; is_sound && i <= DECODINGS; i++) {
        const char *address = ndfc_as_text(form);
        is_sound =
            is_plain(address) && (has_prefix(address, "internal:") ? is_internal_file(address)
                                                                   : is_listed(self, address));
        ndfc_replace_take(&form, ids_unescape(address, ndfc_size(form)));
    }
    ndfc_free(form);
    return is_sound;
}

#define NOT_IN_PATH "?#\"<>[]^`{|}"

/* Koishi's proxy refuses internal: addresses, and serves them under /v1/internal/ instead. */
static ndfc_value *internal_route(const resources *self, const char *address)
{
    const char *query = address + strcspn(address, "?");
    char *path = ndfc_must(strndup(address, (size_t)(query - address)));
    char *escaped = ids_escape(path + strlen("internal:"), NOT_IN_PATH);
    ndfc_value *route = ndfc_textf("%sinternal/%s%s", self->api, escaped, query);
    free(escaped);
    free(path);
    return route;
}

static void set_addresses(const resources *self, ndfc_value *file, const char *given)
{
    bool is_own = has_prefix(given, self->api);
    const char *route = is_own ? given + strlen(self->api) : "";
    const char *inner = has_prefix(route, "proxy/") ? route + strlen("proxy/") : "";
    ndfc_value *source = *inner ? ids_unescape(inner, strlen(inner)) : ndfc_text(given);
    const char *address = ndfc_as_text(source);
    if (is_for_proxy(self, address)) {
        char *path = ids_escape(address, NOT_IN_PATH);
        ndfc_set_take(file, "url", ndfc_textf("%sproxy/%s", self->api, path));
        free(path);
        if (has_prefix(address, "internal:"))
            ndfc_set_take(file, "other_url", internal_route(self, address));
    } else if (!is_own && kit_is_web_address(given)) {
        ndfc_set(file, "url", source);
    }
    ndfc_free(source);
}

void resources_locate(const resources *self, ndfc_value *file, const char *source, size_t limit)
{
    bool is_lower = limit && limit < self->max_bytes;
    if (has_prefix(source, "data:")) {
        ndfc_value *data = decode_data(source, is_lower ? limit : self->max_bytes);
        if (data)
            ndfc_set_take(file, "data", data);
        return;
    }
    if (strlen(source) <= MAX_ADDRESS_BYTES)
        set_addresses(self, file, source);
    if (is_lower && ndfc_has(file, "url"))
        ndfc_set_take(file, "max_bytes", ndfc_int((int64_t)limit));
}
