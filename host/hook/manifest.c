/* Whether a manifest makes sense, beyond its form. */
#include <inttypes.h>
#include <string.h>

#include "hook/members.h"
#include "proto/codec.h"

enum {
    NAME_MAX_SIZE = 64,
    MAX_SUBSCRIPTIONS = 256,
    MAX_TOOLS = 1024,
    MAX_COMMANDS = 256,
};

static bool is_name(const char *name)
{
    size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return size >= 1 && size <= NAME_MAX_SIZE && !name[size];
}

static bool check_field(const schema_shape *event, const char *field, ndfc_error *error)
{
    return schema_field_of(event, field) || schema_field_of(&schema_common, field) ||
           ndfc_fail(error, "the event %s has no field \"%s\"", event->name, field);
}

static bool check_subscription(const ndfc_value *subscription, ndfc_error *error)
{
    const char *name = ndfc_get_text(subscription, "event");
    event_id id = schema_event(name);
    if (id == EVENT_NONE)
        return ndfc_fail(error, "there is no event \"%s\"", name);
    const ndfc_value *fields = ndfc_get(subscription, "fields");
    for (size_t i = 0; i < ndfc_count(fields); i++)
        if (!check_field(&schema_events[id], ndfc_as_text(ndfc_at(fields, i)), error))
            return false;
    const ndfc_value *when = ndfc_get(subscription, "when");
    for (size_t i = 0; i < ndfc_count(when); i++)
        if (!check_field(&schema_events[id], ndfc_key_at(when, i), error))
            return false;
    if (ndfc_get(subscription, "timeout_ms") && ndfc_get_int(subscription, "timeout_ms") < 1)
        return ndfc_fail(error, "timeout_ms for %s must be at least 1", name);
    return true;
}

static bool check_timer_handlers(const ndfc_value *subscriptions, ndfc_error *error)
{
    bool all_are_taken = false;
    for (size_t i = 0; i < ndfc_count(subscriptions); i++) {
        if (!ndfc_is(ndfc_at(subscriptions, i), "event", schema_events[EVENT_ON_TIMER].name))
            continue;
        if (all_are_taken)
            return ndfc_fail(error, "a handler of on_timer would never run, since an earlier one "
                                    "has no `when` and gets every job");
        all_are_taken = !ndfc_count(ndfc_get(ndfc_at(subscriptions, i), "when"));
    }
    return true;
}

static bool check_tool(const hooks *hooks, const ndfc_value *manifest, const ndfc_value *tool,
                       ndfc_error *error)
{
    const char *name = ndfc_get_text(tool, "name");
    if (!schema_is_tool_name(name))
        return ndfc_fail(error, "the tool name \"%s\" must match ^[A-Za-z_][A-Za-z0-9_-]{0,63}$",
                         name);
    if (schema_is_action(name))
        return ndfc_fail(error, "the tool name %s is that of a built-in action", name);
    if (ndfc_find(ndfc_get(manifest, "tools"), "name", name) != tool)
        return ndfc_fail(error, "two tools are named %s", name);
    const ndfc_value *declaration = NULL;
    const member *owner = hooks ? hooks_tool_owner(hooks, name, &declaration) : NULL;
    if (owner && !ndfc_is(manifest, "name", owner->name))
        return ndfc_fail(error, "two tools are named %s: the plugin %s has one too", name,
                         owner->name);
    return true;
}

static bool check_platform(const hooks *hooks, const ndfc_value *manifest, ndfc_error *error)
{
    const char *platform = ndfc_get_text(manifest, "platform");
    if (strchr(platform, ':'))
        return ndfc_fail(error, "the platform \"%s\" must hold no colon", platform);
    const member *owner = hooks ? hooks_platform_owner(hooks, platform) : NULL;
    if (owner && !ndfc_is(manifest, "name", owner->name))
        return ndfc_fail(error, "the platform %s has an adapter already, the plugin %s", platform,
                         owner->name);
    return true;
}

bool hooks_check_manifest(const hooks *hooks, const ndfc_value *manifest, ndfc_error *error)
{
    if (!schema_check(&schema_records[RECORD_MANIFEST], manifest, error))
        return false;
    if (ndfc_get_int(manifest, "protocol") != CODEC_PROTOCOL)
        return ndfc_fail(error, "protocol is %" PRId64 ", and this host speaks %d",
                         ndfc_get_int(manifest, "protocol"), CODEC_PROTOCOL);
    if (!is_name(ndfc_get_text(manifest, "name")))
        return ndfc_fail(error, "the name \"%s\" must be 1 to %d letters, digits, - or _",
                         ndfc_get_text(manifest, "name"), NAME_MAX_SIZE);
    const ndfc_value *subscriptions = ndfc_get(manifest, "subscribe");
    const ndfc_value *tools = ndfc_get(manifest, "tools");
    if (ndfc_count(subscriptions) > MAX_SUBSCRIPTIONS || ndfc_count(tools) > MAX_TOOLS)
        return ndfc_fail(error, "a plugin may have %d subscriptions and %d tools",
                         MAX_SUBSCRIPTIONS, MAX_TOOLS);
    for (size_t i = 0; i < ndfc_count(subscriptions); i++)
        if (!check_subscription(ndfc_at(subscriptions, i), error))
            return false;
    for (size_t i = 0; i < ndfc_count(tools); i++)
        if (!check_tool(hooks, manifest, ndfc_at(tools, i), error))
            return false;
    if (ndfc_count(ndfc_get(manifest, "commands")) > MAX_COMMANDS)
        return ndfc_fail(error, "a plugin may have %d commands", MAX_COMMANDS);
    return commands_check(ndfc_get(manifest, "commands"), error) &&
           check_timer_handlers(subscriptions, error) && check_platform(hooks, manifest, error);
}
