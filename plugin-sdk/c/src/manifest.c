/* What a plugin says about itself, and what it was told at the start. */
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugin.h"

route *manifest_add_route_take(route **routes, ndfc_value *declaration, ndfc_handler *handler)
{
    route *added = ndfc_alloc(sizeof *added);
    added->declaration = declaration;
    added->handler = handler;
    DL_APPEND(*routes, added);
    return added;
}

ndfc_value *manifest_declarations(const route *routes)
{
    ndfc_value *declarations = ndfc_list();
    for (const route *each = routes; each; each = each->next)
        ndfc_push(declarations, each->declaration);
    return declarations;
}

void manifest_free_routes(route **routes)
{
    while (*routes) {
        route *first = *routes;
        *routes = first->next;
        ndfc_free(first->declaration);
        free(first);
    }
}

ndfc_subscription *ndfc_on(ndfc_plugin *plugin, const char *event, int weight,
                           ndfc_handler *handler)
{
    ndfc_value *declaration = NDFC_MAP({"event", ndfc_text(event)}, {"weight", ndfc_int(weight)});
    return manifest_add_route_take(&plugin->subscriptions, declaration, handler);
}

static ndfc_value *list_of(const char *names)
{
    ndfc_value *list = ndfc_list();
    for (names += strspn(names, " "); *names; names += strspn(names, " ")) {
        size_t size = strcspn(names, " ");
        ndfc_push_take(list, ndfc_text_sized(names, size));
        names += size;
    }
    return list;
}

void ndfc_only_fields(ndfc_subscription *subscription, const char *names)
{
    ndfc_set_take(subscription->declaration, "fields", list_of(names));
}

void ndfc_only_when_take(ndfc_subscription *subscription, const char *field, ndfc_value *value)
{
    ndfc_value *when = ndfc_map();
    ndfc_set_all(when, ndfc_get(subscription->declaration, "when"));
    ndfc_set_take(when, field, value);
    ndfc_set_take(subscription->declaration, "when", when);
}

void ndfc_deadline(ndfc_subscription *subscription, int milliseconds)
{
    ndfc_set_take(subscription->declaration, "timeout_ms", ndfc_int(milliseconds));
}

ndfc_value *ndfc_command(ndfc_plugin *plugin, const char *name, const char *help,
                         ndfc_handler *handler)
{
    ndfc_value *command = NDFC_MAP({"name", ndfc_text(name)}, {"help", ndfc_text(help)});
    manifest_add_route_take(&plugin->commands, command, handler);
    return command;
}

ndfc_subscription *ndfc_on_timer(ndfc_plugin *plugin, ndfc_handler *handler)
{
    return ndfc_on(plugin, "on_timer", 0, handler);
}

void ndfc_adapter(ndfc_plugin *plugin, const char *platform, ndfc_handler *deliver)
{
    ndfc_manifest_take(plugin, "platform", ndfc_text(platform));
    plugin->deliver = deliver;
}

void ndfc_accepts(ndfc_plugin *plugin, const char *kinds)
{
    ndfc_manifest_take(plugin, "accepts", list_of(kinds));
}

static const char *option_type(const ndfc_value *fallback)
{
    static const char *const names[NDFC_TYPE_MAP + 1] = {
        [NDFC_TYPE_BOOL] = "bool",
        [NDFC_TYPE_INT] = "int",
        [NDFC_TYPE_FLOAT] = "float",
        [NDFC_TYPE_LIST] = "list",
    };
    const char *name = names[ndfc_type_of(fallback)];
    return name ? name : "text";
}

ndfc_value *ndfc_option_take(ndfc_plugin *plugin, const char *name, ndfc_value *fallback,
                             const char *help)
{
    ndfc_value *option =
        NDFC_MAP({"name", ndfc_text(name)}, {"type", ndfc_text(option_type(fallback))},
                 {"default", fallback}, {"help", ndfc_text(help)});
    const ndfc_value *earlier = ndfc_get(plugin->manifest, "options");
    ndfc_value *options = earlier ? ndfc_copy(earlier) : ndfc_list();
    ndfc_push_take(options, option);
    ndfc_manifest_take(plugin, "options", options);
    return option;
}

ndfc_value *ndfc_by_chat(ndfc_value *option)
{
    ndfc_set_take(option, "by_chat", ndfc_bool(true));
    return option;
}

void ndfc_option_range(ndfc_value *option, double least, double greatest)
{
    ndfc_set_take(option, "min", ndfc_float(least));
    ndfc_set_take(option, "max", ndfc_float(greatest));
}

void ndfc_manifest_take(ndfc_plugin *plugin, const char *key, ndfc_value *value)
{
    ndfc_set_take(plugin->manifest, key, value);
}

void ndfc_on_start(ndfc_plugin *plugin, ndfc_handler *start)
{
    plugin->start = start;
}

void ndfc_on_leave(ndfc_plugin *plugin, void (*leave)(ndfc_plugin *plugin))
{
    plugin->leave = leave;
}

void ndfc_on_stop(ndfc_plugin *plugin, void (*stop)(ndfc_plugin *plugin))
{
    plugin->stop = stop;
}

const ndfc_value *ndfc_setup(const ndfc_plugin *plugin)
{
    return plugin->setup;
}

const ndfc_value *ndfc_config(const ndfc_plugin *plugin)
{
    return plugin->chat_config ? plugin->chat_config : ndfc_get(plugin->setup, "config");
}

static bool is_set(const ndfc_value *value)
{
    return ndfc_as_bool(value) || ndfc_as_float(value) > 0 || ndfc_size(value) || ndfc_count(value);
}

bool ndfc_set_anywhere(const ndfc_plugin *plugin, const char *name)
{
    const ndfc_value *values = ndfc_get(ndfc_get(plugin->setup, "chat_values"), name);
    for (size_t i = 0; i < ndfc_count(values); i++)
        if (is_set(ndfc_at(values, i)))
            return true;
    return is_set(ndfc_get(ndfc_get(plugin->setup, "config"), name));
}

const char *ndfc_secret(const ndfc_plugin *plugin, const char *name)
{
    return ndfc_get_text(ndfc_get(plugin->setup, "secrets"), name);
}

const char *ndfc_phrase(const ndfc_plugin *plugin, const char *key)
{
    const ndfc_value *languages = ndfc_get(plugin->setup, "phrases");
    const char *language = ndfc_get_text(ndfc_get(plugin->setup, "bot"), "language");
    const ndfc_value *phrase = ndfc_get(ndfc_get(languages, language), key);
    return ndfc_as_text(phrase ? phrase : ndfc_get(ndfc_get(languages, "en"), key));
}
