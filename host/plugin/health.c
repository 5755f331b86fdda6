/* How the plugins are doing: what they report, and the troubles that follow from it. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "base/log.h"
#include "plugin/plugin.h"
#include "proto/items.h"
#include "proto/secret.h"

enum {
    MAX_RAISED = 500, /* by all plugins together */
    MAX_TROUBLE_BYTES = 2048,
    MAX_PRIVATE_CHATS = 100,
};

/* The host's own view */

static const char *kind_of(const plugin *plugin)
{
    return plugin->is_adapter ? TROUBLE_PLATFORM : TROUBLE_PLUGIN;
}

static bool is_of_host(const char *kind)
{
    static const char *const kinds[] = {TROUBLE_MODEL, TROUBLE_PLATFORM, TROUBLE_PLUGIN,
                                        TROUBLE_DRAFTS, TROUBLE_REPLIES};
    return is_among_texts(kind, kinds, NDFC_COUNT(kinds));
}

static bool has_lost_its_plugin(void *context, const ndfc_value *trouble)
{
    const supervisor *supervisor = context;
    if (ndfc_has(trouble, "name"))
        return !supervisor_find(supervisor, ndfc_get_text(trouble, "name"));
    if (!ndfc_is(trouble, "kind", TROUBLE_PLATFORM) && !ndfc_is(trouble, "kind", TROUBLE_PLUGIN))
        return false;
    const plugin *plugin = supervisor_find(supervisor, ndfc_get_text(trouble, "subject"));
    return !plugin || !ndfc_is(trouble, "kind", kind_of(plugin));
}

static void review(const plugin *plugin)
{
    trouble found = {kind_of(plugin), plugin->name};
    if (!plugin->serving && !plugin->has_failed)
        return; /* It is still starting, so its trouble is left as it was. */
    if (!plugin->serving) {
        found.state = "exited";
        found.detail = plugin->spec ? plugin->last_end : "left, and was started by hand";
    } else if (plugin->health && strcmp(plugin->health, "ok") != 0) {
        found.state = plugin->health;
        found.detail = plugin->detail;
    }
    troubles_set(plugin->supervisor->setup.troubles, &found);
}

void health_review(supervisor *supervisor)
{
    if (supervisor->stopping)
        return;
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        if (!plugin->leaving && !plugin->is_on_trial)
            review(plugin);
    /* Until each plugin has been tried, its name is only a guess. */
    if (supervisor->announced)
        troubles_drop_if(supervisor->setup.troubles, has_lost_its_plugin, supervisor);
}

void health_on_serving(plugin *plugin)
{
    /* A crash is shown for a while longer, since a new process does not mend its cause. */
    if (!plugin->has_crashed) {
        ndfc_assign(&plugin->last_error, NULL);
        hooks_forget_error(plugin->supervisor->setup.hooks, plugin->name);
    }
    plugin->has_failed = plugin->has_crashed = plugin->has_refused = false;
    /* Troubles are announced again, since this plugin may be able to pass them on to an owner. */
    if (ndfc_get(plugin->manifest, "platform") ||
        ndfc_find(ndfc_get(plugin->manifest, "subscribe"), "event", "on_trouble"))
        troubles_announce(plugin->supervisor->setup.troubles);
}

/* What plugins say */

static bool check_private_chats(const ndfc_value *chats, const plugin *plugin, ndfc_error *error)
{
    const ndfc_value *manifest =
        plugin->candidate ? process_manifest(plugin->candidate) : plugin->manifest;
    const char *platform = ndfc_get_text(manifest ? manifest : plugin->manifest, "platform");
    size_t size = strlen(platform);
    if (ndfc_count(chats) > MAX_PRIVATE_CHATS)
        return ndfc_fail(error, "private_chats may have at most %d items", MAX_PRIVATE_CHATS);
    for (size_t i = 0; i < ndfc_count(chats); i++) {
        const char *chat = ndfc_as_text(ndfc_at(chats, i));
        if (!size || strncmp(chat, platform, size) != 0 || chat[size] != ':' ||
            !strstr(chat, "{id}"))
            return ndfc_fail(error,
                             "private_chats: \"%.200s\" must start with the adapter's platform "
                             "and a colon, and hold {id}",
                             chat);
    }
    return true;
}

