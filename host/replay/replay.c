/* A host of its own for the replay: a scratch folder and database, and the plugins, sealed. */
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

typedef struct theatre {
    const replay_plan *plan;
    ndfc_error *error;
    ndfc_value *result;

    uv_loop_t loop;
    host_clock *clock;
    char *folder;
    store *source;
    store *scratch;
    hooks *hooks;
    process_site *site;
    broadcast *broadcast;
    control *control;
    chat *chat;
    chat_methods *methods;
    supervisor *supervisor;
    recording recording;
    rerun rerun;
    timer *ending;
} theatre;

static void on_stopped(void *context)
{
    uv_stop(&((theatre *)context)->loop);
}

static void stop(void *context)
{
    theatre *theatre = context;
    chat *chat = theatre->chat;
    theatre->ending = NULL;
    theatre->chat = NULL;
    chat_free(chat);
    supervisor_stop(theatre->supervisor, on_stopped, theatre);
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
    if (rerun->lacks_start)
        ndfc_push_take(notes, ndfc_text("The first turns have been deleted, so the context and the "
                                        "plugins' state start later than they did."));
    return notes;
}

static void on_done(void *context)
{
    theatre *theatre = context;
    theatre->result = NDFC_MAP({"stream_id", ndfc_text(theatre->plan->stream)},
                               {"turns", ndfc_int(theatre->rerun.turns)},
                               {"differences", ndfc_share(theatre->rerun.differences)},
                               {"notes", write_notes(&theatre->rerun)});
    clock_arm(theatre->clock, &theatre->ending, 0, stop, theatre);
}

static void on_misconfigured(void *context, const char *problem)
{
    theatre *theatre = context;
    ndfc_fail(theatre->error, "%s", problem);
    clock_arm(theatre->clock, &theatre->ending, 0, stop, theatre);
}

/* A replay without a plugin that was asked for would report no difference, and mislead. */
static void on_ready(void *context)
{
    theatre *theatre = context;
    ndfc_value *plugins = supervisor_status(theatre->supervisor);
    for (size_t i = 0; i < ndfc_count(plugins) && !theatre->ending; i++) {
        const ndfc_value *plugin = ndfc_at(plugins, i);
        if (ndfc_is(plugin, "state", "ready") || ndfc_is(plugin, "state", "stopping"))
            continue;
        char *problem =
            ndfc_format("the plugin %s did not start: %s", ndfc_get_text(plugin, "name"),
                        ndfc_get_text(plugin, "last_error"));
        on_misconfigured(theatre, problem);
        free(problem);
    }
    ndfc_free(plugins);
    if (theatre->ending)
        return;
    theatre->rerun = (rerun){
        .source = theatre->source,
        .stream = theatre->plan->stream,
        .recording = &theatre->recording,
        .done = on_done,
        .context = theatre,
    };
    rerun_start(&theatre->rerun, theatre->chat);
}

static bool open_parts(theatre *theatre)
{
    ndfc_error *error = theatre->error;
    theatre->source = store_open_reading(theatre->plan->database, theatre->clock, error);
    if (theatre->source)
        theatre->scratch = store_open(":memory:", &theatre->recording.clock, error);
    if (theatre->scratch)
        theatre->folder = scratch_new(error);
    if (theatre->folder)
        theatre->site = process_site_new(&theatre->loop, theatre->clock, theatre->folder, error);
    if (theatre->site)
        theatre->broadcast =
            broadcast_new(&theatre->loop, theatre->site->events_path, theatre->hooks, error);
    if (theatre->broadcast)
        theatre->control = control_new(&theatre->loop, theatre->site->control_path, error);
    return theatre->control != NULL;
}

static void perform(theatre *theatre)
{
    const replay_plan *plan = theatre->plan;
    theatre->chat = chat_new(&(chat_setup){
        .config = plan->config,
        .clock = &theatre->recording.clock,
        .store = theatre->scratch,
        .hooks = theatre->hooks,
        .model = &theatre->recording.model,
    });
    theatre->methods = chat_methods_offer(theatre->control, &theatre->chat);
    theatre->supervisor = supervisor_new(&(supervisor_setup){
        .site = theatre->site,
        .hooks = theatre->hooks,
        .config = plan->config,
        .state_dir = theatre->folder,
        .specs = plan->specs,
        .no_default_plugins = plan->no_default_plugins,
        .sealed = true,
        .ready = on_ready,
        .misconfigured = on_misconfigured,
        .context = theatre,
    });
    supervisor_offer(theatre->supervisor, theatre->control);
    uv_run(&theatre->loop, UV_RUN_DEFAULT);
}

ndfc_value *replay_run(const replay_plan *plan, ndfc_error *error)
{
    theatre theatre = {plan, error};
    signal(SIGPIPE, SIG_IGN);
    uv_loop_init(&theatre.loop);
    theatre.clock = loop_clock_new(&theatre.loop);
    theatre.hooks = hooks_new(theatre.clock);
    recording_open(&theatre.recording, theatre.clock, 1);
    if (open_parts(&theatre))
        perform(&theatre);

    rerun_close(&theatre.rerun);
    supervisor_free(theatre.supervisor);
    control_free(theatre.control);
    chat_methods_free(theatre.methods);
    broadcast_free(theatre.broadcast);
    process_site_free(theatre.site);
    hooks_free(theatre.hooks);
    store_close(theatre.scratch);
    store_close(theatre.source);
    recording_close(&theatre.recording);
    uv_run(&theatre.loop, UV_RUN_DEFAULT);
    uv_loop_close(&theatre.loop);
    loop_clock_free(theatre.clock);
    scratch_free(theatre.folder);
    return theatre.result;
}
