#include "chat/outbox/addressees.h"

#include <stdlib.h>
#include <strings.h>

#include <ndfc/text.h>

#include "chat/conversation/people.h"
#include "speech/labels.h"

/* Models invent ids, and a platform refuses a reply that quotes one. */
static char *quoted_id(const run *run, const char *written)
{
    char *text = ndfc_text_trim(written);
    const char *id = text + (*text == '#');
    message_row row =
        *id ? store_message(run->chat->store, run->conversation->id, id) : (message_row){0};
    char *quoted = row.seq || (*id && run->trace.cause == CAUSE_SEND) ? ndfc_strdup(id) : NULL;
    message_row_clear(&row);
    free(text);
    return quoted;
}

/* The id of the sender who has this id or name, or else of somebody mentioned who has the name. */
static const char *id_among(const ndfc_value *messages, const char *person)
{
    const ndfc_value *found = ndfc_find(messages, FIELD_SENDER_ID, person);
    found = found ? found : ndfc_find(messages, FIELD_SENDER_NAME, person);
    if (found)
        return message_sender_id(found);
    for (size_t i = 0; !found && i < ndfc_count(messages); i++)
        found = ndfc_find(message_mentions(ndfc_at(messages, i)), FIELD_NAME, person);
    return optional_text(found, FIELD_ID);
}

/* `3`, where nobody is known by that as an id or a name. */
static char *numbered_id(const run *run, const char *person)
{
    char *label = ndfc_format("[@%s]", person);
    int64_t number = run->kind->lane != LANE_TURN ? 0 : label_in(label);
    char *id = number ? people_id_of(run->conversation, number) : NULL;
    free(label);
    return id ? id : ndfc_strdup(person);
}

/* The number in `[@3] Cy`, `Cy@3` or `@3`, or 0. A label comes before a name that imitates it. But
 * a plugin gives ids, and `@55005` is one if nobody has that number. */
static int64_t number_in(const run *run, const char *text)
{
    int64_t number = label_in(text);
    if (number || run->kind->lane != LANE_TURN || !people_have_labels(run->conversation))
        return number;
    const char *end = strstr(text, " (#");
    if (label_before(text, end ? end : strchr(text, '\0'), &number) > text)
        return number;
    char *id = people_id_of(run->conversation, number);
    number = id ? number : 0;
    free(id);
    return number;
}

/* The model knows people by label and by name. It may not call on everyone at once. */
static char *mentioned_id(const run *run, const char *written)
{
    char *text = ndfc_text_trim(written);
    const char *person = text + (*text == '@');
    char *mentioned = NULL;
    int64_t number = number_in(run, text);
    if (number) {
        mentioned = people_id_of(run->conversation, number);
    } else if (*person && strcasecmp(person, "all") != 0 && strcasecmp(person, "everyone") != 0) {
        ndfc_value *history = run_history(run);
        const char *id = id_among(run->subject.unreads, person);
        id = id ? id : id_among(history, person);
        mentioned = id ? ndfc_strdup(id) : numbered_id(run, person);
        ndfc_free(history);
    }
    free(text);
    return mentioned;
}

static void add_addressee(reply *reply, const char *id)
{
    if (!id || !*id || ndfc_is(reply->trigger, FIELD_SENDER_ID, id) ||
        ndfc_holds_text(reply->also_to, id))
        return;
    if (!reply->also_to)
        reply->also_to = ndfc_list();
    ndfc_push_take(reply->also_to, ndfc_text(id));
}

/* The reply goes when any of these people is erased. Its trigger may be a bystander's message. */
static void note_addressees(const run *run, reply *reply)
{
    add_addressee(reply, reply->at);
    add_addressee(reply, message_sender_id(run->job.trigger));
    for (size_t i = 0; i < ndfc_count(run->subject.unreads); i++) {
        const ndfc_value *message = ndfc_at(run->subject.unreads, i);
        if (message_mentions_bot(message) || message_reply_to_bot(message))
            add_addressee(reply, message_sender_id(message));
    }
    if (!reply->reply_to)
        return;
    message_row quoted = store_message(run->chat->store, run->conversation->id, reply->reply_to);
    add_addressee(reply, message_sender_id(quoted.message));
    message_row_clear(&quoted);
}

void addressees_fill(const run *run, reply *reply, const char *reply_to, const char *at)
{
    reply->reply_to = reply_to ? quoted_id(run, reply_to) : NULL;
    reply->at = at ? mentioned_id(run, at) : NULL;
    note_addressees(run, reply);
    if (!reply->reply_to && reply->trigger && run->conversation->type == CHAT_TYPE_COMMENT)
        reply->reply_to = ndfc_strdup(message_id(reply->trigger));
}
