#include "plugins/memory/fact.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/memory/line.h"
#include "plugins/words/words.h"

enum {
    LONGEST_NAME = 100 /* in bytes */
};

static const char opening[] = " [";

char *fact_sign(const char *fact, const ndfc_value *message, const char *from)
{
    const char *given = ndfc_get_text(message, "sender_name");
    char *name = line_flatten(*given ? given : ndfc_get_text(message, "sender_id"));
    ndfc_value *values =
        NDFC_MAP({"name", ndfc_text_sized(name, ndfc_text_fit(name, LONGEST_NAME))});
    char *source = ndfc_render(from, values);
    char *text = *name ? ndfc_format("%s%s%s]", fact, opening, source) : ndfc_strdup(fact);
    free(source);
    ndfc_free(values);
    free(name);
    return text;
}

static bool is_stop(int32_t point)
{
    return point == '.' || point == '!' || point == U'。';
}

/* What is compared of the first `size` bytes. */
static char *gist_of(const char *text, size_t size)
{
    char *start = ndfc_format("%.*s", (int)size, text);
    char *tidy = line_flatten(start);
    char *gist = ndfc_text_fold(tidy);
    char *end = gist;
    for (char *at = gist; *at;) {
        int32_t point;
        at += words_point(at, &point);
        end = is_stop(point) ? end : at;
    }
    *end = '\0';
    free(tidy);
    free(start);
    return gist;
}

static bool has_gist(const char *text, size_t size, const char *gist)
{
    char *own = gist_of(text, size);
    bool is_same = strcmp(own, gist) == 0;
    free(own);
    return is_same;
}

static size_t size_before_source(const char *note)
{
    size_t size = strlen(note);
    const char *last = note + size;
    if (size && note[size - 1] == ']')
        for (const char *at = strstr(note, opening); at; at = strstr(at + 1, opening))
            last = at;
    return (size_t)(last - note);
}

bool fact_is_noted(const char *fact, const ndfc_value *notes)
{
    char *gist = gist_of(fact, strlen(fact));
    bool is_noted = false;
    for (size_t i = 0; !is_noted && i < ndfc_count(notes); i++) {
        const char *note = ndfc_get_text(ndfc_at(notes, i), "text");
        is_noted =
            has_gist(note, size_before_source(note), gist) || has_gist(note, strlen(note), gist);
    }
    free(gist);
    return is_noted;
}
