#include "plugins/onebot/repeats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <sha1.h>

#include <ndfc/json.h>

static uint64_t digest_of(const ndfc_value *event)
{
    char *json = ndfc_json_write(event, NDFC_JSON_SORTED);
    uint8_t whole[SHA1_DIGEST_LENGTH];
    SHA1_CTX hash;
    SHA1Init(&hash);
    SHA1Update(&hash, (const uint8_t *)json, strlen(json));
    SHA1Final(whole, &hash);
    free(json);
    uint64_t digest = 0;
    memcpy(&digest, whole, sizeof digest);
    return digest;
}

char *repeats_name(repeats *self, int64_t connection, const ndfc_value *event)
{
    struct repeats_entry entry = {digest_of(event), connection, 1};
    unsigned highest = 0;
    for (size_t i = 0; i < REPEATS_KEPT; i++) {
        const struct repeats_entry *old = &self->recent[i];
        if (old->digest != entry.digest)
            continue;
        if (old->connection == connection && old->count >= entry.count)
            entry.count = old->count + 1;
        highest = old->count > highest ? old->count : highest;
    }
    self->recent[self->total++ % REPEATS_KEPT] = entry;
    if (entry.count <= highest)
        return NULL;
    return ndfc_format("%016" PRIx64 "-%u", entry.digest, entry.count);
}
