#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <criterion/criterion.h>
#include <uv.h>

#include "proto/codec.h"
#include "proto/wire.h"

enum {
    MANY = 3000
};

static uv_loop_t loop;
static char folder[] = "/tmp/ndfc-wire-XXXXXX";
static char *path;
static wire *asker;
static wire *answerer;

static wire_request *held[MANY];
static size_t held_count;
static size_t outcomes[WIRE_REFUSED + 1];
static size_t finished;
static size_t hangups;
static size_t events;
static ndfc_value *last_frame;

static void run_until(const size_t *counter, size_t goal)
{
    while (*counter < goal)
        uv_run(&loop, UV_RUN_ONCE);
}

static void hold(void *context, wire_request *request, const ndfc_value *frame, const char *problem)
{
    (void)context;
    cr_assert_null(problem);
    cr_assert_eq(ndfc_as_int(frame), (int64_t)held_count, "requests keep their order");
    held[held_count++] = request;
}

static void count_hangups(void *context, size_t peers)
{
    (void)context;
    hangups += peers == 0;
}

static void note(void *context, wire_outcome outcome, const ndfc_value *frame, const char *problem)
{
    if (ndfc_type_of(frame) == NDFC_TYPE_INT)
        cr_assert_eq(&held[ndfc_as_int(frame)], context, "an answer finds its own call");
    ndfc_replace_take(&last_frame, problem ? ndfc_text(problem) : ndfc_share(frame));
    outcomes[outcome]++;
    finished++;
}

static wire_call *ask(size_t number)
{
    ndfc_value *frame = ndfc_int((int64_t)number);
    wire_call *call = wire_send(asker, frame, note, &held[number]);
    ndfc_free(frame);
    return call;
}

static void answer(size_t number)
{
    ndfc_value *frame = ndfc_int((int64_t)number);
    wire_answer(held[number], frame);
    ndfc_free(frame);
}

static ndfc_value *oversize(void)
{
    void *zeros = ndfc_alloc(CODEC_MAX_FRAME);
    ndfc_value *value = ndfc_bytes(zeros, CODEC_MAX_FRAME);
    free(zeros);
    return value;
}

static void open_both(void)
{
    asker = wire_listen(&loop, WIRE_REQ, path, &(wire_handlers){count_hangups}, NULL, NULL);
    answerer = wire_dial(&loop, WIRE_REP, path, &(wire_handlers){count_hangups, hold}, NULL, NULL);
    cr_assert(asker && answerer);
}

static void connect_both(void)
{
    uv_loop_init(&loop);
    cr_assert_not_null(mkdtemp(folder));
    path = ndfc_format("%s/a.sock", folder);
    open_both();
}

static void close_both(void)
{
    wire_close(asker);
    wire_close(answerer);
    uv_run(&loop, UV_RUN_DEFAULT);
    cr_assert_eq(uv_loop_close(&loop), 0);
    cr_assert_eq(rmdir(folder), 0, "no socket file is left");
    ndfc_free(last_frame);
    free(path);
}

TestSuite(wire, .init = connect_both, .fini = close_both, .timeout = 120);

Test(wire, thousands_of_calls_are_answered_in_any_order)
{
    for (size_t i = 0; i < MANY; i++)
        ask(i);
    run_until(&held_count, MANY);
    for (size_t i = MANY; i-- > 0;)
        answer(i);
    run_until(&finished, MANY);
    cr_assert_eq(outcomes[WIRE_ANSWERED], MANY);
}

Test(wire, the_answer_to_a_cancelled_call_is_dropped)
{
    wire_call *call = ask(0);
    run_until(&held_count, 1);
    wire_cancel(call);
    ask(1);
    run_until(&held_count, 2);
    answer(0);
    answer(1);
    run_until(&finished, 1);
    cr_assert_eq(ndfc_as_int(last_frame), 1);
}

Test(wire, calls_not_yet_written_are_lost_with_their_peer)
{
    for (size_t i = 0; i < MANY; i++)
        ask(i);
    wire_close(answerer);
    answerer = NULL;
    run_until(&hangups, 1);
    cr_assert_eq(outcomes[WIRE_LOST], MANY);
    ask(0);
    run_until(&outcomes[WIRE_LOST], MANY + 1);
}

Test(wire, answers_given_just_before_the_close_arrive)
{
    ask(0);
    ask(1);
    run_until(&held_count, 2);
    answer(0);
    answer(1);
    wire_close(answerer);
    answerer = NULL;
    run_until(&hangups, 1);
    cr_assert_eq(outcomes[WIRE_ANSWERED], 2);
}

Test(wire, an_oversize_frame_fails_its_call_and_spares_the_link)
{
    ndfc_value *huge = oversize();
    wire_send(asker, huge, note, NULL);
    run_until(&outcomes[WIRE_REFUSED], 1);
    cr_assert_not_null(strstr(ndfc_as_text(last_frame), "32 MiB"));

    ask(0);
    run_until(&held_count, 1);
    wire_answer(held[0], huge);
    run_until(&outcomes[WIRE_ANSWERED], 1);
    cr_assert_not_null(strstr(ndfc_get_text(last_frame, "error"), "32 MiB"));
    ndfc_free(huge);
}

Test(wire, a_second_peer_is_turned_away)
{
    ask(0);
    run_until(&held_count, 1);
    wire *second = wire_dial(&loop, WIRE_REP, path, &(wire_handlers){count_hangups}, NULL, NULL);
    if (second)
        run_until(&hangups, 1);
    wire_close(second);
    answer(0);
    run_until(&outcomes[WIRE_ANSWERED], 1);
    cr_assert_eq(wire_peers(asker), 1);
}

static void count_event(void *context, const char *event, const ndfc_value *params)
{
    (void)context;
    cr_assert_str_eq(event, "tick");
    cr_assert_eq(ndfc_as_int(params), (int64_t)events++);
}

static void store_peers(void *context, size_t peers)
{
    *(size_t *)context = peers;
}

Test(wire, a_burst_of_events_arrives_whole_through_a_long_path)
{
    char *deep = ndfc_format("%s/%0200d", folder, 0);
    char *socket = ndfc_format("%s/events.sock", deep);
    mkdir(deep, 0700);
    size_t peers = 0;
    wire *publisher =
        wire_listen(&loop, WIRE_PUB, socket, &(wire_handlers){store_peers}, &peers, NULL);
    wire *subscriber =
        wire_dial(&loop, WIRE_SUB, socket, &(wire_handlers){.published = count_event}, NULL, NULL);
    cr_assert(publisher && subscriber);
    run_until(&peers, 1);
    for (int i = 0; i < MANY; i++) {
        ndfc_value *number = ndfc_int(i);
        wire_publish(publisher, "tick", number);
        ndfc_free(number);
    }
    run_until(&events, MANY);
    wire_close(subscriber);
    wire_close(publisher);
    cr_assert_eq(rmdir(deep), 0);
    free(socket);
    free(deep);
}

/* Without wire_workaround.c, nng soon stops for good in one of these closes. */
Test(wire, closing_while_frames_arrive_never_hangs)
{
    enum {
        ROUNDS = 150,
        CALLS = 40
    };
    for (size_t round = 0; round < ROUNDS; round++) {
        held_count = 0;
        finished = 0;
        for (size_t i = 0; i < CALLS; i++)
            ask(i);
        run_until(&held_count, CALLS);
        for (size_t i = 0; i < CALLS; i++)
            answer(i);
        wire_close(asker);
        wire_close(answerer);
        cr_assert_eq(finished, 0, "no callback runs after the close");
        open_both();
    }
}
