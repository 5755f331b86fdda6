#include "plugins/words/naming.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/words/words.h"
#include "proto/prefix.h"

static bool ends_nickname(const char *at)
{
    int32_t point = words_point_at(at);
    return !point || words_is_space(point) || (point < 0x80 && strchr("@,:;!?", point)) ||
           has_prefix(at, "。") || (point == '.' && (!at[1] || at[1] == ' '));
}

/* Blanks each @nickname but the bot's own: "@Mia_fan" is somebody else. */
static void blank_other_people(char *text, const ndfc_value *names)
{
    for (char *at = strchr(text, '@'); at; at = strchr(at + 1, '@')) {
        char *end = at + 1;
        bool ours = false;
        for (size_t i = 0; i < ndfc_count(names); i++) {
            const ndfc_value *name = ndfc_at(names, i);
            ours |= strncmp(end, ndfc_as_text(name), ndfc_size(name)) == 0 &&
                    ends_nickname(end + ndfc_size(name));
        }
        while (!ours && !ends_nickname(end)) {
            int32_t point = 0;
            end += words_point(end, &point);
        }
        memset(at, ' ', (size_t)(end - at));
    }
}

/* A nickname may hold spaces, so only the adapter's list tells where it ends. */
static void blank_mentioned(char *text, const ndfc_value *message)
{
    ndfc_value *mentioned = words_fold_all(ndfc_get(ndfc_get(message, "extra"), "mentioned"));
    char *at = text;
    for (size_t i = 0; at && i < ndfc_count(mentioned); i++) {
        at = strstr(at, ndfc_as_text(ndfc_at(mentioned, i)));
        if (at)
            memset(at, ' ', ndfc_size(ndfc_at(mentioned, i)));
    }
    ndfc_free(mentioned);
}

static bool names_the_bot(const ndfc_value *names, const ndfc_value *message)
{
    char *text = ndfc_text_fold(ndfc_get_text(message, "text"));
    blank_mentioned(text, message);
    blank_other_people(text, names);
    bool found = words_any(names, text);
    free(text);
    return found;
}

/* What is spoken is the sender's own words, unlike a file's text or a forward's. */
static bool speaks_the_name(const ndfc_value *names, const ndfc_value *message)
{
    const ndfc_value *attachments = ndfc_get(message, "attachments");
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        if (ndfc_is(ndfc_at(attachments, i), "kind", "audio") &&
            names_the_bot(names, ndfc_at(attachments, i)))
            return true;
    return false;
}

bool naming_is_in(const ndfc_value *names, const ndfc_value *message)
{
    return names_the_bot(names, message) || speaks_the_name(names, message);
}
