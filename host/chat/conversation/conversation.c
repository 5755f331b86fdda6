#include "chat/conversation/conversation.h"

#include <stdlib.h>
#include <string.h>

#include "base/dice.h"
#include "chat/conversation/notification.h"
#include "chat/conversation/run.h"
#include "chat/conversation/schedule.h"
#include "store/conversations.h"

static const packed_field session_fields[] = {
    PACKED("passes", session, turns),
    PACKED("seen_seq", session, seen_seq),
    PACKED("described_seq", session, described_seq),
    PACKED("asked_seq", session, asked_seq),
    PACKED("shown_seq", session, shown_seq),
    PACKED("corrected_turn", session, corrected_turn),
    PACKED("brief", session, brief),
    PACKED("briefed_ms", session, briefed_ms),
    PACKED("epoch", session, epoch),
    PACKED("history_by_plugin", session, history_by_plugin),
    PACKED("recalled_tokens", session, recalled_tokens),
    PACKED("persona", session, persona),
    PACKED("task", session, task),
    PACKED("has_usual_persona", session, has_usual_persona),
    PACKED("drafts", session, drafts),
    PACKED("drafted_for", session, drafted_for),
    PACKED("withheld", session, withheld),
    PACKED("bad_question", session, bad_question),
    PACKED("timer_ms", session, timer_ms),
    PACKED("timers_in_a_row", session, timers_in_a_row),
    PACKED("recheck_ms", session, recheck_ms),
    PACKED("retry_ms", session, retry_ms),
    PACKED("cooldown_ms", session, cooldown_ms),
    PACKED("wake_probability", session, wake_probability),
    {0},
};

static const packed_field window_fields[] = {
    PACKED("head", context, head),
    PACKED("first", context, first),
    PACKED("end", context, end),
    {0},
};

static void identify(conversation *conversation, chat_type type)
{
    const char *stream = conversation->stream;
    conversation->type = type;
    ndfc_replace_take(&conversation->identity,
                      NDFC_MAP({FIELD_STREAM_ID, ndfc_text(stream)},
                               {FIELD_PLATFORM, ndfc_text_sized(stream, strcspn(stream, ":"))},
                               {FIELD_CHAT_TYPE, ndfc_text(chat_type_name(type))}));
}

static void restore(conversation *conversation, const ndfc_value *row)
{
    const ndfc_value *memory = ndfc_get(row, "memory");
    conversation->id = ndfc_get_int(row, "id");
    conversation->muted_until_ms = ndfc_get_int(row, "muted_until");
    conversation->reset_seq = ndfc_get_int(row, "reset_seq");
    conversation->reset_ms = ndfc_get_int(row, "reset_time");
    conversation->mute = ndfc_share(ndfc_get(row, "mute"));
    conversation->persona = ndfc_strdup(optional_text(row, "persona"));
    conversation->persona_ms = ndfc_get_int(row, "persona_time");
    unpack(&conversation->session, session_fields, ndfc_get(memory, "session"));
    unpack(&conversation->context, window_fields, ndfc_get(memory, "window"));
    unpack(&conversation->summary, summary_fields, ndfc_get(memory, "summary"));
    conversation->parked_turn = ndfc_share(ndfc_get(memory, "turn"));
    conversation->may_hold_blobs = true;
    state_cache_restore(&conversation->states, ndfc_get(row, "early_calls"));

    /* If it was saved in what is now the future, the clock has been set back since. */
    int64_t ahead_ms = ndfc_get_int(row, "time") - clock_now_ms(conversation->chat->clock);
    if (ahead_ms > 0)
        conversation_shift_time(conversation, -ahead_ms);
}

