/* What an endpoint sent, and the next request, which holds that answer. */
#include "llm/response.h"

#include "base/secret.h"
#include "fuzz.h"
#include "llm/message.h"
#include "llm/request.h"

#define ORIGIN "here"
#define KEY "sk-fuzzed-key"

enum {
    ALL_QUIRKS = 2 * QUIRK_ALTERNATING - 1
};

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

static void check_request(const ndfc_value *messages, bool edited, unsigned quirks)
{
    model_request request = {.messages = messages, .edited = edited};
    request_target target = {.model = "m", .origin = ORIGIN, .quirks = quirks};
    ndfc_buffer out = {0};
    request_write_body(&out, &request, &target);
    ndfc_value *body = NULL;
    REQUIRE(ndfc_json_read(out.data, out.size, &body, NULL));
    REQUIRE(ndfc_count(body) == 2 && ndfc_is(body, "model", "m"));
    REQUIRE(!ndfc_is(ndfc_last(ndfc_get(body, "messages")), "role", "assistant"));
    check_pairs(ndfc_get(body, "messages"));
    ndfc_free(body);
    free(out.data);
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
    unsigned quirks = fuzz_choice(data, size) & ALL_QUIRKS;
    secret_add(KEY);
    for (size_t i = 0; i < NDFC_COUNT(statuses); i++) {
        response read = response_read(statuses[i], (const char *)data, size, ORIGIN, 1);
        const char *reason = read.fault.reason.text;
        if (read.fault.kind == FAULT_NONE) {
            REQUIRE(statuses[i] == 200);
            check_answer(&read, quirks);
        } else {
            REQUIRE(!read.text && *reason && !strpbrk(reason, "\r\n") && !strstr(reason, KEY));
        }
        response_clear(&read);
    }

    /* A plugin may put any maps in place of the messages. */
    ndfc_value *value = NULL;
    ndfc_error error;
    if (ndfc_json_read((const char *)data, size, &value, NULL) && ndfc_get(value, "messages") &&
        schema_check_set(EVENT_BEFORE_LLM_REQUEST, value, &error))
        check_request(ndfc_get(value, "messages"), true, quirks);
    ndfc_free(value);
    return 0;
}
