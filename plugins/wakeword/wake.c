#include "plugins/wakeword/wake.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/words/pattern.h"
#include "plugins/words/words.h"
#include "proto/prefix.h"

enum {
    MAX_OPENINGS = 64,
    NAME_SIZE = 200,
    /* Folding shrinks text at most this much: a styled letter of four bytes becomes one. */
    FOLD_RATIO = 4,
    LOOKAHEAD = 32,
};

/* One thing that may stand before the word. */
static const char opening_source[] =
    "[\\s\\p{Cf}]++|&nbsp;"                        /* spaces */
    "|(?m:^)(?:>[^\\n]*+\\n)++"                    /* quoted lines */
    "|<blockquote\\b(?s:.*?)(?:</blockquote>|\\z)" /* a quotation in HTML */
    "|「[^」]*+」\\s*+(?:[-—]\\s*+){3,}"           /* a quotation above a rule */
    "|\\[(?:CQ:|reply|quot|回复|引用)[^\\]]*+\\]"  /* a segment written out */
    "|[@＠][^\\s,:，：<]++[,:，：]?"               /* a mention */
    "|<[/@a-z][^<>]*+>|[*_~`]++|#++(?=\\s)";       /* markup */

/* Matches what separates the word from the rest. The full stop of ".5" is not part of it. */
static const char pause_source[] = "\\G(?:[\\s,:;!?，：；！？、。~～…—]|&nbsp;|[.-]++(?!\\S))*+";

static const char nothing_source[] =
    "\\G(?:[\\s\\p{Cf}*_~`.,!?，。！？]|&nbsp;|</?[a-z][^<>]*+>)*+\\z";

struct wake_words {
    ndfc_value *personas; /* ids, by folded word */
    size_t longest;
    pattern *opening;
    pattern *pause;
    pattern *nothing;
};

/* Any other mention ends at a space, but the bot's name is known and may hold one. */
static pattern *opening_new(const char *bot_name)
{
    ndfc_buffer source = {0};
    ndfc_buffer_add_text(&source, "\\G(?:@");
    pattern_add_literal(&source, bot_name, ndfc_text_fit(bot_name, NAME_SIZE));
    ndfc_buffer_printf(&source, "(?=\\s)|%s)", opening_source);
    pattern *opening = ndfc_must(pattern_new(source.data, NULL));
    free(source.data);
    return opening;
}

wake_words *wake_words_new(const ndfc_value *personas, const char *bot_name, ndfc_error *error)
{
    wake_words *words = ndfc_alloc(sizeof *words);
    words->personas = ndfc_map();
    words->opening = opening_new(bot_name);
    words->pause = ndfc_must(pattern_new(pause_source, NULL));
    words->nothing = ndfc_must(pattern_new(nothing_source, NULL));
    for (size_t i = 0; words && i < ndfc_count(personas); i++) {
        const ndfc_value *persona = ndfc_at(personas, i);
        ndfc_value *folded = ndfc_list();
        words_add(folded, ndfc_get_text(persona, "wake_word"));
        const char *word = ndfc_as_text(ndfc_last(folded));
        if (ndfc_has(words->personas, word)) {
            ndfc_fail(error, "[persona.%s] and [persona.%s] have the same wake_word, \"%s\"",
                      ndfc_get_text(words->personas, word), ndfc_get_text(persona, "id"), word);
            wake_words_free(words);
            words = NULL;
        } else if (*word) {
            ndfc_set(words->personas, word, ndfc_get(persona, "id"));
            if (strlen(word) > words->longest)
                words->longest = strlen(word);
        }
        ndfc_free(folded);
    }
    return words;
}

void wake_words_free(wake_words *words)
{
    if (!words)
        return;
    ndfc_free(words->personas);
    pattern_free(words->opening);
    pattern_free(words->pause);
    pattern_free(words->nothing);
    free(words);
}

size_t wake_words_count(const wake_words *words)
{
    return ndfc_count(words->personas);
}

