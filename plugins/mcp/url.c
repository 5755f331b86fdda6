#include "plugins/mcp/url.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/url.h"
#include "proto/net/libcurl.h"
#include "proto/secret.h"

enum {
    LONG_PART = 16,
};

static bool is_named_like_key(const char *name)
{
    static const char *const words[] = {"key", "token", "secret", "auth", "pass", "sig"};
    for (size_t i = 0; i < NDFC_COUNT(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

static void hide_if_long(const char *part)
{
    if (strlen(part) >= LONG_PART && strpbrk(part, "0123456789"))
        secret_add(part);
}

static void hide_in_path(char *path)
{
    while (path)
        hide_if_long(strsep(&path, "/"));
}

static void hide_in_query(char *query)
{
    while (query) {
        char *value = strsep(&query, "&");
        const char *name = strsep(&value, "=");
        if (value && is_named_like_key(name))
            secret_add(value);
        else
            hide_if_long(value ? value : name);
    }
}

/* A server may quote a part as it was sent, or decoded. */
static void hide_keys(CURLU *parsed, unsigned flags)
{
    char *password = NULL;
    char *path = NULL;
    char *query = NULL;
    libcurl.url_get(parsed, CURLUPART_PASSWORD, &password, flags);
    libcurl.url_get(parsed, CURLUPART_PATH, &path, flags);
    libcurl.url_get(parsed, CURLUPART_QUERY, &query, flags);
    secret_add(password);
    hide_in_path(path);
    hide_in_query(query);
    libcurl.free(password);
    libcurl.free(path);
    libcurl.free(query);
}

bool url_accept(const char *url, ndfc_error *error)
{
    if (!libcurl_load())
        return ndfc_fail(error, "libcurl.so.4 cannot be loaded");
    CURLU *parsed = ndfc_must(libcurl.url());
    bool parses =
        kit_is_web_address(url) && libcurl.url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    if (parses) {
        hide_keys(parsed, 0);
        hide_keys(parsed, CURLU_URLDECODE);
    }
    libcurl.url_cleanup(parsed);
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
