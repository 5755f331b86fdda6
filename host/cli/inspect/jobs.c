/* ndfc-host jobs: what plugins have scheduled. */
#include <ndfc/json.h>

#include "cli/client/lookup.h"
#include "cli/client/pages.h"
#include "cli/client/remote.h"
#include "cli/output/display.h"
#include "cli/output/table.h"

static ndfc_value *job_row(const ndfc_value *job)
{
    const ndfc_value *data = ndfc_get(job, "data");
    return NDFC_LIST(table_time(job, "due"), table_field(job, "name"), table_field(job, "key"),
                     table_field(job, "stream_id"), table_field(job, "sender_id"),
                     table_field(job, "cron"), table_field(job, "tries"),
                     data ? ndfc_text_take(ndfc_json_write(data, NDFC_JSON_COMPACT))
                          : ndfc_text(""));
}

static const table job_table = {
    (const char *const[]){"DUE", "PLUGIN", "KEY", "STREAM", "SENDER", "CRON", "FAILURES", "DATA",
                          NULL},
    job_row,
    "No jobs.",
};

static cli_exit list(cli_call *call)
{
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    ndfc_value *params = NDFC_MAP({"name", ndfc_share(ndfc_get(call->flags, "plugin"))},
                                  {"stream_id", ndfc_share(ndfc_get(call->flags, "stream"))},
                                  {"sender_id", ndfc_share(ndfc_get(call->flags, "sender"))});
    return table_show_take(call, &job_table, pages_list_take(call, "jobs", params));
}

static cli_exit cancel(cli_call *call)
{
    const char *plugin = cli_argument(call, 0);
    const char *key = cli_argument(call, 1);
    if (!*plugin || !*key)
        return cli_misuse(call, "PLUGIN and KEY must not be empty");
    ndfc_value *params = NDFC_MAP({"name", ndfc_text(plugin)}, {"key", ndfc_text(key)});
    ndfc_value *found = remote_ask_take(call, "jobs", ndfc_copy(params));
    ndfc_value *answer =
        ndfc_count(found) ? remote_ask_take(call, "schedule", ndfc_copy(params)) : NULL;
    if (found && !ndfc_count(found))
        cli_fail("%s has no job \"%s\"; `ndfc-host jobs` lists them", plugin, key);
    ndfc_value *cancelled = answer ? ndfc_share(ndfc_at(found, 0)) : NULL;
    ndfc_free(answer);
    ndfc_free(found);
    ndfc_free(params);
    return cli_done_take(call, cancelled, "Cancelled the job \"%s\" of %s.", key, plugin);
}

static const cli_flag flags[] = {
    {"plugin", CLI_TEXT, "NAME", "Only this plugin's"},
    {"stream", CLI_TEXT, "STREAM", "Only this conversation's"},
    {"sender", CLI_TEXT, "SENDER", "Only this person's"},
    {"limit", CLI_NUMBER, "N", "How many (50)"},
    {0},
};

const cli_command cli_jobs = {
    .name = "jobs",
    .summary = "List what plugins have scheduled, such as reminders",
    .details = "The soonest comes first. One that is overdue waits for its plugin, or has failed "
               "and will\n"
               "be tried again; `ndfc-host why STREAM` says how it failed.",
    .flags = flags,
    .json = true,
    .run = list,
};

const cli_command cli_jobs_cancel = {
    .name = "jobs cancel",
    .arguments = "PLUGIN KEY",
    .summary = "Cancel a job",
    .details = "A plugin that sets its job at each start will set it again.",
    .least = 2,
    .most = 2,
    .json = true,
    .run = cancel,
};
