#include "chat/conversation/people.h"

#include <stdlib.h>
#include <string.h>

#include "base/dice.h"
#include "store/directory.h"
#include "store/people.h"

bool people_have_labels(const conversation *conversation)
{
    return conversation->type != CHAT_TYPE_PRIVATE;
}

static int64_t meet(const conversation *conversation, const char *id, const char *name,
                    bool renames)
{
    if (!people_have_labels(conversation) || !*id)
        return 0;
    store *store = conversation->chat->store;
    ndfc_value *person = store_person(store, conversation->id, id);
    bool has_new_name =
        *name && !ndfc_is(person, "name", name) && (renames || !optional_text(person, "name"));
    bool is_stale = clock_now_ms(conversation->chat->clock) - ndfc_get_int(person, "time") > DAY_MS;
    if (!person || has_new_name || is_stale) {
        store_set_person(store, conversation->id, id,
                         has_new_name ? name : ndfc_get_text(person, "name"));
        ndfc_replace_take(&person, store_person(store, conversation->id, id));
    }
    int64_t number = ndfc_get_int(person, "number");
    ndfc_free(person);
    return number;
}

int64_t people_number(const conversation *conversation, const char *id, const char *name)
{
    return meet(conversation, id, name, false);
}

/* Someone who keeps writing under one name is stored once a minute, so that most of a lively talk
 * costs no statement. A newcomer takes the place of whoever was stored longest ago. */
static void note_writer(conversation *conversation, const char *id, const char *name)
{
    noted_writer writer = {dice_mix_text(0, id), dice_mix_text(0, name),
                           clock_now_ms(conversation->chat->clock)};
    noted_writer *place = conversation->writers;
    for (size_t i = 1; i < NOTED_WRITERS && place->id != writer.id; i++)
        if (conversation->writers[i].id == writer.id ||
            conversation->writers[i].time_ms < place->time_ms)
            place = &conversation->writers[i];
    if (place->id == writer.id && place->name == writer.name &&
        llabs(writer.time_ms - place->time_ms) < MINUTE_MS)
        return;
    *place = writer;
    store_note_writer(conversation->chat->store, conversation->id, id, name);
    meet(conversation, id, name, true);
}

void people_forget_writers(conversation *conversation)
{
    memset(conversation->writers, 0, sizeof conversation->writers);
}

void people_note(conversation *conversation, const ndfc_value *message)
{
    const ndfc_value *quote = message_reply_to_bot(message) ? NULL : message_quoted(message);
    const ndfc_value *mentions = message_mentions(message);
    if (message_from_bot(message))
        return;
    if (*message_sender_id(message))
        note_writer(conversation, message_sender_id(message), message_sender_name(message));
    people_number(conversation, quote_sender_id(quote), quote_sender_name(quote));
    for (size_t i = 0; i < ndfc_count(mentions); i++)
        people_number(conversation, mention_id(ndfc_at(mentions, i)),
                      mention_name(ndfc_at(mentions, i)));
}

static char *field_take(ndfc_value *person, const char *key)
{
    char *text = optional_text(person, key) ? ndfc_strdup(ndfc_get_text(person, key)) : NULL;
    ndfc_free(person);
    return text;
}

char *people_id_of(const conversation *conversation, int64_t number)
{
    return field_take(store_person_numbered(conversation->chat->store, conversation->id, number),
                      "sender");
}

char *people_name_of(const conversation *conversation, const char *id)
{
    return field_take(store_person(conversation->chat->store, conversation->id, id), "name");
}
