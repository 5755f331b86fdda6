/* An answer from OpenAI's Responses API, whole or as events. */
#include <stdlib.h>

#include "llm/apis/api.h"
#include "llm/apis/translate.h"
#include "llm/fault.h"
#include "llm/message.h"

static ndfc_value *translate_usage(const ndfc_value *usage)
{
    if (ndfc_type_of(usage) != NDFC_TYPE_MAP)
        return NULL;
    return NDFC_MAP({"prompt_tokens", ndfc_share(ndfc_get(usage, "input_tokens"))},
                    {"completion_tokens", ndfc_share(ndfc_get(usage, "output_tokens"))},
                    {"total_tokens", ndfc_share(ndfc_get(usage, "total_tokens"))},
                    {"prompt_tokens_details", ndfc_share(ndfc_get(usage, "input_tokens_details"))});
}

static const char *finish_reason(const ndfc_value *body)
{
    if (!ndfc_get(body, "status") || ndfc_is(body, "status", "completed"))
        return "stop";
    if (!ndfc_is(body, "status", "incomplete"))
        return "error";
    bool filtered = ndfc_is(ndfc_get(body, "incomplete_details"), "reason", "content_filter");
    return filtered ? "content_filter" : "length";
}

/* Without its content, plain or encrypted, the item is only the id of something that the provider
 * has not stored. */
static bool can_return(const ndfc_value *reasoning)
{
    return *ndfc_get_text(reasoning, "encrypted_content") ||
           ndfc_count(ndfc_get(reasoning, "content"));
}

ndfc_value *responses_completion(const ndfc_value *body)
{
    const ndfc_value *output = ndfc_get(body, "output");
    if (ndfc_type_of(output) != NDFC_TYPE_LIST)
        return NULL;
    if (fault_is_in(body))
        return NDFC_MAP({"error", ndfc_share(ndfc_get(body, "error"))},
                        {"usage", translate_usage(ndfc_get(body, "usage"))});
    /* Commentary is what the model says on its way to an answer. */
    bool has_final = ndfc_find(output, "phase", "final_answer") != NULL;
    const ndfc_value *said = NULL;
    incoming answer = {0};
    for (size_t i = 0; i < ndfc_count(output); i++) {
        const ndfc_value *item = ndfc_at(output, i);
        if (ndfc_is(item, "type", "function_call")) {
            incoming_add_call(&answer, ndfc_get_text(item, "call_id"), ndfc_get_text(item, "name"),
                              ndfc_get(item, "arguments"));
        } else if (ndfc_is(item, "type", "reasoning") && can_return(item)) {
            incoming_add_opaque(&answer, item);
        } else if (ndfc_is(item, "type", "message") &&
                   !(has_final && ndfc_is(item, "phase", "commentary"))) {
            char *text = message_content_text(ndfc_get(item, "content"));
            incoming_add_text(&answer, text, true);
            free(text);
            said = item;
        }
    }
    ndfc_value *message = incoming_message(&answer);
    ndfc_set(message, "phase", ndfc_get(said, "phase"));
    ndfc_set(message, "refusal",
             ndfc_get(ndfc_find(ndfc_get(said, "content"), "type", "refusal"), "refusal"));
    return translate_completion_take(message, finish_reason(body),
                                     translate_usage(ndfc_get(body, "usage")));
}

static bool is_final(const ndfc_value *event)
{
    return ndfc_is(event, "type", "response.completed") ||
           ndfc_is(event, "type", "response.done") ||
           ndfc_is(event, "type", "response.incomplete") ||
           ndfc_is(event, "type", "response.failed");
}

/* The last event repeats the whole answer, though some endpoints leave its output empty. */
ndfc_value *responses_join(const ndfc_value *events)
{
    ndfc_value *items = ndfc_list();
    ndfc_value *body = NULL;
    for (size_t i = 0; i < ndfc_count(events) && !body; i++) {
        const ndfc_value *event = ndfc_at(events, i);
        if (ndfc_is(event, "type", "response.output_item.done"))
            ndfc_push(items, ndfc_get(event, "item"));
        else if (is_final(event) && ndfc_type_of(ndfc_get(event, "response")) == NDFC_TYPE_MAP)
            body = ndfc_copy(ndfc_get(event, "response"));
    }
    if (body && !ndfc_count(ndfc_get(body, "output")))
        ndfc_set(body, "output", items);
    ndfc_free(items);
    return body;
}
