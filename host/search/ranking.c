#include "search/ranking.h"

#include <math.h>
#include <stdlib.h>

/* BM25's k1 and b. */
static const float saturation = 1.2F;
static const float length_bias = 0.4F;

/* In a message's text, the name of someone who takes part is mostly a greeting. */
static const float name_weight = 0.2F;

/* What an item gets of the scores of those before it and after it, the nearest first. */
static const float shares_of_earlier[] = {0.4F, 0.25F};
static const float shares_of_later[] = {0.3F, 0.25F};
static const float share_of_stretch = 0.3F;

static const float dated_share = 0.2F;   /* of the best score by words */
static const float recent_share = 0.35F; /* the same for "yesterday", whose bounds are exact */
static const float dated_factor = 3;
static const float unnamed_factor = 0.5F;
static const float question_factor = 0.5F;

enum {
    PAUSE_SECONDS = 60 * 60, /* A longer one ends a stretch of talk. */
    LONGEST_STRETCH = 32,
    DAYS_BEFORE = 1, /* What was said so near to a date may be about it. */
    DAYS_AFTER = 3,
};

typedef struct ranking {
    corpus *corpus;
    float worth[QUERY_MOST_KEYWORDS];
    bool is_name[QUERY_MOST_KEYWORDS];
    bool names_anyone;
    float damping_a_term;
    float best; /* the highest score by words, which is the measure of what else is added */
} ranking;

/* A keyword is worth more the fewer items hold it. One in somebody's nickname is still an ordinary
 * word if it is used far more often than they speak. */
static void weigh_keywords(ranking *ranking, bool discounts_names)
{
    corpus *corpus = ranking->corpus;
    size_t *holders = memset(corpus->holders, 0, sizeof corpus->holders);
    for (size_t i = 0; i < corpus->match_count; i++)
        holders[corpus->matches[i].keyword]++;
    for (size_t i = 0; i < corpus->query->count; i++) {
        ranking->is_name[i] = corpus->spoken[i] && 2 * corpus->spoken[i] >= holders[i];
        ranking->worth[i] = corpus->query->keywords[i].weight *
                            (float)log(((double)corpus->count + 1) / ((double)holders[i] + 0.5));
        if (discounts_names && ranking->is_name[i])
            ranking->worth[i] *= name_weight;
    }
}

/* A query that opens with the bot's name is addressed to it, and need not be about it. */
static bool is_by_named(const ranking *ranking, const corpus_item *item)
{
    if (!item->name_keyword || !ranking->is_name[item->name_keyword - 1])
        return false;
    return !(item->flags & ENTRY_FROM_BOT) ||
           !ranking->corpus->query->keywords[item->name_keyword - 1].is_opening;
}

