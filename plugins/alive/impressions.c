#include "plugins/alive/impressions.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/alive/byte_set.h"
#include "plugins/words/pattern.h"
#include "plugins/words/words.h"

enum {
    MESSAGE_SIZE = 4000, /* facts further on in a message are not looked for */
    CLAUSE_SIZE = 200,
    THING_SIZE = 48,
    NAME_SIZE = 24,
};

static const char *const kinds[] = {"retracts", "name", "likes", "dislikes", "works", "studies"};

struct impressions {
    pattern *clause;
    pattern *forms[NDFC_COUNT(kinds)];
    ndfc_value *cues; /* a word from each form; a message with none skips the patterns */
    ndfc_value *doubts;
    ndfc_value *not_things;
    ndfc_value *question_tags;
};

/* Adds (?:one|another), which for an empty list matches nothing. */
static void add_choice(ndfc_buffer *source, const ndfc_value *words)
{
    ndfc_buffer_add_text(source, "(?:(?!)");
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        size_t size = strlen(word);
        int32_t first = words_point_at(word);
        ndfc_buffer_add_text(source, words_is_spaced_letter(first) ? "|\\b" : "|");
        pattern_add_literal(source, word, size);
        if (words_is_spaced_letter(words_point_before(word, word + size)))
            ndfc_buffer_add_text(source, "(?![a-z])");
    }
    ndfc_buffer_add_text(source, ")");
}

static void add_list(ndfc_buffer *source, const ndfc_value *phrases, const char *key)
{
    ndfc_value *words = words_of_phrases(phrases, key);
    add_choice(source, words);
    ndfc_free(words);
}

/* In a form, * stands for the fact and ~ for any number of intensifiers. */
static void add_form(ndfc_buffer *source, const char *form)
{
    for (const char *at = form; *at; at++) {
        if (*at == '*')
            ndfc_buffer_add_text(source, "\\s*+(.+?)\\s*");
        else if (*at == '~')
            ndfc_buffer_add_text(source, "(?:\\s*+(?&intensifier)\\s*+)*");
        else if (*at == '\'')
            ndfc_buffer_add_text(source, "['’]?");
        else if (*at == ' ')
            ndfc_buffer_add_text(source, "(?!(?<=\\w)\\w)\\s*"); /* not within a word */
        else
            pattern_add_literal(source, at, 1);
    }
}

static ndfc_value *longest_word(const char *form)
{
    span longest = {form, 0};
    for (const char *at = form; *at; at++) {
        size_t size = strcspn(at, "*~' ");
        if (size > longest.size)
            longest = (span){at, size};
    }
    return ndfc_text_sized(longest.start, longest.size);
}

static pattern *compile(ndfc_buffer *source, const char *key, ndfc_error *error)
{
    pattern *compiled = pattern_new(source->data, error);
    free(source->data);
    if (!compiled)
        ndfc_fail(error, "the list %s in alive.ini cannot be used: %s", key, error->text);
    return compiled;
}

/* Compiles a pattern that matches a whole clause, with the fact as group 1. Adds to `cues`. */
static pattern *compile_forms(const ndfc_value *phrases, const ndfc_value *names, const char *kind,
                              ndfc_value *cues, ndfc_error *error)
{
    char *key = ndfc_format("says_%s", kind);
    ndfc_value *forms = words_of_phrases(phrases, key);
    ndfc_buffer source = {0};
    ndfc_buffer_add_text(&source, "^\\s*+(?:@\\S++\\s++|");
    add_choice(&source, names);
    ndfc_buffer_add_text(&source, "[\\s:：]*+|");
    add_list(&source, phrases, "lead_ins");
    ndfc_buffer_add_text(&source, "\\s*+){0,4}(?|(?!)()");
    for (size_t i = 0; i < ndfc_count(forms); i++) {
        ndfc_buffer_add_text(&source, "|");
        add_form(&source, ndfc_as_text(ndfc_at(forms, i)));
        ndfc_push_take(cues, longest_word(ndfc_as_text(ndfc_at(forms, i))));
    }
    ndfc_buffer_add_text(&source, ")(?:[\\s\\p{So}\\p{Sk}\\p{M}\\p{Cf}~～]|:-?[()D]|");
    add_list(&source, phrases, "tails");
    ndfc_buffer_add_text(&source, ")*+$(?(DEFINE)(?<intensifier>");
    add_list(&source, phrases, "intensifiers");
    ndfc_buffer_add_text(&source, "))");
    pattern *compiled = compile(&source, key, error);
    ndfc_free(forms);
    free(key);
    return compiled;
}

/* Matches the next clause (group 1) and the marks that end it (group 2). A quotation is never
 * split, and a quoted line is skipped. */
