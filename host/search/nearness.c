#include "search/nearness.h"

#include <math.h>
#include <stdlib.h>

#include "search/vector.h"

enum {
    SHORT_LIST = 400,
    SAMPLE = 200,
};

/* An item is near if it has come this share of the way from unrelated texts to the query itself,
 * and stands this many standard deviations above the rest. */
static const float least_share = 0.25F;
static const float least_deviations = 1.25F;

/* So many count as much as the best match by words. */
static const float deviations_of_best_match = 4;

/* Below this, cosines differ only by rounding. */
static const double least_spread = 0.005;

typedef struct candidate {
    size_t place;
    int32_t guess;
} candidate;

struct nearness {
    corpus *corpus;
    const ndfc_value *query;
    const ndfc_value *references;
    vector_guide guide;
    candidate candidates[2 * SHORT_LIST];
    size_t count;
    int32_t bar; /* a lower guess cannot reach the short list */
};

nearness *nearness_new(corpus *corpus, const ndfc_value *query, const ndfc_value *references)
{
    nearness *nearness = ndfc_alloc(sizeof *nearness);
    nearness->corpus = corpus;
    nearness->query = query;
    nearness->references = references;
    nearness->bar = INT32_MIN;
    vector_centre centre;
    vector_find_centre(&centre, references);
    vector_make_guide(&nearness->guide, query, &centre);
    return nearness;
}

void nearness_free(nearness *nearness)
{
    free(nearness);
}

static int best_first(const void *first, const void *second)
{
    const candidate *one = first, *other = second;
    if (one->guess != other->guess)
        return one->guess > other->guess ? -1 : 1;
    return (one->place < other->place) - (one->place > other->place);
}

static void shorten(nearness *nearness)
{
    if (nearness->count <= SHORT_LIST)
        return;
    qsort(nearness->candidates, nearness->count, sizeof(candidate), best_first);
    nearness->count = SHORT_LIST;
    nearness->bar = nearness->candidates[SHORT_LIST - 1].guess;
}

static int by_key(const void *key, const void *item)
{
    int64_t wanted = *(const int64_t *)key, found = ((const corpus_item *)item)->key;
    return (wanted > found) - (wanted < found);
}

void nearness_offer(nearness *nearness, size_t first, int64_t key, const uint8_t *signs,
                    size_t size)
{
    if (size != nearness->guide.size)
        return;
    int32_t guess = vector_guess(&nearness->guide, signs);
    if (guess <= nearness->bar)
        return;
    const corpus *corpus = nearness->corpus;
    const corpus_item *item =
        bsearch(&key, corpus->items + first, corpus->count - first, sizeof *item, by_key);
    if (!item)
        return;
    size_t place = (size_t)(item - corpus->items);
    nearness->candidates[nearness->count++] = (candidate){place, guess};
    if (nearness->count == NDFC_COUNT(nearness->candidates))
        shorten(nearness);
}

typedef struct tally {
    double count, sum, squares;
} tally;

static void tally_add(tally *tally, const ndfc_value *query, const ndfc_value *vector)
{
    if (!vector)
        return;
    double cosine = vector_cosine(query, vector);
    tally->count++;
    tally->sum += cosine;
    tally->squares += cosine * cosine;
}

static float mean_of(const tally *tally)
{
    return (float)(tally->sum / fmax(tally->count, 1));
}

static float spread_of(const tally *tally)
{
    double mean = mean_of(tally);
    double variance = (tally->squares / fmax(tally->count, 1)) - (mean * mean);
    return (float)sqrt(fmax(variance, least_spread * least_spread));
}

void nearness_measure(nearness *nearness, vector_reader *read, void *context)
{
    corpus *corpus = nearness->corpus;
    if (!nearness->count)
        return;
    tally unrelated = {0};
    for (size_t i = 0; i < ndfc_count(nearness->references); i++)
        tally_add(&unrelated, nearness->query, ndfc_at(nearness->references, i));
    tally all = unrelated;
    for (size_t i = 0; i < corpus->count; i += (corpus->count / SAMPLE) + 1) {
        ndfc_value *vector = read(context, corpus->items[i].key);
        tally_add(&all, nearness->query, vector);
        ndfc_free(vector);
    }
    /* Where most items say the same, the least difference would otherwise stand out. */
    float spread = fmaxf(spread_of(&all), spread_of(&unrelated));
    float lowest = mean_of(&unrelated) + (least_share * (1 - mean_of(&unrelated)));
    shorten(nearness);
    for (size_t i = 0; i < nearness->count; i++) {
        corpus_item *item = &corpus->items[nearness->candidates[i].place];
        ndfc_value *vector = read(context, item->key);
        float cosine = vector ? vector_cosine(nearness->query, vector) : -1;
        float deviations = (cosine - mean_of(&all)) / spread;
        item->meaning = fmaxf(deviations, 0) / deviations_of_best_match;
        item->is_near = cosine >= lowest && deviations >= least_deviations;
        ndfc_free(vector);
    }
}