/* The word "bot" is not found in "bot's" or "bot-like", just as it is not in "bottle". */
static bool ends_word(const char *text, const char *at)
{
    int32_t joint = 0;
    int32_t next = words_point_at(at + words_point(at, &joint));
    bool joins = joint == '\'' || joint == U'’' || joint == '-' || joint == '_' || joint == '.';
    return words_is_boundary(text, at) && !(joins && words_is_spaced_letter(next) &&
                                            words_is_spaced_letter(words_point_before(text, at)));
}

static const char *longest_word(const wake_words *words, const char *text)
{
    char *head = words_fold_start(text, words->longest * FOLD_RATIO + LOOKAHEAD);
    const char *best = "";
    for (size_t i = 0; i < ndfc_count(words->personas); i++) {
        const char *word = ndfc_key_at(words->personas, i);
        size_t size = strlen(word);
        if (size > strlen(best) && strncmp(head, word, size) == 0 && ends_word(head, head + size))
            best = word;
    }
    free(head);
    return best;
}

/* How many bytes of `text` fold to `word`, which its folded form starts with. */
static size_t written_size(const char *text, const char *word)
{
    size_t size = 0;
    for (bool covered = false; !covered && text[size];) {
        int32_t point = 0;
        size += words_point(text + size, &point);
        char *folded = words_fold_start(text, size);
        covered = has_prefix(folded, word);
        free(folded);
    }
    return size;
}

static size_t skip(pattern *pattern, span text, size_t at)
{
    bool found = pattern_find(pattern, text, at) == PATTERN_FOUND;
    return found ? at + pattern_group(pattern, 0).size : at;
}

/* The size of the mention that starts `text`, of those that the adapter has listed. */
static size_t mention_size(const ndfc_value *message, const char *text)
{
    const ndfc_value *mentioned = ndfc_get(ndfc_get(message, "extra"), "mentioned");
    for (size_t i = 0; i < ndfc_count(mentioned); i++) {
        const char *mention = ndfc_as_text(ndfc_at(mentioned, i));
        if (has_prefix(text, mention))
            return strlen(mention);
    }
    return 0;
}

/* Moves *at past what may stand before the word, and gives the word found there, or NULL. */
static const char *find_word(const wake_words *words, const ndfc_value *message, span text,
                             size_t *at)
{
    for (int openings = 0; openings < MAX_OPENINGS; openings++) {
        size_t mention = mention_size(message, text.start + *at);
        const char *word = mention ? "" : longest_word(words, text.start + *at);
        if (*word)
            return word;
        size_t next = mention ? *at + mention : skip(words->opening, text, *at);
        if (next == *at)
            break;
        *at = next;
    }
    return NULL;
}

static ndfc_value *without_word(const wake_words *words, span text, size_t start, size_t end,
                                const char *greeting)
{
    /* Emphasis marks that enclose only the word are removed with it. */
    while (start && strchr("*_~`", text.start[start - 1]) &&
           text.start[start - 1] == text.start[end]) {
        start--;
        end++;
    }
    end = skip(words->pause, text, end);
    bool bare = pattern_find(words->nothing, text, end) == PATTERN_FOUND;
    char *joined =
        ndfc_format("%.*s%s%s", (int)start, text.start, bare ? greeting : "", text.start + end);
    ndfc_value *rest = ndfc_text_take(ndfc_text_trim(joined));
    free(joined);
    return rest;
}

ndfc_value *wake_message(const wake_words *words, const ndfc_value *message, const char *greeting)
{
    span text = span_of(ndfc_get_text(message, "text"));
    size_t at = 0;
    const char *word = find_word(words, message, text, &at);
    if (!word)
        return NULL;
    size_t end = at + written_size(text.start + at, word);
    bool shows_something =
        ndfc_count(ndfc_get(message, "images")) || ndfc_count(ndfc_get(message, "attachments"));

    ndfc_value *extra = ndfc_map();
    ndfc_set_all(extra, ndfc_get(message, "extra"));
    ndfc_set(extra, "woke", ndfc_get(words->personas, word));
    ndfc_value *woken = ndfc_copy(message);
    ndfc_set_take(woken, "extra", extra);
    ndfc_set_take(woken, "mentions_bot", ndfc_bool(true));
    ndfc_set_take(woken, "text",
                  without_word(words, text, at, end, shows_something ? "" : greeting));
    return woken;
}
