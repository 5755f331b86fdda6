#include "plugins/kit/cut.h"

#include <string.h>
#include <utf8proc.h>

/* How good a place is for a cut, from worst to best. */
typedef enum boundary {
    CODE_POINT,
    CHARACTER,
    WORD,
    SENTENCE,
    LINE,
} boundary;

/* Gives the size in bytes of the first code point. A stray byte counts as one. */
static size_t decode(const char *text, int32_t *code_point)
{
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, code_point);
    if (size > 0)
        return (size_t)size;
    *code_point = '?';
    return 1;
}

static size_t width(int32_t code_point, size_t size, kit_unit unit)
{
    if (unit == KIT_BYTES)
        return size;
    return unit == KIT_UTF16 && code_point > 0xFFFF ? 2 : 1;
}

size_t kit_measure(const char *text, kit_unit unit)
{
    size_t total = 0;
    while (*text) {
        int32_t code_point;
        size_t size = decode(text, &code_point);
        total += width(code_point, size, unit);
        text += size;
    }
    return total;
}

size_t *kit_offsets(const char *text, kit_unit unit)
{
    size_t *offsets = ndfc_alloc((strlen(text) + 1) * sizeof *offsets);
    for (size_t at = 0, size; text[at]; at += size) {
        int32_t code_point;
        size = decode(text + at, &code_point);
        offsets[at + size] = offsets[at] + width(code_point, size, unit);
    }
    return offsets;
}

size_t kit_span(const char *text, size_t limit, kit_unit unit)
{
    size_t end = 0;
    size_t total = 0;
    while (text[end]) {
        int32_t code_point;
        size_t size = decode(text + end, &code_point);
        total += width(code_point, size, unit);
        if (total > limit)
            break;
        end += size;
    }
    return end;
}

static boundary boundary_after(int32_t before_last, int32_t last)
{
    if (last == '\n')
        return LINE;
    if (last == U'。' || last == U'！' || last == U'？')
        return SENTENCE;
    if (last == ' ')
        return before_last == '.' || before_last == '!' || before_last == '?' ? SENTENCE : WORD;
    return last == U'，' || last == U'；' ? WORD : CHARACTER;
}

/* The size of the next piece, which is never empty even if one code point is over the limit. */
static size_t piece_size(const char *text, size_t limit, kit_unit unit)
{
    size_t span = kit_span(text, limit, unit);
    if (!text[span])
        return span;

    int32_t before_last = 0;
    int32_t last;
    int32_t state = 0;
    size_t at = decode(text, &last);
    size_t best_at = at;
    boundary best = CODE_POINT;
    while (at <= span) {
        int32_t next;
        size_t size = decode(text + at, &next);
        boundary here = CODE_POINT;
        if (utf8proc_grapheme_break_stateful(last, next, &state))
            here = at > span / 2 ? boundary_after(before_last, last) : CHARACTER;
        if (here >= best) {
            best = here;
            best_at = at;
        }
        before_last = last;
        last = next;
        at += size;
    }
    return best_at;
}

ndfc_value *kit_cut(const char *text, size_t limit, kit_unit unit)
{
    ndfc_value *pieces = ndfc_list();
    while (*text) {
        size_t size = piece_size(text, limit, unit);
        ndfc_push_take(pieces, ndfc_text_sized(text, size));
        text += size;
    }
    return pieces;
}
