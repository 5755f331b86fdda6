/* The one failure policy: what follows when a handler is absent, late, dead, or answers wrongly. */
#ifndef HOST_HOOK_POLICY_H
#define HOST_HOOK_POLICY_H

#include "hook/hooks.h"

/* One call's troubles so far. */
typedef struct policy_tally {
    int failures; /* of calls that reached the plugin */
    int crashes;
} policy_tally;

typedef enum policy_action {
    POLICY_SKIP,      /* go on without this handler */
    POLICY_REPEAT,    /* make the call again */
    POLICY_POSTPONE,  /* end the seam as SEAM_UNCERTAIN; its caller tries again later */
    POLICY_UNREACHED, /* the rest end the seam, with the seam_failure of the same name */
    POLICY_UNCERTAIN,
    POLICY_UNAVOIDABLE,
} policy_action;

typedef struct policy_ruling {
    policy_action action;
    int64_t delay_ms; /* before a repeat */
} policy_ruling;

/* HOOK_ANSWERED here means an answer that was an error, or was refused. */
policy_ruling policy_decide(event_id event, bool required, hook_outcome outcome,
                            policy_tally *tally);

#endif
