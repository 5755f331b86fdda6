#include "plugins/alerts/wording.h"

#include <stdlib.h>
#include <time.h>

#include "plugins/words/words.h"

enum {
    MAX_LINES = 6
};

static ndfc_value *time_text(const ndfc_value *phrases, double seconds)
{
    time_t whole = (time_t)seconds;
    struct tm local;
    char text[128];
    if (!localtime_r(&whole, &local))
        return ndfc_text("");
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    size_t size = strftime(text, sizeof text, ndfc_get_text(phrases, "time_format"), &local);
#pragma GCC diagnostic pop
    return ndfc_text_sized(text, size);
}

/* The most exact phrase of KIND_STATE_NEWS, KIND_NEWS and other_NEWS. The kinds that have phrases
 * are the host's and guard's, so what another plugin raises is told in its own words. */
static const char *pattern_of(const ndfc_value *phrases, const ndfc_value *item)
{
    const ndfc_value *trouble = ndfc_get(item, "trouble");
    bool is_known = !ndfc_has(trouble, "name") || ndfc_is(trouble, "name", "guard");
    const char *kind = is_known ? ndfc_get_text(trouble, "kind") : "other";
    const char *news = ndfc_get_text(item, "news");
    ndfc_value *keys =
        NDFC_LIST(ndfc_textf("%s_%s_%s", kind, ndfc_get_text(trouble, "state"), news),
                  ndfc_textf("%s_%s", kind, news), ndfc_textf("other_%s", news));
    return words_first_phrase_take(phrases, keys);
}

static void add_line(ndfc_buffer *message, const ndfc_value *phrases, const ndfc_value *item)
{
    const ndfc_value *trouble = ndfc_get(item, "trouble");
    ndfc_value *values = NDFC_MAP({"name", ndfc_text("ndfc-host")});
    ndfc_set_all(values, ndfc_get(trouble, "data"));
    ndfc_set_all(values, trouble);
    ndfc_set_take(values, "began", time_text(phrases, ndfc_get_float(item, "began")));
    ndfc_set_take(values, "ended", time_text(phrases, ndfc_get_float(item, "ended")));
    bool is_of_chat = ndfc_has(values, "stream_id");
    const char *whose = is_of_chat ? "budget_of_chat" : "budget_of_all";
    ndfc_set_take(values, "budget",
                  ndfc_text_take(ndfc_render(ndfc_get_text(phrases, whose), values)));
    const char *where = is_of_chat ? "where_of_chat" : "where_of_all";
    ndfc_set(values, "where", ndfc_get(phrases, where));
    char *line = ndfc_render(pattern_of(phrases, item), values);
    ndfc_buffer_join(message, "\n", line);
    free(line);
    ndfc_free(values);
}

/* A thousand chats' budgets must not crowd out the model or a platform. */
static bool is_about_one_chat(const ndfc_value *item)
{
    return ndfc_has(ndfc_get(ndfc_get(item, "trouble"), "data"), "stream_id");
}

char *wording_of(const ndfc_value *phrases, const ndfc_value *news)
{
    ndfc_buffer message = {0};
    size_t lines = 0;
    for (int about_one_chat = 0; about_one_chat <= 1; about_one_chat++)
        for (size_t i = 0; i < ndfc_count(news); i++)
            if (is_about_one_chat(ndfc_at(news, i)) == about_one_chat && lines++ < MAX_LINES)
                add_line(&message, phrases, ndfc_at(news, i));
    if (lines > MAX_LINES) {
        ndfc_value *values = NDFC_MAP({"count", ndfc_int((int64_t)(lines - MAX_LINES))});
        char *rest = words_say_take(phrases, "more", values);
        ndfc_buffer_join(&message, "\n", rest);
        free(rest);
    }
    return ndfc_buffer_finish(&message);
}
