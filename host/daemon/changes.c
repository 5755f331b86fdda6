/* `set_settings`: one request at a time is checked, tried on the plugins, and only then written. So
 * whenever the host ends, the files hold settings with which the plugins have started. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include <utlist.h>

#include "base/log.h"
#include "config/problems.h"
#include "daemon/proposal.h"

enum {
    MOST_WAITING = 64,
    UNHEARD_MS = 30 * 1000,
};

typedef struct change {
    control_request *request;
    int asker; /* its pid, or 0 */
    ndfc_value *params;
    struct change *next;
} change;

struct changes {
    host *host;
    change *queue; /* The first is the one being handled. */
    bool is_busy;
    bool wants_reload;

    /* These belong to the change being handled. */
    config_candidate candidate;
    ndfc_value *warnings;
    ndfc_value *refusal;
    bool was_kept;

    /* A trial may restart the plugin that asked for it, which then asks again. Were a refused
     * change tried again, it would restart that plugin again, for ever. So such a refusal waits
     * here for the repeat, as {params, refusal, until_us}. */
    ndfc_value *unheard;
};

static void advance(void *context);

static bool is_stopping(const changes *changes)
{
    return changes->host->state >= HOST_DRAINING;
}

static bool has_exited(int pid)
{
    return pid > 0 && kill(pid, 0) != 0 && errno == ESRCH;
}

/* Returns the refusal that is kept for this change, or NULL, and drops those that are too old. An
 * asker with no pid has already hung up and will not hear it either, so in that case the refusal
 * stays in the list. */
static ndfc_value *take_unheard(changes *changes, const change *change)
{
    ndfc_value *refusal = NULL;
    ndfc_value *others = ndfc_list();
    for (size_t i = 0; i < ndfc_count(changes->unheard); i++) {
        const ndfc_value *each = ndfc_at(changes->unheard, i);
        if (ndfc_get_int(each, "until_us") < clock_ticks_us(changes->host->clock))
            continue;
        bool is_repeat = !refusal && ndfc_equal(ndfc_get(each, "params"), change->params);
        if (is_repeat)
            refusal = ndfc_share(ndfc_get(each, "refusal"));
        if (!is_repeat || !change->asker)
            ndfc_push(others, each);
    }
    ndfc_replace_take(&changes->unheard, others);
    return refusal;
}

static void refuse(changes *changes, const change *change)
{
    const ndfc_value *refusal = changes->refusal;
    if (has_exited(change->asker)) {
        int64_t until_us = clock_ticks_us(changes->host->clock) + (int64_t)UNHEARD_MS * 1000;
        ndfc_push_take(changes->unheard, NDFC_MAP({"params", ndfc_share(change->params)},
                                                  {"refusal", ndfc_share(refusal)},
                                                  {"until_us", ndfc_int(until_us)}));
    }
    if (ndfc_get_bool(change->params, "explain"))
        control_answer_take(change->request,
                            NDFC_MAP({"problems", ndfc_share(ndfc_get(refusal, "problems"))}));
    else
        control_refuse(change->request, "%s", ndfc_get_text(refusal, "error"));
}

static void clear_attempt(changes *changes)
{
    candidate_clear(&changes->candidate);
    ndfc_replace_take(&changes->warnings, NULL);
    ndfc_replace_take(&changes->refusal, NULL);
    changes->was_kept = false;
}

static void answer_first(changes *changes)
{
    change *change = changes->queue;
    if (changes->was_kept)
        control_answer_take(change->request, NDFC_MAP({"warnings", ndfc_share(changes->warnings)}));
    else if (is_stopping(changes))
        control_refuse_with_code(change->request, NDFC_CODE_AGAIN, "the host is stopping");
    else
        refuse(changes, change);
    changes->queue = change->next;
    ndfc_free(change->params);
    free(change);
    clear_attempt(changes);
}

static bool keep(void *context)
{
    changes *changes = context;
    ndfc_error error;
    if (is_stopping(changes) || candidate_is_outdated(&changes->candidate))
        return false;
    if (!candidate_save(&changes->candidate, &error)) {
        changes->refusal = proposal_refusal_take(problem_new("file", "", "", error.text), NULL);
        return false;
    }
    settings_apply_take(changes->host, changes->candidate.config);
    changes->candidate.config = NULL;
    changes->was_kept = true;
    return true;
}

static void on_trial_ended(void *context, const ndfc_value *failure)
{
    changes *changes = context;
    if (failure && !is_stopping(changes)) {
        log_warning("the old settings are kept: %s", ndfc_get_text(failure, "text"));
        const ndfc_value *asked = ndfc_get(changes->queue->params, "changes");
        changes->refusal = proposal_refusal_take(problem_of_plugin(failure, asked), NULL);
    }
    /* If the change was neither kept nor refused, a file was edited by hand during the trial. The
     * change then starts over from the edited file. */
    if (changes->was_kept || changes->refusal)
        answer_first(changes);
    else
        clear_attempt(changes);
    advance(changes);
}

/* Returns true if the first change in the queue is now on trial, and false if it can be answered at
 * once. */
static bool begin_trial(changes *changes)
{
    static const trial_handlers handlers = {keep, on_trial_ended};
    const ndfc_value *params = changes->queue->params;
    if (is_stopping(changes))
        return false;
    changes->warnings = ndfc_list();
    changes->refusal = take_unheard(changes, changes->queue);
    if (!changes->refusal)
        changes->refusal =
            proposal_make(changes->host, params, &changes->candidate, changes->warnings);
    if (changes->refusal)
        return false;
    candidate_retire_variables(&changes->candidate);
    /* Only a client that wants explanations is expected to ask again if it is restarted. */
    int waiter = ndfc_get_bool(params, "explain") ? 0 : changes->queue->asker;
    supervisor_try(changes->host->supervisor, changes->candidate.config, waiter, changes->warnings,
                   &handlers, changes);
    return true;
}

static void advance(void *context)
{
    changes *changes = context;
    changes->is_busy = false;
    if (changes->wants_reload) {
        changes->wants_reload = false;
        settings_reload(changes->host);
    }
    while (changes->queue && !changes->is_busy) {
        changes->is_busy = supervisor_await_bundled(changes->host->supervisor, advance, changes) ||
                           begin_trial(changes);
        if (!changes->is_busy)
            answer_first(changes);
    }
}

static void set_settings(void *context, control_request *request, const ndfc_value *params)
{
    changes *changes = context;
    int count = 0;
    change *change;
    LL_COUNT(changes->queue, change, count);
    if (count >= MOST_WAITING) {
        control_refuse_with_code(request, NDFC_CODE_AGAIN,
                                 "try again: too many changes of the settings are waiting");
        return;
    }
    settings_open_stamps(changes->host);
    change = ndfc_alloc(sizeof *change);
    *change = (struct change){request, control_request_pid(request), ndfc_share(params)};
    LL_APPEND(changes->queue, change);
    if (!changes->is_busy)
        advance(changes);
}

bool changes_put_off_reload(changes *changes)
{
    changes->wants_reload = changes->is_busy;
    return changes->is_busy;
}

changes *changes_offer(host *host)
{
    changes *changes = ndfc_alloc(sizeof *changes);
    changes->host = host;
    changes->unheard = ndfc_list();
    control_add(host->control, "set_settings", set_settings, changes);
    return changes;
}

void changes_free(changes *changes)
{
    if (!changes)
        return;
    ndfc_free(changes->unheard);
    free(changes);
}
