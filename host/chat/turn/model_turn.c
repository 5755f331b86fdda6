/* MODEL_TURN and FOLLOW_UP: one request to the model, and what its answer leads to. */
#include <inttypes.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "base/dice.h"
#include "chat/conversation/media.h"
#include "chat/conversation/silence.h"
#include "chat/prompt/messages.h"
#include "chat/prompt/pieces.h"
#include "chat/tools/actions.h"
#include "chat/turn/phases.h"
#include "chat/turn/priority.h"
#include "store/values.h"

enum {
    MAX_OVERFLOWS = 5,
    MAX_CALLS = 64, /* in one answer */
};

void generation_clear(generation *generation)
{
    ndfc_free(generation->payloads);
    ndfc_free(generation->tools);
    free(generation->text);
    ndfc_free(generation->calls);
    ndfc_free(generation->usage);
    ndfc_free(generation->vendor);
    *generation = (struct generation){.overflows = generation->overflows};
}

/* The request */

static void prepare(run *run, seam *seam)
{
    (void)seam;
    generation_clear(&run->turn->generation);
    prompt_fit(run);
    if (made_has_any(run))
        run->turn->generation.tools = actions_with_choice_take(run->chat, prompt_tools(run));
}

static bool has_pictures(const run *run)
{
    return ndfc_count(run->question->images) > 0;
}

/* Keeps the latest of the question's pictures that fit in a request, and waits for room for them.
 */
static void admit_pictures(run *run, seam *seam)
{
    (void)seam;
    int64_t limit = run->chat->config->context.max_image_bytes;
    int64_t total = 0;
    const ndfc_value *images = run->question->images;
    ndfc_value *newest_first = ndfc_list();
    for (size_t i = ndfc_count(images); i-- > 0;) {
        const ndfc_value *image = ndfc_at(images, i);
        int64_t size = (int64_t)store_file_head(run->chat->store, image_ref(image)).size;
        if (total + size > limit) {
            trace_note(&run->trace,
                       "Picture %" PRId64 " was left out, since a request's pictures may have "
                       "%" PRId64 " bytes ([context] max_image_bytes).",
                       ndfc_get_int(image, "number"), limit);
            continue;
        }
        total += size;
        ndfc_push(newest_first, image);
    }
    ndfc_replace_take(&run->question->images, ndfc_list());
    for (size_t i = ndfc_count(newest_first); i-- > 0;)
        ndfc_push(run->question->images, ndfc_at(newest_first, i));
    ndfc_free(newest_first);
    media_await(run, total);
}

static ndfc_value *propose_request(run *run)
{
    ndfc_value *params =
        NDFC_MAP({FIELD_REQUEST_NAME, ndfc_share(briefing_brief(run)->request_name)});
    if (run->turn->generation.tools)
        ndfc_set(params, FIELD_TOOLS, run->turn->generation.tools);
    return params;
}

static void take_edits(run *run, const seam *seam)
{
    generation *generation = &run->turn->generation;
    if (seam_changed(seam, FIELD_PAYLOADS))
        generation->payloads = ndfc_share(ndfc_get(seam->params, FIELD_PAYLOADS));
    if (seam_changed(seam, FIELD_TOOLS))
        ndfc_replace_take(&generation->tools, ndfc_share(ndfc_get(seam->params, FIELD_TOOLS)));
}

/* Calls that a plugin made, or that were written as text, may lack what providers insist on. */
static ndfc_value *mend_calls(const run *run, const ndfc_value *calls)
{
    ndfc_value *mended = ndfc_list();
    for (size_t i = 0; i < ndfc_count(calls) && i < MAX_CALLS; i++) {
        ndfc_value *call = ndfc_copy(ndfc_at(calls, i));
        const char *id = tool_call_id(call);
        uint64_t number = ((uint64_t)run->tools->rounds * MAX_CALLS) + i;
        if (!*id || ndfc_find(mended, FIELD_ID, id))
            ndfc_set_take(call, FIELD_ID,
                          ndfc_text_take(model_call_id(dice_mix(run->scope.seed, number))));
        if (!tool_call_args(call))
            ndfc_set_take(call, FIELD_ARGS, ndfc_map());
        ndfc_push_take(mended, call);
    }
    return mended;
}

