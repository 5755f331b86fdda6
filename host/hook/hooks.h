/* The plugins as the state machine sees them: who handles what, in which order.
 *
 * This is the side that plugin/ uses. It adds a member for each plugin and carries its calls;
 * what a failed call means is decided here, in policy.c. seam.h is the side that chat/ uses. */
#ifndef HOST_HOOK_HOOKS_H
#define HOST_HOOK_HOOKS_H

#include <ndfc/value.h>

#include "base/clock.h"
#include "proto/schema.h"

typedef struct hooks hooks;

typedef enum hook_outcome {
    HOOK_ANSWERED,   /* with a value, which is yet to be checked */
    HOOK_ABSENT,     /* never sent: the plugin was down or stuck for the whole deadline */
    HOOK_LATE,       /* sent, and not answered in time */
    HOOK_CRASHED,    /* sent, and the process exited, faulted or hung up */
    HOOK_KILLED,     /* sent, and the process was ended from outside, or by the host */
    HOOK_UNREADABLE, /* answered with something that is no value */
} hook_outcome;

/* One call on its way to one plugin. */
typedef struct hook_call {
    event_id event;
    ndfc_value *frame;  /* {"event", "params", ...}, ready to send */
    int64_t timeout_ms; /* from when it is sent */
    bool suspect;       /* it may have sunk a process or a batch: send it by itself */
    bool sent;          /* the transport sets this once the plugin may have got it */
    int pid;            /* and this, to the process that it went to */
    void *carrier;      /* for the transport's own use */
} hook_call;

typedef struct hook_transport {
    /* Takes the call, and later ends it with hook_call_finish: exactly once, never from inside
     * any of these functions. A member that has left may still end the calls that it has. */
    void (*send)(void *context, hook_call *call);

    /* The call is wanted no more: forget it, and do not finish it. */
    void (*withdraw)(void *context, hook_call *call);

    /* Whether no process is there to take a call. It may be NULL. */
    bool (*is_down)(void *context);
} hook_transport;

/* `detail` says what happened in a few words ("was killed by signal 9"), or is NULL. This runs
 * the state machine, which may send further calls, to the same plugin too. */
void hook_call_finish(hook_call *call, hook_outcome outcome, const ndfc_value *reply,
                      const char *detail);

typedef struct hook_member_settings {
    bool required;
    int64_t timeout_ms; /* over every deadline that the plugin asks for; 0 keeps them */
    const hook_transport *transport;
    void *context;
    const ndfc_value *chat_rules; /* for its options, as in config/chats.h; may be NULL */
} hook_member_settings;

hooks *hooks_new(host_clock *clock);
void hooks_free(hooks *hooks);

/* Whether hooks_join would accept this manifest: its form, its events and fields, and that no
 * other member has its tools or its platform. With `hooks` NULL, only the first two. */
bool hooks_check_manifest(const hooks *hooks, const ndfc_value *manifest, ndfc_error *error);

/* Adds a member, or replaces the one of that name; the manifest was checked. Call it each time a
 * process starts to serve: sessions are refreshed and waiting replies go out. A member stays
 * while its process is down, so that its calls wait for it. */
void hooks_join(hooks *hooks, const ndfc_value *manifest, const hook_member_settings *settings);
void hooks_leave(hooks *hooks, const char *name);

/* Says whether some plugin has yet to serve for the first time, so that its name is not known. */
void hooks_expect(hooks *hooks, bool expects_members);

/* The adapter can reach its platform again, so its replies need wait no longer. */
void hooks_reconnected(hooks *hooks, const char *platform);

/* Adds calls, failures, latency_ms (the mean), last_error, last_error_time and commands to the map
 * `status`. */
void hooks_describe(const hooks *hooks, const char *name, ndfc_value *status);
void hooks_forget_error(hooks *hooks, const char *name);

/* Sets who gets every event's final values, images left out. NULL while nobody listens, so that
 * nothing is built for them. */
typedef void hook_observer(void *context, const char *event, const ndfc_value *params);
void hooks_observe(hooks *hooks, hook_observer *observer, void *context);

#endif
