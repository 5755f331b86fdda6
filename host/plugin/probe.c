/* A process that is asked one thing and never serves: its manifest, or whether settings suit it. */
#include <stdlib.h>

#include "plugin/plugin.h"

typedef struct probe {
    supervisor *supervisor;
    ndfc_value *params;
    bool has_answered;
    probe_ended *ended;
    void *context;
} probe;

static void on_answered(void *context, process *process)
{
    probe *probe = context;
    probe->has_answered = true;
    process_stop(process);
}

static void on_greeted(void *context, process *process)
{
    const probe *probe = context;
    if (probe->params && ndfc_get_bool(process_manifest(process), "dry_init"))
        process_init(process, probe->params);
    else
        on_answered(context, process);
}

static void on_ended(void *context, process *process, const process_end *end)
{
    probe *probe = context;
    process_list_remove(&probe->supervisor->probes, process);
    supervisor_schedule(probe->supervisor);
    probe->ended(probe->context, process_manifest(process), probe->has_answered ? NULL : end);
    ndfc_free(probe->params);
    free(probe);
}

bool probe_start(supervisor *supervisor, const char *spec, const char *directory,
                 const ndfc_value *settings, probe_ended *ended, void *context)
{
    static const process_handlers handlers = {on_greeted, on_answered, on_ended};
    probe *probe = ndfc_alloc(sizeof *probe);
    *probe = (struct probe){supervisor, .ended = ended, .context = context};
    process_plan plan = {spec, directory, .handlers = &handlers, .context = probe};
    ndfc_error error;
    process *started = process_start(supervisor->setup.env, &plan, &error);
    if (!started) {
        free(probe);
        return false;
    }
    if (settings) {
        probe->params = candidate_init_params(supervisor, settings);
        ndfc_set_take(probe->params, "dry", ndfc_bool(true));
    }
    process_list_add(&supervisor->probes, started);
    return true;
}