static void ask_again(run *run)
{
    media_release(run);
    run->turn->left_phase = run->turn->phase;
    machine_jump(run, model_turn_steps);
}

static void take_outcome(run *run, const model_answer *answer)
{
    turn *turn = run->turn;
    generation *generation = &turn->generation;
    generation_clear(generation);
    media_release(run);
    if (answer->outcome == MODEL_ANSWERED) {
        run->conversation->session.bad_question = 0;
        exit_take_answer(run, answer);
        ndfc_replace_take(&generation->calls, mend_calls(run, generation->calls));
        generation->usage = ndfc_share(answer->usage);
        generation->vendor = ndfc_share(answer->vendor);
    } else if (answer->outcome == MODEL_OVERFLOW && generation->overflows++ < MAX_OVERFLOWS &&
               prompt_shorten(run)) {
        trace_note(&run->trace, "The prompt was too long for the model, so it was shortened.");
        ask_again(run);
    } else {
        run->review->rejection = ndfc_format("the model failed: %s", answer->error);
        turn->retries.asked_ms = answer->retry_after_ms;
        turn_retry(run, NULL);
    }
}

static void answered(run *run, const model_answer *answer)
{
    if (refusal_drops_recalled(run, answer))
        ask_again(run);
    else if (refusal_take(run, answer))
        take_outcome(run, answer);
}

static void try_answered(run *run, const model_answer *answer)
{
    if (refusal_take_try(run, answer))
        take_outcome(run, answer);
}

static bool is_searching(const run *run)
{
    return run->turn->search.suspects != NULL;
}

/* Of the tries, only one that may give the turn its answer has its prompt traced. */
static ndfc_value *traced_prompt(run *run, const ndfc_value *messages, const ndfc_value *left_out)
{
    if (ndfc_count(left_out))
        return NULL;
    return run->turn->generation.payloads ? trace_bounded(messages) : prompt_places(run, messages);
}

/* A chat may be switched off in the middle of a turn, or while a retry waits. */
static bool ends_for_being_off(run *run)
{
    if (run->conversation->settings.enabled)
        return false;
    if (review_has_spoken(run->review)) {
        turn_go(run, WAIT_USER);
    } else {
        silence_if_off(run);
        turn_finish(run, NULL);
    }
    return true;
}

static void ask(run *run, seam *seam)
{
    (void)seam;
    if (ends_for_being_off(run))
        return;
    const generation *generation = &run->turn->generation;
    const brief *brief = briefing_brief(run);
    bool is_try = is_searching(run);
    ndfc_value *left_out = is_try ? refusal_next_try(run) : NULL;
    ndfc_value *messages = refusal_sendable_messages(run);
    if (is_try)
        ndfc_replace_take(&messages, pieces_without(messages, left_out,
                                                    chat_phrase(run->chat, "withheld"), NULL));
    model_request request = {
        .task = ndfc_as_text(brief->task_name),
        .name = ndfc_as_text(brief->request_name),
        .stream_id = run->conversation->stream,
        .messages = messages,
        .edited = generation->payloads != NULL,
        .tools = generation->tools ? generation->tools : brief->tools,
        .options = brief->request,
        .priority = priority_of(run),
    };
    run_ask_model_take(run, is_try ? "try" : "model", &request,
                       traced_prompt(run, messages, left_out), is_try ? try_answered : answered);
    if (run->briefing->summary)
        ndfc_set_take(run->model_step, "summary", ndfc_int(run->conversation->summary.shown));
    ndfc_free(left_out);
    ndfc_free(messages);
}

/* The answer */

static ndfc_value *no_usage(void)
{
    return NDFC_MAP({FIELD_PROMPT_TOKENS, ndfc_int(0)}, {FIELD_COMPLETION_TOKENS, ndfc_int(0)},
                    {FIELD_TOTAL_TOKENS, ndfc_int(0)}, {FIELD_CACHED_TOKENS, ndfc_int(0)});
}

