/* Finds the cuts after which each part, parsed alone, reads as it did within the whole. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/kit/markdown.h"
#include "plugins/kit/markdown/parse.h"

enum {
    MAX_ROUNDS = 3,
    SHOWN = 1 << MARKDOWN_WORDS,
};

/* For each byte, a bit for every element but a paragraph that it lies in. What follows a heading's
 * words counts as part of it, up to the next words. free() the result. */
static uint32_t *elements_by_byte(const char *source)
{
    uint32_t *bytes = ndfc_alloc((strlen(source) + 1) * sizeof *bytes);
    markdown_tokens tokens = markdown_parse(source);
    size_t depths[MARKDOWN_CELL + 1] = {0};
    uint32_t open = 0;
    uint32_t open_since_words = 0;
    size_t at = 0;
    for (const markdown_token *token = tokens.items; tokens.count--; token++) {
        uint32_t bit = 1U << token->element;
        if (token->element == MARKDOWN_WORDS) {
            while (source + at < token->text.start)
                bytes[at++] = open_since_words;
            while (source + at < token->text.start + token->text.size)
                bytes[at++] = open | SHOWN;
            open_since_words = open;
        } else if (token->element != MARKDOWN_PARAGRAPH) {
            depths[token->element] += token->is_end ? -1 : 1;
            open = depths[token->element] ? open | bit : open & ~bit;
            open_since_words &= open | 1U << MARKDOWN_HEADING;
        }
    }
    free(tokens.items);
    return bytes;
}

static bool reads_the_same(const char *start, size_t size, const uint32_t *in_whole)
{
    char *part = ndfc_must(strndup(start, size));
    uint32_t *alone = elements_by_byte(part);
    bool is_same = true;
    for (size_t i = 0; i < size; i++)
        if (!isspace((unsigned char)part[i]) && ((alone[i] | in_whole[i]) & SHOWN))
            is_same &= alone[i] == in_whole[i];
    free(alone);
    free(part);
    return is_same;
}

/* The cuts that lie in no element, and have a part on each side that reads the same. */
static ndfc_value *sound_cuts(const char *markdown, const uint32_t *whole, const ndfc_value *cuts)
{
    ndfc_value *sound = ndfc_list();
    bool was_same = false;
    for (size_t i = 0, start = 0; i <= ndfc_count(cuts); i++) {
        size_t end =
            i < ndfc_count(cuts) ? (size_t)ndfc_as_int(ndfc_at(cuts, i)) : strlen(markdown);
        if (i < ndfc_count(cuts) && (whole[end - 1] & ~SHOWN))
            continue;
        bool is_same = reads_the_same(markdown + start, end - start, whole + start);
        if (was_same && is_same)
            ndfc_push_take(sound, ndfc_int((int64_t)start));
        was_same = is_same;
        start = end;
    }
    return sound;
}

/* Dropping a cut makes a new part, which has to be checked in its turn. */
ndfc_value *kit_markdown_sound_cuts_take(const char *markdown, ndfc_value *cuts)
{
    if (ndfc_count(cuts) == 0)
        return cuts;
    uint32_t *whole = elements_by_byte(markdown);
    bool is_settled = false;
    for (int round = 0; round < MAX_ROUNDS && !is_settled; round++) {
        size_t count = ndfc_count(cuts);
        ndfc_replace_take(&cuts, sound_cuts(markdown, whole, cuts));
        is_settled = ndfc_count(cuts) == count;
    }
    if (!is_settled)
        ndfc_replace_take(&cuts, ndfc_list());
    free(whole);
    return cuts;
}