static conversation *load(chat *chat, const char *stream, chat_type type)
{
    ndfc_value *row = store_conversation(chat->store, stream);
    if (!row && !type)
        return NULL;
    conversation *conversation = ndfc_alloc(sizeof *conversation);
    conversation->chat = chat;
    conversation->stream = ndfc_strdup(stream);
    conversation->settings = config_chat(chat->config, stream);
    identify(conversation, row ? chat_type_named(ndfc_get_text(row, "chat_type")) : type);
    if (row)
        restore(conversation, row);
    else
        conversation->id = store_add_conversation(chat->store, stream, chat_type_name(type));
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

conversation *conversation_open(chat *chat, const char *stream, chat_type type)
{
    conversation *conversation = conversation_in_memory(chat, stream);
    if (!conversation)
        conversation = load(chat, stream, type);
    if (conversation)
        conversation_schedule(conversation);
    return conversation;
}

void conversation_free(conversation *conversation)
{
    chat *chat = conversation->chat;
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        run_free(conversation->runs[lane]);
    chat->callbacks->cancel_delivery(conversation);
    notifications_cancel(conversation);
    chat->callbacks->answer_settlers(conversation, true);
    clock_cancel(chat->clock, &conversation->alarm);
    conversation_unschedule(conversation);
    HASH_DEL(chat->conversations, conversation);
    state_cache_clear(&conversation->states);
    arrivals_clear(&conversation->arrivals);
    context_unload(&conversation->context);
    summary_forget(conversation);
    packed_clear(&conversation->session, session_fields);
    ndfc_free(conversation->parked_turn);
    ndfc_free(conversation->identity);
    ndfc_free(conversation->mute);
    free(conversation->writers);
    free(conversation->persona);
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
    const summary *summary = &conversation->summary;
    if (summary->queued_end || summary->lowest)
        ndfc_set_take(memory, "summary", pack(summary, summary_fields));
    bool is_busy = packed_turn || conversation->session.timer_ms || summary_is_due(summary);
    store_save_conversation(store, conversation->id, is_busy,
                            context->head ? context->head : context->first, memory);
    ndfc_free(memory);
}

int64_t session_draft_hash(const char *text)
{
    return (int64_t)(dice_mix_text(0, text) >> 1);
}

void session_add_draft(session *session, const char *text, const ndfc_value *trigger)
{
    ndfc_value *drafts = session->drafts ? ndfc_copy(session->drafts) : ndfc_list();
    ndfc_push_take(drafts, ndfc_int(session_draft_hash(text)));
    ndfc_replace_take(&session->drafts, drafts);
    ndfc_assign(&session->drafted_for, optional_text(trigger, FIELD_ID));
}

void session_forget_drafts(session *session)
{
    ndfc_replace_take(&session->drafts, NULL);
    ndfc_assign(&session->drafted_for, NULL);
}

const char *conversation_platform(const conversation *conversation)
{
    return ndfc_get_text(conversation->identity, FIELD_PLATFORM);
}

void conversation_set_type(conversation *conversation, chat_type type)
{
    if (conversation->type == type)
        return;
    identify(conversation, type);
    conversation->session.epoch = 0; /* it needs another theme guide now */
    store_set_chat_type(conversation->chat->store, conversation->id, chat_type_name(type));
}

void conversation_shift_time(conversation *conversation, int64_t milliseconds)
{
    int64_t *times[] = {
        &conversation->session.briefed_ms, &conversation->session.timer_ms,
        &conversation->session.retry_ms,   &conversation->session.cooldown_ms,
        &conversation->first_post_ms,      &conversation->last_post_ms,
        &conversation->session.recheck_ms,
    };
    for (size_t i = 0; i < NDFC_COUNT(times); i++)
        if (*times[i])
            *times[i] += milliseconds;
}

bool conversation_is_muted(const conversation *conversation)
{
    return conversation->muted_until_ms > clock_now_ms(conversation->chat->clock);
}

const char *conversation_persona(const conversation *conversation)
{
    const char *id = conversation->persona;
    const persona_config *chosen = id ? config_persona(conversation->chat->config, id) : NULL;
    return chosen ? chosen->id : conversation->settings.persona;
}

int64_t conversation_horizon(const conversation *conversation, const ndfc_value *recorded)
{
    store *store = conversation->chat->store;
    if (recorded)
        return ndfc_get_int(recorded, "horizon");
    message_row next =
        conversation->new_messages ? store_next_new(store, conversation->id) : (message_row){0};
    int64_t horizon = next.seq ? next.seq - 1 : store_last_added_seq(store);
    message_row_clear(&next);
    return horizon;
}

bool conversation_hides(const conversation *conversation, const message_row *row)
{
    return row->seq && (row->seq <= conversation->reset_seq || row->state == MESSAGE_ASIDE);
}

int64_t conversation_backlog(const conversation *conversation)
{
    return conversation->new_messages + conversation->arrivals.count;
}

ndfc_value *conversation_common(const conversation *conversation, const ndfc_value *message,
                                int64_t now_ms)
{
    ndfc_value *common = ndfc_copy(conversation->identity);
    ndfc_set(common, FIELD_SENDER_ID, ndfc_get(message, FIELD_SENDER_ID));
    ndfc_set(common, FIELD_SENDER_NAME, ndfc_get(message, FIELD_SENDER_NAME));
    ndfc_set_take(common, FIELD_NOW, ndfc_float((double)now_ms / SECOND_MS));
    return common;
}
