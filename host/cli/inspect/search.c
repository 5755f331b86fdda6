/* ndfc-host search */
#include <ndfc/text.h>

#include "cli/client/lookup.h"
#include "cli/output/table.h"

static ndfc_value *result_row(const ndfc_value *result)
{
    const ndfc_value *message = ndfc_get(result, "message");
    return NDFC_LIST(table_field(result, "stream_id"), table_field(message, "id"),
                     table_time(message, "time"), table_message(message));
}

static const table result_table = {
    (const char *const[]){"STREAM", "MESSAGE", "TIME", "TEXT", NULL},
    result_row,
    "No message matches.",
};

static cli_exit run(cli_call *call)
{
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    ndfc_value *params = lookup_filters(call);
    ndfc_set_take(params, "query", ndfc_text_take(ndfc_text_join(call->arguments, " ")));
    return table_show_take(call, &result_table, lookup_take(call, "search", params));
}

static const cli_flag flags[] = {
    {"stream", CLI_TEXT, "ID", "Only this conversation's"},
    {"limit", CLI_NUMBER, "N", "How many (50; at most 500)"},
    {0},
};

const cli_command cli_search = {
    .name = "search",
    .arguments = "WORDS...",
    .summary = "Find messages by their words, the best first",
    .least = 1,
    .most = CLI_ANY,
    .flags = flags,
    .json = true,
    .run = run,
};
