/* The outbox with an adapter that has a rate limit, and queues for it as the bundled ones do. */
#include "world.h"

#include "plugins/kit/queue.h"

enum {
    MANY = 500,
};

static const kit_rate rate = {.interval_ms = SECOND, .burst = 3};

static struct {
    kit_queue queue;
    bool is_away;
    size_t tries;
    size_t sent;
    int order[2 * MANY];
    int64_t last_sent_ms;
} adapter;

typedef struct answer {
    hook_call *call;
    ndfc_value *changes;
    timer *timer;
} answer;

static void drop_answer(void *context, hook_call *call)
{
    (void)context;
    answer *answer = call->carrier;
    clock_cancel(world.clock, &answer->timer);
    ndfc_free(answer->changes);
    free(answer);
}

static void give_answer(void *context)
{
    answer given = *(answer *)context;
    free(context);
    ndfc_value *reply = NDFC_MAP({"decision", ndfc_text("success")}, {"set", given.changes});
    hook_call_finish(given.call, HOOK_ANSWERED, reply, NULL);
    ndfc_free(reply);
}

static void answer_after_take(hook_call *call, int64_t wait_ms, ndfc_value *changes)
{
    answer *answer = call->carrier = ndfc_alloc(sizeof *answer);
    *answer = (struct answer){call, changes};
    clock_arm(world.clock, &answer->timer, wait_ms, give_answer, answer);
}

static void deliver(void *context, hook_call *call)
{
    (void)context;
    const ndfc_value *params = ndfc_get(call->frame, "params");
    int64_t now = clock_now_ms(world.clock);
    call->sent = true;
    adapter.tries++;
    int64_t away = adapter.is_away ? MINUTE
                                   : kit_queue_ask(&adapter.queue, rate,
                                                   ndfc_get_text(params, "stream_id"), 1, now);
    if (away) {
        answer_after_take(
            call, 0, NDFC_MAP({"status", ndfc_text("failed")}, {"retry_after_ms", ndfc_int(away)}));
        return;
    }
    int64_t wait = kit_pace_wait(&adapter.queue.pace, rate, now);
    kit_pace_spend(&adapter.queue.pace, rate, now + wait);
    adapter.order[adapter.sent++] = (int)strtol(ndfc_get_text(params, "text"), NULL, 10);
    adapter.last_sent_ms = now + wait - (int64_t)START_SECONDS * SECOND;
    answer_after_take(call, wait, NDFC_MAP({"status", ndfc_text("sent")}));
}

static void open_paced(const char *config)
{
    static const hook_transport transport = {deliver, drop_answer};
    world_open(config);
    hooks_join(world.hooks, json("{'name': 'adapter', 'platform': 't', 'protocol': 1}"),
               &(hook_member_settings){.transport = &transport});
}

static void close_paced(void)
{
    world_close();
    kit_queue_clear(&adapter.queue);
}

TestSuite(paced, .fini = close_paced);

static void send_to(int chat, int number)
{
    ask_value("send", jsonf("{'stream_id': 't:%d', 'text': '%d'}", chat, number));
}

static void send_all(int first, int end)
{
    for (int number = first; number < end; number++)
        send_to(number, number);
}

static void assert_sent_in_turn(size_t count)
{
    cr_assert_eq(adapter.sent, count, "%zu were sent", adapter.sent);
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(adapter.order[i], (int)i, "%d was sent in place %zu", adapter.order[i], i);
}

Test(paced, replies_leave_in_turn_at_the_full_rate_after_two_tries_each)
{
    open_paced("");
    send_all(0, MANY);
    for (int late = MANY; late < MANY + 20; late++) {
        pass_time(7300);
        send_to(late, late);
    }
    pass_time(10 * MINUTE);
    assert_sent_in_turn(MANY + 20);
    cr_assert_leq(adapter.tries, 2 * adapter.sent);
    cr_assert_eq(adapter.last_sent_ms, (MANY + 20 - rate.burst) * SECOND);
}

Test(paced, a_hold_by_the_platform_moves_the_whole_queue_for_one_more_try_each)
{
    open_paced("");
    send_all(0, 60);
    pass_time(10 * SECOND);
    kit_pace_hold(&adapter.queue.pace, clock_now_ms(world.clock) + (int64_t)30 * SECOND);
    pass_time(2 * MINUTE);
    assert_sent_in_turn(60);
    cr_assert_leq(adapter.tries, 3 * adapter.sent);
}

Test(paced, those_that_waited_for_a_connection_leave_oldest_first)
{
    open_paced("");
    for (int chat = 0; chat < 30; chat++)
        ask_value("post", jsonf("{'stream_id': 't:%d', 'chat_type': 'private', 'message':"
                                " {'id': 'old', 'sender_id': 'ada', 'text': 'old', 'time': 1}}",
                                chat));
    adapter.is_away = true;
    for (int number = 0; number < 30; number++)
        send_to(29 - number, number);
    adapter.is_away = false;
    hooks_reconnected(world.hooks, "t");
    pass_time(MINUTE);
    assert_sent_in_turn(30);
}

Test(paced, the_order_outlasts_a_reconnection_and_a_new_adapter)
{
    open_paced("");
    send_all(0, 60);
    pass_time(10 * SECOND);
    hooks_reconnected(world.hooks, "t");
    pass_time(10 * SECOND);
    kit_queue_clear(&adapter.queue);
    hooks_reconnected(world.hooks, "t");
    pass_time(MINUTE);
    assert_sent_in_turn(60);
    cr_assert_leq(adapter.tries, 4 * adapter.sent);
}

Test(paced, the_places_of_replies_that_have_expired_keep_no_new_one_waiting)
{
    open_paced("[reply]\nexpire_minutes = 1");
    send_all(0, 100);
    pass_time(75 * SECOND);
    size_t sent = adapter.sent;
    cr_assert_lt(sent, 75);
    send_to(MANY, MANY);
    cr_assert_eq(adapter.sent, sent + 1);
}
