#include "plugins/memory/line.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/words/words.h"

/* Sizes in bytes. */
enum {
    LONGEST_WORDS = 800,
    LEAD_IN = 120,            /* before the first match of a stretch */
    LONGEST_SEARCHED = 16384, /* of a text, for that stretch */
    LONGEST_NAME = 60,
    SHORTEST_TERM = 4,
    MOST_TERMS = 64,
};

static bool is_gap(int32_t point)
{
    return point < ' ' || (point >= 0x7f && point <= 0x9f) || words_is_space(point);
}

char *line_flatten(const char *text)
{
    ndfc_buffer out = {0};
    bool follows_gap = false;
    int32_t point = 0;
    for (size_t size; (size = words_point(text, &point)); text += size) {
        if (!is_gap(point) && follows_gap && out.size)
            ndfc_buffer_add_text(&out, " ");
        follows_gap = is_gap(point);
        if (!follows_gap)
            ndfc_buffer_add(&out, text, size);
    }
    return ndfc_buffer_finish(&out);
}

/* The size of the term at the start of the query: a word, or two characters of a script that has no
 * spaces. `step` is set to where the next one may start. */
static size_t term_size(const char *query, size_t *step)
{
    int32_t point = 0;
    *step = words_point(query, &point);
    if (!words_is_spaced_letter(point)) {
        int32_t next = 0;
        size_t second = words_point(query + *step, &next);
        return words_is_letter(point) && words_is_letter(next) ? *step + second : 0;
    }
    for (size_t size; (size = words_point(query + *step, &point)) && words_is_spaced_letter(point);)
        *step += size;
    return *step;
}

/* The offset of the match that the most others follow closely, or 0. */
static size_t best_match(const char *text, const char *query)
{
    size_t found[MOST_TERMS];
    size_t count = 0;
    for (size_t step, tried = 0; *query && tried < MOST_TERMS; query += step) {
        size_t size = term_size(query, &step);
        if (size < SHORTEST_TERM)
            continue;
        tried++;
        char *term = ndfc_format("%.*s", (int)size, query);
        const char *match = strcasestr(text, term);
        if (match)
            found[count++] = (size_t)(match - text);
        free(term);
    }
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t near = 0;
        for (size_t j = 0; j < count; j++)
            near += found[j] >= found[i] && found[j] - found[i] < LONGEST_WORDS - (2 * LEAD_IN);
        if (near > most || (near == most && found[i] > best)) {
            most = near;
            best = found[i];
        }
    }
    return best;
}

static char *excerpt(const char *text, const char *query)
{
    size_t match = best_match(text, query);
    size_t start = match > LEAD_IN ? ndfc_text_fit(text, match - LEAD_IN) : 0;
    size_t size = ndfc_text_fit(text + start, LONGEST_WORDS);
    return ndfc_format("%s%.*s%s", start ? "…" : "", (int)size, text + start,
                       text[start + size] ? "…" : "");
}

static void add_remarks(ndfc_buffer *out, const ndfc_value *items, const char *key)
{
    for (size_t i = 0; i < ndfc_count(items); i++) {
        const ndfc_value *item = ndfc_at(items, i);
        const char *name = ndfc_get_text(item, "name");
        const char *text = ndfc_get_text(item, key);
        if (*name || *text)
            ndfc_buffer_printf(out, " (%s%s%s)", name, *name && *text ? ": " : "", text);
    }
}

char *line_words(const ndfc_value *message, const char *query)
{
    ndfc_buffer said = {0};
    ndfc_buffer_add_text(&said, ndfc_get_text(message, "text"));
    add_remarks(&said, ndfc_get(message, "images"), "description");
    add_remarks(&said, ndfc_get(message, "attachments"), "text");
    char *whole = ndfc_buffer_finish(&said);
    whole[ndfc_text_fit(whole, LONGEST_SEARCHED)] = '\0';
    char *words = line_flatten(whole);
    free(whole);
    if (strlen(words) <= LONGEST_WORDS)
        return words;
    char *part = excerpt(words, query);
    free(words);
    return part;
}

char *line_speaker(const ndfc_value *message, const char *you)
{
    if (ndfc_get_bool(message, "from_bot"))
        return ndfc_strdup(you);
    const char *given = ndfc_get_text(message, "sender_name");
    char *name = line_flatten(*given ? given : ndfc_get_text(message, "sender_id"));
    name[ndfc_text_fit(name, LONGEST_NAME)] = '\0';
    bool misleads = strchr(name, ':') || strstr(name, "：") || words_are_same(name, you);
    if (!misleads)
        return name;
    ndfc_value *quoted = words_quote(name, LONGEST_NAME);
    ndfc_assign(&name, ndfc_as_text(quoted));
    ndfc_free(quoted);
    return name;
}

char *line_indent(const char *text)
{
    ndfc_buffer out = {0};
    for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
        size_t size = strcspn(text, "\r\n");
        ndfc_buffer_printf(&out, "%s%.*s", out.size ? "\n  " : "", (int)size, text);
        text += size;
    }
    return ndfc_buffer_finish(&out);
}
