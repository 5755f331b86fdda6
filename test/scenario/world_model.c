/* A scripted model that, like a real provider, refuses a request whose calls and results do not
 * pair up. */
#include <stdlib.h>

#include "world.h"

struct model_call {
    const ndfc_value *answer;
    model_answered *answered;
    void *context;
    timer *timer;
};

static const ndfc_value *script[64];
static size_t scripted;
static size_t used;
static int call_ids;
static const char *refused_text;
static model_refusal refusal_sign;

void model_will(const char *answer)
{
    script[scripted++ % NDFC_COUNT(script)] = json(answer);
}

void model_will_call(const char *name, const char *args)
{
    model_will(
        ndfc_as_text(keep(ndfc_textf("{'calls': [{'name': '%s', 'args': %s}]}", name, args))));
}

void model_will_say(const char *text)
{
    model_will_call("send_text", ndfc_as_text(keep(ndfc_textf("{'content': '%s'}", text))));
}

static void check_pairing(const ndfc_value *messages)
{
    const ndfc_value *calls = NULL;
    size_t answered = 0;
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        if (ndfc_is(message, "role", "tool")) {
            cr_assert(
                ndfc_is(ndfc_at(calls, answered++), "id", ndfc_get_text(message, "tool_call_id")),
                "a result without its call");
            continue;
        }
        cr_assert_eq(answered, ndfc_count(calls), "a call without its result");
        calls = ndfc_get(message, "tool_calls");
        answered = 0;
    }
    cr_assert_eq(answered, ndfc_count(calls), "a call without its result");
    cr_assert(!ndfc_is(ndfc_last(messages), "role", "assistant"), "it ends on the assistant");
    cr_assert(ndfc_is(ndfc_at(messages, ndfc_is(ndfc_at(messages, 0), "role", "system")), "role",
                      "user"));
}

static ndfc_value *with_id(const ndfc_value *call)
{
    ndfc_value *copy = ndfc_copy(call);
    ndfc_set_take(copy, "id", ndfc_textf("call%05d", ++call_ids));
    return copy;
}

static void cancel(model *model, model_call *call)
{
    (void)model;
    clock_cancel(world.clock, &call->timer);
    free(call);
}

static void answer(void *context)
{
    model_call *call = context;
    const ndfc_value *given = call->answer;
    model_outcome outcome = ndfc_has(given, "error") ? MODEL_FAILED : MODEL_ANSWERED;
    call->answered(
        call->context,
        &(model_answer){
            .outcome = ndfc_get_bool(given, "overflow") ? MODEL_OVERFLOW : outcome,
            .error = ndfc_get_text(given, "error"),
            .retry_after_ms = ndfc_get_int(given, "retry_after_ms"),
            .model = "scripted",
            .text = ndfc_get_text(given, "text"),
            .calls = keep(ndfc_transform(ndfc_get(given, "calls"), with_id)),
            .usage = json("{'prompt_tokens': 7, 'completion_tokens': 3, 'total_tokens': 10,"
                          " 'cached_tokens': 0}"),
            .vendor = ndfc_get(given, "vendor"),
            .cut = (model_cut)ndfc_get_int(given, "cut"),
            .refusal = (model_refusal)ndfc_get_int(given, "refusal"),
        });
    free(call);
}

static ndfc_value *parsed(const ndfc_value *item)
{
    return ndfc_size(item) ? ndfc_json(ndfc_as_text(item)) : ndfc_share(item);
}

void model_refuses(const char *text, model_refusal sign)
{
    refused_text = text;
    refusal_sign = sign;
}

static const ndfc_value *next_answer(void)
{
    if (refused_text && strstr(last_prompt(), refused_text))
        return jsonf("{'error': 'Content Exists Risk', 'refusal': %d}", refusal_sign);
    if (used == scripted)
        model_will_say("ok");
    return script[used++ % NDFC_COUNT(script)];
}

static model_call *ask_model(model *model, const model_request *request, model_answered *answered,
                             void *context)
{
    (void)model;
    ndfc_push_take(world.requests,
                   NDFC_MAP({"task", ndfc_text(request->task)}, {"name", ndfc_text(request->name)},
                            {"messages", ndfc_transform(request->messages, parsed)},
                            {"tools", parsed(request->tools)},
                            {"options", ndfc_share(request->options)}));
    if (!request->audio)
        check_pairing(last_messages());
    model_call *call = ndfc_alloc(sizeof *call);
    *call = (model_call){next_answer(), answered, context};
    clock_arm(world.clock, &call->timer, ndfc_get_int(call->answer, "delay_ms"), answer, call);
    return call;
}

void model_forget_script(void)
{
    used = scripted;
}

model *world_model(void)
{
    static model scripted_model = {ask_model, cancel};
    return &scripted_model;
}

const ndfc_value *last_messages(void)
{
    return ndfc_get(ndfc_last(world.requests), "messages");
}

const char *last_question(void)
{
    const ndfc_value *content = NULL;
    for (size_t i = 0; i < ndfc_count(last_messages()); i++)
        if (ndfc_is(ndfc_at(last_messages(), i), "role", "user"))
            content = ndfc_get(ndfc_at(last_messages(), i), "content");
    return ndfc_count(content) ? ndfc_get_text(ndfc_at(content, 0), "text") : ndfc_as_text(content);
}

const char *last_prompt(void)
{
    return as_json(last_messages());
}
