#include "proto/schema.h"

#include <math.h>

#include "expect.h"

static void expect_set_take(event_id event, ndfc_value *set, const char *problem)
{
    ndfc_error error = {""};
    ndfc_value *reply = NDFC_MAP({"decision", ndfc_text("success")}, {"set", set});
    cr_expect_eq(schema_check_reply(event, reply, &error), !*problem, "%s", problem);
    cr_expect_str_eq(error.text, problem);
    ndfc_free(reply);
}

Test(schema, an_event_is_found_with_and_without_its_prefix)
{
    for (int event = EVENT_NONE + 1; event < EVENT_LIMIT; event++) {
        cr_expect_eq((int)schema_event(schema_events[event].name), event);
        cr_expect_eq((int)schema_event(schema_events[event].short_name), event);
        cr_expect_leq(schema_events[event].count, 32, "a seam has one bit for each field");
    }
    cr_expect_eq(schema_event(""), EVENT_NONE);
    cr_expect_null(schema_method("nothing"));
}

Test(schema, a_set_is_refused_with_the_path_of_its_fault)
{
    static const char *const cases[][2] = {
        {"{'text': 'a', 'parts': [{'text': 'b', 'delay_ms': 5, 'more': 1}]}", ""},
        {"{'txet': 'a'}", "txet is not a field of this event"},
        {"{'persona': 'a'}", "persona is read-only"},
        {"{'stream_id': 'a'}", "stream_id is read-only"},
        {"{'text': 1}", "text must be text, not int"},
        {"{'text': null}", "text must be text, not nil"},
        {"{'verdict': 'maybe'}", "verdict must be one of send, draft, retry, drop"},
        {"{'parts': {}}", "parts must be list, not map"},
        {"{'parts': [{'text': 'a'}, {}]}", "parts[1].text is missing"},
        {"[]", "set must be map, not list"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        expect_set_take(EVENT_REVIEW_REPLY, json_new(cases[i][0]), cases[i][1]);
}

Test(schema, numbers_are_finite_and_free_values_are_shallow)
{
    expect_set_take(EVENT_COMPUTE_STOP_WAKE, NDFC_MAP({"probability", ndfc_float(NAN)}),
                    "probability must be a finite number");
    expect_set_take(EVENT_FLUSH_UNREADS, NDFC_MAP({"flushed_count", ndfc_float(1.5)}),
                    "flushed_count must be int, not float");
    expect_set_take(EVENT_CALL_TOOL, NDFC_MAP({"result", nested(20)}), "");
    expect_set_take(EVENT_CALL_TOOL, NDFC_MAP({"result", nested(21)}),
                    "result is nested over 20 deep");
}

Test(schema, the_form_of_a_reply)
{
    static const char *const cases[][2] = {
        {"{'decision': 'pass', 'set': {'txet': 1}, 'more': 1}", ""},
        {"{'error': 'no'}", ""},
        {"{}", "decision is missing"},
        {"{'decision': 'ok'}", "decision must be one of pass, success, stop"},
        {"'pass'", "a reply must be map, not text"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        ndfc_error error = {""};
        ndfc_value *reply = json_new(cases[i][0]);
        cr_expect_eq(schema_check_reply(EVENT_REVIEW_REPLY, reply, &error), !*cases[i][1]);
        cr_expect_str_eq(error.text, cases[i][1]);
        ndfc_free(reply);
    }
}

Test(schema, the_params_of_a_method)
{
    ndfc_error error;
    ndfc_value *post = json_new("{'stream_id': 'a:1', 'chat_type': 'group', 'message': "
                                "{'id': 'm', 'sender_id': 'u', 'images': [{'data': 'text'}]}}");
    expect_refusal(schema_check(schema_method("post"), post, &error), &error,
                   "message.images[0].data must be bytes, not text");
    expect_refusal(schema_check(schema_method("post"), NULL, &error), &error,
                   "stream_id is missing");
    cr_expect(schema_check(schema_method("status"), NULL, &error));
    ndfc_free(post);
}

Test(schema, tool_names)
{
    char name[66] = "";
    cr_expect(schema_is_tool_name(memset(name, 'a', 64)));
    cr_expect(!schema_is_tool_name(memset(name, 'a', 65)));
    cr_expect(schema_is_tool_name("_a-1"));
    cr_expect(!schema_is_tool_name("") && !schema_is_tool_name("1a"));
    cr_expect(!schema_is_tool_name("a.b") && !schema_is_tool_name("名"));
}
