#include "hook/policy.h"

enum {
    /* The second try goes alone, so a second crash is this call's doing. */
    MAX_CRASHES = 2,
    /* More than the timeouts that trip the breaker, so a restarted process gets its chance. */
    MAX_FAILURES = 6,
    FIRST_PAUSE_MS = 250,
};

policy_ruling policy_decide(event_id event, bool required, hook_outcome outcome,
                            policy_tally *tally)
{
    const schema_shape *shape = &schema_events[event];
    if (event == EVENT_ON_TIMER || event == EVENT_ON_ERASE)
        return (policy_ruling){POLICY_POSTPONE};
    if (outcome == HOOK_ABSENT) {
        /* The outbox does its own waiting, and so does whoever calls the platform. The sender
         * of a command is told. */
        if (required && event != EVENT_DELIVER && event != EVENT_CALL_PLATFORM &&
            event != EVENT_CALL_COMMAND)
            return (policy_ruling){POLICY_REPEAT};
        return (policy_ruling){shape->direct ? POLICY_UNREACHED : POLICY_SKIP};
    }
    if (shape->effects)
        return (policy_ruling){POLICY_UNCERTAIN};

    tally->failures++;
    tally->crashes += outcome == HOOK_CRASHED;
    bool died = outcome == HOOK_CRASHED || outcome == HOOK_KILLED;
    if (!required)
        return (policy_ruling){died && tally->failures == 1 ? POLICY_REPEAT : POLICY_SKIP};
    if (tally->crashes >= MAX_CRASHES || tally->failures >= MAX_FAILURES)
        return (policy_ruling){POLICY_UNAVOIDABLE};
    if (died || outcome == HOOK_LATE)
        return (policy_ruling){POLICY_REPEAT};
    return (policy_ruling){POLICY_REPEAT, (int64_t)FIRST_PAUSE_MS << (tally->failures - 1)};
}
