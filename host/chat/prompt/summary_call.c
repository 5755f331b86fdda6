#include "chat/prompt/summary_call.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "base/log.h"
#include "chat/conversation/bill.h"
#include "chat/conversation/retention.h"
#include "chat/conversation/schedule.h"
#include "chat/conversation/spending.h"
#include "chat/prompt/escape.h"
#include "chat/prompt/line_parts.h"
#include "chat/prompt/pieces.h"
#include "chat/prompt/window.h"
#include "llm/message.h"
#include "proto/prefix.h"
#include "store/conversations.h"
#include "store/revisions.h"

enum {
    MAX_TRIES = 6, /* for one batch, with 1, 2, 4, 8 and 16 turns between them */
    DEADLINE_MS = 30 * MINUTE_MS,
    TOKENS_A_WORD = 3, /* with room to spare, since models overrun what they are asked for */
};

/* The most of the context's bounds that one request's lines take. Each overflow halves them. */
static const double lines_share = 0.8;

/* A model's words repeat people's, so they are escaped as those are. */
static char *escaped(const char *text)
{
    ndfc_buffer out = {0};
    escape_add(&out, text, strlen(text), IN_WORDS);
    return ndfc_buffer_finish(&out);
}

/* The request */

static void add_own_line(const conversation *conversation, ndfc_value *lines, const char *text)
{
    const chat *chat = conversation->chat;
    bool is_opening = !ndfc_count(lines) && strcmp(text, chat_phrase(chat, "opening_answer")) == 0;
    if (!*text || is_opening || strcmp(text, chat_phrase(chat, "suspend")) == 0)
        return;
    const persona_config *persona = config_persona(chat->config, conversation->session.persona);
    char *words = escaped(text);
    ndfc_push_take(lines,
                   ndfc_textf("%s: %s", persona ? persona->name : chat->config->bot.name, words));
    free(words);
}

/* Text beside calls is not sent, as a rule. */
static void add_speech(const conversation *conversation, ndfc_value *lines,
                       const ndfc_value *message)
{
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    if (!ndfc_count(calls))
        add_own_line(conversation, lines, ndfc_get_text(message, "content"));
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const ndfc_value *function = ndfc_get(ndfc_at(calls, i), "function");
        if (!ndfc_is(function, "name", "send_text"))
            continue;
        ndfc_value *args = ndfc_json(ndfc_get_text(function, "arguments"));
        add_own_line(conversation, lines, ndfc_get_text(args, "content"));
        ndfc_free(args);
    }
}

static void add_chat_lines(const chat *chat, ndfc_value *lines, const char *text)
{
    const char *mark = chat_phrase(chat, "note_mark");
    while (*text) {
        char *line = line_next(&text);
        if (*line && (!*mark || !has_prefix(line, mark)))
            ndfc_push_take(lines, ndfc_text(line));
        free(line);
    }
}

/* Gives the batch's messages, and notes when the first was written. A summary is dropped once its
 * oldest part passes keep_history_days, so a new one starts with messages of at most half that age.
 */
static ndfc_value *read_batch(conversation *conversation, const ndfc_value *batch)
{
    chat *chat = conversation->chat;
    ndfc_value *rows = store_passages(chat->store, conversation->id, ndfc_get_int(batch, "first"),
                                      ndfc_get_int(batch, "end"));
    double days = chat->config->host.keep_history_days;
    int64_t oldest_ms = retention_cut_off_ms(chat, conversation->summary.latest ? days : days / 2);
    ndfc_value *stored = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        int64_t time_ms = ndfc_get_int(ndfc_at(rows, i), "time");
        if (time_ms < oldest_ms)
            continue;
        if (!ndfc_count(stored))
            conversation->summary.asked_since_ms = time_ms;
        ndfc_push(stored, ndfc_get(ndfc_at(rows, i), "json"));
    }
    ndfc_value *messages =
        pieces_without(stored, ndfc_get(batch, "withheld"), chat_phrase(chat, "withheld"), NULL);
    ndfc_free(stored);
    ndfc_free(rows);
    return messages;
}

