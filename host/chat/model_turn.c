/* MODEL_TURN and FOLLOW_UP: one request to the model, and what its answer leads to. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "base/dice.h"
#include "chat/images.h"
#include "chat/lines.h"
#include "chat/steps.h"
#include "chat/trace.h"

enum {
    MAX_OVERFLOWS = 5,
    MAX_CALLS = 64, /* in one answer */
};

/* The request */

static ndfc_value *question_content(const turn *turn)
{
    ndfc_value *parts = NDFC_LIST(model_text_part(turn->prompt));
    for (size_t i = 0; i < ndfc_count(turn->images); i++) {
        const ndfc_value *image = ndfc_at(turn->images, i);
        ndfc_value *part = images_part(turn->chat, ndfc_get_int(image, "ref"));
        if (part && ndfc_get_int(image, "number") != (int64_t)ndfc_count(parts)) {
            char *label = line_placeholder(turn->chat, ndfc_get_int(image, "number"));
            ndfc_push_take(parts, model_text_part(label)); /* its place does not tell which */
            free(label);
        }
        if (part)
            ndfc_push_take(parts, part);
    }
    if (ndfc_count(parts) == 1)
        ndfc_replace_take(&parts, ndfc_text(turn->prompt));
    return parts;
}

/* All but the question are JSON already. */
static ndfc_value *gather_messages(const turn *turn, const ndfc_value *brief)
{
    const context *context = &turn->conversation->context;
    ndfc_value *messages = ndfc_list();
    if (ndfc_get(brief, "system"))
        ndfc_push(messages, ndfc_get(brief, "system"));
    for (size_t i = 0; i < context->count; i++) {
        if (context->passages[i].number == turn->question)
            ndfc_push_take(messages, NDFC_MAP({"role", ndfc_text("user")},
                                              {"content", question_content(turn)}));
        else
            ndfc_push(messages, context->passages[i].json);
    }
    return messages;
}

static ndfc_value *parsed(const ndfc_value *message)
{
    return ndfc_size(message) ? ndfc_json(ndfc_as_text(message)) : ndfc_share(message);
}

ndfc_value *model_turn_payloads(const turn *turn)
{
    ndfc_value *messages = gather_messages(turn, turn->brief);
    ndfc_value *payloads = ndfc_transform(messages, parsed);
    ndfc_free(messages);
    return payloads;
}

ndfc_value *model_turn_tools(const turn *turn)
{
    const ndfc_value *tools = ndfc_get(turn->brief, "tools");
    return tools ? parsed(tools) : ndfc_list();
}

/* Trims in large steps, so that the start of the prompt seldom changes. */
static void fit_context(turn *turn, seam *seam)
{
    (void)seam;
    const config *config = turn->chat->config;
    context *context = &turn->conversation->context;
    ndfc_replace_take(&turn->brief, session_brief(turn));
    double room = 1 - context_share_of_text(ndfc_get_text(turn->brief, "system"), config) -
                  context_share_of_text(ndfc_get_text(turn->brief, "tools"), config);
    if (context_share(context, config) > room && context_trim(context, config, room / 2))
        trace_note(turn, "The context was full, so its oldest part was left out.");
}

static ndfc_value *propose_request(turn *turn)
{
    return NDFC_MAP({"request_name", ndfc_share(ndfc_get(turn->brief, "request_name"))});
}

static void take_edits(turn *turn, const seam *seam)
{
    static const char *const fields[] = {"payloads", "tools"};
    ndfc_replace_take(&turn->edits, ndfc_map());
    for (size_t i = 0; i < NDFC_COUNT(fields); i++)
        if (seam_changed(seam, fields[i]))
            ndfc_set(turn->edits, fields[i], ndfc_get(seam->params, fields[i]));
}

/* The trace need not repeat what the store holds. report.c puts the prompt together again. */
static ndfc_value *locate_prompt(const turn *turn)
{
    const conversation *conversation = turn->conversation;
    return NDFC_MAP({"brief", ndfc_int(conversation->session.brief)},
                    {"head", ndfc_int(conversation->context.head)},
                    {"first", ndfc_int(conversation->context.first)},
                    {"end", ndfc_int(conversation->context.end)},
                    {"question", ndfc_int(turn->question)}, {"text", ndfc_text(turn->prompt)},
                    {"images", ndfc_int((int64_t)ndfc_count(turn->images))});
}

static bool shorten_prompt(turn *turn)
{
    const config *config = turn->chat->config;
    context *context = &turn->conversation->context;
    if (context_trim(context, config, context_share(context, config) / 2))
        return true;
    if (!turn->history_text)
        return false;
    char *prompt = prompt_without(turn->prompt, turn->history_text);
    free(turn->prompt);
    turn->prompt = prompt;
    ndfc_assign(&turn->history_text, NULL);
    return true;
}

static void answered(void *context, const model_answer *answer)
{
    turn *turn = context;
    turn->asking = NULL;
    trace_answer(turn, answer);
    if (answer->outcome == MODEL_ANSWERED) {
        ndfc_replace_take(
            &turn->answer,
            NDFC_MAP({"message", ndfc_text_take(line_own_words(answer->text))},
                     {"tool_calls", answer->calls ? ndfc_share(answer->calls) : ndfc_list()},
                     {"usage", ndfc_share(answer->usage)}, {"vendor", ndfc_share(answer->vendor)}));
    } else if (answer->outcome == MODEL_OVERFLOW && turn->overflows++ < MAX_OVERFLOWS &&
               shorten_prompt(turn)) {
        trace_note(turn, "The prompt was too long for the model, so it was shortened.");
        turn->left_phase = turn->phase;
        machine_jump(turn, model_turn_steps);
    } else {
        turn->rejection = ndfc_format("the model failed: %s", answer->error);
        turn->retry_after_ms = answer->retry_after_ms;
        turn_retry(turn, NULL);
    }
    machine_wake(turn);
}

