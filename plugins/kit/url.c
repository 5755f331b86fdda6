#include "plugins/kit/url.h"

#include <curl/curl.h>
#include <string.h>

char *kit_url_escape(const char *text)
{
    char *escaped = ndfc_must(curl_easy_escape(NULL, text, 0));
    char *copy = ndfc_strdup(escaped);
    curl_free(escaped);
    return copy;
}

static bool is_base_url(const char *text)
{
    if (!kit_is_web_address(text))
        return false;

    CURLU *url = ndfc_must(curl_url());
    bool parses = curl_url_set(url, CURLUPART_URL, text, CURLU_DISALLOW_USER) == CURLUE_OK;
    curl_url_cleanup(url);
    return parses && !strpbrk(text, "?#");
}

char *kit_base_url(const char *text, ndfc_error *error)
{
    if (!is_base_url(text)) {
        ndfc_fail(error, "base_url must be an address such as https://example.org, with no user "
                         "name, query or fragment");
        return NULL;
    }
    char *url = ndfc_strdup(text);
    for (size_t size = strlen(url); url[size - 1] == '/'; size--)
        url[size - 1] = '\0';
    return url;
}