/* What people and the bot said in the batch, without the host's notes or the tools' results. */
static char *write_lines(conversation *conversation, const ndfc_value *batch)
{
    const chat *chat = conversation->chat;
    ndfc_value *messages = read_batch(conversation, batch);
    ndfc_value *lines = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        ndfc_value *message = message_open(ndfc_at(messages, i));
        if (ndfc_is(message, "role", "user"))
            add_chat_lines(chat, lines, ndfc_get_text(message, "content"));
        else if (ndfc_is(message, "role", "assistant"))
            add_speech(conversation, lines, message);
        ndfc_free(message);
    }
    char *text = ndfc_text_join(lines, "\n");
    double share =
        fmin(window_share_of(estimate_tokens(text), strlen(text), chat->config), lines_share);
    if (share >= lines_share || conversation->summary.overflows) {
        share = ldexp(share, -(int)conversation->summary.overflows);
        ndfc_replace_take(&lines, window_fit_texts(lines, chat->config, share));
        free(text);
        text = ndfc_text_join(lines, "\n");
    }
    ndfc_free(lines);
    ndfc_free(messages);
    return text;
}

static ndfc_value *message_of(const chat *chat, const char *role, const char *phrase,
                              const ndfc_value *values)
{
    return NDFC_MAP({"role", ndfc_text(role)},
                    {"content", ndfc_text_take(ndfc_render(chat_phrase(chat, phrase), values))});
}

static ndfc_value *write_request(const conversation *conversation, const char *lines)
{
    const chat *chat = conversation->chat;
    ndfc_value *latest = summary_read(chat->store, conversation->id, conversation->summary.latest);
    double tokens = summary_share(conversation) * (double)chat->config->context.max_tokens;
    ndfc_value *values = NDFC_MAP(
        {"summary", ndfc_text_take(escaped(ndfc_get_text(latest, "text")))},
        {"lines", ndfc_text(lines)}, {"words", ndfc_textf("%.0f", tokens / TOKENS_A_WORD)});
    ndfc_value *messages =
        NDFC_LIST(message_of(chat, "system", "summary_system", values),
                  message_of(chat, "user", latest ? "summary_next" : "summary_first", values));
    ndfc_free(values);
    ndfc_free(latest);
    return messages;
}

static void answered(void *context, const model_answer *answer)
{
    conversation *conversation = context;
    summary *summary = &conversation->summary;
    summary->asking = NULL;
    ndfc_free(spending_count(conversation->chat, (spender){conversation}, summary->noted_request,
                             answer));
    ndfc_replace_take(&summary->noted_request, NULL);
    if (answer->outcome == MODEL_ANSWERED && answer->cut != MODEL_CUT_FILTER)
        summary->outcome = NDFC_MAP({"text", ndfc_text(answer->text)});
    else
        summary->outcome = NDFC_MAP(
            {"error", ndfc_text(*answer->error ? answer->error : "a filter cut the answer off")},
            {"overflow", ndfc_bool(answer->outcome == MODEL_OVERFLOW)});
    conversation_schedule(conversation);
}

/* False if the batch has nothing to summarise. */
static bool ask(conversation *conversation)
{
    summary *summary = &conversation->summary;
    model *model = conversation->chat->model;
    char *lines = write_lines(conversation, ndfc_at(summary->batches, 0));
    ndfc_value *messages = *lines ? write_request(conversation, lines) : NULL;
    free(lines);
    if (!messages)
        return false;
    model_request request = {
        .task = CONFIG_SUMMARY_TASK,
        .name = CONFIG_SUMMARY_TASK,
        .stream_id = conversation->stream,
        .messages = messages,
        .deadline_ms = DEADLINE_MS,
        .priority = MODEL_PRIORITY_BACKGROUND,
    };
    summary->noted_request = bill_note_request(&request);
    summary->asking = model->ask(model, &request, answered, conversation);
    ndfc_free(messages);
    return true;
}

/* The outcome */

static void finish_batch(summary *summary)
{
    int64_t rest = (int64_t)ndfc_count(summary->batches) - 1;
    ndfc_replace_take(&summary->batches, rest ? last_items(summary->batches, rest) : NULL);
    summary->failures = 0;
    summary->overflows = 0;
}

