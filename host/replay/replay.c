/* A host of its own for the replay: a scratch folder, a database in memory, and the plugins,
 * started in replay mode. */
#include "replay/replay.h"

#include <signal.h>
#include <stdlib.h>

#include <ndfc/text.h>
#include <uv.h>

#include "base/scratch.h"
#include "daemon/chat_methods.h"
#include "plugin/broadcast.h"
#include "plugin/supervisor.h"
#include "replay/rerun.h"

typedef struct replay {
    const replay_plan *plan;
    ndfc_error *error;
    ndfc_value *result;

    uv_loop_t loop;
    host_clock *clock;
    char *folder;
    store *source;
    store *scratch;
    hooks *hooks;
    process_env *env;
    broadcast *broadcast;
    control *control;
    chat *chat;
    chat_methods *methods;
    supervisor *supervisor;
    recording recording;
    rerun rerun;
    timer *ending;
} replay;

static void on_stopped(void *context)
{
    uv_stop(&((replay *)context)->loop);
}

static void stop(void *context)
{
    replay *replay = context;
    chat *chat = replay->chat;
    replay->ending = NULL;
    replay->chat = NULL;
    chat_free(chat);
    supervisor_stop(replay->supervisor, on_stopped, replay);
}

static void note_others(ndfc_value *notes, const char *lead, const ndfc_value *names,
                        const ndfc_value *known)
{
    ndfc_buffer others = {0};
    for (size_t i = 0; i < ndfc_count(names); i++)
        if (!ndfc_holds_text(known, ndfc_as_text(ndfc_at(names, i))))
            ndfc_buffer_join(&others, ", ", ndfc_as_text(ndfc_at(names, i)));
    if (others.size)
        ndfc_push_take(notes, ndfc_textf("%s: %s.", lead, others.data));
    free(others.data);
}

static ndfc_value *write_notes(const rerun *rerun)
{
    ndfc_value *notes = ndfc_list();
    note_others(notes, "Plugins that took part only in the recording", rerun->recorded_plugins,
                rerun->replayed_plugins);
    note_others(notes, "Plugins that took part only in the replay", rerun->replayed_plugins,
                rerun->recorded_plugins);
    if (rerun->damaged_traces)
        ndfc_push_take(notes, ndfc_textf("Damaged traces, whose turns were left out: %d.",
                                         rerun->damaged_traces));
    if (rerun->follows_erasure)
        ndfc_push_take(notes, ndfc_text("A person was erased from this conversation, so the replay "
                                        "starts after that, and without the plugins' state."));
    if (rerun->lacks_start)
        ndfc_push_take(notes, ndfc_text("The first turns have been deleted, so the context and the "
                                        "plugins' state start later than they did."));
    return notes;
}

static void on_done(void *context)
{
    replay *replay = context;
    replay->result = NDFC_MAP({"stream_id", ndfc_text(replay->plan->stream)},
                              {"turns", ndfc_int(replay->rerun.turns)},
                              {"differences", ndfc_share(replay->rerun.differences)},
                              {"notes", write_notes(&replay->rerun)});
    clock_arm(replay->clock, &replay->ending, 0, stop, replay);
}

static void on_misconfigured(void *context, const char *problem)
{
    replay *replay = context;
    ndfc_fail(replay->error, "%s", problem);
    clock_arm(replay->clock, &replay->ending, 0, stop, replay);
}

/* A replay without a plugin that was asked for would report no difference, and mislead. */
static void on_ready(void *context)
{
    replay *replay = context;
    ndfc_value *plugins = supervisor_status(replay->supervisor);
    for (size_t i = 0; i < ndfc_count(plugins) && !replay->ending; i++) {
        const ndfc_value *plugin = ndfc_at(plugins, i);
        if (ndfc_is(plugin, "state", "ready") || ndfc_is(plugin, "state", "stopping"))
            continue;
        char *problem =
            ndfc_format("the plugin %s did not start: %s", ndfc_get_text(plugin, "name"),
                        ndfc_get_text(plugin, "last_error"));
        on_misconfigured(replay, problem);
        free(problem);
    }
    ndfc_free(plugins);
    if (replay->ending)
        return;
    replay->rerun = (rerun){
        .source = replay->source,
        .stream = replay->plan->stream,
        .recording = &replay->recording,
        .done = on_done,
        .context = replay,
    };
    rerun_start(&replay->rerun, replay->chat);
}

static bool open_parts(replay *replay)
{
    ndfc_error *error = replay->error;
    replay->source = store_open_reading(replay->plan->database, replay->clock, error);
    if (replay->source)
        replay->scratch = store_open(":memory:", &replay->recording.clock, error);
    if (replay->scratch)
        replay->folder = scratch_new(error);
    if (replay->folder)
        replay->env = process_env_new(&replay->loop, replay->clock, replay->folder, error);
    if (replay->env)
        replay->broadcast =
            broadcast_new(&replay->loop, replay->env->events_path, replay->hooks, error);
    if (replay->broadcast)
        replay->control = control_new(&replay->loop, replay->env->control_path, error);
    return replay->control != NULL;
}

static void run_plugins_and_chat(replay *replay)
{
    const replay_plan *plan = replay->plan;
    replay->chat = chat_new(&(chat_setup){
        .config = plan->config,
        .clock = &replay->recording.clock,
        .store = replay->scratch,
        .hooks = replay->hooks,
        .model = &replay->recording.model,
    });
    replay->methods = chat_methods_offer(replay->control, &replay->chat);
    replay->supervisor = supervisor_new(&(supervisor_setup){
        .env = replay->env,
        .hooks = replay->hooks,
        .config = plan->config,
        .state_dir = replay->folder,
        .specs = plan->specs,
        .no_default_plugins = plan->no_default_plugins,
        .replaying = true,
        .ready = on_ready,
        .misconfigured = on_misconfigured,
        .context = replay,
    });
    supervisor_offer(replay->supervisor, replay->control);
    uv_run(&replay->loop, UV_RUN_DEFAULT);
}

ndfc_value *replay_run(const replay_plan *plan, ndfc_error *error)
{
    replay replay = {plan, error};
    signal(SIGPIPE, SIG_IGN);
    uv_loop_init(&replay.loop);
    replay.clock = loop_clock_new(&replay.loop);
    replay.hooks = hooks_new(replay.clock);
    recording_open(&replay.recording, replay.clock, 1);
    if (open_parts(&replay))
        run_plugins_and_chat(&replay);

    rerun_close(&replay.rerun);
    supervisor_free(replay.supervisor);
    control_free(replay.control);
    chat_methods_free(replay.methods);
    broadcast_free(replay.broadcast);
    process_env_free(replay.env);
    hooks_free(replay.hooks);
    store_close(replay.scratch);
    store_close(replay.source);
    recording_close(&replay.recording);
    uv_run(&replay.loop, UV_RUN_DEFAULT);
    uv_loop_close(&replay.loop);
    loop_clock_free(replay.clock);
    scratch_free(replay.folder);
    return replay.result;
}
