#include "check/model_check.h"

#include <ndfc/text.h>

#include "chat/conversation/bill.h"
#include "proto/secret.h"

void model_check_find(model_check *check, const char *name, finding_result result,
                      const char *advice, const char *format, ...)
{
    static const char *const results[] = {
        [FINDING_OK] = "ok",
        [FINDING_NOTE] = "note",
        [FINDING_FAILED] = "failed",
    };
    va_list arguments;
    va_start(arguments, format);
    ndfc_value *text = ndfc_text_take(ndfc_vformat(format, arguments));
    va_end(arguments);
    ndfc_value *finding =
        NDFC_MAP({"check", ndfc_text(name)}, {"result", ndfc_text(results[result])}, {"text", text},
                 {"advice", ndfc_text(advice)});
    ndfc_replace_take(&finding, secret_redact_value(finding));
    if (check->made)
        check->made(finding);
    ndfc_push_take(check->findings, finding);
}

const char *model_check_usual_advice(const fault *fault)
{
    if (!fault->status)
        return "Check base_url, and that the server runs. A slow one needs more timeout_seconds.";
    if (fault->blames_key)
        return MODEL_CHECK_KEY_ADVICE;
    if (fault->kind == FAULT_QUOTA || fault->kind == FAULT_RATE_LIMIT)
        return "The account is out of credit or over a limit. Top it up, or try again later.";
    return NULL;
}

ndfc_value *model_check_message_take(const char *role, ndfc_value *content)
{
    return NDFC_MAP({"role", ndfc_text(role)}, {"content", content});
}

static void check_usage(model_check *check)
{
    const ndfc_value *bill = probe_bill(check->probe);
    ndfc_value *cost = bill_total_cost(bill);
    if (ndfc_get_bool(ndfc_last(bill), "estimated"))
        model_check_find(check, "usage", FINDING_NOTE, NULL,
                         "It reports no tokens, so limits and costs go by the host's estimate.");
    else
        model_check_find(check, "usage", FINDING_OK,
                         cost ? NULL : "To see money too, set price_in and price_out.",
                         "It reports the tokens that it uses.");
    ndfc_free(cost);
}

static void list_workarounds(model_check *check)
{
    ndfc_value *status = probe_status(check->probe);
    const ndfc_value *workarounds = ndfc_get(status, "workarounds");
    for (size_t i = 0; i < ndfc_count(workarounds); i++)
        model_check_find(check, "adapted", FINDING_NOTE, NULL, "It %s.",
                         ndfc_as_text(ndfc_at(workarounds, i)));
    ndfc_free(status);
}

static ndfc_value *sum_up(const model_check *check)
{
    const ndfc_value *bill = probe_bill(check->probe);
    int64_t tokens = 0;
    for (size_t i = 0; i < ndfc_count(bill); i++)
        tokens += ndfc_get_int(ndfc_get(ndfc_at(bill, i), "usage"), "total_tokens");
    return NDFC_MAP({"task", ndfc_text(check->task->task)},
                    {"works", ndfc_bool(!ndfc_find(check->findings, "result", "failed"))},
                    {"findings", ndfc_share(check->findings)},
                    {"calls", ndfc_int((int64_t)ndfc_count(bill))}, {"tokens", ndfc_int(tokens)},
                    {"cost", bill_total_cost(bill)});
}

ndfc_value *model_check_run(const config *config, const model_config *task, finding_made *made)
{
    model_check check = {config, task, probe_new(config), ndfc_list(), made};
    if (config_task_transcribes(config, task)) {
        model_check_hearing(&check);
    } else if (config_task_embeds(config, task)) {
        model_check_embedding(&check);
        list_workarounds(&check);
    } else if (model_check_endpoint(&check)) {
        model_check_tools(&check);
        model_check_pictures(&check);
        model_check_caching(&check);
        check_usage(&check);
        list_workarounds(&check);
    }
    ndfc_value *report = sum_up(&check);
    probe_free(check.probe);
    ndfc_free(check.findings);
    ndfc_free(check.urls);
    return report;
}
