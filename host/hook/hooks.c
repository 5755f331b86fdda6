#include "hook/members.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "hook/commands.h"
#include "hook/frame.h"

hooks *hooks_new(host_clock *clock)
{
    hooks *hooks = ndfc_alloc(sizeof *hooks);
    hooks->clock = clock;
    return hooks;
}

static void member_release(member *member)
{
    if (--member->references)
        return;
    ndfc_free(member->manifest);
    ndfc_free(member->chat_rules);
    free(member->last_error);
    free(member->name);
    free(member);
}

void chain_free(chain *chain)
{
    if (!chain || --chain->references)
        return;
    for (size_t i = 0; i < chain->count; i++) {
        ndfc_free(chain->handlers[i].subscription);
        member_release(chain->handlers[i].member);
    }
    free(chain);
}

void hooks_free(hooks *hooks)
{
    if (!hooks)
        return;
    for (size_t event = 0; event < EVENT_LIMIT; event++)
        chain_free(hooks->chains[event]);
    member *each = NULL;
    member *next = NULL;
    LL_FOREACH_SAFE (hooks->members, each, next)
        member_release(each);
    ndfc_free(hooks->commands);
    free(hooks);
}

static chain *chain_add(chain *old, member *member, const ndfc_value *subscription, size_t index)
{
    size_t count = old ? old->count : 0;
    chain *grown = ndfc_resize(old, 1, sizeof *grown + (count + 1) * sizeof(handler));
    *grown = (chain){.references = 1, .count = count + 1};
    double weight = ndfc_get_float(subscription, "weight");
    /* Members are added by name, so stopping at an equal weight breaks ties by name. */
    size_t place = count;
    for (; place > 0 && grown->handlers[place - 1].weight < weight; place--)
        grown->handlers[place] = grown->handlers[place - 1];
    grown->handlers[place] = (handler){member, ndfc_share(subscription), index, weight};
    member->references++;
    return grown;
}

static event_id event_of(const ndfc_value *subscription)
{
    return schema_event(ndfc_get_text(subscription, "event"));
}

chain *chain_of_one(member *member, const seam *seam)
{
    const ndfc_value *subscriptions = ndfc_get(member->manifest, "subscribe");
    for (size_t i = 0; i < ndfc_count(subscriptions); i++) {
        const ndfc_value *each = ndfc_at(subscriptions, i);
        if (ndfc_is(each, "event", schema_events[seam->event].name) && frame_is_wanted(seam, each))
            return chain_add(NULL, member, each, i);
    }
    return chain_add(NULL, member, NULL, 0);
}

static bool shapes_sessions(const ndfc_value *manifest)
{
    const ndfc_value *subscriptions = ndfc_get(manifest, "subscribe");
    for (size_t i = 0; i < ndfc_count(subscriptions); i++) {
        event_id event = event_of(ndfc_at(subscriptions, i));
        if (event == EVENT_CREATE_REQUEST || event == EVENT_ON_PROMPT_BUILD ||
            event == EVENT_BUILD_HISTORY_TEXT || event == EVENT_INJECT_USABLES)
            return true;
    }
    return ndfc_count(ndfc_get(manifest, "tools")) > 0;
}

static void announce(const hooks *hooks, hooks_change change, const char *platform)
{
    if (hooks->changed)
        hooks->changed(hooks->changed_context, change, platform);
}

static void rebuild(hooks *hooks, bool sessions_differ)
{
    for (size_t event = 0; event < EVENT_LIMIT; event++) {
        chain_free(hooks->chains[event]);
        hooks->chains[event] = NULL;
    }
    for (member *member = hooks->members; member; member = member->next) {
        const ndfc_value *subscriptions = ndfc_get(member->manifest, "subscribe");
        for (size_t i = 0; i < ndfc_count(subscriptions); i++) {
            const ndfc_value *subscription = ndfc_at(subscriptions, i);
            event_id event = event_of(subscription);
            if (!schema_events[event].direct)
                hooks->chains[event] = chain_add(hooks->chains[event], member, subscription, i);
        }
    }
    if (sessions_differ)
        announce(hooks, HOOKS_SESSIONS_CHANGED, NULL);
}

void hooks_reconnected(hooks *hooks, const char *platform)
{
    announce(hooks, HOOKS_ADAPTER_RECONNECTED, platform);
}

member *hooks_member(const hooks *hooks, const char *name)
{
    member *member = hooks->members;
    while (member && strcmp(member->name, name) != 0)
        member = member->next;
    return member;
}

static int by_name(const member *left, const member *right)
{
    return strcmp(left->name, right->name);
}

void hooks_join(hooks *hooks, const ndfc_value *manifest, const hook_member_settings *settings)
{
    member *member = hooks_member(hooks, ndfc_get_text(manifest, "name"));
    if (!member) {
        member = ndfc_alloc(sizeof *member);
        member->name = ndfc_strdup(ndfc_get_text(manifest, "name"));
        member->references = 1;
        LL_INSERT_INORDER(hooks->members, member, by_name);
    }
    bool sessions_differ = shapes_sessions(member->manifest) || shapes_sessions(manifest);
    ndfc_replace_take(&member->manifest, ndfc_share(manifest));
    ndfc_replace_take(&member->chat_rules, ndfc_share(settings->chat_rules));
    member->settings = *settings;
    rebuild(hooks, sessions_differ);
    commands_index(hooks, member->name);
    announce(hooks, HOOKS_MEMBERS_CHANGED, NULL);
    if (*ndfc_get_text(manifest, "platform"))
        announce(hooks, HOOKS_ADAPTER_JOINED, ndfc_get_text(manifest, "platform"));
}

