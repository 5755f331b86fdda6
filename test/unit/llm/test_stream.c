#include "llm/response.h"
#include "test/support/values.h"

#define DELTA(fields) "data: {'choices':[{'delta':{" fields "}}]}\n\n"
#define CALL(fields) DELTA("'tool_calls':[{" fields "}]")
#define STOP "data: {'choices':[{'delta':{},'finish_reason':'stop'}]}\n\n"
#define DONE "data: [DONE]\n\n"
#define WHOLE "{'choices':[{'message':{'content':'hi'}}]}"
#define HI DELTA("'content':'h'") DELTA("'content':'i'")

static response last;

static void clear(void)
{
    response_clear(&last);
}

TestSuite(stream, .fini = clear);

static void read_sized(const char *body, size_t size)
{
    clear();
    last = response_read(NULL, 200, body, size, "here", 1);
}

static void read_stream(const char *quoted)
{
    const char *body = keep_text(unquote(quoted));
    read_sized(body, strlen(body));
}

Test(stream, every_framing_gives_the_same_text)
{
    static const char *const streams[] = {
        HI STOP DONE,
        HI STOP,
        HI "data: [DONE]",
        "\xef\xbb\xbf" HI STOP,
        ": busy\n\nid: 1\nretry: 5\ndata:\n\ndata: ping\n\n" HI STOP,
        "data:{'choices':[{'delta':\r\ndata:{'content':'hi'}}]}\r\n\r\ndata:[DONE]\r\n\r\n",
        "data: {'choices':[{'delta':{'content':'hi'}}]}\r\rdata: [DONE]\r\r",
        "data: {'choices':[{'delta':{'content':'hi'}}]}\ndata: [DONE]\n",
        HI "data: {'choices':[],'usage':{'completion_tokens':2}}\n\n",
        "data: {'error':{'message':'','code':0}}\n\n" HI STOP,
        "data:  {'choices':[{'delta':{'content':'hi'}}]} \ndata: [DONE]\n",
        WHOLE "data: [DONE]\n\n",
        WHOLE "\n" DONE,
        "\xef\xbb\xbf" WHOLE,
        ": busy\n\n: busy\n{\n 'choices': [\n  {'message': {'content': 'hi'}}\n ]\n}\n",
        "{'choices':[{'delta':{'content':'hi'}}]}\n{'choices':[{'finish_reason':'stop'}]}\n",
        "data: " WHOLE "\n\n",
        "data: {'type':'message','content':[{'type':'text','text':'hi'}]}\n\n" DONE,
        "data: {'output':[{'type':'message','content':'hi'}],'error':{'message':''}}\n\n",
        "data: {'type':'response.done','response':{'output':[{'type':'message','content':'hi'}]}}",
        "data: {'type':'message_start'}\n\ndata: {'type':'content_block_start','content_block':"
        "{'type':'text','text':'hi'}}\n\ndata: {'type':'message_stop'}\n\n",
        "data: {'choices':[],'error':null}\n\n" HI STOP,
        HI "data: {'choices':[{'index':1,'delta':{'content':'other'}}]}\n\n" STOP,
        HI "data: {'choices':[{'message':{'content':'hi'},'finish_reason':'stop'}]}\n\n",
        DELTA("'content':[{'type':'thinking'},{'type':'text','text':'h'}]") DELTA("'content':'i'")
            STOP,
    };
    for (size_t i = 0; i < NDFC_COUNT(streams); i++) {
        read_stream(streams[i]);
        cr_assert(last.text, "%s: %s", streams[i], last.fault.reason.text);
        cr_expect_str_eq(last.text, "hi", "%s", streams[i]);
    }
}

