#include "search/query.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "search/stop_words.h"

enum {
    MOST_TOKENS = 1024,
    MOST_WEAK_KEYWORDS = 24, /* They match often, and a long query has pairs enough. */
    SHORTEST_SENTENCE = 4,   /* in characters */
};

static const float lone_character_weight = 0.3F;

/* A pair with one stop word in it may be a word, as 酒吧 is, but more often is not. */
static const float doubtful_pair_weight = 0.5F;

typedef struct token {
    term term;
    bool is_joined;
    bool is_stop;
    bool is_everyday;
} token;

typedef struct tokens {
    token items[MOST_TOKENS];
    size_t count;
    char last_written[4]; /* if it was a character */
    size_t last_size;
} tokens;

static void add_token(void *context, term found, const char *written, size_t size)
{
    tokens *all = context;
    if (all->count == MOST_TOKENS)
        return;
    token *added = &all->items[all->count++];
    *added = (token){found & ~TERM_IS_JOINED, found & TERM_IS_JOINED, is_stop_word(written, size),
                     is_everyday_word(written, size)};
    if (!(found & TERM_IS_CHARACTER))
        return;
    char pair[2 * sizeof all->last_written];
    memcpy(pair, all->last_written, all->last_size);
    memcpy(pair + all->last_size, written, size);
    if (added->is_joined && is_stop_word(pair, all->last_size + size))
        added[-1].is_stop = added->is_stop = true;
    if (added->is_joined && is_everyday_word(pair, all->last_size + size))
        added[-1].is_everyday = added->is_everyday = true;
    memcpy(all->last_written, written, size);
    all->last_size = size;
}

static void add_keyword(search_query *query, keyword added)
{
    size_t weak = 0;
    for (keyword *each = query->keywords; each < query->keywords + query->count; each++) {
        weak += each->is_weak;
        if (each->first != added.first || each->last != added.last)
            continue;
        if (added.weight > each->weight)
            *each = added;
        return;
    }
    if (query->count < QUERY_MOST_KEYWORDS && !(added.is_weak && weak >= MOST_WEAK_KEYWORDS))
        query->keywords[query->count++] = added;
}

static bool is_plain(const token *token)
{
    return token->is_stop || token->is_everyday;
}

/* A run is one word, or the characters that stand together. */
static void add_run(search_query *query, const token *run, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i && !(run[i - 1].is_stop && run[i].is_stop)) {
            float weight = run[i - 1].is_stop || run[i].is_stop ? doubtful_pair_weight : 1;
            add_keyword(query,
                        (keyword){run[i - 1].term, run[i].term, weight,
                                  .is_everyday = is_plain(&run[i - 1]) && is_plain(&run[i])});
        }
        bool is_everyday = run[i].is_everyday;
        if (run[i].is_stop)
            query->is_sentence |= count >= SHORTEST_SENTENCE;
        else if (count == 1)
            add_keyword(query, (keyword){0, run[i].term, 1, .is_everyday = is_everyday});
        else
            add_keyword(query, (keyword){0, run[i].term, lone_character_weight, .is_weak = true,
                                         .is_everyday = is_everyday});
    }
}

static void add_runs(search_query *query, const tokens *all)
{
    for (size_t start = 0, end = 1; start < all->count; start = end++) {
        while (end < all->count && all->items[end].is_joined)
            end++;
        add_run(query, all->items + start, end - start);
    }
}

void query_parse(search_query *query, splitter *splitter, const char *text, int64_t now)
{
    tokens *all = ndfc_alloc(sizeof *all);
    size_t size = ndfc_text_fit(text, QUERY_MOST_SIZE);
    *query = (search_query){.dates = dates_in(splitter, text, size, now)};
    splitter_split(splitter, text, size, add_token, all);
    add_runs(query, all);
    if (!query->count) {
        for (size_t i = 0; i < all->count; i++) {
            all->items[i].is_stop = false;
            all->items[i].is_everyday = true;
        }
        add_runs(query, all);
    }
    for (keyword *each = query->keywords; each < query->keywords + query->count; each++)
        each->is_opening = (each->first ? each->first : each->last) == all->items[0].term;
    free(all);
}
