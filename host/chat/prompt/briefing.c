#include "chat/prompt/briefing.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "chat/prompt/corrections.h"
#include "chat/prompt/drafted.h"
#include "chat/prompt/lines.h"
#include "chat/prompt/summary_use.h"
#include "chat/prompt/system.h"
#include "chat/prompt/template.h"
#include "chat/prompt/toolset.h"
#include "chat/prompt/window.h"
#include "store/messages.h"

static const double history_share = 0.25;

const packed_field briefing_fields[] = {
    PACKED("history_text", briefing, history_text),
    {0},
};

/* What the session needs */

static void choose_persona(run *run)
{
    const config *config = run->chat->config;
    const char *usual = conversation_persona(run->conversation);
    const session *session = &run->conversation->session;
    const char *latest =
        run->conversation->persona || session->has_usual_persona ? usual : session->persona;
    const char *wanted = run->subject.persona ? run->subject.persona : latest;
    const persona_config *persona = wanted && *wanted ? config_persona(config, wanted) : NULL;
    if (!persona && wanted && *wanted) {
        log_warning("there is no [persona.%s]; %s answers in %s", wanted, usual,
                    run->conversation->stream);
        trace_note(&run->trace, "There is no persona %s, so the usual one answers.", wanted);
    }
    ndfc_assign(&run->subject.persona, persona ? persona->id : usual);
}

/* Returns whether the session's brief was made for another choice. */
static bool choose_task(run *run)
{
    const char *wanted = run->subject.task;
    const char *before = run->conversation->session.task;
    if (wanted && config_model(run->chat->config, wanted)) {
        trace_note(&run->trace, "A plugin has chosen [model.%s] for this turn.", wanted);
        return !before || strcmp(before, wanted) != 0;
    }
    if (wanted)
        trace_note(&run->trace, "There is no [model.%s], so the usual one answers.", wanted);
    else if (before)
        trace_note(&run->trace, "The usual model answers again, after [model.%s].", before);
    ndfc_assign(&run->subject.task, NULL);
    return before != NULL;
}

/* Decides whether the turn opens a new session. A refresh keeps the context, unless a plugin writes
 * the history. An edit or a recall keeps it too, unless a plugin may have written the line that
 * would have to be corrected. */
static void examine(run *run, seam *seam)
{
    (void)seam;
    chat *chat = run->chat;
    conversation *conversation = run->conversation;
    const session *session = &conversation->session;
    briefing *briefing = run->briefing;
    choose_persona(run);
    briefing->epoch = chat->epoch;
    bool has_brief = brief_load(&briefing->brief, chat->store, session->brief);
    bool has_context = context_load(&conversation->context, chat->store, conversation->id);
    bool history_by_plugin =
        session->history_by_plugin || hooks_handle(chat->hooks, EVENT_BUILD_HISTORY_TEXT);
    run->trace.refreshed = choose_task(run) || session->epoch != chat->epoch ||
                           run->trace.began_ms - session->briefed_ms > DAY_MS;
    briefing->corrections = corrections_due(run);
    bool lines_by_plugin = history_by_plugin || hooks_handle(chat->hooks, EVENT_FORMAT_UNREAD_LINE);
    briefing->opens_session =
        !has_brief || !has_context || conversation->type == CHAT_TYPE_COMMENT ||
        strcmp(session->persona, run->subject.persona) != 0 ||
        (run->trace.refreshed && history_by_plugin) || (briefing->corrections && lines_by_plugin);
}

static bool needs_brief(const run *run)
{
    return run->briefing->opens_session || run->trace.refreshed;
}

/* The model and the system prompt */

static ndfc_value *propose_request(run *run)
{
    return NDFC_MAP({FIELD_TASK_NAME, ndfc_text(run->conversation->settings.model)},
                    {FIELD_REQUEST_NAME, ndfc_text("neo_default_chatter")},
                    {FIELD_REQUEST, ndfc_map()});
}

static void take_request(run *run, const seam *seam)
{
    brief *brief = &run->briefing->brief;
    brief_clear(brief);
    brief->task_name = run->subject.task ? ndfc_text(run->subject.task)
                                         : ndfc_share(ndfc_get(seam->params, FIELD_TASK_NAME));
    brief->request_name = ndfc_share(ndfc_get(seam->params, FIELD_REQUEST_NAME));
    brief->request = ndfc_share(ndfc_get(seam->params, FIELD_REQUEST));
}

bool briefing_has_tools(const run *run)
{
    const config *config = run->chat->config;
    const model_config *model = config_model(config, ndfc_as_text(run->briefing->brief.task_name));
    model = model ? model : config_model(config, config->chatter.actor_task_name);
    /* Fallbacks may form a ring. */
    for (size_t i = 0; model && i < config->model_count; i++) {
        if (!model->tools)
            return false;
        model = config_model(config, model->fallback);
    }
    return true;
}

static ndfc_value *propose_system_prompt(run *run)
{
    bool has_tools = briefing_has_tools(run);
    return template_params_take(run, "system", has_tools, system_values(run, has_tools));
}

static void take_system_prompt(run *run, const seam *seam)
{
    char *text = template_render(seam, ndfc_get(seam->params, FIELD_VALUES));
    run->briefing->brief.system =
        brief_json_take(NDFC_MAP({"role", ndfc_text("system")}, {"content", ndfc_text_take(text)}));
}

/* The history */

/* History that has come about since the last turn without passing through the context: messages
 * that were ignored or grew too many, and what the bot was told to say. */
