#include "llm/response.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/dice.h"
#include "llm/apis/api.h"
#include "llm/embedding.h"
#include "llm/message.h"
#include "llm/signs.h"
#include "llm/stream.h"
#include "proto/items.h"
#include "proto/secret.h"
#include "speech/markup.h"

enum {
    MAX_CALLS = 128,
    MAX_VENDOR_FIELDS = 32,
};

static bool is_standard(const char *key)
{
    static const char *const keys[] = {
        "role",          "content", "tool_calls", "refusal",  "annotations", "audio",
        "function_call", "id",      "type",       "function", "index",       MESSAGE_VENDOR_KEY,
    };
    return is_among_texts(key, keys, NDFC_COUNT(keys));
}

/* The vendor fields of a message or a call, or NULL if it has none. */
static ndfc_value *vendor_fields(const ndfc_value *map)
{
    ndfc_value *fields = NULL;
    for (size_t i = 0; ndfc_type_of(map) == NDFC_TYPE_MAP && i < ndfc_count(map); i++) {
        const ndfc_value *field = ndfc_at(map, i);
        if (!field || is_standard(ndfc_key_at(map, i)) || !message_is_shallow(field))
            continue;
        fields = fields ? fields : ndfc_map();
        if (ndfc_count(fields) < MAX_VENDOR_FIELDS)
            ndfc_set(fields, ndfc_key_at(map, i), field);
    }
    return fields;
}

static ndfc_value *read_call(const ndfc_value *given, const ndfc_value *earlier, uint64_t seed)
{
    const ndfc_value *function = ndfc_get(given, "function");
    const char *id = ndfc_get_text(given, "id");
    bool usable = *id && !ndfc_find(earlier, "id", id);
    ndfc_error error;
    ndfc_value *args = message_arguments(ndfc_get(function, "arguments"), &error);
    ndfc_value *call = NDFC_MAP(
        {"id", usable ? ndfc_text(id) : ndfc_text_take(model_call_id(seed))},
        {"name", ndfc_text(ndfc_get_text(function, "name"))}, {"args", args ? args : ndfc_map()});
    if (!args)
        ndfc_set_take(call, "error", ndfc_textf("the arguments are %s", error.text));
    return call;
}

static ndfc_value *read_vendor(const ndfc_value *message, const ndfc_value *calls,
                               const char *origin)
{
    ndfc_value *by_id = NULL;
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        ndfc_value *fields = vendor_fields(ndfc_at(ndfc_get(message, "tool_calls"), i));
        if (!fields)
            continue;
        by_id = by_id ? by_id : ndfc_map();
        ndfc_set_take(by_id, ndfc_get_text(ndfc_at(calls, i), "id"), fields);
    }
    ndfc_value *fields = vendor_fields(message);
    if (!fields && !by_id)
        return NULL;
    return NDFC_MAP({"origin", ndfc_text(origin)}, {"fields", fields}, {"calls", by_id});
}

static void fail(response *read, const char *reason)
{
    read->fault.kind = FAULT_OTHER;
    ndfc_fail(&read->fault.reason, "%s", reason);
    ndfc_assign(&read->text, NULL);
    ndfc_assign(&read->written, NULL);
    ndfc_replace_take(&read->calls, NULL);
}

response response_of_message(const ndfc_value *message, const char *origin, uint64_t seed)
{
    response read = {0};
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    size_t count = ndfc_type_of(calls) == NDFC_TYPE_LIST ? ndfc_count(calls) : 0;
    if (count > MAX_CALLS) {
        fail(&read, "the answer holds over 128 tool calls");
        return read;
    }
    read.calls = count ? ndfc_list() : NULL;
    for (size_t i = 0; i < count; i++)
        ndfc_push_take(read.calls, read_call(ndfc_at(calls, i), read.calls, dice_mix(seed, i)));
    char *content = message_content_text(ndfc_get(message, "content"));
    read.written = ndfc_text_trim(content);
    read.text = speech_without_markup(read.written);
    if (strcmp(read.text, read.written) == 0)
        ndfc_assign(&read.written, NULL);
    free(content);
    read.vendor = read_vendor(message, read.calls, origin);
    return read;
}

static int64_t first_nonzero(int64_t first, int64_t second)
{
    return first ? first : second;
}

/* Some relays keep the names of the API behind them. */
static ndfc_value *read_usage(const ndfc_value *given)
{
    if (ndfc_type_of(given) != NDFC_TYPE_MAP)
        return NULL;
    const ndfc_value *details = ndfc_get(given, "prompt_tokens_details");
    int64_t prompt = first_nonzero(message_tokens(given, "prompt_tokens"),
                                   message_tokens(given, "input_tokens"));
    int64_t completion = first_nonzero(message_tokens(given, "completion_tokens"),
                                       message_tokens(given, "output_tokens"));
    int64_t total = first_nonzero(message_tokens(given, "total_tokens"), prompt + completion);
    int64_t cached = first_nonzero(message_tokens(given, "prompt_cache_hit_tokens"),
                                   message_tokens(given, "cached_tokens"));
    int64_t written = message_tokens(details, "cache_write_tokens");
    ndfc_value *usage =
        NDFC_MAP({"prompt_tokens", ndfc_int(prompt)}, {"completion_tokens", ndfc_int(completion)},
                 {"total_tokens", ndfc_int(total)},
                 {"cached_tokens",
                  ndfc_int(first_nonzero(message_tokens(details, "cached_tokens"), cached))});
    if (written)
        ndfc_set_take(usage, "cache_write_tokens", ndfc_int(written));
    return usage;
}

