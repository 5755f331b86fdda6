#include "plugins/alive/memory.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/words/words.h"

static bool is_taste(const ndfc_value *impression)
{
    return ndfc_is(impression, "kind", "likes") || ndfc_is(impression, "kind", "dislikes");
}

static bool same_thing(const ndfc_value *one, const ndfc_value *other)
{
    return words_are_same(ndfc_get_text(one, "text"), ndfc_get_text(other, "text"));
}

static bool replaces(const ndfc_value *later, const ndfc_value *earlier)
{
    /* A retraction removes a like, but not a dislike of the same thing. */
    if (ndfc_is(later, "kind", "retracts"))
        return !ndfc_is(earlier, "kind", "dislikes") && same_thing(later, earlier);
    if (is_taste(later))
        return is_taste(earlier) && same_thing(later, earlier);
    return ndfc_is(earlier, "kind", ndfc_get_text(later, "kind"));
}

ndfc_value *memory_add(const ndfc_value *kept, const ndfc_value *found)
{
    ndfc_value *memory = memory_latest(kept, MEMORY_SIZE);
    for (size_t i = 0; i < ndfc_count(found); i++) {
        const ndfc_value *added = ndfc_at(found, i);
        ndfc_value *next = ndfc_list();
        for (size_t k = 0; k < ndfc_count(memory); k++)
            if (!replaces(added, ndfc_at(memory, k)))
                ndfc_push(next, ndfc_at(memory, k));
        if (!ndfc_is(added, "kind", "retracts"))
            ndfc_push(next, added);
        ndfc_replace_take(&memory, memory_latest(next, MEMORY_SIZE));
        ndfc_free(next);
    }
    return memory;
}

ndfc_value *memory_latest(const ndfc_value *kept, size_t count)
{
    size_t excess = ndfc_count(kept) > count ? ndfc_count(kept) - count : 0;
    ndfc_value *latest = ndfc_list();
    for (size_t i = 0; count && i < ndfc_count(kept); i++) {
        if (excess && !ndfc_is(ndfc_at(kept, i), "kind", "name"))
            excess--;
        else
            ndfc_push(latest, ndfc_at(kept, i));
    }
    return latest;
}
