#include "llm/apis/api.h"

#include <string.h>
#include <strings.h>

#include <ndfc/text.h>

#include "llm/stream.h"

static const api apis[] = {
    {"chat", "", "/chat/completions", .join = chat_join},
    {"anthropic", "/v1", "/messages", anthropic_headers, anthropic_translate, anthropic_completion,
     anthropic_join},
    {"responses", "", "/responses", NULL, responses_translate, responses_completion,
     responses_join},
};

const api *api_at(size_t index)
{
    return index < NDFC_COUNT(apis) ? &apis[index] : NULL;
}

const api *api_named(const char *name)
{
    for (size_t i = 0; name && i < NDFC_COUNT(apis); i++)
        if (strcasecmp(name, apis[i].name) == 0)
            return &apis[i];
    return &apis[0];
}

static size_t size_without(const char *url, size_t size, const char *end)
{
    bool found = size >= strlen(end) && memcmp(url + size - strlen(end), end, strlen(end)) == 0;
    return found ? size - strlen(end) : size;
}

char *api_url(const api *api, const char *base_url)
{
    size_t size = strcspn(base_url, "?");
    const char *query = base_url + size;
    while (size && base_url[size - 1] == '/')
        size--;
    size_t base = size_without(base_url, size, api->route);
    if (base < size)
        return ndfc_format("%.*s%s", (int)size, base_url, query);
    base = size_without(base_url, size, api->version);
    return ndfc_format("%.*s%s%s%s", (int)base, base_url, api->version, api->route, query);
}

ndfc_value *api_completion(const ndfc_value *body)
{
    ndfc_value *completion = NULL;
    for (size_t i = 0; i < NDFC_COUNT(apis) && !completion && !ndfc_get(body, "choices"); i++)
        completion = apis[i].completion ? apis[i].completion(body) : NULL;
    return completion ? completion : ndfc_share(body);
}

ndfc_value *api_join(const ndfc_value *events)
{
    ndfc_value *body = NULL;
    for (size_t i = 0; i < NDFC_COUNT(apis) && !body; i++)
        body = apis[i].join(events);
    /* A relay may send a whole answer as its only event. */
    const ndfc_value *first = ndfc_at(events, 0);
    bool is_alone = ndfc_count(events) == 1 || stream_is_done(ndfc_at(events, 1));
    bool is_whole = ndfc_get(first, "output") || ndfc_is(first, "type", "message");
    return !body && is_alone && is_whole ? ndfc_share(first) : body;
}