bool health_report(plugin *plugin, const ndfc_value *params, ndfc_error *error)
{
    const ndfc_value *chats = ndfc_get(params, "private_chats");
    if (!check_private_chats(chats, plugin, error))
        return false;
    const supervisor_setup *setup = &plugin->supervisor->setup;
    const char *health = ndfc_get_text(params, "health");
    char *detail = secret_redact(ndfc_get_text(params, "detail"));
    bool well = strcmp(health, "ok") == 0 || strcmp(health, "connecting") == 0;
    bool has_changed = !plugin->health || strcmp(health, plugin->health) != 0 ||
                       strcmp(detail, plugin->detail) != 0;
    if (has_changed)
        log_write(well ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING, "plugin %s is %s%s%s", plugin->name,
                  health, *detail ? ": " : "", detail);
    ndfc_assign(&plugin->health, health);
    ndfc_assign(&plugin->detail, detail);
    free(detail);
    if (!ndfc_equal(chats, plugin->private_chats))
        troubles_announce(setup->troubles);
    ndfc_replace_take(&plugin->private_chats, ndfc_share(chats));
    health_review(plugin->supervisor);
    if (has_changed && strcmp(health, "ok") == 0 && ndfc_get(plugin->manifest, "platform"))
        hooks_reconnected(setup->hooks, ndfc_get_text(plugin->manifest, "platform"));
    return true;
}

static bool check_trouble(const trouble *trouble, const troubles *troubles, ndfc_error *error)
{
    if (!*trouble->kind || is_of_host(trouble->kind))
        return ndfc_fail(error, "the kind \"%s\" is empty or the host's own", trouble->kind);
    char *data = ndfc_json_write(trouble->data, NDFC_JSON_COMPACT);
    size_t size = strlen(data) + strlen(trouble->kind) + strlen(trouble->subject) +
                  (trouble->state ? strlen(trouble->state) : 0);
    free(data);
    if (size > MAX_TROUBLE_BYTES)
        return ndfc_fail(error, "the trouble is over the limit of %d bytes", MAX_TROUBLE_BYTES);

    const ndfc_value *standing = troubles_find(troubles, trouble->kind, trouble->subject);
    if (standing && !ndfc_is(standing, "name", trouble->name))
        return ndfc_fail(error, "that trouble is the plugin %s's", ndfc_get_text(standing, "name"));
    size_t raised = 0;
    for (size_t i = 0; i < ndfc_count(troubles_list(troubles)); i++)
        raised += ndfc_has(ndfc_at(troubles_list(troubles), i), "name");
    return standing || !trouble->state || raised < MAX_RAISED ||
           ndfc_fail(error, "plugins have raised %d troubles already", MAX_RAISED);
}

bool health_raise(plugin *plugin, const ndfc_value *params, ndfc_error *error)
{
    troubles *troubles = plugin->supervisor->setup.troubles;
    const char *state = ndfc_get_text(params, "state");
    trouble raised = {
        .kind = ndfc_get_text(params, "kind"),
        .subject = ndfc_get_text(params, "subject"),
        .state = *state ? state : NULL,
        .detail = ndfc_get_text(params, "detail"),
        .name = plugin->name,
        .data = ndfc_get(params, "data"),
    };
    if (!check_trouble(&raised, troubles, error))
        return false;
    bool is_news = !ndfc_is(troubles_find(troubles, raised.kind, raised.subject), "state", state);
    troubles_set(troubles, &raised);
    const ndfc_value *shown = troubles_find(troubles, raised.kind, raised.subject);
    if (shown && is_news)
        log_warning("plugin %s reports %s %s as %s: %s", plugin->name, raised.kind, raised.subject,
                    state, ndfc_get_text(shown, "detail"));
    return true;
}

ndfc_value *supervisor_private_chats(const supervisor *supervisor, const char *platform,
                                     bool *may_pass, ndfc_error *error)
{
    const plugin *adapter = supervisor->plugins;
    while (adapter && (adapter->leaving || !ndfc_is(adapter->manifest, "platform", platform)))
        adapter = adapter->next;
    /* An adapter that has never served has no manifest, so it is looked up by its name. */
    const plugin *named = adapter ? NULL : supervisor_find(supervisor, platform);
    adapter = named && !named->manifest ? named : adapter;
    *may_pass = adapter && (!adapter->serving || troubles_find(supervisor->setup.troubles,
                                                               TROUBLE_PLATFORM, adapter->name));
    if (adapter && adapter->serving && ndfc_count(adapter->private_chats))
        return ndfc_share(adapter->private_chats);
    if (adapter && !*may_pass)
        return ndfc_list();
    if (!adapter)
        ndfc_fail(error, "no adapter for the platform \"%.200s\" is running", platform);
    else
        ndfc_fail(error, "the adapter %s cannot reach its platform now", adapter->name);
    return NULL;
}
