/* What plugins and operators ask of the supervisor. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>
#include <utlist.h>

#include "base/log.h"
#include "plugin/plugin.h"
#include "plugin/spec.h"

enum {
    MOST_ATTACHING = 64,
    MOST_WATCHED_FILES = 1000,
};

/* Finds the plugin that the request names. If there is none, it refuses the request and returns
 * NULL. */
static plugin *named_plugin(const supervisor *supervisor, control_request *request,
                            const ndfc_value *params)
{
    plugin *found = supervisor_find(supervisor, ndfc_get_text(params, "name"));
    if (found)
        return found;
    ndfc_buffer names = {0};
    for (const plugin *each = supervisor->plugins; each; each = each->next)
        if (!each->leaving)
            ndfc_buffer_join(&names, ", ", each->name);
    control_refuse(request, "there is no plugin named %s; the host has %s",
                   ndfc_get_text(params, "name"), names.size ? names.data : "none");
    free(names.data);
    return NULL;
}

static bool refuse_if_stopping(const supervisor *supervisor, control_request *request)
{
    if (supervisor->stopping)
        control_refuse_with_code(request, NDFC_CODE_AGAIN, "the host is stopping");
    return supervisor->stopping;
}

static void reload(void *context, control_request *request, const ndfc_value *params)
{
    if (refuse_if_stopping(context, request))
        return;
    plugin *plugin = named_plugin(context, request, params);
    if (!plugin)
        return;
    if (!plugin->spec || plugin_is_attached(plugin)) {
        control_refuse(request, "%s was started by hand: restart it the same way", plugin->name);
        return;
    }
    request_list_add(&plugin->awaiting_start, request);
    plugin_reload(plugin);
}

static void add_plugin(void *context, control_request *request, const ndfc_value *params)
{
    if (refuse_if_stopping(context, request))
        return;
    const char *spec = ndfc_get_text(params, "spec");
    const char *directory = ndfc_get_text(params, "directory");
    char *name = spec_guess_name(spec);
    plugin *plugin = plugin_new(context, name);
    free(name);
    plugin->provisional = true;
    request_list_add(&plugin->awaiting_start, request);
    plugin_set_command(plugin, spec, *directory ? directory : NULL);
}

static void remove_plugin(void *context, control_request *request, const ndfc_value *params)
{
    plugin *plugin = named_plugin(context, request, params);
    if (!plugin)
        return;
    const process_config *own = plugin_process_config(plugin);
    if (own && own->required) {
        control_refuse(request, "%s is required: change [process.%s] in the config first",
                       plugin->name, own->name);
        return;
    }
    log_info("plugin %s is removed", plugin->name);
    request_list_add(&plugin->awaiting_removal, request);
    plugin_leave(plugin);
}

static void on_attached_greeted(void *context, process *attached)
{
    supervisor *supervisor = context;
    const char *name = ndfc_get_text(process_manifest(attached), "name");
    plugin *plugin = supervisor_find(supervisor, name);
    process_list_remove(&supervisor->attaching, attached);
    candidate_adopt(plugin ? plugin : plugin_new(supervisor, name), attached);
}

static void on_attached_ended(void *context, process *attached, const process_end *end)
{
    supervisor *supervisor = context;
    if (!end->clean)
        log_error("a plugin that was started by hand %s", end->reason);
    process_list_remove(&supervisor->attaching, attached);
    supervisor_schedule(supervisor);
}

static void attach(void *context, control_request *request, const ndfc_value *params)
{
    static const process_handlers handlers = {.greeted = on_attached_greeted,
                                              .ended = on_attached_ended};
    (void)params;
    supervisor *supervisor = context;
    if (refuse_if_stopping(supervisor, request))
        return;
    int count = 0;
    const process_list *each;
    LL_COUNT(supervisor->attaching, each, count);
    if (count >= MOST_ATTACHING) {
        control_refuse_with_code(request, NDFC_CODE_AGAIN,
                                 "try again: too many sockets are waiting for their plugins");
        return;
    }
    ndfc_error error;
    process_plan plan = {.handlers = &handlers, .context = supervisor};
    process_env *env = supervisor->setup.env;
    process *attached = process_start(env, &plan, &error);
    if (!attached) {
        control_refuse(request, "%s", error.text);
        return;
    }
    process_list_add(&supervisor->attaching, attached);
    control_answer_take(request, NDFC_MAP({"socket", ndfc_text(process_socket(attached))},
                                          {"events", ndfc_text(env->events_path)}));
}

