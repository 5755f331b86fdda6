/* What an endpoint sent, in any API and whole or as events, and the next request in each API, which
 * holds that answer. */
#include "llm/response.h"

#include "fuzz.h"
#include "llm/message.h"
#include "llm/request.h"
#include "proto/secret.h"

#define ORIGIN "here"
#define KEY "sk-fuzzed-key"

/* Each call has its result, in order, before anything else is said. */
static void check_pairs(const ndfc_value *messages)
{
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        REQUIRE(!ndfc_is(message, "role", "tool"));
        if (!ndfc_is(message, "role", "assistant"))
            continue;
        const ndfc_value *calls = ndfc_get(message, "tool_calls");
        for (size_t call = 0; call < ndfc_count(calls); call++) {
            const char *id = ndfc_get_text(ndfc_at(calls, call), "id");
            REQUIRE(*id && ndfc_is(ndfc_at(messages, ++i), "tool_call_id", id));
        }
    }
}

static ndfc_value *body_for(const char *api, const model_request *request, unsigned quirks,
                            const ndfc_value *paused)
{
    request_target target = {"m", ORIGIN, NULL, quirks, api_named(api), paused};
    request_body out = {0};
    request_write_body(&out, request, &target);
    for (size_t i = 0; i < ndfc_count(out.parts); i++)
        ndfc_buffer_add_text(&out.text, ndfc_as_text(ndfc_at(out.parts, i)));
    ndfc_free(out.parts);
    ndfc_value *body = NULL;
    ndfc_error error;
    /* What a plugin or a paused answer nests to the limit lies deeper still in a request. */
    REQUIRE(ndfc_json_read(out.text.data, out.text.size, &body, &error) ||
            (target.api->translate && strstr(error.text, "nested")));
    REQUIRE(!body || ndfc_is(body, "model", "m"));
    free(out.text.data);
    return body;
}

static void check_turns(const ndfc_value *messages)
{
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        REQUIRE(ndfc_is(ndfc_at(messages, i), "role", i % 2 ? "assistant" : "user"));
        REQUIRE(ndfc_count(ndfc_get(ndfc_at(messages, i), "content")));
    }
    REQUIRE(!messages || ndfc_count(messages) % 2);
}

static void check_request(const ndfc_value *messages, bool edited, unsigned quirks)
{
    model_request request = {.messages = messages, .edited = edited};
    ndfc_value *body = body_for("chat", &request, quirks, NULL);
    REQUIRE(ndfc_count(body) == 2);
    REQUIRE(!ndfc_is(ndfc_last(ndfc_get(body, "messages")), "role", "assistant"));
    check_pairs(ndfc_get(body, "messages"));
    ndfc_replace_take(&body, body_for("anthropic", &request, quirks, NULL));
    check_turns(ndfc_get(body, "messages"));
    ndfc_replace_take(&body, body_for("responses", &request, quirks, NULL));
    REQUIRE(!ndfc_is(ndfc_last(ndfc_get(body, "input")), "role", "assistant"));
    ndfc_free(body);
}

static void check_pause(const ndfc_value *paused, const uint8_t *data, size_t size)
{
    ndfc_free(body_for("anthropic", &(model_request){0}, 0, paused));
    response rest = response_read(paused, 200, (const char *)data, size, ORIGIN, 1);
    REQUIRE(ndfc_count(rest.paused) == 2 * ndfc_count(paused));
    response_clear(&rest);
}

static void check_answer(const response *read, unsigned quirks)
{
    REQUIRE(fuzz_is_text(read->text) && !strstr(read->text, KEY));
    ndfc_value *said = model_assistant_message(read->text, read->calls, read->vendor);
    ndfc_value *messages = NDFC_LIST(ndfc_text("{\"role\":\"user\",\"content\":\"hi\"}"),
                                     ndfc_text_take(ndfc_json_write(said, NDFC_JSON_COMPACT)));
    for (size_t i = 0; i < ndfc_count(read->calls); i++) {
        const ndfc_value *call = ndfc_at(read->calls, i);
        ndfc_error error;
        REQUIRE(schema_check(&schema_records[RECORD_TOOL_CALL], call, &error));
        REQUIRE(ndfc_find(read->calls, "id", ndfc_get_text(call, "id")) == call);
        REQUIRE(!strstr(ndfc_get_text(ndfc_get(call, "args"), "content"), KEY));
        ndfc_push_take(messages, NDFC_MAP({"role", ndfc_text("tool")},
                                          {"tool_call_id", ndfc_share(ndfc_get(call, "id"))},
                                          {"content", ndfc_text("done")}));
    }
    check_request(messages, false, 0);
    check_request(messages, false, quirks);
    ndfc_free(messages);
    ndfc_free(said);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const long statuses[] = {200, 400, 429};
    unsigned quirks = fuzz_choice(data, size) & QUIRKS_ALL & ~(unsigned)QUIRK_STREAM;
    secret_add(KEY);
    for (size_t i = 0; i < NDFC_COUNT(statuses); i++) {
        response read = response_read(NULL, statuses[i], (const char *)data, size, ORIGIN, 1);
        const char *reason = read.fault.reason.text;
        if (read.fault.kind == FAULT_NONE) {
            REQUIRE(statuses[i] == 200);
            check_answer(&read, quirks);
        } else {
            REQUIRE(!read.text && *reason && !strpbrk(reason, "\r\n") && !strstr(reason, KEY));
        }
        if (read.paused)
            check_pause(read.paused, data, size);
        response_clear(&read);
    }

    /* A plugin may put any maps in place of the messages. */
    ndfc_value *value = NULL;
    ndfc_error error;
    if (ndfc_json_read((const char *)data, size, &value, NULL) && ndfc_get(value, "messages") &&
        schema_check_set(EVENT_BEFORE_LLM_REQUEST, value, &error))
        check_request(ndfc_get(value, "messages"), true, quirks);

    /* It may also give any options, and tools of any shape. */
    model_request request = {.tools = ndfc_get(value, "tools"), .options = value};
    ndfc_free(body_for("anthropic", &request, quirks, NULL));
    ndfc_free(body_for("responses", &request, quirks, NULL));
    ndfc_free(value);
    return 0;
}