static ndfc_value *present_answer(run *run)
{
    const generation *generation = &run->turn->generation;
    return NDFC_MAP({FIELD_REQUEST_NAME, ndfc_share(briefing_brief(run)->request_name)},
                    {FIELD_USAGE, generation->usage ? ndfc_share(generation->usage) : no_usage()},
                    {FIELD_MESSAGE, ndfc_text(generation->text)},
                    {FIELD_TOOL_CALLS, ndfc_share(generation->calls)});
}

static void take_answer(run *run, const seam *seam)
{
    generation *generation = &run->turn->generation;
    free(generation->text);
    generation->text = ndfc_text_trim(ndfc_get_text(seam->params, FIELD_MESSAGE));
    ndfc_value *calls = exit_calls_with_text(run, ndfc_get(seam->params, FIELD_TOOL_CALLS));
    ndfc_replace_take(&run->tools->calls, mend_calls(run, calls));
    run->tools->index = 0;
    ndfc_free(calls);
}

static void add_answer_to_context(run *run)
{
    const generation *generation = &run->turn->generation;
    const ndfc_value *calls = ndfc_count(run->tools->calls) ? run->tools->calls : NULL;
    context_add_take(&run->conversation->context, PASSAGE_ASSISTANT,
                     model_assistant_message(generation->text, calls, generation->vendor));
}

/* Words that follow a reply only repeat it, unless they bring what a tool has made since. */
static bool has_said_enough(const run *run, const char *text)
{
    if (review_is_full(run) || strcmp(text, chat_phrase(run->chat, "suspend")) == 0)
        return true;
    return !made_is_offered(run) &&
           (*text ? review_has_said_words(run->review) : review_has_spoken(run->review));
}

static void act_on_answer(run *run, seam *seam)
{
    (void)seam;
    const char *text = run->turn->generation.text;
    if (ndfc_count(run->tools->calls)) {
        add_answer_to_context(run);
        ndfc_assign(&run->tools->aside, *text ? text : NULL);
        run->tools->rounds++;
        run->tools->must_read = false;
        turn_go(run, TOOL_EXEC);
    } else if (has_said_enough(run, text)) {
        turn_go(run, WAIT_USER);
    } else if (!*text && !made_is_offered(run)) {
        run->review->rejection = ndfc_strdup(run->turn->generation.why_empty);
        turn_retry(run, NULL);
    } else if (!*text || run->chat->config->reply.send_plain_text) {
        review_propose(run, text, NULL, NULL, made_choose(run, NULL));
    } else {
        ndfc_assign(&run->review->dropped, "The model answered in plain text, without send_text, "
                                           "and [reply] plain_text is drop.");
        turn_go(run, WAIT_USER);
    }
}

static bool was_turned_down(const run *run)
{
    return run->review->rejection != NULL;
}

static void end_plain_answer(run *run, const seam *seam)
{
    (void)seam;
    made_settle(run);
    if (was_turned_down(run)) {
        turn_retry(run, NULL);
        return;
    }
    if (run->review->verdict != VERDICT_DROP && *run->turn->generation.text)
        add_answer_to_context(run);
    turn_go(run, WAIT_USER);
}

const step model_turn_steps[] = {
    {"enter", .inner = transition_steps},
    {"wait, if its reply was turned down", was_turned_down, .act = turn_retry},
    {"fit the context", .act = prepare},
    {"find room for its pictures", has_pictures, .act = admit_pictures},
    {"show the request", .event = EVENT_BEFORE_LLM_REQUEST, propose_request, .resume = take_edits},
    {"ask the model", .act = ask},
    {"find what was refused", is_searching, .repeats = true, .act = ask},
    {"show the answer", .event = EVENT_AFTER_LLM_REQUEST, present_answer, .resume = take_answer},
    {"act on it", .act = act_on_answer},
    {"send its plain text", .inner = review_steps, end_plain_answer},
    {0},
};
