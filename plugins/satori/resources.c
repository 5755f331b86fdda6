#include "plugins/satori/resources.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/url.h"
#include "plugins/satori/ids.h"

enum {
    MAX_ADDRESS_BYTES = 8192,
    DECODINGS = 2, /* how often a server may undo the escapes that an address came with */
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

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
 * only an upload is a file: `_api` makes calls in the bot's name. */
static bool is_internal_file(const char *address)
{
    const char *account = strchr(address, '/');
    const char *path = account ? strchr(account + 1, '/') : NULL;
    if (!path || path[1] == '/')
        return false;
    return path[1] != '_' || (starts_with(path, "/_tmp/") && !strchr(path + strlen("/_tmp/"), '/'));
}

/* A listed https://cdn.example does not cover https://cdn.example.org. */
static bool is_listed(const resources *self, const char *address)
{
    for (size_t i = 0; i < ndfc_count(self->proxy_urls); i++) {
        const char *start = ndfc_as_text(ndfc_at(self->proxy_urls, i));
        const char *host = strstr(start, "://");
        if (host && starts_with(address, start) &&
            (strchr(host + strlen("://"), '/') || address[strlen(start)] == '/'))
            return true;
    }
    return false;
}

/* A stranger may have written the address, and the server does not check where it leads. */
static bool is_for_proxy(const resources *self, const char *source)
{
    ndfc_value *form = ndfc_text(source);
    bool is_sound = true;
    for (int i = 0; is_sound && i <= DECODINGS; i++) {
        const char *address = ndfc_as_text(form);
        is_sound = !strstr(address, "/..") && !strstr(address, "/./") && !strchr(address, '\\') &&
                   (starts_with(address, "internal:") ? is_internal_file(address)
                                                      : is_listed(self, address));
        ndfc_replace_take(&form, ids_unescape(address, ndfc_size(form)));
    }
    ndfc_free(form);
    return is_sound;
}

static ndfc_value *address_of(const resources *self, const char *given)
{
    bool is_wrapped = starts_with(given, self->proxy);
    const char *inner = is_wrapped ? given + strlen(self->proxy) : given;
    ndfc_value *source = is_wrapped ? ids_unescape(inner, strlen(inner)) : ndfc_text(given);
    ndfc_value *address = NULL;
    if (is_for_proxy(self, ndfc_as_text(source))) {
        char *path = ids_escape(ndfc_as_text(source), "?#\"<>[]^`{|}");
        address = ndfc_textf("%s%s", self->proxy, path);
        free(path);
    } else if (!is_wrapped && kit_is_web_address(given)) {
        address = ndfc_share(source);
    }
    ndfc_free(source);
    return address;
}

void resources_locate(const resources *self, ndfc_value *file, const char *source, size_t limit)
{
    bool is_lower = limit && limit < self->max_bytes;
    if (starts_with(source, "data:")) {
        ndfc_value *data = decode_data(source, is_lower ? limit : self->max_bytes);
        if (data)
            ndfc_set_take(file, "data", data);
        return;
    }
    ndfc_value *address = strlen(source) <= MAX_ADDRESS_BYTES ? address_of(self, source) : NULL;
    if (address)
        ndfc_set_take(file, "url", address);
    if (address && is_lower)
        ndfc_set_take(file, "max_bytes", ndfc_int((int64_t)limit));
}
