#include "search/terms.h"

#include <stdlib.h>
#include <string.h>

#include <utf8proc.h>

#include <ndfc/text.h>

struct splitter {
    fts5_tokenizer methods;
    Fts5Tokenizer *tokenizer;
};

typedef struct listener {
    term_found *found;
    void *context;
    const char *words; /* what the tokenizer is reading */
} listener;

splitter *splitter_new(sqlite3 *database, ndfc_error *error)
{
    /* Marks are part of a word, or Hindi would fall apart at each vowel. */
    const char *options[] = {"unicode61", "remove_diacritics", "2", "categories", "L* N* Mn Mc"};
    fts5_api *api = NULL;
    sqlite3_stmt *asking = NULL;
    if (sqlite3_prepare_v2(database, "SELECT fts5(?)", -1, &asking, NULL) == SQLITE_OK) {
        sqlite3_bind_pointer(asking, 1, (void *)&api, "fts5_api_ptr", NULL);
        sqlite3_step(asking);
    }
    sqlite3_finalize(asking);

    splitter *splitter = ndfc_alloc(sizeof *splitter);
    void *shared = NULL;
    if (api && api->xFindTokenizer(api, "porter", &shared, &splitter->methods) == SQLITE_OK &&
        splitter->methods.xCreate(shared, options, NDFC_COUNT(options), &splitter->tokenizer) ==
            SQLITE_OK)
        return splitter;
    free(splitter);
    ndfc_fail(error, "searching needs an SQLite that was built with FTS5");
    return NULL;
}

void splitter_free(splitter *splitter)
{
    if (splitter)
        splitter->methods.xDelete(splitter->tokenizer);
    free(splitter);
}

/* This is FNV-1a, folded into the bits that the two marks leave free. */
static term term_of(const char *word, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)word[i]) * 0x100000001b3;
    term folded = (term)(hash ^ (hash >> 32)) & ~(TERM_IS_CHARACTER | TERM_IS_JOINED);
    return folded ? folded : 1;
}

static bool is_ideograph(int32_t point)
{
    return point >= 0x4e00 && point <= 0x9fff;
}

/* Korean has spaces, but its particles are joined to the word before them. */
static bool is_of_unspaced_script(int32_t point)
{
    static const int32_t ranges[][2] = {
        {0x0e00, 0x0eff},   /* Thai and Lao */
        {0x1000, 0x109f},   /* Myanmar */
        {0x1780, 0x17ff},   /* Khmer */
        {0x3005, 0x9fff},   /* kana, bopomofo and ideographs */
        {0xac00, 0xd7a3},   /* Hangul */
        {0xf900, 0xfaff},   /* more ideographs */
        {0x20000, 0x3ffff}, /* and the rare ones */
    };
    for (size_t i = 0; i < NDFC_COUNT(ranges) && point >= ranges[i][0]; i++)
        if (point <= ranges[i][1])
            return strchr("LMN", *utf8proc_category_string(point)) != NULL;
    return false;
}

static int take_word(void *context, int flags, const char *stem, int size, int start, int end)
{
    (void)flags;
    const listener *to = context;
    to->found(to->context, term_of(stem, (size_t)size), to->words + start, (size_t)(end - start));
    return SQLITE_OK;
}

static void split_words(splitter *splitter, listener *to, const char *start, const char *end)
{
    to->words = start;
    if (end > start)
        splitter->methods.xTokenize(splitter->tokenizer, to, FTS5_TOKENIZE_DOCUMENT, start,
                                    (int)(end - start), take_word);
}

static size_t next_point(const char *text, const char *end, int32_t *point)
{
    *point = (unsigned char)*text;
    if (*point < 0x80)
        return 1;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, end - text, point);
    return size > 0 ? (size_t)size : 1;
}

void splitter_split(splitter *splitter, const char *text, size_t size, term_found *found,
                    void *context)
{
    listener to = {found, context};
    char *start = ndfc_must(strndup(text, size));
    char *folded = ndfc_text_fold(start);
    free(start);
    const char *end = folded + strlen(folded);
    const char *words = folded;
    const char *run_end = NULL;
    for (const char *at = folded, *next = NULL; at < end; at = next) {
        int32_t point = 0;
        next = at + next_point(at, end, &point);
        if (point < 0x80)
            continue;
        bool is_unspaced = is_ideograph(point) || is_of_unspaced_script(point);
        if (!is_unspaced && utf8proc_category(point) != UTF8PROC_CATEGORY_SO)
            continue;
        split_words(splitter, &to, words, at);
        term joined = is_unspaced && at == run_end ? TERM_IS_JOINED : 0;
        found(context, TERM_IS_CHARACTER | joined | (term)point, at, (size_t)(next - at));
        words = next;
        run_end = is_unspaced ? next : NULL;
    }
    split_words(splitter, &to, words, end);
    free(folded);
}
