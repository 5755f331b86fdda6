#include "chat/prompt/drafted.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "chat/prompt/window.h"

enum {
    SENT_AMONG = 1000, /* the first messages since the last turn, where its replies stand */
};

static const double answer_share = 0.2;

/* An edited draft has other words, so it is recognised by the message that it answers. */
bool drafted_last_turn(const session *session, const ndfc_value *message)
{
    if (!message_is_scripted(message) || !*message_text(message))
        return false;
    if (session->drafted_for)
        return ndfc_is(message_extra(message), "trigger_id", session->drafted_for);
    for (size_t i = 0; i < ndfc_count(session->drafts); i++)
        if (ndfc_as_int(ndfc_at(session->drafts, i)) == session_draft_hash(message_text(message)))
            return true;
    return false;
}

/* The texts that the last turn has sent, or NULL if its drafts went out as they were written. */
static ndfc_value *really_sent(const run *run)
{
    const session *session = &run->conversation->session;
    message_rows rows = store_own_among(run->chat->store, run->conversation->id, session->shown_seq,
                                        run->trace.horizon, SENT_AMONG);
    ndfc_value *texts = ndfc_list();
    ndfc_value *hashes = ndfc_list();
    for (size_t i = 0; i < rows.count; i++) {
        const ndfc_value *message = rows.items[i].message;
        bool was_draft = drafted_last_turn(session, message);
        if (was_draft)
            ndfc_push_take(hashes, ndfc_int(session_draft_hash(message_text(message))));
        if (was_draft || !message_is_scripted(message))
            ndfc_push_take(texts, ndfc_text(message_text(message)));
    }
    if (ndfc_equal(hashes, session->drafts))
        ndfc_replace_take(&texts, NULL);
    ndfc_free(hashes);
    message_rows_clear(&rows);
    return texts;
}

/* Where plain text is dropped, the model must not see itself answer in it. */
static void add_send_call(const run *run, context *context, const char *text)
{
    char *id = model_call_id((uint64_t)run->trace.seed);
    ndfc_value *calls =
        NDFC_LIST(NDFC_MAP({FIELD_ID, ndfc_text(id)}, {FIELD_NAME, ndfc_text("send_text")},
                           {FIELD_ARGS, NDFC_MAP({"content", ndfc_text(text)})}));
    context_add_take(context, PASSAGE_ASSISTANT, model_assistant_message("", calls, NULL));
    context_add_take(context, PASSAGE_TOOL,
                     NDFC_MAP({"role", ndfc_text("tool")}, {"tool_call_id", ndfc_text_take(id)},
                              {"content", ndfc_text(chat_phrase(run->chat, "result_sent"))}));
    ndfc_free(calls);
}

void drafted_correct_answer(run *run)
{
    context *context = &run->conversation->context;
    ndfc_value *texts = run->conversation->session.drafts ? really_sent(run) : NULL;
    if (!texts)
        return;
    ndfc_replace_take(&texts, window_fit_texts(texts, run->chat->config, answer_share));
    char *sent = ndfc_text_join(texts, "\n");
    bool is_plain = *sent && run->chat->config->reply.send_plain_text;
    context_take_back_answer(context);
    if (*sent && !is_plain)
        add_send_call(run, context, sent);
    const char *last = is_plain ? sent : chat_phrase(run->chat, "suspend");
    context_add_take(context, PASSAGE_ASSISTANT, model_assistant_message(last, NULL, NULL));
    trace_note(&run->trace, "Its last draft was not sent as written, so it reads what was sent.");
    free(sent);
    ndfc_free(texts);
}