static pattern *compile_clause(const ndfc_value *phrases, ndfc_error *error)
{
    ndfc_buffer source = {0};
    ndfc_buffer_add_text(&source, "(?m)^>.*+(*SKIP)(?!)|(?=\\S)((?:(?&piece))(?:(?!");
    add_list(&source, phrases, "clause_openers");
    /* Chinese chat often has a space where print has a comma. */
    ndfc_buffer_add_text(&source, "|(?<=\\p{Han})\\h[我你])(?&piece))*+)([,.;!?，。；！？…]*+)"
                                  "(?(DEFINE)(?<piece>“[^”]{0,300}+”|「[^」]{0,300}+」"
                                  "|\"[^\"]{0,300}+\"|\\.(?=[a-z0-9])|[^,.;!?，。；！？…\\n]))");
    return compile(&source, "clause_openers", error);
}

impressions *impressions_new(const ndfc_value *phrases, const ndfc_value *bot, ndfc_error *error)
{
    impressions *rules = ndfc_alloc(sizeof *rules);
    rules->cues = ndfc_list();
    rules->doubts = words_of_phrases(phrases, "doubts");
    rules->not_things = words_of_phrases(phrases, "not_things");
    rules->question_tags = words_of_phrases(phrases, "question_tags");
    rules->clause = compile_clause(phrases, error);
    bool is_valid = rules->clause;
    ndfc_value *names = words_of_bot(bot);
    for (size_t i = 0; is_valid && i < NDFC_COUNT(kinds); i++) {
        rules->forms[i] = compile_forms(phrases, names, kinds[i], rules->cues, error);
        is_valid = rules->forms[i];
    }
    ndfc_free(names);
    if (is_valid)
        return rules;
    impressions_free(rules);
    return NULL;
}

void impressions_free(impressions *rules)
{
    if (!rules)
        return;
    pattern_free(rules->clause);
    for (size_t i = 0; i < NDFC_COUNT(kinds); i++)
        pattern_free(rules->forms[i]);
    ndfc_free(rules->cues);
    ndfc_free(rules->doubts);
    ndfc_free(rules->not_things);
    ndfc_free(rules->question_tags);
    free(rules);
}

static bool is_thing(const impressions *rules, const char *kind, const ndfc_value *thing)
{
    char *folded = ndfc_text_fold(ndfc_as_text(thing));
    bool fits = ndfc_size(thing) <= (strcmp(kind, "name") == 0 ? NAME_SIZE : THING_SIZE);
    bool is_valid = *folded && fits && !words_any(rules->doubts, folded) &&
                    !words_starting(rules->not_things, folded);
    free(folded);
    return is_valid;
}

static ndfc_value *read_clause(const impressions *rules, span clause)
{
    for (size_t i = 0; i < NDFC_COUNT(kinds); i++) {
        if (pattern_find(rules->forms[i], clause, 0) != PATTERN_FOUND)
            continue;
        span found = pattern_group(rules->forms[i], 1);
        ndfc_value *thing = ndfc_text_sized(found.start, found.size);
        if (is_thing(rules, kinds[i], thing))
            return NDFC_MAP({"kind", ndfc_text(kinds[i])}, {"text", thing});
        ndfc_free(thing);
    }
    return NULL;
}

/* A question is known by the marks that end it, or by a tag: "I like cats, don't I?" */
static bool asks(const impressions *rules, span marks)
{
    if (memchr(marks.start, '?', marks.size) || memmem(marks.start, marks.size, "？", strlen("？")))
        return true;
    const char *rest = marks.start + marks.size;
    rest += strspn(rest, " ");
    char *folded = words_fold_start(rest, THING_SIZE);
    bool tagged = words_starting(rules->question_tags, folded);
    free(folded);
    return tagged;
}

static bool has_cue(const impressions *rules, const char *folded)
{
    byte_set bytes = byte_set_of(folded);
    for (size_t i = 0; i < ndfc_count(rules->cues); i++) {
        const char *cue = ndfc_as_text(ndfc_at(rules->cues, i));
        if (byte_set_has_all(&bytes, cue) && words_find(folded, folded, cue))
            return true;
    }
    return false;
}

ndfc_value *impressions_find(const impressions *rules, const char *message, const char *folded)
{
    span text = {message, ndfc_text_fit(message, MESSAGE_SIZE)};
    ndfc_value *found = ndfc_list();
    if (!has_cue(rules, folded))
        return found;
    for (size_t at = 0; pattern_find(rules->clause, text, at) == PATTERN_FOUND;) {
        span clause = pattern_group(rules->clause, 1);
        span marks = pattern_group(rules->clause, 2);
        at = (size_t)(marks.start - message) + marks.size;
        bool whole = at < text.size || !message[at];
        ndfc_value *impression = whole && clause.size <= CLAUSE_SIZE && !asks(rules, marks)
                                     ? read_clause(rules, clause)
                                     : NULL;
        if (impression)
            ndfc_push_take(found, impression);
    }
    return found;
}
