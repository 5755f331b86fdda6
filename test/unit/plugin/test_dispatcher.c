/* The dispatcher's batches on a manual clock. The process, its wire and the hooks are the test's.
 */
#include <uv.h>

#include "plugin/dispatcher.h"
#include "test/support/manual_clock.h"
#include "test/support/values.h"

enum {
    DEADLINE_MS = 2000,
    MOST = 16,
};

struct wire_call {
    const ndfc_value *frame;
    wire_answered *answered;
    void *context;
};

static uv_loop_t loop;
static process_env env = {&loop};
static dispatcher *subject;
static wire_call frames[MOST];
static size_t frame_count;
static hook_call calls[MOST];
static size_t call_count;
static ndfc_buffer ended; /* the number of each call, and its reply or "late" */

wire *process_wire(const process *process)
{
    return (wire *)process;
}

const ndfc_value *process_manifest(const process *process)
{
    (void)process;
    return json("{'batch': true}");
}

int wire_peer_pid(wire *wire)
{
    (void)wire;
    return 1;
}

wire_call *wire_send(wire *wire, const ndfc_value *frame, wire_answered *answered, void *context)
{
    (void)wire;
    frames[frame_count] = (wire_call){keep(ndfc_share(frame)), answered, context};
    return &frames[frame_count++];
}

void wire_cancel(wire_call *call)
{
    call->answered = NULL;
}

void hook_call_finish(hook_call *call, hook_outcome outcome, const ndfc_value *reply,
                      const char *detail)
{
    (void)detail;
    ndfc_buffer_printf(&ended, "%td %s;", call - calls,
                       outcome == HOOK_LATE ? "late" : ndfc_as_text(reply));
}

static void pass(int64_t milliseconds)
{
    manual_clock_advance(env.clock, milliseconds);
    uv_run(&loop, UV_RUN_NOWAIT);
}

static void add_call(event_id event)
{
    ndfc_value *frame = (ndfc_value *)jsonf("{'call': %zu}", call_count);
    calls[call_count] = (hook_call){event, frame, DEADLINE_MS};
    dispatcher_transport.send(subject, &calls[call_count++]);
}

static void send_together(event_id event, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_call(event);
    pass(0);
}

static void answer(const char *quoted)
{
    const wire_call *last = &frames[frame_count - 1];
    last->answered(last->context, WIRE_ANSWERED, json(quoted), NULL);
    pass(0);
}

static void expect_last_frame(const char *quoted)
{
    expect_json(frames[frame_count - 1].frame, quoted);
}

/* Call 0 shows the dispatcher that calls are quick. */
static void set_up(void)
{
    uv_loop_init(&loop);
    env.clock = manual_clock_new(1);
    manual_clock_advance(env.clock, 1);
    subject = dispatcher_new(&env, "it is down", &(dispatcher_handlers){0}, NULL);
    dispatcher_set_process(subject, (process *)&env);
    send_together(EVENT_DELIVER, 1);
    answer("'quick'");
    ended.size = 0;
}

static void tear_down(void)
{
    dispatcher_free(subject);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    manual_clock_free(env.clock);
    free(ended.data);
    free_kept();
}

TestSuite(batches, .init = set_up, .fini = tear_down);

Test(batches, one_that_is_answered_in_parts_ends_each_call_once)
{
    send_together(EVENT_DELIVER, 3);
    expect_last_frame("[{'call': 1}, {'call': 2}, {'call': 3}]");
    answer("{'replies': [null, 'b', null], 'ticket': 7}");
    expect_last_frame("{'ticket': 7}");
    answer("{'replies': [null, 'again', 'c'], 'ticket': 8}");
    expect_last_frame("{'ticket': 8}");
    answer("['a', null, null]");
    cr_expect_str_eq(ended.data, "2 b;3 c;1 a;");
}

Test(batches, only_the_rest_is_late_and_at_the_first_deadline)
{
    send_together(EVENT_REVIEW_REPLY, 3);
    pass(50);
    answer("{'replies': ['a', null, 'c'], 'ticket': 1}");
    pass(DEADLINE_MS - 51);
    cr_expect_str_eq(ended.data, "1 a;3 c;");
    pass(1);
    cr_expect_str_eq(ended.data, "1 a;3 c;2 late;");
}

Test(batches, no_call_of_one_that_is_late_as_a_whole_is_sent_again)
{
    add_call(EVENT_ON_MESSAGE_RECEIVED);
    add_call(EVENT_DELIVER);
    add_call(EVENT_ON_TURN_END);
    pass(0);
    pass(DEADLINE_MS);
    cr_expect_str_eq(ended.data, "1 late;2 late;3 late;");
    cr_expect_eq(frame_count, 2);
}
