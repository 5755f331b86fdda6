/* ndfc-host records */
#include "cli/client/lookup.h"
#include "cli/client/pages.h"
#include "cli/output/table.h"

static ndfc_value *record_row(const ndfc_value *record)
{
    const char *error = ndfc_get_text(record, "error");
    return NDFC_LIST(table_time(record, "time"), table_field(record, "stream_id"),
                     table_field(record, "message_id"), table_field(record, "status"),
                     table_field(record, "retry_count"),
                     *error ? ndfc_textf("(%s)", error)
                            : table_message(ndfc_get(record, "message")));
}

static const table record_table = {
    (const char *const[]){"TIME", "STREAM", "MESSAGE", "STATUS", "RETRIES", "TEXT OR ERROR", NULL},
    record_row,
    "No records.",
};

static cli_exit run(cli_call *call)
{
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    return table_show_take(call, &record_table,
                           pages_list_take(call, "records", lookup_filters(call)));
}

static const cli_flag flags[] = {
    {"stream", CLI_TEXT, "STREAM", "Only this conversation's"},
    {"status", CLI_TEXT, "PENDING|PASS|FAIL", "Only these"},
    {"limit", CLI_NUMBER, "N", "How many (50)"},
    {0},
};

const cli_command cli_records = {
    .name = "records",
    .summary = "List what became of each attempt to answer",
    .details = "The latest comes first. `ndfc-host unanswered` has those that still need you.",
    .flags = flags,
    .json = true,
    .run = run,
};
