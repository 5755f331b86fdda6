/* A search spends most of its time here. Whether a term is a keyword cannot be foreseen, so no
 * branch depends on that. */
#include "search/corpus.h"

#include <stdlib.h>

#include "base/dice.h"

enum {
    SLOT_BITS = 13
};

/* A keyword's place is counted from 1 here, so that 0 is none. */
struct keyword_table {
    uint64_t factor; /* under which no two keywords share a slot */
    uint8_t slots[1 << SLOT_BITS];
    uint64_t codes[QUERY_MOST_KEYWORDS + 1];
    size_t latest[QUERY_MOST_KEYWORDS + 1]; /* each one's last match, also counted from 1 */
    bool has_pairs;
    bool may_end[UINT16_MAX + 1]; /* by the low bits of a keyword's last term */

    /* These are of one entry: where a keyword may end, and the keywords that do. */
    uint16_t candidates[UINT16_MAX + 1];
    uint8_t found[2 * (UINT16_MAX + 1)];
};

static uint64_t code_of(term before, term last)
{
    return ((uint64_t)(before & ~TERM_IS_JOINED) << 32) | last;
}

static size_t slot_of(uint64_t factor, uint64_t code)
{
    return (code * factor) >> (64 - SLOT_BITS);
}

static bool fill_slots(keyword_table *table, size_t count)
{
    memset(table->slots, 0, sizeof table->slots);
    for (size_t place = 1; place <= count; place++) {
        uint8_t *slot = &table->slots[slot_of(table->factor, table->codes[place])];
        if (*slot)
            return false;
        *slot = (uint8_t)place;
    }
    return true;
}

corpus *corpus_new(const search_query *query)
{
    keyword_table *table = ndfc_alloc(sizeof *table);
    table->codes[0] = UINT64_MAX;
    for (size_t i = 0; i < query->count; i++) {
        const keyword *each = &query->keywords[i];
        table->codes[i + 1] = code_of(each->first, each->last | (each->first ? TERM_IS_JOINED : 0));
        table->may_end[(uint16_t)each->last] = true;
        table->has_pairs |= each->first != 0;
    }
    /* With the most keywords, one try in three succeeds. */
    uint64_t tries = 0;
    do
        table->factor = dice_mix(0, tries++) | 1;
    while (!fill_slots(table, query->count));
    corpus *corpus = ndfc_alloc(sizeof *corpus);
    *corpus = (struct corpus){query, .table = table};
    return corpus;
}

void corpus_free(corpus *corpus)
{
    if (!corpus)
        return;
    free(corpus->items);
    free(corpus->matches);
    free(corpus->table);
    free(corpus);
}

/* Room that is never used costs no memory, and copying costs time. */
static void *with_room(void *array, size_t needed, size_t *capacity, size_t item_size)
{
    if (needed <= *capacity)
        return array;
    *capacity = 4 * needed;
    return ndfc_resize(array, *capacity, item_size);
}

/* Adds the keyword that has this code, if there is one, and returns the new count. */
static size_t look_up(keyword_table *table, uint64_t code, size_t count)
{
    uint8_t place = table->slots[slot_of(table->factor, code)];
    table->found[count] = place;
    return count + (table->codes[place] == code);
}

/* Puts the keywords among these terms of the entry in `found`, and returns how many. */
static size_t find_keywords(keyword_table *table, block_entry entry, size_t start, size_t end)
{
    size_t candidates = 0;
    for (size_t i = start; i < end; i++) {
        table->candidates[candidates] = (uint16_t)i;
        candidates += table->may_end[(uint16_t)block_term(&entry, i)];
    }
    size_t count = 0;
    for (size_t i = 0; i < candidates; i++) {
        size_t at = table->candidates[i];
        term last = block_term(&entry, at);
        count = look_up(table, last & ~TERM_IS_JOINED, count);
        if (table->has_pairs && at)
            count = look_up(table, code_of(block_term(&entry, at - 1), last), count);
    }
    return count;
}

static void add_names(corpus *corpus, corpus_item *item, size_t found_count)
{
    for (size_t i = 0; i < found_count; i++) {
        uint8_t place = corpus->table->found[i];
        if (corpus->query->keywords[place - 1].is_weak)
            continue;
        corpus->spoken[place - 1]++;
        if (!item->name_keyword)
            item->name_keyword = place;
    }
}

/* Each keyword is written as a new match, which is kept only if the last item has none of it. */
static void add_matches(corpus *corpus, size_t found_count)
{
    keyword_table *table = corpus->table;
    size_t earlier = corpus->match_count;
    size_t count = earlier;
    uint32_t item = (uint32_t)corpus->count - 1;
    corpus_match *matches =
        with_room(corpus->matches, count + found_count, &corpus->match_capacity, sizeof *matches);
    for (size_t i = 0; i < found_count; i++) {
        uint8_t place = table->found[i];
        size_t latest = table->latest[place];
        size_t is_new = latest <= earlier;
        matches[count] = (corpus_match){item, place - 1};
        count += is_new;
        latest += is_new * (count - latest);
        matches[latest - 1].count++;
        table->latest[place] = latest;
    }
    corpus->matches = matches;
    corpus->match_count = count;
}

corpus_item *corpus_add(corpus *corpus, const block_entry *entry)
{
    corpus->items =
        with_room(corpus->items, corpus->count + 1, &corpus->capacity, sizeof *corpus->items);
    corpus_item *item = &corpus->items[corpus->count++];
    *item =
        (corpus_item){entry->key, entry->time, entry->term_count - entry->name_count, entry->flags};
    add_names(corpus, item, find_keywords(corpus->table, *entry, 0, entry->name_count));
    add_matches(corpus, find_keywords(corpus->table, *entry, entry->name_count, entry->term_count));
    return item;
}
