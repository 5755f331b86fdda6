#include "chat/conversation.h"

#include <stdlib.h>
#include <string.h>

#include "chat/notice.h"
#include "chat/outbox.h"
#include "chat/packing.h"
#include "chat/request.h"
#include "chat/turn.h"
#include "store/conversations.h"

static const packed_field session_fields[] = {
    PACKED(session, passes),
    PACKED(session, asked_seq),
    PACKED(session, shown_seq),
    PACKED(session, brief),
    PACKED(session, briefed_ms),
    PACKED(session, epoch),
    PACKED(session, history_by_plugin),
    PACKED(session, persona),
    PACKED(session, timer_ms),
    PACKED(session, timers_in_a_row),
    PACKED(session, retry_ms),
    PACKED(session, cooldown_ms),
    PACKED(session, wake_probability),
    {0},
};

static const packed_field window_fields[] = {
    PACKED(context, head),
    PACKED(context, first),
    PACKED(context, end),
    {0},
};

static void identify(conversation *conversation, const char *chat_type)
{
    const char *stream = conversation->stream;
    ndfc_replace_take(&conversation->identity,
                      NDFC_MAP({"stream_id", ndfc_text(stream)},
                               {"platform", ndfc_text_sized(stream, strcspn(stream, ":"))},
                               {"chat_type", ndfc_text(chat_type)}));
}

static void restore(conversation *conversation, const ndfc_value *row)
{
    const ndfc_value *memory = ndfc_get(row, "memory");
    conversation->id = ndfc_get_int(row, "id");
    unpack(&conversation->session, session_fields, ndfc_get(memory, "session"));
    unpack(&conversation->context, window_fields, ndfc_get(memory, "window"));
    conversation->parked_turn = ndfc_share(ndfc_get(memory, "turn"));

    /* Saved in what is now the future: the clock has been set back since. */
    int64_t ahead_ms = ndfc_get_int(row, "time") - clock_now_ms(conversation->chat->clock);
    if (ahead_ms > 0)
        conversation_shift_time(conversation, -ahead_ms);
}

static conversation *load(chat *chat, const char *stream, const char *chat_type)
{
    ndfc_value *row = store_conversation(chat->store, stream);
    if (!row && !chat_type)
        return NULL;
    conversation *conversation = ndfc_alloc(sizeof *conversation);
    conversation->chat = chat;
    conversation->stream = ndfc_strdup(stream);
    identify(conversation, row ? ndfc_get_text(row, "chat_type") : chat_type);
    if (row)
        restore(conversation, row);
    else
        conversation->id = store_add_conversation(chat->store, stream, chat_type);
    ndfc_free(row);
    HASH_ADD_KEYPTR(hh, chat->conversations, conversation->stream, strlen(stream), conversation);
    return conversation;
}

conversation *conversation_in_memory(const chat *chat, const char *stream)
{
    conversation *found = NULL;
    HASH_FIND_STR(chat->conversations, stream, found);
    return found;
}

conversation *conversation_open(chat *chat, const char *stream, const char *chat_type)
{
    conversation *conversation = conversation_in_memory(chat, stream);
    if (!conversation)
        conversation = load(chat, stream, chat_type);
    if (conversation)
        conversation_stir(conversation);
    return conversation;
}

void conversation_free(conversation *conversation)
{
    chat *chat = conversation->chat;
    turn_free(conversation->turn);
    outbox_withdraw(conversation);
    notices_withdraw(conversation);
    while (conversation->settlers)
        request_refuse_for_now(conversation->settlers, "the conversation was interrupted");
    clock_cancel(chat->clock, &conversation->alarm);
    conversation_unlist(conversation);
    HASH_DEL(chat->conversations, conversation);
    context_unload(&conversation->context);
    packed_free(&conversation->session, session_fields);
    ndfc_free(conversation->parked_turn);
    ndfc_free(conversation->identity);
    free(conversation->stream);
    free(conversation);
}

void conversation_save(conversation *conversation, const ndfc_value *packed_turn)
{
    store *store = conversation->chat->store;
    context *context = &conversation->context;
    context_save(context, store, conversation->id);
    ndfc_value *memory =
        NDFC_MAP({"session", pack(&conversation->session, session_fields)},
                 {"window", pack(context, window_fields)}, {"turn", ndfc_share(packed_turn)});
    store_save_conversation(store, conversation->id, packed_turn || conversation->session.timer_ms,
                            context->head ? context->head : context->first, memory);
    ndfc_free(memory);
}

bool conversation_is(const conversation *conversation, const char *chat_type)
{
    return ndfc_is(conversation->identity, "chat_type", chat_type);
}

void conversation_set_type(conversation *conversation, const char *chat_type)
{
    if (conversation_is(conversation, chat_type))
        return;
    identify(conversation, chat_type);
    conversation->session.epoch = 0; /* its theme guide is another now */
    store_set_chat_type(conversation->chat->store, conversation->id, chat_type);
}

void conversation_shift_time(conversation *conversation, int64_t milliseconds)
{
    int64_t *times[] = {
        &conversation->session.briefed_ms, &conversation->session.timer_ms,
        &conversation->session.retry_ms,   &conversation->session.cooldown_ms,
        &conversation->first_post_ms,      &conversation->last_post_ms,
    };
    for (size_t i = 0; i < NDFC_COUNT(times); i++)
        if (*times[i])
            *times[i] += milliseconds;
}

void conversation_add_chore_take(conversation *conversation, ndfc_value *chore)
{
    store_add_chore(conversation->chat->store, conversation->id, chore);
    conversation->chores++;
    ndfc_free(chore);
}

ndfc_value *conversation_common(const conversation *conversation, const ndfc_value *message,
                                int64_t now_ms)
{
    ndfc_value *common = ndfc_copy(conversation->identity);
    ndfc_set(common, "sender_id", ndfc_get(message, "sender_id"));
    ndfc_set(common, "sender_name", ndfc_get(message, "sender_name"));
    ndfc_set_take(common, "now", ndfc_float((double)now_ms / SECOND_MS));
    return common;
}
