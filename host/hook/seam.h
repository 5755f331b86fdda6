/* One event, offered to its handlers. This is the side that chat/ uses.
 *
 *     seam_open -> seam_offer(ABOVE) -> the default -> seam_offer(BELOW) -> seam_close
 *
 * With no handler, seam_offer returns false at once and nothing has been encoded. */
#ifndef HOST_HOOK_SEAM_H
#define HOST_HOOK_SEAM_H

#include "hook/hooks.h"

/* The calls that carry one conversation's state, oldest first. Start from {0}. Those for one plugin
 * go one at a time, so that each gets the state that the one before it left. */
typedef struct seam_queue {
    struct attempt *attempts;
} seam_queue;

/* What a series of seams shares. It has one call in flight at a time. */
typedef struct seam_scope seam_scope;
struct seam_scope {
    hooks *hooks;
    ndfc_value *common; /* the fields that every event has, but `roll` */
    uint64_t seed;
    uint16_t opened[EVENT_LIMIT]; /* how often, so that each gets other dice */
    ndfc_value *steps;            /* the trace, or NULL */
    int64_t began_us;
    const ndfc_value *command; /* for call_command: its declaration, with `plugin` */

    /* Builds a field that the params leave out, when a handler or an observer first needs it. */
    ndfc_value *(*supply)(seam_scope *scope, const char *field);

    /* These four are NULL where calls carry no state. `load_state` adds `state` and `sender_state`
     * to a call's frame, and `keep_state` takes them from the reply to that call. */
    seam_queue *queue;
    void *state_context;
    void (*load_state)(seam_scope *scope, event_id event, const char *plugin, int64_t version,
                       ndfc_value *frame);
    void (*keep_state)(seam_scope *scope, int64_t version, const ndfc_value *reply);

    const char *owner; /* the one plugin that gets on_timer, on_erase or `try_recall` */
    bool is_suspect;   /* its work has failed before, so its calls go by themselves */
};

typedef enum seam_failure {
    SEAM_SOUND,       /* though an optional handler may have been skipped */
    SEAM_UNREACHED,   /* a direct call never got to its plugin */
    SEAM_UNCERTAIN,   /* a call with effects failed, and they may have happened */
    SEAM_UNAVOIDABLE, /* a required plugin fails on this call every time */
} seam_failure;

typedef void seam_done(void *context);

typedef struct seam {
    event_id event;     /* EVENT_NONE while closed */
    ndfc_value *params; /* with the handlers' changes */
    bool stopped;       /* nothing later runs, the default included; a failure stops too */
    bool acted;         /* some handler answered other than `pass` */
    char *decided_by;   /* the last plugin that stopped it or set a field */
    char *skipped;      /* the last plugin that failed and was skipped, or NULL */
    seam_failure failure;
    char *problem; /* the failure, in a sentence that names the plugin */

    seam_scope *scope;
    uint32_t changed; /* a bit for each field */
    struct chain *chain;
    size_t next;
    struct attempt *attempt;
} seam;

typedef enum seam_side {
    SEAM_ABOVE, /* the handlers of weight 0 and over */
    SEAM_BELOW,
} seam_side;

void seam_open_take(seam *seam, seam_scope *scope, event_id event, ndfc_value *params);

/* True if a call went out; `done` then runs once, later, when this side is through. A direct
 * event goes, as its upper side, to the owner of the tool, the command or the platform. */
bool seam_offer(seam *seam, seam_side side, seam_done *done, void *context);

/* When the call that is in flight to this process was made, in ticks; or -1 if there is none. */
int64_t seam_called_us(const seam *seam, int pid);

/* Whether a call is in flight that its plugin may have got. */
bool seam_is_sent(const seam *seam);

bool seam_changed(const seam *seam, const char *field);

/* For a default: sets the field unless a handler has. */
void seam_fill_take(seam *seam, const char *field, ndfc_value *value);

/* Shows the final values to observers. */
void seam_publish(const seam *seam);

/* Withdraws a call that is in flight. True if there was one and it may have reached its plugin.
 * Does nothing to a closed seam. */
bool seam_close(seam *seam);

bool hooks_want(const hooks *hooks, event_id event);   /* whether anyone would see it */
bool hooks_handle(const hooks *hooks, event_id event); /* whether any plugin subscribes */

/* A map whose keys are the names of the plugins that subscribe. */
ndfc_value *hooks_subscribers(const hooks *hooks, event_id event);

/* How many calls the plugin takes at once; 0 if it is down or gone. */
int64_t hooks_room(const hooks *hooks, const char *plugin);

/* The name of a required plugin that subscribes to `event` and not to `other`, or NULL. */
const char *hooks_required_for_only(const hooks *hooks, event_id event, event_id other);

ndfc_value *hooks_tools(const hooks *hooks); /* every plugin's, by plugin name */
bool hooks_have_tool(const hooks *hooks, const char *name);
const ndfc_value *hooks_adapter(const hooks *hooks, const char *platform); /* its manifest */

const ndfc_value *hooks_manifest(const hooks *hooks, const char *plugin); /* or NULL */

/* Whether the plugin is no member, but may be one of those that have yet to start. */
bool hooks_may_join(const hooks *hooks, const char *plugin);
bool hooks_are_incomplete(const hooks *hooks); /* whether any has yet to start */

typedef enum hooks_change {
    HOOKS_MEMBERS_CHANGED,  /* one has joined, or hooks_expect has changed its mind */
    HOOKS_SESSIONS_CHANGED, /* a plugin that has a say in how sessions start has joined or left */
    HOOKS_ADAPTER_JOINED,
    HOOKS_ADAPTER_RECONNECTED,
} hooks_change;

/* `platform` is the adapter's, and NULL for any other change. */
typedef void hooks_changed(void *context, hooks_change change, const char *platform);
void hooks_on_change(hooks *hooks, hooks_changed *changed, void *context);

#endif
