#include "plugins/stickers/choice.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/stickers/meanings.h"
#include "plugins/words/words.h"

enum {
    LONGEST_QUERY = 200 /* bytes; the rest of the model's words is not read */
};

/* Matching */

char *choice_words(const ndfc_value *args)
{
    const ndfc_value *given =
        ndfc_has(args, "meaning") ? ndfc_get(args, "meaning") : ndfc_at(args, 0);
    if (ndfc_type_of(given) == NDFC_TYPE_INT)
        return ndfc_format("%" PRId64, ndfc_as_int(given));
    return ndfc_count(given) ? ndfc_text_join(given, ",") : ndfc_strdup(ndfc_as_text(given));
}

static bool is_negated(const choice_rule *rule, const char *text, const char *at)
{
    return words_ending(rule->negations, text, at) != NULL;
}

/* Whether `word` stands whole in `text`, after a negation or after none. */
static bool holds(const choice_rule *rule, const char *text, const char *word, bool negated)
{
    for (const char *at = words_find(text, text, word); at; at = words_find(text, at + 1, word))
        if (is_negated(rule, text, at) == negated)
            return true;
    return false;
}

/* How many bytes of the query's words are among the meanings. `missing` is set if some are not. */
static size_t words_found(const choice_rule *rule, const char *query, const ndfc_value *meanings,
                          bool *missing)
{
    size_t found = 0;
    for (const char *at = query; *at; at += strspn(at, " ")) {
        char *word = ndfc_must(strndup(at, strcspn(at, " ")));
        bool negated = is_negated(rule, query, at);
        bool is_held = false;
        for (size_t i = 0; i < ndfc_count(meanings) && !is_held; i++)
            is_held = holds(rule, ndfc_as_text(ndfc_at(meanings, i)), word, negated);
        if (!ndfc_holds_text(rule->fillers, word)) {
            found += is_held ? strlen(word) : 0;
            *missing = *missing || !is_held;
        }
        at += strlen(word);
        free(word);
    }
    return found;
}

/* How many bytes of the meanings stand whole in the query, spaces aside. */
static size_t meanings_found(const choice_rule *rule, const char *query, const ndfc_value *meanings)
{
    size_t found = 0;
    for (size_t i = 0; i < ndfc_count(meanings); i++) {
        const char *meaning = ndfc_as_text(ndfc_at(meanings, i));
        if (holds(rule, query, meaning, false))
            for (const char *byte = meaning; *byte; byte++)
                found += *byte != ' ';
    }
    return found;
}

/* A sticker fits if it has all of the query, or the query has all of one of its meanings. One
 * shared word is not enough: an angry dog is no happy dog. What covers more of the query fits
 * better, and then what has a whole meaning in it. */
static size_t fit(const choice_rule *rule, const char *query, const ndfc_value *meanings)
{
    bool missing = false;
    size_t words = words_found(rule, query, meanings, &missing);
    size_t whole = meanings_found(rule, query, meanings);
    if (missing && !whole)
        return 0;
    return 2 * (words > whole ? words : whole) + (whole > 0);
}

static ndfc_value *best_fits(const choice_rule *rule, const ndfc_value *stickers,
                             const ndfc_value *queries)
{
    ndfc_value *best = ndfc_list();
    size_t best_score = 1;
    for (size_t i = 0; i < ndfc_count(stickers); i++) {
        const ndfc_value *sticker = ndfc_at(stickers, i);
        size_t score = 0;
        for (size_t j = 0; j < ndfc_count(queries); j++)
            score += fit(rule, ndfc_as_text(ndfc_at(queries, j)), ndfc_get(sticker, "meanings"));
        if (score > best_score) {
            best_score = score;
            ndfc_replace_take(&best, ndfc_list());
        }
        if (score == best_score)
            ndfc_push(best, sticker);
    }
    return best;
}

const ndfc_value *choice_pick(const choice_rule *rule, const ndfc_value *stickers,
                              const char *words, const ndfc_value *state, double roll)
{
    char *start = ndfc_must(strndup(words, ndfc_text_fit(words, LONGEST_QUERY)));
    ndfc_value *queries = ndfc_list();
    meanings_add_words(queries, start);
    ndfc_value *best = best_fits(rule, stickers, queries);
    ndfc_value *fresh = ndfc_list();
    for (size_t i = 0; i < ndfc_count(best); i++)
        if (!ndfc_equal(ndfc_get(ndfc_at(best, i), "path"), ndfc_get(state, "last")))
            ndfc_push(fresh, ndfc_at(best, i));

    const ndfc_value *equals = ndfc_count(fresh) ? fresh : best;
    const ndfc_value *picked = ndfc_at(equals, (size_t)(roll * (double)ndfc_count(equals)));
    ndfc_free(fresh);
    ndfc_free(best);
    ndfc_free(queries);
    free(start);
    return picked;
}

/* The rate */

/* A time ahead of `now` counts only within one window too, so a clock that is set back cannot block
 * stickers for long. */
static ndfc_value *recent_times(const choice_rule *rule, const ndfc_value *state, double now)
{
    const ndfc_value *times = ndfc_get(state, "times");
    ndfc_value *recent = ndfc_list();
    for (size_t i = 0; i < ndfc_count(times); i++)
        if (fabs(now - ndfc_as_float(ndfc_at(times, i))) < rule->window_seconds)
            ndfc_push(recent, ndfc_at(times, i));
    return recent;
}

bool choice_is_spent(const choice_rule *rule, const ndfc_value *state, double now)
{
    ndfc_value *recent = recent_times(rule, state, now);
    bool is_spent = rule->limit > 0 && ndfc_count(recent) >= (size_t)rule->limit;
    ndfc_free(recent);
    return is_spent;
}

ndfc_value *choice_note(const choice_rule *rule, const ndfc_value *state, const ndfc_value *sticker,
                        double now)
{
    ndfc_value *times = recent_times(rule, state, now);
    if (rule->limit > 0)
        ndfc_push_take(times, ndfc_float(now));
    return NDFC_MAP({"last", ndfc_share(ndfc_get(sticker, "path"))}, {"times", times});
}
