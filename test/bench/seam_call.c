/* Times a seam as the state machine uses it, from seam_open to the checked answer, through the
 * host's own handler chain, dispatcher and wire.
 *
 *     seam-call FOLDER PLUGIN CALLS AT_ONCE
 *
 * The plugin must answer review_reply with the text that it was given. The calls are made twice,
 * with a line of timings each, so that the first round warms the plugin up. */
#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "hook/seam.h"
#include "plugin/dispatcher.h"
#include "timing.h"

typedef struct bench {
    hooks *hooks;
    dispatcher *dispatcher;
    process *process;
    ndfc_value *text;
    size_t calls, begun;
    bool finished;
    timing timing;
} bench;

typedef struct caller {
    bench *bench;
    seam_scope scope;
    seam seam;
    int64_t began_ns;
} caller;

static void on_answer(void *context);

static void call(caller *caller)
{
    bench *bench = caller->bench;
    if (bench->begun == bench->calls)
        return;
    bench->begun++;
    caller->began_ns = timing_now_ns();
    seam_open_take(&caller->seam, &caller->scope, EVENT_REVIEW_REPLY,
                   NDFC_MAP({"text", ndfc_share(bench->text)}));
    if (!seam_offer(&caller->seam, SEAM_ABOVE, on_answer, caller))
        bench_fail("the plugin does not handle review_reply");
}

static void on_answer(void *context)
{
    caller *caller = context;
    bench *bench = caller->bench;
    if (!seam_changed(&caller->seam, "text") ||
        !ndfc_equal(ndfc_get(caller->seam.params, "text"), bench->text))
        bench_fail("the plugin did not give the text back");
    seam_close(&caller->seam);
    timing_add(&bench->timing, caller->began_ns);
    call(caller);
    if (bench->timing.count == bench->calls)
        uv_stop(uv_default_loop());
}

static void run_round(bench *bench, size_t at_once)
{
    caller *callers = ndfc_alloc(at_once * sizeof *callers);
    ndfc_value *common = NDFC_MAP({"stream_id", ndfc_text("bench:1")});
    bench->begun = 0;
    timing_start(&bench->timing, bench->calls);
    for (size_t i = 0; i < at_once; i++) {
        callers[i] = (caller){bench, {.hooks = bench->hooks, .common = common}};
        call(&callers[i]);
    }
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    timing_report(&bench->timing);
    ndfc_free(common);
    free(callers);
}

static void on_greeted(void *context, process *process)
{
    (void)context;
    ndfc_value *setup = NDFC_MAP({"config", ndfc_map()});
    process_init(process, setup);
    ndfc_free(setup);
}

static void on_ready(void *context, process *process)
{
    bench *bench = context;
    hook_member_settings settings = {.transport = &dispatcher_transport,
                                     .context = bench->dispatcher};
    hooks_join(bench->hooks, process_manifest(process), &settings);
    dispatcher_set_process(bench->dispatcher, process);
    uv_stop(uv_default_loop());
}

static void on_ended(void *context, process *process, const process_end *end)
{
    bench *bench = context;
    if (!bench->finished)
        bench_fail("the plugin %s%s", end->reason, end->last_lines);
    dispatcher_on_ended(bench->dispatcher, process, end);
    uv_stop(uv_default_loop());
}

int main(int count, char **arguments)
{
    static const process_handlers handlers = {on_greeted, on_ready, on_ended};
    if (count != 5)
        bench_fail("usage: seam-call FOLDER PLUGIN CALLS AT_ONCE");
    uv_loop_t *loop = uv_default_loop();
    host_clock *clock = loop_clock_new(loop);
    ndfc_error error;
    process_env *env = process_env_new(loop, clock, arguments[1], &error);
    if (!env)
        bench_fail("%s", error.text);

    bench bench = {.hooks = hooks_new(clock), .calls = bench_number(arguments[3])};
    bench.text = ndfc_textf("%0*d", TRIP_BYTES, 0);
    bench.dispatcher = dispatcher_new(env, "it is down", &(dispatcher_handlers){0}, NULL);
    process_plan plan = {.spec = arguments[2], .handlers = &handlers, .context = &bench};
    bench.process = process_start(env, &plan, &error);
    if (!bench.process)
        bench_fail("%s", error.text);
    uv_run(loop, UV_RUN_DEFAULT);

    run_round(&bench, bench_number(arguments[4]));
    run_round(&bench, bench_number(arguments[4]));

    bench.finished = true;
    process_stop(bench.process);
    uv_run(loop, UV_RUN_DEFAULT);
    hooks_free(bench.hooks);
    dispatcher_free(bench.dispatcher);
    process_env_free(env);
    loop_clock_free(clock);
    ndfc_free(bench.text);
    uv_run(loop, UV_RUN_DEFAULT);
    return EXIT_SUCCESS;
}
