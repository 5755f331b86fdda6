#include "plugins/mcp/url.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/url.h"
#include "proto/net/libcurl.h"
#include "proto/secret.h"

/* A server may quote a key as it was sent, or decoded. */
static void hide_keys(const char *url)
{
    ndfc_value *keys = secret_keys_in_url(url);
    for (size_t i = 0; i < ndfc_count(keys); i++) {
        const char *key = ndfc_as_text(ndfc_at(keys, i));
        char *decoded = ndfc_must(libcurl.easy_unescape(NULL, key, 0, NULL));
        secret_add(key);
        secret_add(decoded);
        libcurl.free(decoded);
    }
    ndfc_free(keys);
}

bool url_accept(const char *url, ndfc_error *error)
{
    if (!libcurl_load())
        return ndfc_fail(error, "libcurl.so.4 cannot be loaded");
    CURLU *parsed = ndfc_must(libcurl.url());
    bool parses =
        kit_is_web_address(url) && libcurl.url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    libcurl.url_cleanup(parsed);
    hide_keys(url);
    return parses || ndfc_fail(error, "expected an address such as https://example.org/mcp");
}

static const char *path_of(const char *url)
{
    const char *scheme_end = *url == '/' ? NULL : strstr(url, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : url;
    return host + strcspn(host, "/?#");
}

char *url_mend_slash(const char *url, const char *location)
{
    int size = (int)strcspn(url, "?#");
    bool has_slash = url[size - 1] == '/';
    char *mended = ndfc_format("%.*s%s%s", size - has_slash, url, has_slash ? "" : "/", url + size);
    const char *ours = path_of(mended);
    const char *theirs = path_of(location);
    size_t length = strcspn(ours, "?#");
    if (length == strcspn(theirs, "?#") && strncmp(ours, theirs, length) == 0)
        return mended;
    free(mended);
    return NULL;
}
