#include "plugins/guard/blacklist.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plugins/words/pattern.h"
#include "plugins/words/words.h"
#include "proto/prefix.h"

static const char regex_mark[] = "regex:";

typedef struct entry {
    char *written;
    char *folded;
    pattern *pattern; /* NULL for an id or a name */
} entry;

struct blacklist {
    entry *entries;
    size_t count;
};

blacklist *blacklist_new(const ndfc_value *entries, ndfc_error *error)
{
    blacklist *list = ndfc_alloc(sizeof *list);
    list->entries = ndfc_resize(NULL, ndfc_count(entries) + 1, sizeof *list->entries);
    for (size_t i = 0; i < ndfc_count(entries); i++) {
        const char *written = ndfc_as_text(ndfc_at(entries, i));
        entry *added = &list->entries[list->count++];
        *added = (entry){.written = ndfc_strdup(written), .folded = ndfc_text_fold(written)};
        if (!has_prefix_in_any_case(written, regex_mark))
            continue;
        const char *source = written + strlen(regex_mark);
        source += strspn(source, " ");
        ndfc_fail(error, "the pattern is empty");
        added->pattern = *source ? pattern_new(source, error) : NULL;
        if (!added->pattern) {
            ndfc_fail(error, "the blacklist entry \"%s\" cannot be used: %s", added->written,
                      error->text);
            blacklist_free(list);
            return NULL;
        }
    }
    return list;
}

void blacklist_free(blacklist *list)
{
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].written);
        free(list->entries[i].folded);
        pattern_free(list->entries[i].pattern);
    }
    free(list->entries);
    free(list);
}

/* Reaching the pattern's step limit counts as a match, so a crafted name cannot evade it. */
static bool finds(pattern *pattern, const char *text)
{
    return *text && pattern_find(pattern, span_of(text), 0) != PATTERN_MISSED;
}

const char *blacklist_match(const blacklist *list, const char *platform, const ndfc_value *message)
{
    if (!list->count)
        return NULL;
    const char *id = ndfc_get_text(message, "sender_id");
    const char *name = ndfc_get_text(message, "sender_name");
    char *full_id = ndfc_format("%s:%s", platform, id);
    ndfc_value *forms = ndfc_list();
    words_add(forms, id);
    words_add(forms, full_id);
    words_add(forms, name);
    free(full_id);

    const char *match = NULL;
    for (const entry *entry = list->entries; !match && entry < list->entries + list->count; entry++)
        if (entry->pattern ? finds(entry->pattern, id) || finds(entry->pattern, name)
                           : ndfc_holds_text(forms, entry->folded))
            match = entry->written;
    ndfc_free(forms);
    return match;
}