static void survey_items(ranking *ranking)
{
    const corpus *corpus = ranking->corpus;
    size_t total = 1;
    for (size_t i = 0; i < corpus->count; i++) {
        total += corpus->items[i].length;
        ranking->names_anyone |= is_by_named(ranking, &corpus->items[i]);
    }
    ranking->damping_a_term = saturation * length_bias * (float)corpus->count / (float)total;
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

static float score_match(const ranking *ranking, const corpus_match *match)
{
    float length = ranking->corpus->items[match->item].length;
    float damping = (saturation * (1 - length_bias)) + (ranking->damping_a_term * length);
    float count = match->count;
    return ranking->worth[match->keyword] * count * (saturation + 1) / (count + damping);
}

static void score_words(ranking *ranking, bool is_loose)
{
    corpus *corpus = ranking->corpus;
    for (size_t i = 0; i < corpus->match_count;) {
        uint32_t item = corpus->matches[i].item;
        float score = 0;
        bool counts = is_loose;
        for (; i < corpus->match_count && corpus->matches[i].item == item; i++) {
            score += score_match(ranking, &corpus->matches[i]);
            counts |= !is_weak(corpus, &corpus->matches[i]);
        }
        corpus->items[item].score = counts ? score : 0;
        if (counts && score > ranking->best)
            ranking->best = score;
    }
    if (ranking->best == 0)
        ranking->best = 1;
}

static void add_meaning(const ranking *ranking)
{
    corpus *corpus = ranking->corpus;
    for (corpus_item *item = corpus->items; item < corpus->items + corpus->count; item++)
        if (item->is_near || item->score > 0)
            item->score += item->meaning * ranking->best;
}

bool ranking_follows_on(const corpus_item *item)
{
    return !item->is_first && llabs((int64_t)item->time - item[-1].time) <= PAUSE_SECONDS;
}

static void share_with_neighbours(corpus *corpus)
{
    enum {
        REACH = NDFC_COUNT(shares_of_earlier)
    };
    float earlier[REACH] = {0}; /* their own scores, the nearest first */
    size_t count = 0;
    for (corpus_item *item = corpus->items; item < corpus->items + corpus->count; item++) {
        float own = item->score;
        if (item == corpus->items || !ranking_follows_on(item))
            count = 0;
        for (size_t far = 0; far < count; far++) {
            item->score += shares_of_earlier[far] * earlier[far];
            (item - far - 1)->score += shares_of_later[far] * own;
        }
        memmove(earlier + 1, earlier, sizeof earlier - sizeof *earlier);
        earlier[0] = own;
        count += count < REACH;
    }
}

/* The keywords of one subject are often spread over several messages. */
static void share_within_stretches(const ranking *ranking)
{
    corpus *corpus = ranking->corpus;
    size_t next = 0;
    for (size_t start = 0, end = 1; start < corpus->count; start = end++) {
        while (end < corpus->count && end - start < LONGEST_STRETCH &&
               ranking_follows_on(&corpus->items[end]))
            end++;
        float best[QUERY_MOST_KEYWORDS] = {0};
        size_t first = next;
        for (; next < corpus->match_count && corpus->matches[next].item < end; next++) {
            const corpus_match *match = &corpus->matches[next];
            float score = score_match(ranking, match);
            best[match->keyword] = score > best[match->keyword] ? score : best[match->keyword];
        }
        float sum = 0;
        for (size_t i = 0; next > first && i < corpus->query->count; i++)
            sum += best[i];
        for (size_t i = start; i < end; i++)
            corpus->items[i].score += share_of_stretch * sum;
    }
}

static bool is_near_date(const dates *dates, int64_t day)
{
    for (int64_t each = day - DAYS_AFTER; each <= day + DAYS_BEFORE; each++)
        if (dates_cover(dates, each))
            return true;
    return false;
}

static void favour_dates(const ranking *ranking, bool needs_no_match)
{
    corpus *corpus = ranking->corpus;
    const dates *dates = &corpus->query->dates;
    int64_t day = -1;
    bool is_near = false;
    for (corpus_item *item = corpus->items; item < corpus->items + corpus->count; item++) {
        if (day != item->time / DAY_SECONDS) {
            day = item->time / DAY_SECONDS;
            is_near = is_near_date(dates, day);
        }
        bool is_within = item->time >= dates->since && item->time < dates->until;
        float share = is_within ? recent_share : dated_share;
        item->is_dated = (is_near || is_within) && (needs_no_match || item->score > 0);
        if (item->is_dated)
            item->score = (item->score + (share * ranking->best)) * dated_factor;
    }
}

static void weigh_as_evidence(const ranking *ranking)
{
    corpus *corpus = ranking->corpus;
    for (corpus_item *item = corpus->items; item < corpus->items + corpus->count; item++) {
        item->is_named = is_by_named(ranking, item);
        if (ranking->names_anyone && !item->is_named)
            item->score *= unnamed_factor;
        if (item->flags & ENTRY_ASKS)
            item->score *= question_factor;
    }
}

void ranking_score(corpus *corpus, ranking_options options)
{
    if (!corpus->count)
        return;
    ranking ranking = {corpus};
    weigh_keywords(&ranking, options.has_neighbours);
    survey_items(&ranking);
    score_words(&ranking, options.is_loose || needs_weak_keywords(corpus));
    add_meaning(&ranking);
    if (options.has_neighbours) {
        share_with_neighbours(corpus);
        share_within_stretches(&ranking);
    }
    if (corpus->query->dates.count || corpus->query->dates.until)
        favour_dates(&ranking, options.has_neighbours);
    weigh_as_evidence(&ranking);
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
