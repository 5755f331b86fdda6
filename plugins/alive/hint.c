#include "plugins/alive/hint.h"

#include <stdlib.h>

#include "plugins/words/words.h"

enum {
    QUOTED_SIZE = 80
};

static bool is_tired(const feelings *feelings)
{
    return feelings->energy < 0.3;
}

/* A long talk both lifts the mood and tires, and one cannot sound lively and tired at once. */
static const char *mood_key(const feelings *feelings)
{
    if (feelings->mood < 0.3)
        return "mood_low";
    if (feelings->mood <= 0.7)
        return "mood_even";
    return is_tired(feelings) ? "" : "mood_high";
}

static const char *intimacy_key(double intimacy)
{
    if (intimacy < 0.3)
        return "stranger";
    if (intimacy < 0.6)
        return "acquaintance";
    return intimacy < 0.85 ? "friend" : "close_friend";
}

static ndfc_value *known_facts(const ndfc_value *language, const hint_person *person)
{
    ndfc_buffer facts = {0};
    for (size_t i = 0; i < ndfc_count(person->impressions); i++) {
        const ndfc_value *impression = ndfc_at(person->impressions, i);
        if (ndfc_is(impression, "kind", "name") && ndfc_is(impression, "text", person->name))
            continue;
        ndfc_value *thing = words_quote(ndfc_get_text(impression, "text"), QUOTED_SIZE);
        char *key = ndfc_format("fact_%s", ndfc_get_text(impression, "kind"));
        char *fact = words_say_take(language, key, NDFC_MAP({"thing", thing}));
        ndfc_buffer_join(&facts, ndfc_get_text(language, "between_facts"), fact);
        free(fact);
        free(key);
    }
    return ndfc_text_take(ndfc_buffer_finish(&facts));
}

char *hint_state(const ndfc_value *language, const feelings *feelings, const hint_person *person)
{
    bool someone = *person->name;
    ndfc_value *facts = known_facts(language, person);
    const char *keys[] = {
        person->distressed ? "" : mood_key(feelings),
        !person->distressed && is_tired(feelings) ? "tired" : "",
        someone && !person->distressed ? intimacy_key(feelings->intimacy) : "",
        someone && person->distressed ? "gentle" : "",
        someone && ndfc_size(facts) ? "remembered" : "",
        "unspoken",
    };
    ndfc_value *values =
        NDFC_MAP({"sender", words_quote(person->name, QUOTED_SIZE)}, {"facts", facts});
    const char *separator = ndfc_get_text(language, "between_sentences");
    ndfc_buffer hint = {0};
    for (size_t i = 0; i < NDFC_COUNT(keys); i++) {
        if (!*keys[i])
            continue;
        char *sentence = ndfc_render(ndfc_get_text(language, keys[i]), values);
        ndfc_buffer_join(&hint, separator, sentence);
        free(sentence);
    }
    ndfc_free(values);
    return ndfc_buffer_finish(&hint);
}

char *hint_pace(const ndfc_value *language, const char *tool)
{
    return words_say_take(language, tool ? "pace_with_tool" : "pace",
                          NDFC_MAP({"tool", ndfc_text(tool)}));
}
