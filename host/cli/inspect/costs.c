/* ndfc-host costs */
#include "cli/client/lookup.h"
#include "cli/output/display.h"
#include "cli/output/spending.h"

static cli_exit run(cli_call *call)
{
    if (ndfc_has(call->flags, "days") && !ndfc_get_int(call->flags, "days"))
        return cli_misuse(call, "--days must be 1 or more");
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    ndfc_value *params = lookup_filters(call);
    ndfc_set(params, "days", ndfc_get(call->flags, "days"));
    ndfc_value *costs = lookup_take(call, "costs", params);
    if (!costs)
        return CLI_FAILED;
    if (call->json)
        display_json(costs);
    else
        spending_print_tables(costs);
    ndfc_free(costs);
    return CLI_OK;
}

static const cli_flag flags[] = {
    {"days", CLI_NUMBER, "N", "How many days, today included (30)"},
    {"stream", CLI_TEXT, "STREAM", "Only this conversation's"},
    {"limit", CLI_NUMBER, "N", "How many conversations (50; at most 500)"},
    {0},
};

const cli_command cli_costs = {
    .name = "costs",
    .summary = "Show tokens and money by day, task and conversation",
    .details = "Money is in the currency of price_in and price_out in each [model.TASK].",
    .flags = flags,
    .json = true,
    .run = run,
};
