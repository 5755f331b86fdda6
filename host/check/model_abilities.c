/* The checks of what a model can do, beyond answering. */
#include <inttypes.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "check/model_check.h"

enum {
    TOOL_TRIES = 2, /* a small model does not call a tool every time */

    /* A line is about nine tokens. A local server caches any prompt, and is slow to read a long
     * one. Hosted models cache nothing below a size, which for some is 4,096 tokens. */
    FEW_LINES = 40,
    MANY_LINES = 500,
};

static const char tool_json[] =
    "[{\"type\": \"function\", \"function\": {\"name\": \"get_locker_word\","
    "  \"description\": \"Gives the word that is written in a locker.\","
    "  \"parameters\": {\"type\": \"object\", \"required\": [\"locker\"], \"properties\":"
    "    {\"locker\": {\"type\": \"integer\", \"description\": \"The locker's number.\"}}}}}]";

static const char locker_word[] = "tangerine";

/* A yellow square of 64 pixels. */
static const unsigned char square[] = {
    0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48, 0x44,
    0x52, 0x00, 0x00, 0x00, 0x40, 0x00, 0x00, 0x00, 0x40, 0x01, 0x03, 0x00, 0x00, 0x00, 0x90,
    0xa7, 0xe3, 0x9d, 0x00, 0x00, 0x00, 0x03, 0x50, 0x4c, 0x54, 0x45, 0xff, 0xff, 0x00, 0x8a,
    0xc6, 0xf4, 0x45, 0x00, 0x00, 0x00, 0x0f, 0x49, 0x44, 0x41, 0x54, 0x78, 0xda, 0x63, 0x60,
    0x18, 0x05, 0xa3, 0x80, 0x7c, 0x00, 0x00, 0x02, 0x40, 0x00, 0x01, 0xe0, 0x4d, 0x1d, 0x44,
    0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82,
};

static bool holds_conversations(const model_check *check)
{
    return config_task_serves(check->config, check->task, check->config->chatter.actor_task_name);
}

/* A failure that says nothing about what the model can do. */
static bool is_passing(const probe_answer *answer)
{
    const fault *fault = &answer->fault;
    return answer->outcome == MODEL_FAILED &&
           (!fault->status || fault->status > 501 || fault->kind != FAULT_OTHER);
}

static bool report_passing(model_check *check, const char *name, finding_result result,
                           const probe_answer *answer)
{
    if (is_passing(answer))
        model_check_find(check, name, result, "Run the check again.",
                         "This could not be checked: %s", answer->fault.reason.text);
    return is_passing(answer);
}

/* Tools */

static void return_results(model_check *check, ndfc_value *messages, const ndfc_value *tools,
                           const probe_answer *called, finding_result bad)
{
    ndfc_value *all = ndfc_copy(messages);
    ndfc_push(all, called->message);
    for (size_t i = 0; i < ndfc_count(called->calls); i++) {
        ndfc_value *result = model_check_message_take("tool", ndfc_text(locker_word));
        ndfc_set(result, "tool_call_id", ndfc_get(ndfc_at(called->calls, i), "id"));
        ndfc_push_take(all, result);
    }
    const probe_answer *answer = probe_ask(check->probe, all, tools);
    ndfc_free(all);
    if (report_passing(check, "tools", bad, answer))
        return;
    if (answer->outcome != MODEL_ANSWERED)
        model_check_find(check, "tools", bad, "Try another api, or else set tools = false.",
                         "It calls a tool, but refuses the result: %s", answer->fault.reason.text);
    else if (strcasestr(answer->text, locker_word))
        model_check_find(check, "tools", FINDING_OK, NULL, "It calls a tool and reads the result.");
    else
        model_check_find(check, "tools", FINDING_OK, NULL,
                         "It calls a tool and takes the result, though its answer did not use it.");
}

void model_check_tools(model_check *check)
{
    if (!check->task->tools) {
        model_check_find(check, "tools", FINDING_NOTE, NULL, "Not tried, since tools = false.");
        return;
    }
    finding_result bad = holds_conversations(check) ? FINDING_FAILED : FINDING_NOTE;
    ndfc_value *tools = ndfc_json(tool_json);
    ndfc_value *messages = NDFC_LIST(model_check_message_take(
        "user", ndfc_text("Call get_locker_word for locker 7, and then tell me the word.")));
    const probe_answer *answer = probe_ask(check->probe, messages, tools);
    for (int i = 1; i < TOOL_TRIES && !*answer->fault.reason.text && !ndfc_count(answer->calls);
         i++)
        answer = probe_ask(check->probe, messages, tools);

    if (ndfc_count(answer->calls))
        return_results(check, messages, tools, answer, bad);
    else if (!report_passing(check, "tools", bad, answer))
        model_check_find(check, "tools", bad,
                         "Set tools = false, and its plain text is the reply. A local server may "
                         "instead need a flag for tools, such as --jinja.",
                         *answer->fault.reason.text
                             ? "It refuses tools: %s"
                             : "It did not call a tool when it was told to.%s",
                         answer->fault.reason.text);
    ndfc_free(messages);
    ndfc_free(tools);
}

