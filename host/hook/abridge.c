#include "hook/abridge.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/prefix.h"
#include "proto/secret.h"

enum {
    TRACED_TEXT_SIZE = 4000,
    TRACED_ITEMS = 100,
};

ndfc_value *hook_without_images(const ndfc_value *value)
{
    if (ndfc_type_of(value) == NDFC_TYPE_BYTES)
        return NULL;
    const char *text = ndfc_as_text(value);
    if (has_prefix(text, "data:") && strstr(text, ";base64,"))
        return ndfc_text("[image]");
    return ndfc_transform(value, hook_without_images);
}

ndfc_value *hook_abridge(const ndfc_value *value)
{
    if (ndfc_count(value) > TRACED_ITEMS)
        return ndfc_textf("[%zu items]", ndfc_count(value));
    if (ndfc_size(value) <= TRACED_TEXT_SIZE)
        return ndfc_transform(value, hook_abridge);
    char *safe = secret_redact(ndfc_as_text(value)); /* first, or the cut could halve a secret */
    ndfc_value *cut = ndfc_textf("%.*s…", (int)ndfc_text_fit(safe, TRACED_TEXT_SIZE), safe);
    free(safe);
    return cut;
}

static bool begins_line(const char *text, size_t at)
{
    return at == 0 || text[at - 1] == '\n';
}

static ndfc_value *abridged_lines(const char *text, size_t start, size_t end)
{
    ndfc_value *lines = ndfc_text_sized(text + start, end - start);
    ndfc_replace_take(&lines, hook_abridge(lines));
    return lines;
}

/* The lines that differ between two texts, each of which is empty or ends with a line break. */
static ndfc_value *difference(const char *part, const char *old, const char *new)
{
    size_t start = 0;
    for (size_t i = 0; old[i] && old[i] == new[i]; i++)
        if (old[i] == '\n')
            start = i + 1;
    size_t old_end = strlen(old);
    size_t new_end = strlen(new);
    for (size_t i = old_end, j = new_end; i > start && j > start && old[--i] == new[--j];) {
        if (begins_line(old, i) && begins_line(new, j)) {
            old_end = i;
            new_end = j;
        }
    }
    return NDFC_MAP({"part", ndfc_text(part)}, {"removed", abridged_lines(old, start, old_end)},
                    {"added", abridged_lines(new, start, new_end)});
}

static char *as_lines(const ndfc_value *value)
{
    const char *text = ndfc_as_text(value);
    return ndfc_format("%s%s", text, begins_line(text, strlen(text)) ? "" : "\n");
}

static void add_difference(ndfc_value *list, const char *part, const ndfc_value *before,
                           const ndfc_value *after)
{
    if (ndfc_equal(before, after))
        return;
    char *old = as_lines(before);
    char *new = as_lines(after);
    if (strcmp(old, new) != 0)
        ndfc_push_take(list, difference(part, old, new));
    free(old);
    free(new);
}

ndfc_value *hook_differences(const ndfc_value *before, const ndfc_value *after)
{
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(after) && i < TRACED_ITEMS; i++) {
        const char *part = ndfc_key_at(after, i);
        add_difference(list, part, ndfc_get(before, part), ndfc_at(after, i));
    }
    for (size_t i = 0; i < ndfc_count(before) && i < TRACED_ITEMS; i++)
        if (!ndfc_has(after, ndfc_key_at(before, i)))
            add_difference(list, ndfc_key_at(before, i), ndfc_at(before, i), NULL);
    return list;
}