static ndfc_value *missed_history(run *run)
{
    const conversation *conversation = run->conversation;
    int64_t horizon = run->trace.horizon;
    message_rows rows =
        store_history(run->chat->store, conversation->id, conversation->session.shown_seq, horizon,
                      run->chat->config->context.history_messages);
    ndfc_value *missed = ndfc_list();
    for (size_t i = 0; i < rows.count; i++) {
        const message_row *row = &rows.items[i];
        bool seen = row->origin == ORIGIN_OWN
                        ? !message_is_scripted(row->message) ||
                              drafted_last_turn(&conversation->session, row->message)
                        : row->seq == run->subject.seq;
        if (seen || row->seq > horizon)
            continue;
        if (!ndfc_count(missed))
            run->briefing->history_seq = row->seq;
        ndfc_push(missed, row->message);
    }
    run->briefing->skips_history =
        (int64_t)rows.count == run->chat->config->context.history_messages;
    message_rows_clear(&rows);
    return missed;
}

static void collect_history(run *run, seam *seam)
{
    (void)seam;
    briefing *briefing = run->briefing;
    briefing->history = briefing->opens_session ? run_history_from(run, &briefing->history_seq)
                                                : missed_history(run);
    briefing->skips_history |=
        briefing->opens_session &&
        (int64_t)ndfc_count(briefing->history) >= run->chat->config->context.history_messages;
}

static bool needs_history(const run *run)
{
    return run->briefing->opens_session || ndfc_count(run->briefing->history) > 0;
}

static ndfc_value *propose_history(run *run)
{
    return NDFC_MAP({FIELD_HISTORY, ndfc_share(run->briefing->history)},
                    {FIELD_LINES, ndfc_list()});
}

static void write_history(run *run, seam *seam)
{
    seam_fill_take(seam, FIELD_LINES,
                   lines_of(run->conversation, run->briefing->history, run->trace.began_ms));
}

static void take_history(run *run, const seam *seam)
{
    ndfc_value *lines =
        window_fit_texts(ndfc_get(seam->params, FIELD_LINES), run->chat->config, history_share);
    char *text = ndfc_text_join(lines, "\n");
    if (*text)
        run->briefing->history_text = chat_phrase_with(run->chat, "history", "lines", text);
    free(text);
    ndfc_free(lines);
}

/* The steps, and the session that they leave */

const step briefing_steps[] = {
    {"examine the session", .act = examine},
    {"choose the model", needs_brief, .event = EVENT_CREATE_REQUEST, propose_request,
     .resume = take_request},
    {"write the system prompt", needs_brief, .event = EVENT_ON_PROMPT_BUILD, propose_system_prompt,
     .resume = take_system_prompt},
    {"collect history", .act = collect_history},
    {"write it", needs_history, .event = EVENT_BUILD_HISTORY_TEXT, propose_history, write_history,
     .resume = take_history},
    {"choose the tools", needs_brief, .event = EVENT_INJECT_USABLES, toolset_propose,
     toolset_gather, .resume = toolset_accept},
    {0},
};

/* A small model that has not spoken yet calls some tool in answer to anything. Once it has seen
 * itself answer in words, it goes on in words. */
static void add_opening(run *run)
{
    const chat *chat = run->chat;
    context *context = &run->conversation->context;
    const char *request = chat_phrase(chat, "opening");
    const char *answer = chat_phrase(chat, "opening_answer");
    if (!chat->config->chatter.opening_exchange || !chat->config->reply.send_plain_text ||
        !*request || !*answer)
        return;
    context_add_take(context, PASSAGE_USER,
                     NDFC_MAP({"role", ndfc_text("user")},
                              {"content", ndfc_text_take(template_as_notes(chat, request))}));
    context_add_take(context, PASSAGE_ASSISTANT, model_assistant_message(answer, NULL, NULL));
}

void briefing_install(run *run)
{
    chat *chat = run->chat;
    briefing *briefing = run->briefing;
    session *session = &run->conversation->session;
    if (briefing->opens_session) {
        context_empty(&run->conversation->context);
        summary_forget(run->conversation);
        add_opening(run);
        session->history_by_plugin = hooks_handle(chat->hooks, EVENT_BUILD_HISTORY_TEXT);
    }
    size_t queued = summary_count_queued(run->conversation);
    if (!briefing->opens_session)
        drafted_correct_answer(run);
    session_forget_drafts(session);
    corrections_make(run, briefing->corrections);
    summary_begin_turn(run, queued, briefing->corrections);
    if (needs_brief(run)) {
        session->brief = brief_save(&briefing->brief, chat->store);
        session->briefed_ms = run->trace.began_ms;
        session->epoch = briefing->epoch;
        ndfc_assign(&session->persona, run->subject.persona);
        ndfc_assign(&session->task, run->subject.task);
        session->has_usual_persona =
            !strcmp(session->persona, conversation_persona(run->conversation));
        brief_clear(&briefing->brief); /* The store's copy is shared with other turns. */
    }
    ndfc_replace_take(&briefing->history, NULL);
}

const brief *briefing_brief(run *run)
{
    brief *brief = &run->briefing->brief;
    if (!brief->system)
        brief_load(brief, run->chat->store, run->conversation->session.brief);
    return brief;
}

void briefing_clear(briefing *briefing)
{
    brief_clear(&briefing->brief);
    ndfc_free(briefing->history);
    ndfc_free(briefing->corrections);
    ndfc_assign(&briefing->summary, NULL);
    packed_clear(briefing, briefing_fields);
}

void session_end(conversation *conversation)
{
    conversation->session.brief = 0;
    conversation->session.recalled_tokens = 0;
    session_forget_drafts(&conversation->session);
    context_save(&conversation->context, conversation->chat->store, conversation->id);
    context_empty(&conversation->context);
    summary_forget(conversation);
}

void session_abandon(conversation *conversation)
{
    conversation->session.retry_ms = 0;
    conversation->session.bad_question = 0;
    session_end(conversation);
    conversation_save(conversation, NULL);
}