static void refuse(response *read, const char *reason)
{
    fail(read, reason);
    read->fault.refusal = MODEL_REFUSAL_CONTENT;
}

/* An empty answer may be a choice to stay silent. This reports those that are failures. */
static void explain_empty(response *read, const ndfc_value *message, ending ending)
{
    if (ending == ENDING_LENGTH)
        fail(read, "the model ran out of tokens before it said anything (raise max_tokens)");
    else if (ending == ENDING_FILTER)
        refuse(read, "the provider's content filter withheld the answer");
    else if (*ndfc_get_text(message, "refusal"))
        refuse(read, "the model refused to answer");
}

static response read_message(const ndfc_value *message, ending ending, const char *origin,
                             uint64_t seed)
{
    /* Some gateways return an error as the model's text, and it may include the key. */
    ndfc_value *safe = secret_redact_value(message);
    response read = response_of_message(safe, origin, seed);
    ndfc_free(safe);
    /* Arguments are JSON within JSON, so an escape such as \/ may have hidden a secret. */
    ndfc_replace_take(&read.calls, secret_redact_value(read.calls));
    if (ending == ENDING_BROKEN)
        fail(&read, "the provider broke off its answer");
    else if (ending == ENDING_PAUSED)
        fail(&read, "the provider kept pausing its answer");
    else if (read.text && !*read.text && !read.calls)
        explain_empty(&read, message, ending);
    else if (ending == ENDING_LENGTH)
        read.cut = MODEL_CUT_LENGTH;
    else if (ending == ENDING_FILTER)
        read.cut = MODEL_CUT_FILTER;
    return read;
}

static response read_body(long status, const ndfc_value *given, const char *origin, uint64_t seed)
{
    ndfc_value *body = status / 100 == 2 ? api_completion(given) : ndfc_share(given);
    const ndfc_value *choice = ndfc_at(ndfc_get(body, "choices"), 0);
    const ndfc_value *message = ndfc_get(choice, "message");
    ending ending = signs_of_ending(body, choice);
    bool has_error = status / 100 != 2 || fault_is_in(choice) ||
                     ndfc_get_int(ndfc_get(body, "base_resp"), "status_code");
    bool has_answer = ndfc_type_of(message) == NDFC_TYPE_MAP || ending == ENDING_FILTER;
    response read = has_answer && !has_error ? read_message(message, ending, origin, seed)
                                             : (response){.fault = fault_read(status, body)};
    read.usage = read_usage(ndfc_get(body, "usage"));
    if (ending == ENDING_PAUSED && ndfc_type_of(ndfc_get(given, "content")) == NDFC_TYPE_LIST)
        read.paused = ndfc_share(ndfc_get(given, "content"));
    ndfc_free(body);
    return read;
}

response response_read(const ndfc_value *paused, long status, const char *body, size_t size,
                       const char *origin, uint64_t seed)
{
    /* Making it text also repairs a character that a token limit cut in two. */
    ndfc_value *text = ndfc_text_sized(size ? body : "", size);
    ndfc_value *json = ndfc_json(ndfc_as_text(text));
    json = json ? json : stream_read(ndfc_as_text(text));
    ndfc_replace_take(&json, anthropic_resumed(paused, json));
    response read = read_body(status, json ? json : text, origin, seed);
    ndfc_free(json);
    ndfc_free(text);
    return read;
}

response response_of_transcript(long status, const char *body, size_t size)
{
    ndfc_value *text = ndfc_text_sized(size ? body : "", size);
    ndfc_value *json = ndfc_json(ndfc_as_text(text));
    response read = {0};
    if (status / 100 != 2 || fault_is_in(json)) {
        read.fault = fault_read(status, json ? json : text);
    } else if (ndfc_type_of(ndfc_get(json, "text")) != NDFC_TYPE_TEXT) {
        fail(&read, "the answer is not JSON with a transcript as `text`");
    } else {
        char *safe = secret_redact(ndfc_get_text(json, "text"));
        read.text = ndfc_text_trim(safe);
        free(safe);
    }
    /* A usage in seconds has no tokens to count. */
    if (!ndfc_is(ndfc_get(json, "usage"), "type", "duration"))
        read.usage = read_usage(ndfc_get(json, "usage"));
    ndfc_free(json);
    ndfc_free(text);
    return read;
}

response response_of_vectors(long status, const char *body, size_t size, size_t count)
{
    ndfc_value *text = ndfc_text_sized(size ? body : "", size);
    ndfc_value *json = ndfc_json(ndfc_as_text(text));
    response read = {.usage = read_usage(ndfc_get(json, "usage"))};
    if (status / 100 != 2 || fault_is_in(json)) {
        read.fault = fault_read(status, json ? json : text);
    } else {
        read.vectors = embedding_vectors(ndfc_get(json, "data"), count, &read.fault.reason);
        read.fault.kind = read.vectors ? FAULT_NONE : FAULT_OTHER;
    }
    ndfc_free(json);
    ndfc_free(text);
    return read;
}

void response_clear(response *read)
{
    free(read->text);
    free(read->written);
    ndfc_free(read->calls);
    ndfc_free(read->usage);
    ndfc_free(read->vendor);
    ndfc_free(read->vectors);
    ndfc_free(read->paused);
    *read = (response){0};
}
