#include "plugins/words/words.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include <ndfc/json.h>

size_t words_point(const char *text, int32_t *point)
{
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, -1, point);
    if (size > 0)
        return *point ? (size_t)size : 0;
    *point = 0xFFFD;
    return 1;
}

int32_t words_point_at(const char *text)
{
    int32_t point = 0;
    words_point(text, &point);
    return point;
}

const char *words_step_back(const char *text, const char *at)
{
    at--;
    while (at > text && ((uint8_t)*at & 0xC0) == 0x80)
        at--;
    return at;
}

int32_t words_point_before(const char *text, const char *at)
{
    return at > text ? words_point_at(words_step_back(text, at)) : 0;
}

bool words_is_space(int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return (point >= '\t' && point <= '\r') ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

bool words_is_letter(int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
           category == UTF8PROC_CATEGORY_MC || category == UTF8PROC_CATEGORY_ND;
}

bool words_is_spaced_letter(int32_t point)
{
    bool thai_to_myanmar = point >= 0x0E00 && point <= 0x109F;
    bool khmer = point >= 0x1780 && point <= 0x17FF;
    return words_is_letter(point) && utf8proc_charwidth(point) < 2 && !thai_to_myanmar && !khmer;
}

bool words_is_boundary(const char *text, const char *at)
{
    int32_t next = words_point_at(at);
    return !words_is_spaced_letter(next) || !words_is_spaced_letter(words_point_before(text, at));
}

const char *words_find(const char *text, const char *from, const char *word)
{
    for (const char *at = strstr(from, word); at && *word; at = strstr(at + 1, word))
        if (words_is_boundary(text, at) && words_is_boundary(text, at + strlen(word)))
            return at;
    return NULL;
}

const char *words_any(const ndfc_value *words, const char *text)
{
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        if (words_find(text, text, word))
            return word;
    }
    return NULL;
}

const char *words_starting(const ndfc_value *words, const char *text)
{
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        size_t size = strlen(word);
        if (strncmp(text, word, size) == 0 && words_is_boundary(text, text + size))
            return word;
    }
    return NULL;
}

const char *words_ending(const ndfc_value *words, const char *text, const char *at)
{
    while (words_is_space(words_point_before(text, at)))
        at = words_step_back(text, at);
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        size_t size = strlen(word);
        if (size <= (size_t)(at - text) && strncmp(at - size, word, size) == 0 &&
            words_is_boundary(text, at - size))
            return word;
    }
    return NULL;
}

char *words_fold_start(const char *text, size_t size)
{
    char *start = ndfc_must(strndup(text, ndfc_text_fit(text, size)));
    char *folded = ndfc_text_fold(start);
    free(start);
    return folded;
}

bool words_are_same(const char *left, const char *right)
{
    char *folded_left = ndfc_text_fold(left);
    char *folded_right = ndfc_text_fold(right);
    bool are_same = strcmp(folded_left, folded_right) == 0;
    free(folded_left);
    free(folded_right);
    return are_same;
}

void words_add(ndfc_value *words, const char *word)
{
    char *folded = ndfc_text_fold(word);
    char *trimmed = ndfc_text_trim(folded);
    if (*trimmed)
        ndfc_push_take(words, ndfc_text(trimmed));
    free(trimmed);
    free(folded);
}

ndfc_value *words_fold_all(const ndfc_value *texts)
{
    ndfc_value *words = ndfc_list();
    for (size_t i = 0; i < ndfc_count(texts); i++)
        words_add(words, ndfc_as_text(ndfc_at(texts, i)));
    return words;
}

ndfc_value *words_of_phrases(const ndfc_value *phrases, const char *key)
{
    ndfc_value *words = ndfc_list();
    for (size_t i = 0; i < ndfc_count(phrases); i++) {
        /* Folding first turns a full-width comma into a plain one. */
        char *entries = ndfc_text_fold(ndfc_get_text(ndfc_at(phrases, i), key));
        char *rest = entries;
        while (rest)
            words_add(words, strsep(&rest, ",\n"));
        free(entries);
    }
    return words;
}

ndfc_value *words_of_bot(const ndfc_value *bot)
{
    ndfc_value *names = words_fold_all(ndfc_get(bot, "aliases"));
    words_add(names, ndfc_get_text(bot, "name"));
    return names;
}

const ndfc_value *words_language(const ndfc_value *setup)
{
    return ndfc_get(ndfc_get(setup, "phrases"), ndfc_get_text(ndfc_get(setup, "bot"), "language"));
}

const char *words_first_phrase_take(const ndfc_value *language, ndfc_value *keys)
{
    const char *phrase = "";
    for (size_t i = 0; !*phrase && i < ndfc_count(keys); i++)
        phrase = ndfc_get_text(language, ndfc_as_text(ndfc_at(keys, i)));
    ndfc_free(keys);
    return phrase;
}

char *words_say_take(const ndfc_value *language, const char *key, ndfc_value *values)
{
    char *said = ndfc_render(ndfc_get_text(language, key), values);
    ndfc_free(values);
    return said;
}

ndfc_value *words_quote(const char *text, size_t limit)
{
    size_t size = ndfc_text_fit(text, limit);
    ndfc_value *cut = ndfc_textf("%.*s%s", (int)size, text, text[size] ? "…" : "");
    ndfc_value *quoted = ndfc_text_take(ndfc_json_write(cut, NDFC_JSON_COMPACT));
    ndfc_free(cut);
    return quoted;
}