static void declare(void *context, control_request *request, const ndfc_value *params)
{
    const supervisor *supervisor = context;
    plugin *plugin = named_plugin(supervisor, request, params);
    if (!plugin)
        return;
    const ndfc_value *greeted = plugin->candidate ? process_manifest(plugin->candidate) : NULL;
    const ndfc_value *current = plugin->manifest ? plugin->manifest : greeted;
    if (!current) {
        control_refuse_with_code(request, NDFC_CODE_AGAIN, "it has yet to answer hello");
        return;
    }
    ndfc_value *manifest = ndfc_copy(current);
    ndfc_set(manifest, "tools", ndfc_get(params, "tools"));
    ndfc_error error;
    if (!hooks_check_manifest(supervisor->setup.hooks, manifest, &error)) {
        control_refuse(request, "%s", error.text);
        ndfc_free(manifest);
        return;
    }
    if (greeted)
        ndfc_replace_take(&plugin->candidate_tools, ndfc_share(ndfc_get(params, "tools")));
    if (plugin->manifest) {
        ndfc_replace_take(&plugin->manifest, ndfc_share(manifest));
        plugin_join(plugin);
    }
    ndfc_free(manifest);
    control_answer_take(request, ndfc_map());
}

static void watch_files(void *context, control_request *request, const ndfc_value *params)
{
    plugin *plugin = named_plugin(context, request, params);
    if (!plugin)
        return;
    const ndfc_value *imported = ndfc_get(params, "files");
    if (ndfc_count(imported) > MOST_WATCHED_FILES) {
        control_refuse(request, "at most %d files can be watched", MOST_WATCHED_FILES);
        return;
    }
    if (plugin->watch) {
        ndfc_value *files = spec_files(plugin->spec, plugin->directory);
        for (size_t i = 0; i < ndfc_count(imported); i++)
            ndfc_push(files, ndfc_at(imported, i));
        watch_set_files(plugin->watch, files);
        ndfc_free(files);
    }
    control_answer_take(request, ndfc_map());
}

static void take_news(const supervisor *supervisor, control_request *request,
                      const ndfc_value *params,
                      bool (*take)(plugin *plugin, const ndfc_value *params, ndfc_error *error))
{
    plugin *plugin = named_plugin(supervisor, request, params);
    ndfc_error error;
    if (!plugin)
        return;
    if (take(plugin, params, &error))
        control_answer_take(request, ndfc_map());
    else
        control_refuse(request, "%s", error.text);
}

static void report(void *context, control_request *request, const ndfc_value *params)
{
    take_news(context, request, params, health_report);
}

static void raise_trouble(void *context, control_request *request, const ndfc_value *params)
{
    take_news(context, request, params, health_raise);
}

static void list_troubles(void *context, control_request *request, const ndfc_value *params)
{
    (void)params;
    const supervisor *supervisor = context;
    const ndfc_value *list = troubles_list(supervisor->setup.troubles);
    control_answer_take(request, list ? ndfc_share(list) : ndfc_list());
}

void supervisor_offer(supervisor *supervisor, control *control)
{
    control_add(control, "add_plugin", add_plugin, supervisor);
    control_add(control, "attach", attach, supervisor);
    control_add(control, "declare", declare, supervisor);
    control_add(control, "reload", reload, supervisor);
    control_add(control, "remove_plugin", remove_plugin, supervisor);
    control_add(control, "report", report, supervisor);
    control_add(control, "trouble", raise_trouble, supervisor);
    control_add(control, "troubles", list_troubles, supervisor);
    control_add(control, "watch_files", watch_files, supervisor);
}
