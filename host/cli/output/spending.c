#include "cli/output/spending.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "cli/output/display.h"
#include "cli/output/table.h"

static display_word count_of(const ndfc_value *sum, const char *key)
{
    return display_count(ndfc_get_int(sum, key), "", "");
}

static display_word cost_of(const ndfc_value *sum)
{
    return display_money(ndfc_get_float(sum, "cost"));
}

/* The first field of a sum names what it is the sum of. */
static ndfc_value *sum_row(const ndfc_value *sum)
{
    return NDFC_LIST(ndfc_share(ndfc_at(sum, 0)), ndfc_text(count_of(sum, "calls").text),
                     ndfc_text(count_of(sum, "prompt_tokens").text),
                     ndfc_text(count_of(sum, "cached_tokens").text),
                     ndfc_text(count_of(sum, "completion_tokens").text),
                     ndfc_text(ndfc_get(sum, "cost") ? cost_of(sum).text : "no price"));
}

static void print_table(const char *heading, const ndfc_value *sums)
{
    const char *const headings[] = {heading, "CALLS", "TOKENS IN", "CACHED", "OUT", "COST", NULL};
    if (!ndfc_count(sums))
        return;
    table_print(&(table){headings, sum_row, ""}, sums);
    putchar('\n');
}

/* Says what the total's cost leaves out, and how much of it is a guess. */
static void add_doubts(ndfc_buffer *line, const ndfc_value *total)
{
    int64_t unpriced = ndfc_get_int(total, "unpriced_calls");
    int64_t estimated = ndfc_get_int(total, "estimated_calls");
    if (unpriced && ndfc_get(total, "cost"))
        ndfc_buffer_printf(line, "; %s had no price",
                           display_count(unpriced, "call", "calls").text);
    if (estimated)
        ndfc_buffer_printf(line, "; the tokens of %s are estimated",
                           display_count(estimated, "call", "calls").text);
}

void spending_print_tables(const ndfc_value *costs)
{
    const ndfc_value *total = ndfc_get(costs, "total");
    if (!ndfc_get_int(total, "calls")) {
        puts("No model calls in this time.");
        return;
    }
    print_table("DAY", ndfc_get(costs, "days"));
    print_table("TASK", ndfc_get(costs, "tasks"));
    print_table("CONVERSATION", ndfc_get(costs, "conversations"));

    ndfc_buffer line = {0};
    ndfc_buffer_printf(&line, "In all %s",
                       display_count(ndfc_get_int(total, "tokens"), "token", "tokens").text);
    if (ndfc_get(total, "cost"))
        ndfc_buffer_printf(&line, ", which cost %s", cost_of(total).text);
    add_doubts(&line, total);
    printf("%s.\n", line.data);
    if (!ndfc_get(total, "cost"))
        puts("For money, set price_in and price_out in each [model.TASK].");
    free(line.data);
}

char *spending_describe_totals(const ndfc_value *costs)
{
    const ndfc_value *total = ndfc_get(costs, "total");
    const ndfc_value *today = ndfc_get(costs, "today");
    if (!ndfc_get(total, "cost"))
        return NULL;
    ndfc_buffer line = {0};
    if (ndfc_get(today, "cost"))
        ndfc_buffer_printf(&line, "%s today, ", cost_of(today).text);
    ndfc_buffer_printf(&line, "%s in all", cost_of(total).text);
    add_doubts(&line, total);
    ndfc_buffer_add_text(&line, " (see `costs`)");
    return line.data;
}

char *spending_describe_each(const ndfc_value *sums, const char *key)
{
    ndfc_buffer line = {0};
    for (size_t i = 0; i < ndfc_count(sums); i++) {
        const ndfc_value *sum = ndfc_at(sums, i);
        if (!ndfc_get(sum, "cost"))
            continue;
        ndfc_buffer_join(&line, ", ", ndfc_get_text(sum, key));
        ndfc_buffer_join(&line, " ", cost_of(sum).text);
    }
    return line.data;
}