/* Pictures */

/* What to change if the model cannot see, or NULL if the config sends it no pictures. */
static const char *advice_if_blind(const model_check *check)
{
    if (check->config->chatter.native_multimodal && holds_conversations(check))
        return "Set native_multimodal = false in [plugin], and let a [model.vision] describe them.";
    return config_task_serves(check->config, check->task, "vision")
               ? "Set model to one that reads pictures."
               : NULL;
}

void model_check_pictures(model_check *check)
{
    ndfc_value *messages = NDFC_LIST(model_check_message_take(
        "user",
        NDFC_LIST(model_text_part("Which colour is this picture? Answer in one English word."),
                  model_image_part(square, sizeof square))));
    const probe_answer *answer = probe_ask(check->probe, messages, NULL);
    ndfc_free(messages);
    const char *advice = advice_if_blind(check);
    finding_result bad = advice ? FINDING_FAILED : FINDING_NOTE;
    if (report_passing(check, "pictures", bad, answer))
        return;
    if (answer->outcome != MODEL_ANSWERED)
        model_check_find(check, "pictures", bad, advice, "It refuses pictures%s: %s",
                         advice ? "" : ", and this config sends it none",
                         answer->fault.reason.text);
    else if (strcasestr(answer->text, "yellow"))
        model_check_find(check, "pictures", FINDING_OK, NULL, "It names a picture's colour.");
    else
        model_check_find(check, "pictures", FINDING_NOTE, advice,
                         "It takes a picture, but did not name its colour, so it may not see it.");
}

/* Caching */

static const probe_answer *ask_after_lines(const model_check *check, int lines, const char *word)
{
    ndfc_buffer prompt = {0};
    for (int i = 1; i <= lines; i++)
        ndfc_buffer_printf(&prompt, "Locker %d holds %d red books.\n", i, i % 9 + 2);
    ndfc_value *messages =
        NDFC_LIST(model_check_message_take("system", ndfc_text_take(prompt.data)),
                  model_check_message_take("user", ndfc_textf("Answer with one word: %s.", word)));
    const probe_answer *answer = probe_ask(check->probe, messages, NULL);
    ndfc_free(messages);
    return answer;
}

/* Gives the second answer, unless the first has failed. */
static const probe_answer *repeat_lines(const model_check *check, int lines)
{
    const probe_answer *answer = ask_after_lines(check, lines, "ready");
    return answer->outcome == MODEL_ANSWERED ? ask_after_lines(check, lines, "done") : answer;
}

void model_check_caching(model_check *check)
{
    const probe_answer *answer = repeat_lines(check, FEW_LINES);
    if (answer->usage && !ndfc_get_int(answer->usage, "cached_tokens"))
        answer = repeat_lines(check, MANY_LINES);
    int64_t read = ndfc_get_int(answer->usage, "prompt_tokens");
    int64_t cached = ndfc_get_int(answer->usage, "cached_tokens");
    bool lacks_price =
        check->task->price_in > 0 && check->task->price_cached == check->task->price_in;
    if (answer->outcome == MODEL_OVERFLOW)
        model_check_find(check, "caching", FINDING_NOTE,
                         "Give the server a larger context, or lower max_tokens in [context].",
                         "The check's prompt is too long for it: %s", answer->fault.reason.text);
    else if (answer->outcome == MODEL_FAILED)
        model_check_find(check, "caching", FINDING_NOTE, NULL, "This could not be checked: %s",
                         answer->fault.reason.text);
    else if (cached > 0)
        model_check_find(check, "caching", FINDING_OK,
                         lacks_price ? "If those cost less, set price_cached." : NULL,
                         "Of a repeated prompt, %" PRId64 " of %" PRId64
                         " tokens came from its cache.",
                         cached, read);
    else
        model_check_find(check, "caching", FINDING_NOTE, NULL,
                         "It reports nothing of a repeated prompt as cached. It may cache only "
                         "longer prompts, or only after a while.");
}
