#include "search/corpus.h"

#include <stdlib.h>

static size_t slot_of(term term)
{
    return (term * 0x9e3779b1U) >> (32 - CORPUS_SLOT_BITS);
}

corpus *corpus_new(const search_query *query)
{
    corpus *corpus = ndfc_alloc(sizeof *corpus);
    corpus->query = query;
    for (size_t i = 0; i < query->count; i++) {
        uint8_t *slot = &corpus->slots[slot_of(query->keywords[i].last)];
        corpus->next[i + 1] = *slot;
        *slot = (uint8_t)(i + 1);
    }
    return corpus;
}

void corpus_free(corpus *corpus)
{
    if (!corpus)
        return;
    free(corpus->items);
    free(corpus->matches);
    free(corpus);
}

static void *with_room(void *array, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return array;
    *capacity = count ? 2 * count : 256;
    return ndfc_resize(array, *capacity, item_size);
}

/* The match is in the last item. */
static void add_match(corpus *corpus, size_t keyword)
{
    uint32_t item = (uint32_t)corpus->count - 1;
    size_t latest = corpus->latest[keyword];
    if (latest && corpus->matches[latest - 1].item == item) {
        corpus->matches[latest - 1].count++;
        return;
    }
    corpus->matches = with_room(corpus->matches, corpus->match_count, &corpus->match_capacity,
                                sizeof *corpus->matches);
    corpus->matches[corpus->match_count++] = (corpus_match){item, (uint16_t)keyword, 1};
    corpus->latest[keyword] = corpus->match_count;
}

static void add_name(corpus *corpus, corpus_item *item, size_t place)
{
    corpus->spoken[place - 1]++;
    if (!item->name_keyword)
        item->name_keyword = (uint8_t)place;
}

static bool ends_at(const keyword *keyword, const block_entry *entry, size_t index)
{
    term found = block_term(entry, index);
    if (keyword->last != (found & ~TERM_IS_JOINED))
        return false;
    return !keyword->first || (index && (found & TERM_IS_JOINED) &&
                               keyword->first == (block_term(entry, index - 1) & ~TERM_IS_JOINED));
}

corpus_item *corpus_add(corpus *corpus, const block_entry *entry)
{
    corpus->items =
        with_room(corpus->items, corpus->count, &corpus->capacity, sizeof *corpus->items);
    corpus_item *item = &corpus->items[corpus->count++];
    *item =
        (corpus_item){entry->key, entry->time, entry->term_count - entry->name_count, entry->flags};
    for (size_t i = 0, count = entry->term_count; i < count; i++) {
        size_t place = corpus->slots[slot_of(block_term(entry, i) & ~TERM_IS_JOINED)];
        for (; place; place = corpus->next[place]) {
            const keyword *keyword = &corpus->query->keywords[place - 1];
            if (!ends_at(keyword, entry, i))
                continue;
            if (i >= entry->name_count)
                add_match(corpus, place - 1);
            else if (!keyword->is_weak)
                add_name(corpus, item, place);
        }
    }
    return item;
}
