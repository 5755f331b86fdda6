#include "speech/length.h"

#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "speech/scan.h"

enum {
    MAX_ROUND_SIZE = 1000,
    MAX_LOOPS = 8,
    MIN_SENTENCE_SIZE = 4,
};

static const char ellipsis[] = " …";

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Loops */

/* For each byte, whether it lies inside code or a quotation. */
static bool *quoted_bytes(const char *text, size_t size)
{
    bool *inside = ndfc_alloc(size + 1);
    for (size_t at = 0; at < size;) {
        size_t quoted = quoted_size(text, text + at);
        memset(inside + at + 1, true, quoted ? quoted - 1 : 0);
        at += quoted + !quoted;
    }
    return inside;
}

static bool holds_sentence(const char *round, size_t size)
{
    bool has_word = false;
    bool has_end = false;
    for (size_t i = 0; i < size; i++) {
        size_t mark = sentence_mark_size(round, round + i);
        has_word |= !mark && (is_word_byte(round[i]) || round[i] & 0x80);
        has_end |= mark || round[i] == '\n';
        i += mark ? mark - 1 : 0;
    }
    return has_word && has_end && size >= MIN_SENTENCE_SIZE;
}

/* Spaces and dashes are no loop, since a wide table is full of them. */
static bool is_padding(const char *round, size_t size)
{
    while (size && strchr(" -", round[size - 1]))
        size--;
    return !size;
}

/* Cuts the first loop whose rounds have this size. A loop cannot hide between the places that this
 * looks at, since it is longer than the step from one to the next. */
static bool cut_loop(char *text, const bool *inside, size_t size, size_t round, size_t max_repeats)
{
    size_t step = round * ((max_repeats + 1) / 2);
    for (size_t at = 0; at + round < size; at += step) {
        size_t start = at;
        size_t end = at;
        while (end + round < size && text[end] == text[end + round])
            end++;
        while (end > at && start && text[start - 1] == text[start - 1 + round])
            start--;
        while (start < end && is_continuation(text[start]))
            start++;
        size_t extra = (end - start + (round / 2) - (round > 1)) / round;
        bool is_short = extra * round < max_repeats * max_repeats;
        if (extra >= max_repeats && !is_padding(text + start, round) &&
            memchr(inside + start + round, false, round) &&
            (!is_short || holds_sentence(text + start, round))) {
            const char *rest = text + start + (extra * round);
            memmove(text + start, rest, strlen(rest) + 1);
            return true;
        }
        at = end;
    }
    return false;
}

static bool cut_a_loop(char *text, size_t max_repeats)
{
    size_t size = strlen(text);
    if (size < max_repeats * MIN_SENTENCE_SIZE)
        return false;
    bool *inside = quoted_bytes(text, size);
    bool found = false;
    for (size_t round = 1; !found && round <= MAX_ROUND_SIZE && round * max_repeats < size; round++)
        found = cut_loop(text, inside, size, round, max_repeats);
    free(inside);
    return found;
}

char *length_without_loops(const char *text, int64_t max_repeats)
{
    char *copy = ndfc_strdup(text);
    for (int i = 0; i < MAX_LOOPS && max_repeats > 0; i++)
        if (!cut_a_loop(copy, (size_t)max_repeats))
            break;
    return copy;
}

/* Cuts */

static size_t size_of_sentences(const char *text, size_t limit)
{
    size_t size = 0;
    for (size_t at = 0; at < limit; at++) {
        size_t mark = sentence_mark_size(text, text + at);
        if (mark || (text[at] == '\n' && at && !strchr("\r\n", text[at - 1])))
            size = at + mark;
    }
    return size;
}

char *length_whole_sentences(const char *text)
{
    size_t size = size_of_sentences(text, strlen(text));
    return ndfc_format("%.*s%s", (int)size, text, size ? ellipsis : "");
}

char *length_within(const char *text, int64_t max_chars)
{
    if (max_chars <= 0 || !text[size_of_characters(text, max_chars)])
        return ndfc_strdup(text);
    size_t room = size_of_characters(text, max_chars - 2);
    size_t size = size_of_sentences(text, room);
    return ndfc_format("%.*s%s", (int)(size > room / 2 ? size : room), text, room ? ellipsis : "…");
}
