#include "plugins/stickers/menu.h"

#include <stdlib.h>
#include <string.h>

#include <uthash.h>

enum {
    LONGEST_MEANING = 60 /* bytes; a longer one still matches, but is not listed */
};

typedef struct entry {
    const ndfc_value *meaning;
    size_t count;
    UT_hash_handle hh;
} entry;

static void count_meaning(entry **entries, const ndfc_value *meaning)
{
    entry *found = NULL;
    HASH_FIND(hh, *entries, ndfc_as_text(meaning), ndfc_size(meaning), found);
    if (!found) {
        found = ndfc_alloc(sizeof *found);
        found->meaning = meaning;
        HASH_ADD_KEYPTR(hh, *entries, ndfc_as_text(meaning), ndfc_size(meaning), found);
    }
    found->count++;
}

/* Meanings with equal counts are ordered by their hash, so that a list that is cut short does not
 * hold only the start of the alphabet. */
static int by_count(const entry *left, const entry *right)
{
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return (left->hh.hashv > right->hh.hashv) - (left->hh.hashv < right->hh.hashv);
}

ndfc_value *menu_of(const ndfc_value *stickers, size_t most)
{
    entry *entries = NULL;
    for (size_t i = 0; i < ndfc_count(stickers); i++) {
        const ndfc_value *meanings = ndfc_get(ndfc_at(stickers, i), "meanings");
        for (size_t j = 0; j < ndfc_count(meanings); j++)
            count_meaning(&entries, ndfc_at(meanings, j));
    }
    HASH_SORT(entries, by_count);

    ndfc_value *menu = ndfc_list();
    entry *next = entries;
    HASH_CLEAR(hh, entries);
    while (next) {
        entry *each = next;
        if (ndfc_count(menu) < most && ndfc_size(each->meaning) <= LONGEST_MEANING)
            ndfc_push(menu, each->meaning);
        next = each->hh.next;
        free(each);
    }
    return menu;
}
