/* The unit here is what a word tells that only one item holds. */
#include "search/relevance.h"

#include <math.h>

/* The bounds on what a query needs to be covered. One of everyday words alone never is, and a
 * question can ramble. */
static const float least_need = 0.2F;
static const float least_everyday_need = 0.7F;
static const float most_need = 3;

static const float everyday_share = 0.2F;
static const float date_worth = 1;
static const float most_name_worth = 1;

/* Most pairs of characters in a sentence are no words, so only the characters make up its need.
 * Two of them are a word, which the pair and both characters cover. */
static const float character_need = 0.5F;
static const float character_share = 0.3F;
static const float pair_share = 0.5F;

/* What a keyword counts for in the item itself, and in the messages around it. */
static const float shares_by_distance[] = {1, 0.7F, 0.5F};

enum {
    /* Among a few notes no word is rare, so every collection is taken to have these as well. */
    UNRELATED_ITEMS = 100,
    REACH = NDFC_COUNT(shares_by_distance) - 1,
};

static float information_of(const corpus *corpus, size_t keyword)
{
    float count = (float)corpus->count + UNRELATED_ITEMS;
    float rarity = logf(count / fmaxf((float)corpus->holders[keyword], 1)) / logf(count);
    return rarity * rarity * (corpus->query->keywords[keyword].is_everyday ? everyday_share : 1);
}

static float need_of(const corpus *corpus)
{
    float need = 0;
    bool has_subject = false;
    for (size_t i = 0; i < corpus->query->count; i++) {
        const keyword *each = &corpus->query->keywords[i];
        has_subject |= !each->is_everyday;
        if (!each->first)
            need += information_of(corpus, i) * (each->is_weak ? character_need : 1);
    }
    return fminf(fmaxf(need, has_subject ? least_need : least_everyday_need), most_need);
}

static float worth_of(const corpus *corpus, size_t index)
{
    const keyword *each = &corpus->query->keywords[index];
    if (each->first)
        return information_of(corpus, index) * each->weight * pair_share;
    return information_of(corpus, index) * (each->is_weak ? character_share : 1);
}

/* What a person said may answer a question about them in other words, but only if its subject has
 * come up at all. */
static float name_worth(const corpus *corpus)
{
    float held = 0;
    for (size_t i = 0; i < corpus->query->count; i++)
        if (corpus->holders[i] && !corpus->spoken[i])
            held += worth_of(corpus, i);
    return fminf(held, most_name_worth);
}

static size_t first_match_from(const corpus *corpus, size_t place)
{
    size_t low = 0;
    for (size_t high = corpus->match_count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (corpus->matches[middle].item < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Sets the share of each keyword that the item has, or that lies within reach of it. */
static void find_shares(const corpus *corpus, size_t place, size_t reach, float *shares)
{
    size_t first = place;
    size_t last = place;
    while (first && place - first < reach && ranking_follows_on(&corpus->items[first]))
        first--;
    while (last + 1 < corpus->count && last - place < reach &&
           ranking_follows_on(&corpus->items[last + 1]))
        last++;
    for (size_t i = first_match_from(corpus, first);
         i < corpus->match_count && corpus->matches[i].item <= last; i++) {
        const corpus_match *match = &corpus->matches[i];
        size_t distance = match->item < place ? place - match->item : match->item - place;
        shares[match->keyword] = fmaxf(shares[match->keyword], shares_by_distance[distance]);
    }
}

float relevance_of(const corpus *corpus, ranking_options options, size_t place)
{
    const corpus_item *item = &corpus->items[place];
    if (item->is_near)
        return 1;
    float shares[QUERY_MOST_KEYWORDS] = {0};
    find_shares(corpus, place, options.has_neighbours ? REACH : 0, shares);
    float covered = (item->is_dated ? date_worth : 0) + (item->is_named ? name_worth(corpus) : 0);
    for (size_t i = 0; i < corpus->query->count; i++)
        if (shares[i] > 0)
            covered += shares[i] * worth_of(corpus, i);
    return fminf(covered / need_of(corpus), 1);
}
