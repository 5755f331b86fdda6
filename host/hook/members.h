/* The registry behind hooks.h, for the files of this folder. */
#ifndef HOST_HOOK_MEMBERS_H
#define HOST_HOOK_MEMBERS_H

#include "hook/seam.h"

/* Counted, because a chain that is being walked may outlive its place in the registry. */
typedef struct member {
    char *name;
    ndfc_value *manifest;
    hook_member_settings settings;
    ndfc_value *chat_rules;
    bool left;
    size_t references;

    int64_t calls;
    int64_t failures;
    int64_t total_us;
    char *last_error; /* until it next answers that event */
    event_id last_error_event;
    int64_t last_error_ms;

    struct member *next;
} member;

typedef struct handler {
    member *member;
    ndfc_value *subscription; /* NULL for a direct call with none */
    size_t index;             /* its place in the manifest */
    double weight;
} handler;

/* An event's handlers in calling order. Never changed: a reload makes a new one. */
typedef struct chain {
    size_t references;
    size_t count;
    handler handlers[];
} chain;

struct hooks {
    host_clock *clock;
    member *members; /* by name */
    chain *chains[EVENT_LIMIT];
    ndfc_value *commands; /* as hooks_command_names gives them */
    bool expects_members;
    hook_observer *observer;
    void *observer_context;
    hooks_changed *changed;
    void *changed_context;
};

member *hooks_tool_owner(const hooks *hooks, const char *tool, const ndfc_value **declaration);
member *hooks_member(const hooks *hooks, const char *name);
member *hooks_platform_owner(const hooks *hooks, const char *platform);

/* commands.c. The second warns of each name that the plugin `joined` shares with another. */
bool commands_check(const ndfc_value *commands, ndfc_error *error);
void commands_index(hooks *hooks, const char *joined);

/* The chain of a direct event: its owner alone, under its first subscription that fits. */
chain *chain_of_one(member *member, const seam *seam);
void chain_free(chain *chain);

#endif
