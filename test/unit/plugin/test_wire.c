#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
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

static void make_folder(void)
{
    uv_loop_init(&loop);
    cr_assert_not_null(mkdtemp(folder));
    path = ndfc_format("%s/a.sock", folder);
}

static void connect_both(void)
{
    make_folder();
    open_both();
}

/* As a plugin asks the host. */
static void connect_dialling_asker(void)
{
    make_folder();
    answerer = wire_listen(&loop, WIRE_REP, path, &(wire_handlers){.requested = hold}, NULL, NULL);
    asker = wire_dial(&loop, WIRE_REQ, path, &(wire_handlers){count_hangups}, NULL, NULL);
    cr_assert(asker && answerer);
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
TestSuite(dialled, .init = connect_dialling_asker, .fini = close_both, .timeout = 120);

static void answer_thousands_backwards(void)
{
    for (size_t i = 0; i < MANY; i++)
        ask(i);
    run_until(&held_count, MANY);
    for (size_t i = MANY; i-- > 0;)
        answer(i);
    run_until(&finished, MANY);
    cr_assert_eq(outcomes[WIRE_ANSWERED], MANY);
}

Test(wire, thousands_of_calls_are_answered_in_any_order)
{
    answer_thousands_backwards();
}

Test(dialled, thousands_of_calls_are_answered_in_any_order)
{
    answer_thousands_backwards();
}

static void answer_a_cancelled_call(void)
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

Test(wire, the_answer_to_a_cancelled_call_is_dropped)
{
    answer_a_cancelled_call();
}

Test(dialled, the_answer_to_a_cancelled_call_is_dropped)
{
    answer_a_cancelled_call();
}

static void lose_the_peer(void)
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

Test(wire, calls_not_yet_written_are_lost_with_their_peer)
{
    lose_the_peer();
}

Test(dialled, calls_not_yet_written_are_lost_with_their_peer)
{
    lose_the_peer();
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

static void send_oversize_frames(void)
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

Test(wire, an_oversize_frame_fails_its_call_and_spares_the_link)
{
    send_oversize_frames();
}

Test(dialled, an_oversize_frame_fails_its_call_and_spares_the_link)
{
    send_oversize_frames();
}

static void expect_same(void *sent, wire_outcome outcome, const ndfc_value *frame,
                        const char *problem)
{
    cr_assert_eq(outcome, WIRE_ANSWERED, "%s", problem);
    cr_assert(ndfc_equal(frame, sent));
    finished++;
}

static void echo(void *context, wire_request *request, const ndfc_value *frame, const char *problem)
{
    (void)context;
    cr_assert_null(problem);
    wire_answer(request, frame);
}

Test(dialled, large_and_small_frames_cross_whole_one_behind_another)
{
    char *other = ndfc_format("%s/b.sock", folder);
    wire *host = wire_listen(&loop, WIRE_REQ, other, NULL, NULL, NULL);
    wire *plugin =
        wire_dial(&loop, WIRE_REP, other, &(wire_handlers){.requested = echo}, NULL, NULL);
    enum {
        LARGEST = CODEC_MAX_FRAME - 5 /* after msgpack's header */
    };
    char *bytes = ndfc_alloc(LARGEST);
    for (size_t i = 0; i < LARGEST; i += 997)
        bytes[i] = (char)i;
    const size_t sizes[] = {1, 65500, 65520, 65521, 3, 300000, LARGEST, 0};
    ndfc_value *frames[NDFC_COUNT(sizes)];
    for (size_t i = 0; i < NDFC_COUNT(sizes); i++) {
        frames[i] = ndfc_bytes(bytes, sizes[i]);
        wire_send(host, frames[i], expect_same, frames[i]);
    }
    run_until(&finished, NDFC_COUNT(sizes));
    for (size_t i = 0; i < NDFC_COUNT(sizes); i++)
        ndfc_free(frames[i]);
    wire_close(plugin);
    wire_close(host);
    free(bytes);
    free(other);
}

static void close_asker(void *context, wire_outcome outcome, const ndfc_value *frame,
                        const char *problem)
{
    note(context, outcome, frame, problem);
    wire_close(asker);
    asker = NULL;
}

Test(dialled, no_callback_follows_a_close_from_a_callback)
{
    for (size_t i = 0; i < 3; i++) {
        ndfc_value *frame = ndfc_int((int64_t)i);
        wire_send(asker, frame, close_asker, &held[i]);
        ndfc_free(frame);
    }
    wire_close(answerer);
    answerer = NULL;
    uv_run(&loop, UV_RUN_DEFAULT);
    cr_assert_eq(finished, 1);
    cr_assert_eq(hangups, 0);
}

static void count_readable(uv_poll_t *watcher, int status, int ready)
{
    (void)status;
    (void)ready;
    uv_poll_stop(watcher);
    events++;
}

Test(dialled, closing_after_the_peer_has_gone_spares_the_sockets_opened_meanwhile)
{
    enum {
        OTHERS = 8 /* more than the two wires have freed */
    };
    wire_close(answerer);
    answerer = NULL;
    run_until(&hangups, 1);
    int others[OTHERS];
    uv_poll_t watchers[OTHERS];
    for (size_t i = 0; i < OTHERS; i++) {
        others[i] = eventfd(0, 0);
        uv_poll_init(&loop, &watchers[i], others[i]);
        uv_poll_start(&watchers[i], UV_READABLE, count_readable);
    }
    uv_run(&loop, UV_RUN_NOWAIT);

    wire_close(asker);
    asker = NULL;
    for (size_t i = 0; i < OTHERS; i++)
        eventfd_write(others[i], 1);
    uv_run(&loop, UV_RUN_NOWAIT);
    cr_expect_eq(events, OTHERS);
    for (size_t i = 0; i < OTHERS; i++) {
        uv_close((uv_handle_t *)&watchers[i], NULL);
        close(others[i]);
    }
    uv_run(&loop, UV_RUN_DEFAULT);
}

Test(dialled, a_socket_of_another_role_or_none_is_refused_with_its_path)
{
    ndfc_error error;
    cr_assert_null(wire_dial(&loop, WIRE_SUB, path, NULL, NULL, &error));
    cr_assert(strstr(error.text, path) && strstr(error.text, "Protocol error"), "%s", error.text);
    char *none = ndfc_format("%s/none.sock", folder);
    cr_assert_null(wire_dial(&loop, WIRE_REQ, none, NULL, NULL, &error));
    cr_assert(strstr(error.text, none) && strstr(error.text, "No such file"), "%s", error.text);
    free(none);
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
