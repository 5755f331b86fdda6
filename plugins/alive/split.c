#include "plugins/alive/split.h"

#include <math.h>
#include <string.h>
#include <utf8proc.h>

#include "plugins/alive/sentences.h"
#include "plugins/kit/markdown.h"
#include "plugins/words/words.h"

static double typing_ms(const split_rules *rules, const char *text)
{
    double columns = 0;
    while (*text) {
        int32_t point = 0;
        text += words_point(text, &point);
        columns += utf8proc_charwidth(point);
    }
    return fmin(rules->max_delay_ms, columns * rules->ms_per_char);
}

static void add_part(ndfc_value *parts, const split_rules *rules, const char *start, size_t size)
{
    ndfc_value *text = ndfc_text_sized(start, size);
    double delay_ms = ndfc_count(parts) ? typing_ms(rules, ndfc_as_text(text)) : 0;
    ndfc_push_take(parts, NDFC_MAP({"text", text}, {"delay_ms", ndfc_float(delay_ms)}));
}

/* As many of `offsets` as are allowed, so that the parts are of like size. */
static ndfc_value *even_cuts(const ndfc_value *offsets, size_t size, size_t max_parts)
{
    ndfc_value *cuts = ndfc_list();
    size_t count = ndfc_count(offsets);
    size_t start = 0;
    for (size_t i = 0; i < count && ndfc_count(cuts) + 1 < max_parts; i++) {
        size_t parts_left = max_parts - ndfc_count(cuts);
        size_t cut = (size_t)ndfc_as_int(ndfc_at(offsets, i));
        size_t next_cut = (size_t)ndfc_as_int(ndfc_at(offsets, i + 1));
        size_t even_cut = start + (size - start) / parts_left;
        bool room_for_all = count - i < parts_left;
        if (room_for_all || (cut + next_cut) / 2 >= even_cut) {
            ndfc_push(cuts, ndfc_at(offsets, i));
            start = cut;
        }
    }
    return cuts;
}

ndfc_value *split_reply(const split_rules *rules, const char *text)
{
    size_t size = strlen(text);
    ndfc_value *cuts =
        kit_markdown_sound_cuts_take(text, sentences_find(text, rules->abbreviations));
    if (ndfc_count(cuts) >= rules->max_parts)
        ndfc_replace_take(
            &cuts, kit_markdown_sound_cuts_take(text, even_cuts(cuts, size, rules->max_parts)));

    ndfc_value *parts = ndfc_list();
    size_t start = 0;
    for (size_t i = 0; i < ndfc_count(cuts); i++) {
        size_t cut = (size_t)ndfc_as_int(ndfc_at(cuts, i));
        add_part(parts, rules, text + start, cut - start);
        start = cut;
    }
    add_part(parts, rules, text + start, size - start);
    ndfc_free(cuts);
    return parts;
}
