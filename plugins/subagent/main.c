/* subagent: asks a cheap model whether the bot should answer. With no clear verdict it says
 * yes, or no where the host asks for `silent_on_failure`. */
#include <string.h>

#include <ndfc.h>

#include "plugins/kit/options.h"
#include "plugins/subagent/question.h"
#include "plugins/subagent/verdict.h"

enum {
    WEIGHT = 50,
    MAX_WAITING = 16384,
    /* The host gives up on the model first, so that the trace names the real cause. */
    DEADLINE_MARGIN_MS = 5000,
};

typedef struct subagent {
    size_t failed;
    size_t unusable;
} subagent;

static ndfc_answer decide_take(ndfc_call *call, bool proceed, ndfc_value *reason)
{
    ndfc_change_take(call, "proceed", ndfc_bool(proceed));
    ndfc_change_take(call, "reason", reason);
    return ndfc_success(call);
}

static ndfc_answer decide_unjudged_take(ndfc_call *call, const char *problem, ndfc_value *detail)
{
    bool is_silent = ndfc_get_bool(ndfc_params(call), "silent_on_failure");
    ndfc_value *reason =
        ndfc_textf("%s, so %s: %s", problem,
                   is_silent ? "the bot stays silent" : "the turn proceeds", ndfc_as_text(detail));
    ndfc_free(detail);
    return decide_take(call, !is_silent, reason);
}

static ndfc_answer decide(ndfc_call *call, const verdict *verdict)
{
    subagent *self = ndfc_context(ndfc_plugin_of(call));
    if (verdict->kind != VERDICT_UNUSABLE) {
        bool yes = verdict->kind == VERDICT_YES;
        return decide_take(
            call, yes,
            ndfc_textf("the sub-agent says %s: %s", yes ? "yes" : "no", verdict->reason));
    }
    self->unusable++;
    return decide_unjudged_take(call, "the sub-agent's answer is unusable",
                                ndfc_textf("\"%s\"", verdict->reason));
}

static void answered(void *context, const ndfc_value *answer, const char *error)
{
    ndfc_call *call = context;
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    subagent *self = ndfc_context(plugin);
    if (strcmp(ndfc_error_code(plugin), NDFC_CODE_OVERTAKEN) == 0) {
        ndfc_pass(call);
        return;
    }
    if (error) {
        self->failed++;
        decide_unjudged_take(call, "the sub-agent failed", ndfc_text(error));
    } else {
        verdict verdict = verdict_read(ndfc_get_text(answer, "text"));
        decide(call, &verdict);
    }
    /* A model that keeps failing is the host's trouble, and no fault of this plugin's. */
    if (self->failed || self->unusable)
        ndfc_report(plugin, "ok", "left unjudged: %zu failed, %zu unusable", self->failed,
                    self->unusable);
}

static ndfc_answer ask(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    if (!ndfc_get_bool(ndfc_config(plugin), "enabled"))
        return ndfc_pass(call);
    ndfc_value *setup = ndfc_copy(ndfc_setup(plugin));
    ndfc_set(setup, "config", ndfc_config(plugin));
    ndfc_value *question = question_build(setup, ndfc_params(call));
    ndfc_free(setup);
    ndfc_ask_take(plugin, "complete", question, answered, call);
    return ndfc_defer(call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *config = ndfc_config(plugin);
    if (!ndfc_set_anywhere(plugin, "enabled"))
        return ndfc_pass(call);
    ndfc_subscription *gate = ndfc_on(plugin, "preprocess", WEIGHT, ask);
    ndfc_only_fields(gate, ndfc_set_anywhere(plugin, "max_context_messages")
                               ? "chat_type unreads fresh focus silent_on_failure history"
                               : "chat_type unreads fresh focus silent_on_failure");
    ndfc_deadline(gate,
                  (int)(ndfc_get_float(config, "timeout_seconds") * 1000) + DEADLINE_MARGIN_MS);
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"enabled", ndfc_bool(true), "Off, whatever the dice did not let through proceeds as well.",
         .by_chat = true},
        {"task_name", ndfc_text("actor"), "TASK in [model.TASK]. A small, cheap model is enough.",
         .by_chat = true, .means = "task"},
        {"request_name", ndfc_text("neo_default_chatter:preprocess:sub_agent_decision"),
         "The label of its requests in logs and traces."},
        {"max_context_messages", ndfc_int(8), "How many earlier messages it reads.", 0, 1000,
         .by_chat = true},
        {"max_unread_messages", ndfc_int(10), "How many of the latest unread messages it reads.", 1,
         1000, .by_chat = true},
        {"decision_temperature", ndfc_float(0.2), "Lower gives steadier verdicts.", 0, 2,
         .by_chat = true},
        {"timeout_seconds", ndfc_float(30), "After this long with no verdict, the gate has failed.",
         0.1, 600},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    subagent self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("subagent", &self);
    ndfc_manifest_take(plugin, "description",
                       ndfc_text("Asks a model whether a message calls for an answer."));
    ndfc_manifest_take(plugin, "section", ndfc_text("plugin.preprocess_sub_agent"));
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(MAX_WAITING));
    declare_options(plugin);
    ndfc_on_start(plugin, start);
    return ndfc_run(plugin);
}
