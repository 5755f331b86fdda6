#include "plugins/memory/topic.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/words/filler.h"
#include "plugins/words/words.h"

enum {
    LONGEST_PART = 600, /* in bytes, as is the next */
    LONGEST_QUERY = 1000,
    LATEST_MESSAGES = 3, /* among which one that is not addressed may lead up to a question */
};

/* Small talk */

bool topic_is_small_talk(const topic_rule *rule, const char *text)
{
    char *folded = ndfc_text_fold(text);
    filler_blank_faces(folded);
    bool is_small = filler_is_all(folded, rule->small_talk, rule->names);
    free(folded);
    return is_small;
}

/* Chinese asks by doubling a word: 给不给, 到没到. */
static bool has_either_way(const char *text)
{
    int32_t point = 0;
    for (const char *at = text; *at;) {
        int32_t before = point;
        at += words_point(at, &point);
        if ((point == U'不' || point == U'没' || point == U'沒') && before != point &&
            words_is_letter(before) && words_point_at(at) == before)
            return true;
    }
    return false;
}

/* Whether a line, or a clause in it, begins or ends as a question does. */
static bool has_asking_clause(const topic_rule *rule, char *text)
{
    for (char *clause; (clause = strsep(&text, "\n,.!"));)
        if (words_starting(rule->asking_first, clause + strspn(clause, " ")) ||
            words_ending(rule->asking_last, clause, clause + strlen(clause)))
            return true;
    return false;
}

bool topic_asks(const topic_rule *rule, const char *text)
{
    char *folded = ndfc_text_fold(text);
    bool asks = strchr(folded, '?') || strstr(folded, "؟") || words_any(rule->asking, folded) ||
                has_either_way(folded) || has_asking_clause(rule, folded);
    free(folded);
    return asks;
}

/* The query */

/* Everyone calls the bot by its name, so as a form of address it would match all that they said. */
static const char *after_address(const topic_rule *rule, const char *text)
{
    const char *name = text + (*text == '@');
    for (size_t i = 0; i < ndfc_count(rule->names); i++) {
        const ndfc_value *each = ndfc_at(rule->names, i);
        if (strncasecmp(name, ndfc_as_text(each), ndfc_size(each)) != 0)
            continue;
        const char *end = name + ndfc_size(each);
        int32_t next = 0;
        size_t size = words_point(end, &next);
        if (next == ',' || next == ':' || next == U'，' || next == U'：' ||
            (name != text && words_is_space(next)))
            return end + size + strspn(end + size, " ");
    }
    return text;
}

static void add_part(ndfc_buffer *query, const char *text)
{
    if (*text)
        ndfc_buffer_printf(query, "%s%.*s", query->size ? "\n" : "",
                           (int)ndfc_text_fit(text, LONGEST_PART), text);
}

static void add_message(ndfc_buffer *query, const topic_rule *rule, const ndfc_value *message)
{
    ndfc_buffer said = {0};
    add_part(&said, after_address(rule, ndfc_get_text(message, "text")));
    const ndfc_value *attachments = ndfc_get(message, "attachments");
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        if (ndfc_is(ndfc_at(attachments, i), "kind", "audio"))
            add_part(&said, ndfc_get_text(ndfc_at(attachments, i), "text"));
    if (said.size && !topic_is_small_talk(rule, said.data)) {
        add_part(query, said.data);
        add_part(query, ndfc_get_text(ndfc_get(message, "quoted"), "text"));
    }
    free(said.data);
}

static bool is_addressed(const ndfc_value *message)
{
    return ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot");
}

/* In a group, most of what is unread is other people's talk. The newest message comes first, so
 * that it is never the one that is cut. */
char *topic_of(const topic_rule *rule, const ndfc_value *unreads, bool is_private)
{
    size_t count = ndfc_count(unreads);
    const ndfc_value *asker = ndfc_last(unreads);
    for (size_t i = 0; i < count; i++)
        if (is_addressed(ndfc_at(unreads, i)))
            asker = ndfc_at(unreads, i);
    ndfc_buffer query = {0};
    for (size_t i = count; i-- > 0 && query.size < LONGEST_QUERY;) {
        const ndfc_value *message = ndfc_at(unreads, i);
        bool is_askers = ndfc_is(message, "sender_id", ndfc_get_text(asker, "sender_id"));
        if (is_private || is_addressed(message) || (is_askers && i + LATEST_MESSAGES >= count))
            add_message(&query, rule, message);
    }
    char *text = ndfc_buffer_finish(&query);
    text[ndfc_text_fit(text, LONGEST_QUERY)] = '\0';
    return text;
}
