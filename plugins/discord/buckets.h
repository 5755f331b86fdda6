/* Discord's rate limits, as its answers teach them. Pure: the caller gives the time.
 *
 * Routes that Discord gives one bucket share a limit, which holds for each channel, server or
 * webhook apart. Besides, a bot may make 50 requests a second in all. */
#ifndef PLUGINS_DISCORD_BUCKETS_H
#define PLUGINS_DISCORD_BUCKETS_H

#include <ndfc/value.h>

#include "plugins/kit/pace.h"

/* Start from {0}. */
typedef struct buckets {
    kit_pace overall;
    ndfc_value *names;  /* of the bucket, by route */
    ndfc_value *limits; /* {remaining, reset_at}, by bucket and channel */
} buckets;

/* What one answer says of the limits. */
typedef struct bucket_news {
    const char *name; /* or "" */
    int64_t remaining;
    int64_t reset_after_ms; /* 0 if it says nothing */
    int64_t retry_after_ms; /* of a 429 */
    bool is_global;
} bucket_news;

/* Milliseconds until this request may be made. If that is 0, it counts as made. */
int64_t buckets_claim(buckets *buckets, const char *method, const char *path, int64_t now);

void buckets_learn(buckets *buckets, const char *method, const char *path, bucket_news news,
                   int64_t now);
void buckets_clear(buckets *buckets);

#endif
