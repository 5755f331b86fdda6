#include "plugins/discord/buckets.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/discord/latest.h"
#include "proto/prefix.h"

enum {
    MAX_ENTRIES = 1000, /* of each map; past that the oldest is forgotten */
};

/* No second holds more than 50 of these. */
static const kit_rate overall_rate = {.interval_ms = 25, .burst = 10};

static const char *after_part(const char *slash)
{
    return *slash == '/' ? slash + 1 + strcspn(slash + 1, "/?") : slash;
}

static bool is_for_interaction(const char *path)
{
    return has_prefix(path, "/interactions/") || has_prefix(path, "/webhooks/");
}

/* The end of the path's channel, server or webhook, if it starts with one. */
static const char *after_resource(const char *path)
{
    const char *after_id = after_part(after_part(path));
    if (is_for_interaction(path))
        return after_part(after_id);
    return has_prefix(path, "/channels/") || has_prefix(path, "/guilds/") ? after_id : path;
}

/* The method and the path without what varies: ids, tokens and emoji. */
static char *route_of(const char *method, const char *path)
{
    const char *rest = after_resource(path);
    ndfc_buffer route = {0};
    ndfc_buffer_printf(&route, "%s %.*s", method, (int)(after_part(path) - path), path);
    for (const char *part = rest; *part == '/'; part = after_part(part)) {
        size_t size = (size_t)(after_part(part) - part);
        bool is_word = strspn(part + 1, "abcdefghijklmnopqrstuvwxyz-@") == size - 1;
        ndfc_buffer_add(&route, part, is_word ? size : 1);
    }
    return ndfc_buffer_finish(&route);
}

static char *limit_key(const buckets *buckets, const char *method, const char *path)
{
    char *route = route_of(method, path);
    const char *name = ndfc_get_text(buckets->names, route);
    char *key =
        ndfc_format("%s %.*s", *name ? name : route, (int)(after_resource(path) - path), path);
    free(route);
    return key;
}

static void set_limit(buckets *buckets, const char *key, int64_t remaining, int64_t reset_at)
{
    latest_set_take(&buckets->limits, MAX_ENTRIES, key,
                    NDFC_MAP({"remaining", ndfc_int(remaining)}, {"reset_at", ndfc_int(reset_at)}));
}

int64_t buckets_claim(buckets *buckets, const char *method, const char *path, int64_t now)
{
    char *key = limit_key(buckets, method, path);
    int64_t remaining = ndfc_get_int(ndfc_get(buckets->limits, key), "remaining");
    int64_t reset_at = ndfc_get_int(ndfc_get(buckets->limits, key), "reset_at");
    bool counts_overall = !is_for_interaction(path);
    int64_t wait = counts_overall ? kit_pace_wait(&buckets->overall, overall_rate, now) : 0;
    if (remaining <= 0 && reset_at - now > wait)
        wait = reset_at - now;

    if (wait == 0 && reset_at > now)
        set_limit(buckets, key, remaining - 1, reset_at);
    if (wait == 0 && counts_overall)
        kit_pace_spend(&buckets->overall, overall_rate, now);
    free(key);
    return wait;
}

void buckets_learn(buckets *buckets, const char *method, const char *path, bucket_news news,
                   int64_t now)
{
    if (news.is_global) {
        kit_pace_hold(&buckets->overall, now + news.retry_after_ms);
        return;
    }
    if (*news.name) {
        char *route = route_of(method, path);
        latest_set_take(&buckets->names, MAX_ENTRIES, route, ndfc_text(news.name));
        free(route);
    }
    char *key = limit_key(buckets, method, path);
    if (news.retry_after_ms > 0)
        set_limit(buckets, key, 0, now + news.retry_after_ms);
    else if (news.reset_after_ms > 0)
        set_limit(buckets, key, news.remaining, now + news.reset_after_ms);
    free(key);
}

void buckets_clear(buckets *buckets)
{
    ndfc_free(buckets->names);
    ndfc_free(buckets->limits);
    *buckets = (struct buckets){0};
}
