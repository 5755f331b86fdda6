#include "plugins/alive/tone.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/alive/byte_set.h"
#include "plugins/words/words.h"
#include "proto/prefix.h"

ndfc_value *tone_lists(const ndfc_value *phrases)
{
    static const char *const keys[] = {"pity",  "insult",  "praise",      "distress",
                                       "pleas", "denials", "intensifiers"};
    ndfc_value *lists = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(keys); i++)
        ndfc_set_take(lists, keys[i], words_of_phrases(phrases, keys[i]));
    return lists;
}

/* Finds a negation before the word, as in "not stupid" and "not so stupid". */
static bool is_denied(const ndfc_value *lists, const char *text, const char *at)
{
    const ndfc_value *denials = ndfc_get(lists, "denials");
    const char *intensifier = words_ending(ndfc_get(lists, "intensifiers"), text, at);
    if (!intensifier)
        return words_ending(denials, text, at);
    while (!has_prefix(at, intensifier))
        at--;
    return words_ending(denials, text, at);
}

static bool affirms(const ndfc_value *lists, const char *key, const char *text,
                    const byte_set *bytes)
{
    const ndfc_value *words = ndfc_get(lists, key);
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        if (!byte_set_has_all(bytes, word))
            continue;
        for (const char *at = words_find(text, text, word); at; at = words_find(text, at + 1, word))
            if (!is_denied(lists, text, at))
                return true;
    }
    return false;
}

tone tone_of(const ndfc_value *lists, const char *folded)
{
    byte_set bytes = byte_set_of(folded);
    if (affirms(lists, "pity", folded, &bytes))
        return TONE_PITY;
    if (affirms(lists, "insult", folded, &bytes))
        return TONE_INSULT;
    return affirms(lists, "praise", folded, &bytes) ? TONE_PRAISE : TONE_PLAIN;
}

bool tone_is_distress(const ndfc_value *lists, const char *folded)
{
    byte_set bytes = byte_set_of(folded);
    return affirms(lists, "distress", folded, &bytes);
}

bool tone_allows_silence(const ndfc_value *lists, const ndfc_value *unreads, size_t max_chars)
{
    /* Joined, because "我好难" and "受" may come as two messages. */
    ndfc_buffer joined = {0};
    ndfc_buffer spaced = {0};
    size_t length = 0;
    bool allowed = true;
    for (size_t i = 0; allowed && i < ndfc_count(unreads); i++) {
        const ndfc_value *message = ndfc_at(unreads, i);
        char *text = ndfc_text_trim(ndfc_get_text(message, "text"));
        length += ndfc_text_length(text);
        allowed = length <= max_chars && !ndfc_count(ndfc_get(message, "images"));
        ndfc_buffer_join(&joined, "", text);
        ndfc_buffer_join(&spaced, " ", text);
        free(text);
    }
    if (allowed && length) {
        ndfc_buffer_join(&joined, "\n", spaced.data);
        char *folded = ndfc_text_fold(joined.data);
        allowed = !words_any(ndfc_get(lists, "pity"), folded) &&
                  !words_any(ndfc_get(lists, "distress"), folded) &&
                  !words_any(ndfc_get(lists, "pleas"), folded);
        free(folded);
    }
    free(joined.data);
    free(spaced.data);
    return allowed;
}