static void ask(turn *turn, seam *seam)
{
    (void)seam;
    const ndfc_value *brief = turn->brief;
    const ndfc_value *edited = ndfc_get(turn->edits, "payloads");
    ndfc_value *messages = edited ? ndfc_share(edited) : gather_messages(turn, brief);
    model_request request = {
        .task = ndfc_get_text(brief, "task_name"),
        .name = ndfc_get_text(brief, "request_name"),
        .stream_id = turn->conversation->stream,
        .messages = messages,
        .edited = edited != NULL,
        .tools = ndfc_get(ndfc_has(turn->edits, "tools") ? turn->edits : brief, "tools"),
        .options = ndfc_get(brief, "request"),
    };
    trace_request(turn, "model", &request, edited ? trace_bounded(edited) : locate_prompt(turn));
    turn->asking = turn->chat->model->ask(turn->chat->model, &request, answered, turn);
    machine_wait(turn);
    ndfc_replace_take(&turn->edits, NULL);
    ndfc_free(messages);
}

/* The answer */

static ndfc_value *no_usage(void)
{
    return NDFC_MAP({"prompt_tokens", ndfc_int(0)}, {"completion_tokens", ndfc_int(0)},
                    {"total_tokens", ndfc_int(0)}, {"cached_tokens", ndfc_int(0)});
}

static ndfc_value *present_answer(turn *turn)
{
    const ndfc_value *usage = ndfc_get(turn->answer, "usage");
    return NDFC_MAP({"request_name", ndfc_share(ndfc_get(turn->brief, "request_name"))},
                    {"usage", usage ? ndfc_share(usage) : no_usage()},
                    {"message", ndfc_share(ndfc_get(turn->answer, "message"))},
                    {"tool_calls", ndfc_share(ndfc_get(turn->answer, "tool_calls"))});
}

/* Calls that a plugin wrote may lack what providers insist on. */
static ndfc_value *mend_calls(const turn *turn, const ndfc_value *calls)
{
    ndfc_value *mended = ndfc_list();
    for (size_t i = 0; i < ndfc_count(calls) && i < MAX_CALLS; i++) {
        ndfc_value *call = ndfc_copy(ndfc_at(calls, i));
        const char *id = ndfc_get_text(call, "id");
        uint64_t seed = dice_mix((uint64_t)turn->seed, ((uint64_t)turn->rounds * MAX_CALLS) + i);
        if (!*id || ndfc_find(mended, "id", id))
            ndfc_set_take(call, "id", ndfc_text_take(model_call_id(seed)));
        if (!ndfc_get(call, "args"))
            ndfc_set_take(call, "args", ndfc_map());
        ndfc_push_take(mended, call);
    }
    return mended;
}

static void take_answer(turn *turn, const seam *seam)
{
    ndfc_set_take(turn->answer, "message",
                  ndfc_text_take(ndfc_text_trim(ndfc_get_text(seam->params, "message"))));
    ndfc_replace_take(&turn->calls, mend_calls(turn, ndfc_get(seam->params, "tool_calls")));
    turn->call_index = 0;
}

static void remember_answer(turn *turn)
{
    context_add_take(&turn->conversation->context, PASSAGE_ASSISTANT,
                     model_assistant_message(ndfc_get_text(turn->answer, "message"),
                                             ndfc_count(turn->calls) ? turn->calls : NULL,
                                             ndfc_get(turn->answer, "vendor")));
}

static void weigh_answer(turn *turn, seam *seam)
{
    (void)seam;
    const char *text = ndfc_get_text(turn->answer, "message");
    bool has_spoken = turn->sent || turn->drafted;
    if (ndfc_count(turn->calls)) {
        remember_answer(turn);
        turn->rounds++;
        turn->must_read = false;
        turn_go(turn, TOOL_EXEC);
    } else if (has_spoken || strcmp(text, chat_phrase(turn->chat, "suspend")) == 0) {
        turn_go(turn, WAIT_USER);
    } else if (!*text) {
        turn->rejection = ndfc_strdup("the model's answer was empty");
        turn_retry(turn, NULL);
    } else if (turn->chat->config->reply.send_plain_text) {
        turn->reply = review_new_reply(turn, text, NULL);
    } else {
        ndfc_assign(&turn->dropped, "The model answered in plain text, without send_text, and "
                                    "[reply] plain_text is drop.");
        turn_go(turn, WAIT_USER);
    }
}

static void end_plain_answer(turn *turn, const seam *seam)
{
    (void)seam;
    if (turn->rejection) {
        turn_retry(turn, NULL);
        return;
    }
    if (turn->sent || turn->drafted)
        remember_answer(turn);
    turn_go(turn, WAIT_USER);
}

static bool was_turned_down(const turn *turn)
{
    return turn->rejection != NULL;
}

const step model_turn_steps[] = {
    {"enter", .inner = transition_steps},
    {"wait, if its reply was turned down", was_turned_down, .act = turn_retry},
    {"fit the context", .act = fit_context},
    {"show the request", .event = EVENT_BEFORE_LLM_REQUEST, propose_request, .resume = take_edits},
    {"ask the model", .act = ask},
    {"show the answer", .event = EVENT_AFTER_LLM_REQUEST, present_answer, .resume = take_answer},
    {"weigh it", .act = weigh_answer},
    {"send its plain text", .inner = review_steps, end_plain_answer},
    {0},
};