/* The row for as much of the text as fits the summary's share, or NULL if that is nothing. */
static ndfc_value *fitted_row(const conversation *conversation, const char *answer)
{
    const config *config = conversation->chat->config;
    double share = summary_share(conversation);
    size_t size = ndfc_text_fit(answer, (size_t)(share * (double)config->context.max_bytes));
    for (; size; size = ndfc_text_fit(answer, size * 19 / 20)) {
        char *text = ndfc_format("%.*s%s", (int)size, answer, answer[size] ? "…" : "");
        char *words = escaped(text);
        char *content = chat_phrase_with(conversation->chat, "summary", "text", words);
        ndfc_value *row =
            NDFC_MAP({"content", ndfc_text_take(content)}, {"text", ndfc_text_take(text)});
        free(words);
        const char *shown = ndfc_get_text(row, "content");
        if (window_share_of(estimate_tokens(shown), strlen(shown), config) <= share)
            return row;
        ndfc_free(row);
    }
    return NULL;
}

static void keep(conversation *conversation, const ndfc_value *row)
{
    summary *summary = &conversation->summary;
    if (!summary->latest)
        summary->since_ms = summary->asked_since_ms;
    summary_write(conversation, row);
    if (ndfc_get_bool(ndfc_at(summary->batches, 0), "is_late"))
        summary->shown = summary->latest;
    finish_batch(summary);
}

static void note_failure(conversation *conversation, const char *error)
{
    summary *summary = &conversation->summary;
    bool gives_up = ++summary->failures >= MAX_TRIES;
    summary->overflows += ndfc_get_bool(summary->outcome, "overflow");
    summary->turns_to_wait = gives_up ? 1 : INT64_C(1) << (summary->failures - 1);
    free(summary->problem);
    summary->problem =
        ndfc_format("Try %" PRId64 " of %d at the summary failed%s: %s", summary->failures,
                    MAX_TRIES, gives_up ? ", so it will lack a part" : "", error);
    log_warning("%s: %s", conversation->stream, summary->problem);
    if (gives_up)
        finish_batch(summary);
}

static void take_outcome(conversation *conversation)
{
    summary *summary = &conversation->summary;
    const char *error = optional_text(summary->outcome, "error");
    const char *text = ndfc_get_text(summary->outcome, "text");
    ndfc_value *row = fitted_row(conversation, text);
    if (row)
        keep(conversation, row);
    else if (error)
        note_failure(conversation, error);
    else
        note_failure(conversation,
                     *text ? "[context] leaves no room for one" : "the answer was empty");
    ndfc_free(row);
    ndfc_replace_take(&summary->outcome, NULL);
}

/* A batch may hold the old words of an edited or recalled message, and only the next turn finds
 * that out. */
static bool has_unseen_revisions(const conversation *conversation)
{
    ndfc_value *seqs = store_revised_seqs(conversation->chat->store, conversation->id,
                                          conversation->session.corrected_turn, INT64_MAX, 1);
    bool has = ndfc_count(seqs) > 0;
    ndfc_free(seqs);
    return has;
}

void summary_advance(conversation *conversation)
{
    summary *summary = &conversation->summary;
    bool is_allowed = conversation->settings.enabled && summary_share(conversation) > 0;
    if (!summary_is_due(summary) || (summary->asking && is_allowed))
        return;
    bool has_changed = summary->outcome != NULL;
    if (summary->outcome && is_allowed)
        take_outcome(conversation);
    if (summary_is_due(summary) && (!is_allowed || has_unseen_revisions(conversation))) {
        summary_cancel_call(conversation);
        summary->turns_to_wait = 1;
        has_changed = true;
    }
    /* A store that has failed reads as empty, and the answer would be paid for in vain. */
    while (summary_is_due(summary) && !store_is_spoiled(conversation->chat->store) &&
           !ask(conversation)) {
        finish_batch(summary);
        has_changed = true;
    }
    if (has_changed)
        conversation_save(conversation, conversation->parked_turn);
}