Test(stream, a_damaged_one_is_a_fault)
{
    static const char *const cases[][2] = {
        {HI, "no whole answer"},
        {DONE, "no whole answer"},
        {HI "data: {'choices':[{'del\n\n" STOP, "not JSON"},
        {HI "data: {'error':{'message':'it broke'}}\n\n" DONE, "it broke"},
        {HI "{'error':{'message':'it broke'}}\n" DONE, "it broke"},
        {HI "{\n 'error': {\n  'message': 'it broke'\n }\n}\n\n" DONE, "it broke"},
        {HI "error: {'message':'it broke'}\n\n" DONE, "it broke"},
        {HI "data: {'choices':[{'error':'it broke'}]}\n\n" DONE, "it broke"},
        {"data: {'choices':[]}\nevent: error\ndata: {'message':'it broke'}\n" DONE, "it broke"},
        {"data: {'choices':[],'usage':{'completion_tokens':2}}\n\n" HI, "broke off"},
        {"<p>it broke</p>\n{ color: red }\n", "it broke"},
        {HI "event: error\ndata: it broke\n\n" DONE, "it broke"},
        {HI "data: {'type':'error','message':'it broke'}\n\n" DONE, "it broke"},
        {HI "data: {'choices':[{'finish_reason':'error'}]}\n\n" DONE, "broke off"},
        {"data: {'type':'response.failed','response':{'error':{'message':'it broke'}}}",
         "it broke"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        read_stream(cases[i][0]);
        cr_expect(!last.text && last.fault.kind == FAULT_OTHER, "%s", cases[i][0]);
        expect_within(last.fault.reason.text, cases[i][1]);
    }
}

Test(stream, an_error_event_is_classed_as_any_other)
{
    read_stream(HI "data: {'error':{'code':'data_inspection_failed'}}\n\n");
    cr_expect_eq(last.fault.refusal, MODEL_REFUSAL_CONTENT);
    read_stream("event: error\ndata: {'type':'error','error':{'type':'rate_limit_error'}}\n\n");
    cr_expect_eq(last.fault.kind, FAULT_RATE_LIMIT);
}

Test(stream, wherever_it_is_cut_it_gives_all_or_nothing)
{
    static const char *const streams[] = {
        HI STOP DONE,
        "data: {'type':'message_start','message':{}}\n\n"
        "data: {'type':'content_block_start','index':0,'content_block':{'type':'text'}}\n\n"
        "data: {'type':'content_block_delta','index':0,'delta':{'text':'h'}}\n\n"
        "data: {'type':'content_block_delta','index':0,'delta':{'text':'i'}}\n\n"
        "data: {'type':'message_delta','delta':{'stop_reason':'end_turn'}}\n\n",
        "data: {'type':'response.output_item.done','item':{'type':'message','content':'h'}}\n\n"
        "data: {'type':'response.output_item.done','item':{'type':'message','content':''}}\n\n"
        "data: {'type':'response.completed','response':{'output':"
        "[{'type':'message','content':'hi'}]}}\n\n",
    };
    for (size_t i = 0; i < NDFC_COUNT(streams); i++) {
        const char *body = keep_text(unquote(streams[i]));
        for (size_t size = 0; size <= strlen(body); size++) {
            read_sized(body, size);
            cr_assert(!last.text || strcmp(last.text, "hi") == 0, "%.*s", (int)size, body);
        }
        cr_expect(last.text);
    }
}

// clang-format off
Test(stream, calls_are_told_apart_however_they_are_numbered)
{
    static const char *const streams[] = {
        CALL("'index':0,'id':'a','function':{'name':'f','arguments':'{`x'}")
        CALL("'index':1,'id':'b','function':{'name':'f','arguments':''}")
        CALL("'index':0,'id':'','function':{'name':null,'arguments':'`:1}'}") STOP,

        CALL("'index':0,'id':'a','type':'function','function':{'name':'f','arguments':'{`x'}")
        CALL("'index':0,'id':'a','type':'function','function':{'name':'f','arguments':'`:1}'}")
        CALL("'index':0,'id':'b','function':{'name':'f'}") STOP,

        CALL("'id':'a','function':{'name':'f','arguments':'{`x'}")
        CALL("'function':{'arguments':'`:1}'}")
        CALL("'id':'b','function':{'name':'f','arguments':'{}'}") STOP,

        CALL("'index':1,'id':'a','function':{'name':'f','arguments':'{}'}")
        CALL("'index':2,'function':{'arguments':'{`x'}")
        CALL("'function':{'arguments':'`:1}'}")
        CALL("'index':2,'id':'b','function':{'name':'f'}") STOP,

        CALL("'index':0,'id':'a','function':{'name':'f','arguments':'{`x'}")
        CALL("'index':0,'id':'c','function':{'name':'f','arguments':'`:1}'}")
        CALL("'index':0,'id':'a','function':{'name':'f','arguments':'{`x`:1}'}")
        CALL("'index':1,'id':'b','function':{'name':'f'}") STOP,

        CALL("'id':'a'") CALL("'function':{'name':'f','arguments':'{`x`:1}'}")
        CALL("'id':'b'") CALL("'function':{'name':'f'}") STOP,
    };
    for (size_t i = 0; i < NDFC_COUNT(streams); i++) {
        read_stream(streams[i]);
        expect_json(last.calls,
                    "[{'id':'a','name':'f','args':{'x':1}},{'id':'b','name':'f','args':{}}]");
    }
    read_stream(CALL("'function':{'name':'f'}") CALL("'function':{'name':'f'}") STOP);
    cr_expect_eq(ndfc_count(last.calls), 2);
    read_stream(CALL("'index':0,'id':'','function':{'name':'f','arguments':'{`x`:1}'}")
                CALL("'index':0,'id':'','function':{'name':'f','arguments':'{`x`:2}'}") STOP);
    expect_json(ndfc_get(ndfc_at(last.calls, 1), "args"), "{'x':2}");
    read_stream(CALL("'index':0,'id':'a','function':{'name':'send_'}")
                CALL("'index':0,'function':{'name':'text','arguments':'{`x`:`}'}")
                CALL("'index':0,'function':{'arguments':'{}'}")
                CALL("'index':0,'function':{'arguments':'`}'}") STOP);
    expect_json(last.calls, "[{'id':'a','name':'send_text','args':{'x':'}{}'}}]");
}

Test(stream, vendor_fields_are_put_together)
{
    read_stream(
        DELTA("'reasoning':'a','reasoning_details':[{'type':'t','index':0,'text':'a'}]")
        DELTA("'reasoning':'b','reasoning_details':[{'type':'t','index':0,'text':'b','sig':'s'}]")
        DELTA("'reasoning':null,'reasoning_details':[{'type':'e','index':0,'data':'d'}]")
        DELTA("'reasoning_details':[]") HI STOP);
    expect_json(ndfc_get(last.vendor, "fields"),
                "{'reasoning':'ab','reasoning_details':[{'type':'t','index':0,'text':'ab',"
                "'sig':'s'},{'type':'e','index':0,'data':'d'}]}");
}
// clang-format on

Test(stream, a_final_event_with_no_output_stands_for_the_items_before_it)
{
    read_stream(
        "data: {'type':'response.output_item.done','item':{'type':'message','content':'hi'}}\n\n"
        "data: {'type':'response.completed','response':{'status':'completed','output':[]}}\n\n");
    cr_expect_str_eq(last.text, "hi");
}

#define START "data: {'type':'message_start','message':{'usage':{'input_tokens':9}}}\n\n"
#define USED "data: {'choices':[{'delta':{}}],'usage':{'prompt_tokens':9}}\n\n"

Test(stream, the_prompt_of_a_broken_one_is_counted_where_it_is_known)
{
    static const char *const streams[] = {
        START,
        START "event: error\ndata: {'type':'error','error':{'type':'overloaded_error'}}\n\n",
        HI USED,
        HI USED "data: {'error':'it broke'}\n\n",
        "data: {'type':'response.failed','response':{'error':'no','usage':{'input_tokens':9}}}",
    };
    for (size_t i = 0; i < NDFC_COUNT(streams); i++) {
        read_stream(streams[i]);
        cr_expect_eq(last.fault.kind, FAULT_OTHER, "%s", streams[i]);
        cr_expect_eq(ndfc_get_int(last.usage, "prompt_tokens"), 9, "%s", streams[i]);
    }
}

Test(stream, usage_is_counted_once_wherever_it_stands)
{
    static const char *const streams[] = {
        HI STOP "data: {'x_groq':{'usage':{'prompt_tokens':9,'cached_tokens':9}}}\n\n",
        HI STOP "data: {'choices':[{'usage':{'input_tokens':9,'cached_tokens':9}}]}\n\n",
        START "data: {'type':'message_delta','delta':{'stop_reason':'end_turn'},"
              "'usage':{'input_tokens':0,'cache_read_input_tokens':9}}\n\n",
    };
    for (size_t i = 0; i < NDFC_COUNT(streams); i++) {
        read_stream(streams[i]);
        expect_json(last.usage,
                    "{'prompt_tokens':9,'completion_tokens':0,'total_tokens':9,'cached_tokens':9}");
    }
}

Test(stream, too_many_fields_or_items_are_refused)
{
    static const char *const patterns[] = {DELTA("'field%d':'x'"), CALL("'id':'%d'")};
    for (size_t i = 0; i < NDFC_COUNT(patterns); i++) {
        ndfc_buffer events = {0};
        const char *gap = strstr(patterns[i], "%d");
        for (int n = 0; n < 1100; n++)
            ndfc_buffer_printf(&events, "%.*s%d%s", (int)(gap - patterns[i]), patterns[i], n,
                               gap + 2);
        ndfc_buffer_add_text(&events, STOP);
        read_stream(keep_text(ndfc_buffer_finish(&events)));
        expect_within(last.fault.reason.text, "no whole answer");
    }
}
