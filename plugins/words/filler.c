#include "plugins/words/filler.h"

#include <string.h>

#include "plugins/words/words.h"

enum {
    LONGEST = 200 /* in bytes */
};

void filler_blank_faces(char *text)
{
    for (char *at = strstr(text, "[face"); at; at = strstr(at + 1, "[face")) {
        const char *after = at + strlen("[face");
        const char *end = *after == ':' || *after == ']' ? strchr(after, ']') : NULL;
        if (end)
            memset(at, ' ', (size_t)(end + 1 - at));
    }
}

/* The size of `word` at the start of the text, where any letter may be drawn out: thanksss. */
static size_t drawn_out_size(const char *text, const char *word)
{
    const char *at = text;
    while (*word) {
        int32_t letter = 0;
        size_t size = words_point(word, &letter);
        if (words_point_at(at) != letter)
            return 0;
        word += size;
        at += size;
        while (words_point_at(word) != letter && words_point_at(at) == letter)
            at += size;
    }
    return (size_t)(at - text);
}

/* Marks where each of the words ends, if it starts at `from`. A word may be repeated: hahaha. */
static void mark_ends(const ndfc_value *words, const char *text, size_t from, bool *is_reached)
{
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        size_t end = from;
        for (size_t size; (size = drawn_out_size(text + end, word));) {
            end += size;
            is_reached[end] |= words_is_boundary(text, text + end);
        }
    }
}

bool filler_is_all(const char *text, const ndfc_value *words, const ndfc_value *more)
{
    if (strlen(text) > LONGEST)
        return false;
    bool is_reached[LONGEST + 1] = {true};
    size_t at = 0;
    for (size_t size; text[at]; at += size) {
        int32_t point = 0;
        size = words_point(text + at, &point);
        if (!is_reached[at])
            continue;
        is_reached[at + size] |= !words_is_letter(point);
        mark_ends(words, text, at, is_reached);
        mark_ends(more, text, at, is_reached);
    }
    return is_reached[at];
}
