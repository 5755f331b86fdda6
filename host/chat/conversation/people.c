#include "chat/conversation/people.h"

#include <stdlib.h>

#include "base/dice.h"
#include "store/directory.h"
#include "store/people.h"

enum {
    NOTED_WRITERS = 16
};

/* Someone who has written lately. The id and the name are hashes. */
typedef struct noted_writer {
    uint64_t id;
    uint64_t name;
    int64_t time_ms;
} noted_writer;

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

/* Once all places are taken, a newcomer gets that of whoever was stored longest ago. */
static noted_writer *place_of(conversation *conversation, uint64_t id)
{
    noted_writer *writers = conversation->writers;
    size_t count = conversation->writer_count;
    size_t oldest = 0;
    for (size_t i = 0; i < count; i++) {
        if (writers[i].id == id)
            return &writers[i];
        oldest = writers[i].time_ms < writers[oldest].time_ms ? i : oldest;
    }
    if (count == NOTED_WRITERS)
        return &writers[oldest];
    conversation->writers = ndfc_resize(writers, ++conversation->writer_count, sizeof *writers);
    conversation->writers[count] = (noted_writer){0};
    return &conversation->writers[count];
}

/* Someone who keeps writing under one name is stored once a minute, so that most of a lively talk
 * costs no statement. */
static void note_writer(conversation *conversation, const char *id, const char *name)
{
    noted_writer writer = {dice_mix_text(0, id), dice_mix_text(0, name),
                           clock_now_ms(conversation->chat->clock)};
    noted_writer *place = place_of(conversation, writer.id);
    if (place->id == writer.id && place->name == writer.name &&
        llabs(writer.time_ms - place->time_ms) < MINUTE_MS)
        return;
    *place = writer;
    store_note_writer(conversation->chat->store, conversation->id, id, name);
    meet(conversation, id, name, true);
}

void people_forget_writers(conversation *conversation)
{
    conversation->writer_count = 0;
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