void hooks_leave(hooks *hooks, const char *name)
{
    member *member = hooks_member(hooks, name);
    if (!member)
        return;
    LL_DELETE(hooks->members, member);
    member->left = true;
    rebuild(hooks, shapes_sessions(member->manifest));
    commands_index(hooks, NULL);
    member_release(member);
}

void hooks_expect(hooks *hooks, bool expects_members)
{
    if (hooks->expects_members == expects_members)
        return;
    hooks->expects_members = expects_members;
    announce(hooks, HOOKS_MEMBERS_CHANGED, NULL);
}

bool hooks_may_join(const hooks *hooks, const char *name)
{
    return hooks->expects_members && !hooks_member(hooks, name);
}

bool hooks_are_incomplete(const hooks *hooks)
{
    return hooks->expects_members;
}

const ndfc_value *hooks_manifest(const hooks *hooks, const char *name)
{
    const member *member = hooks_member(hooks, name);
    return member ? member->manifest : NULL;
}

void hooks_describe(const hooks *hooks, const char *name, ndfc_value *status)
{
    static const member unknown = {0};
    const member *member = hooks_member(hooks, name);
    member = member ? member : &unknown;
    int64_t mean_us = member->calls ? member->total_us / member->calls : 0;
    ndfc_set_take(status, "calls", ndfc_int(member->calls));
    ndfc_set_take(status, "failures", ndfc_int(member->failures));
    ndfc_set_take(status, "latency_ms", ndfc_float((double)mean_us / 1000));
    ndfc_set_take(status, "last_error", ndfc_text(member->last_error));
    if (member->last_error)
        ndfc_set_take(status, "last_error_time", ndfc_float((double)member->last_error_ms / 1000));
    ndfc_value *commands = hooks_commands(hooks);
    ndfc_value *names = ndfc_list();
    for (size_t i = 0; i < ndfc_count(commands); i++)
        if (ndfc_is(ndfc_at(commands, i), "plugin", name))
            ndfc_push(names, ndfc_get(ndfc_at(commands, i), "name"));
    ndfc_set_take(status, "commands", names);
    ndfc_free(commands);
}

void hooks_forget_error(hooks *hooks, const char *name)
{
    member *member = hooks_member(hooks, name);
    if (member)
        ndfc_assign(&member->last_error, NULL);
}

void hooks_observe(hooks *hooks, hook_observer *observer, void *context)
{
    hooks->observer = observer;
    hooks->observer_context = context;
}

void hooks_on_change(hooks *hooks, hooks_changed *changed, void *context)
{
    hooks->changed = changed;
    hooks->changed_context = context;
}

bool hooks_handle(const hooks *hooks, event_id event)
{
    return hooks->chains[event] != NULL;
}

ndfc_value *hooks_subscribers(const hooks *hooks, event_id event)
{
    const chain *chain = hooks->chains[event];
    ndfc_value *names = ndfc_map();
    for (size_t i = 0; chain && i < chain->count; i++)
        ndfc_set_take(names, chain->handlers[i].member->name, ndfc_bool(true));
    return names;
}

static bool is_in(const chain *chain, const member *member)
{
    for (size_t i = 0; chain && i < chain->count; i++)
        if (chain->handlers[i].member == member)
            return true;
    return false;
}

const char *hooks_required_for_only(const hooks *hooks, event_id event, event_id other)
{
    for (const member *member = hooks->members; member; member = member->next)
        if (member->settings.required && is_in(hooks->chains[event], member) &&
            !is_in(hooks->chains[other], member))
            return member->name;
    return NULL;
}

bool hooks_want(const hooks *hooks, event_id event)
{
    return hooks->observer || hooks_handle(hooks, event);
}

int64_t hooks_room(const hooks *hooks, const char *plugin)
{
    const member *member = hooks_member(hooks, plugin);
    const hook_transport *transport = member ? member->settings.transport : NULL;
    if (!member || (transport->is_down && transport->is_down(member->settings.context)))
        return 0;
    int64_t room = ndfc_get_int(member->manifest, "max_in_flight");
    return room > 1 ? room : 1;
}

ndfc_value *hooks_tools(const hooks *hooks)
{
    ndfc_value *all = ndfc_list();
    for (const member *member = hooks->members; member; member = member->next) {
        const ndfc_value *tools = ndfc_get(member->manifest, "tools");
        for (size_t i = 0; i < ndfc_count(tools); i++)
            ndfc_push(all, ndfc_at(tools, i));
    }
    return all;
}

member *hooks_tool_owner(const hooks *hooks, const char *tool, const ndfc_value **declaration)
{
    for (member *member = hooks->members; member; member = member->next) {
        *declaration = ndfc_find(ndfc_get(member->manifest, "tools"), "name", tool);
        if (*declaration)
            return member;
    }
    return NULL;
}

bool hooks_have_tool(const hooks *hooks, const char *name)
{
    const ndfc_value *declaration = NULL;
    return hooks_tool_owner(hooks, name, &declaration) != NULL;
}

member *hooks_platform_owner(const hooks *hooks, const char *platform)
{
    member *member = hooks->members;
    while (member && !ndfc_is(member->manifest, "platform", platform))
        member = member->next;
    return *platform ? member : NULL;
}

const ndfc_value *hooks_adapter(const hooks *hooks, const char *platform)
{
    const member *member = hooks_platform_owner(hooks, platform);
    return member ? member->manifest : NULL;
}
