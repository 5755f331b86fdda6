#include "search/ranking.h"

#include <math.h>
#include <stdlib.h>

/* BM25's k1 and b. */
static const float saturation = 1.2F;
static const float length_bias = 0.5F;

static const float neighbour_shares[] = {0.5F, 0.25F};
static const float named_factor = 1.5F;

/* A keyword is worth more the fewer items hold it. */
static void weigh_keywords(const corpus *corpus, float *worth)
{
    size_t holders[QUERY_MOST_KEYWORDS] = {0};
    for (size_t i = 0; i < corpus->match_count; i++)
        holders[corpus->matches[i].keyword]++;
    for (size_t i = 0; i < corpus->query->count; i++)
        worth[i] = corpus->query->keywords[i].weight *
                   logf(((float)corpus->count + 1) / ((float)holders[i] + 0.5F));
}

static float mean_length(const corpus *corpus)
{
    size_t total = 1;
    for (size_t i = 0; i < corpus->count; i++)
        total += corpus->items[i].length;
    return (float)total / (float)corpus->count;
}

static bool is_weak(const corpus *corpus, const corpus_match *match)
{
    return corpus->query->keywords[match->keyword].is_weak;
}

/* A sentence none of whose pairs is found has only its characters to go by. */
static bool needs_weak_keywords(const corpus *corpus)
{
    for (size_t i = 0; i < corpus->match_count; i++)
        if (!is_weak(corpus, &corpus->matches[i]))
            return false;
    return corpus->query->is_sentence;
}

static void score_words(corpus *corpus, bool is_loose)
{
    float worth[QUERY_MOST_KEYWORDS];
    weigh_keywords(corpus, worth);
    float usual_length = mean_length(corpus);
    const corpus_match *end = corpus->matches + corpus->match_count;
    for (const corpus_match *match = corpus->matches; match < end;) {
        corpus_item *item = &corpus->items[match->item];
        float damping =
            saturation * (1 - length_bias + (length_bias * (float)item->length / usual_length));
        float score = 0;
        bool counts = is_loose;
        for (uint32_t place = match->item; match < end && match->item == place; match++) {
            float count = match->count;
            score += worth[match->keyword] * count * (saturation + 1) / (count + damping);
            counts = counts || !is_weak(corpus, match);
        }
        item->score = counts ? score : 0;
    }
}

static void share_with_neighbours(corpus *corpus)
{
    corpus_item *items = corpus->items;
    float *own = ndfc_resize(NULL, corpus->count, sizeof *own);
    for (size_t i = 0; i < corpus->count; i++)
        own[i] = items[i].score;
    for (size_t i = 0; i < corpus->count; i++) {
        for (size_t far = 0; far < NDFC_COUNT(neighbour_shares) && !items[i - far].is_first;
             far++) {
            items[i].score += neighbour_shares[far] * own[i - far - 1];
            items[i - far - 1].score += neighbour_shares[far] * own[i];
        }
    }
    free(own);
}

void ranking_score(corpus *corpus, ranking_options options)
{
    if (!corpus->match_count)
        return;
    score_words(corpus, options.is_loose || needs_weak_keywords(corpus));
    if (options.has_neighbours)
        share_with_neighbours(corpus);
    for (size_t i = 0; i < corpus->count; i++)
        if (corpus->items[i].is_named)
            corpus->items[i].score *= named_factor;
}

static bool is_better(const corpus_item *one, const corpus_item *other)
{
    return one->score != other->score ? one->score > other->score : one->key > other->key;
}

/* It goes backwards, so that a long row of equals displaces nothing. */
size_t ranking_best(const corpus *corpus, size_t *best, size_t limit)
{
    size_t count = 0;
    for (size_t i = corpus->count; limit && i-- > 0;) {
        const corpus_item *item = &corpus->items[i];
        if (item->score <= 0 ||
            (count == limit && !is_better(item, &corpus->items[best[limit - 1]])))
            continue;
        size_t place = count < limit ? count++ : limit - 1;
        for (; place && is_better(item, &corpus->items[best[place - 1]]); place--)
            best[place] = best[place - 1];
        best[place] = i;
    }
    return count;
}
