/* ndfc-host status */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include <ndfc/text.h>

#include "cli/client/remote.h"
#include "cli/output/display.h"
#include "cli/output/spending.h"
#include "cli/output/table.h"

enum {
    LABEL_COLUMNS = 10
};

static ndfc_value *plugin_row(const ndfc_value *plugin)
{
    ndfc_buffer note = {0};
    if (ndfc_get_bool(plugin, "required"))
        ndfc_buffer_add_text(&note, "required");
    if (!ndfc_is(plugin, "health", "ok"))
        ndfc_buffer_join(&note, "; ", ndfc_get_text(plugin, "health"));
    ndfc_buffer_join(&note, "; ", ndfc_get_text(plugin, "detail"));
    ndfc_buffer_join(&note, "; ", ndfc_get_text(plugin, "last_error"));
    ndfc_buffer_join(&note, "; ", ndfc_get_text(plugin, "version"));
    ndfc_buffer_join(&note, "; ", ndfc_get_text(plugin, "description"));
    display_word latency = display_span(ndfc_get_float(plugin, "latency_ms") / 1000);
    return NDFC_LIST(table_field(plugin, "name"), table_field(plugin, "state"),
                     ndfc_get_int(plugin, "pid") ? table_field(plugin, "pid") : ndfc_text(""),
                     table_field(plugin, "restarts"), table_field(plugin, "calls"),
                     table_field(plugin, "failures"),
                     ndfc_text(ndfc_get_int(plugin, "calls") ? latency.text : ""),
                     ndfc_text_take(ndfc_buffer_finish(&note)));
}

static const table plugin_table = {
    (const char *const[]){"PLUGIN", "STATE", "PID", "RESTARTS", "CALLS", "FAILED", "MEAN", "NOTE",
                          NULL},
    plugin_row,
    "No plugins.",
};

static ndfc_value *model_row(const ndfc_value *model)
{
    ndfc_buffer note = {0};
    double pause = ndfc_get_float(model, "paused_seconds");
    if (pause > 0)
        ndfc_buffer_printf(&note, "paused for %s", display_span(pause).text);
    ndfc_buffer_join(&note, "; ", ndfc_get_text(model, "last_error"));
    return NDFC_LIST(
        table_field(model, "task"),
        ndfc_get_bool(model, "rehearsal") ? ndfc_text("(rehearsal)") : table_field(model, "model"),
        table_field(model, "in_flight"), table_field(model, "waiting"), table_field(model, "calls"),
        table_field(model, "failures"), ndfc_text_take(ndfc_buffer_finish(&note)));
}

static const table model_table = {
    (const char *const[]){"TASK", "MODEL", "IN FLIGHT", "WAITING", "CALLS", "FAILED", "NOTE", NULL},
    model_row,
    "No models.",
};

/* NULL prints nothing. */
static void print_line_take(const char *label, char *text)
{
    if (!text)
        return;
    display_print(stdout, STYLE_FAINT, "%-*s", LABEL_COLUMNS, label);
    display_paragraph(stdout, STYLE_PLAIN, LABEL_COLUMNS, text);
    free(text);
}

static void print_costs(const ndfc_value *costs)
{
    print_line_take("Cost", spending_describe_totals(costs));
    print_line_take("  by day", spending_describe_each(ndfc_get(costs, "days"), "day"));
    print_line_take("  by task", spending_describe_each(ndfc_get(costs, "tasks"), "task"));
    print_line_take("  today",
                    spending_describe_each(ndfc_get(costs, "conversations"), "stream_id"));
}

/* Prints counts such as "12 replied, 3 refused", followed by `advice`, unless there are none. */
static void print_tally(const char *label, const ndfc_value *counts, const char *advice)
{
    ndfc_buffer line = {0};
    for (size_t i = 0; i < ndfc_count(counts); i++) {
        const char *name = ndfc_key_at(counts, i);
        ndfc_buffer_join(&line, ", ",
                         display_count(ndfc_as_int(ndfc_at(counts, i)), name, name).text);
    }
    if (line.size)
        ndfc_buffer_join(&line, " ", advice);
    print_line_take(label, line.data);
}

static char *describe_vectors(const ndfc_value *vectors)
{
    if (!vectors)
        return NULL;
    ndfc_buffer line = {0};
    int64_t waiting = ndfc_get_int(vectors, "waiting");
    int64_t passed_over = ndfc_get_int(vectors, "passed_over");
    if (waiting)
        ndfc_buffer_printf(&line, "%s to embed", display_count(waiting, "text", "texts").text);
    else
        ndfc_buffer_add_text(&line, ndfc_is(vectors, "state", "ready") ? "up to date" : "none due");
    if (passed_over)
        ndfc_buffer_printf(&line, "; the model failed on %s",
                           display_count(passed_over, "text", "texts").text);
    if (ndfc_is(vectors, "state", "down") || ndfc_is(vectors, "state", "slow"))
        ndfc_buffer_printf(&line, "; the model is %s, so search goes by words alone",
                           ndfc_get_text(vectors, "state"));
    return ndfc_buffer_finish(&line);
}

static void print_chat(const ndfc_value *chat)
{
    display_print(stdout, STYLE_FAINT, "%-*s", LABEL_COLUMNS, "Now");
    printf("%s active, %s unread\n",
           display_count(ndfc_get_int(chat, "active"), "conversation", "conversations").text,
           display_count(ndfc_get_int(chat, "waiting"), "message", "messages").text);
    print_tally("Turns", ndfc_get(chat, "turns"), "");
    display_print(stdout, STYLE_FAINT, "%-*s", LABEL_COLUMNS, "Tokens");
    puts(display_count(ndfc_get_int(chat, "tokens"), "", "").text);
    print_costs(ndfc_get(chat, "costs"));
    print_line_take("Vectors", describe_vectors(ndfc_get(chat, "vectors")));
    print_tally("Not sent", ndfc_get(chat, "replies"), "(see `drafts` and `outbox`)");
    print_tally("Records", ndfc_get(chat, "records"), "(see `records`)");
    int64_t unindexed = ndfc_get_int(chat, "unindexed");
    if (unindexed)
        print_line_take("Search", ndfc_format("%s still to be indexed",
                                              display_count(unindexed, "text", "texts").text));
    if (*ndfc_get_text(chat, "store_error"))
        display_print(stdout, STYLE_BAD, "The database cannot be written: %s\n",
                      ndfc_get_text(chat, "store_error"));
}

static void print_commands(const ndfc_value *plugins)
{
    ndfc_buffer line = {0};
    for (size_t i = 0; i < ndfc_count(plugins); i++) {
        const ndfc_value *plugin = ndfc_at(plugins, i);
        char *names = ndfc_text_join(ndfc_get(plugin, "commands"), ", ");
        if (*names)
            ndfc_buffer_printf(&line, "%s%s (%s)", line.size ? "; " : "", names,
                               ndfc_get_text(plugin, "name"));
        free(names);
    }
    print_line_take("Commands", line.data);
}

static ndfc_value *trouble_row(const ndfc_value *trouble)
{
    double lasted = (double)time(NULL) - ndfc_get_float(trouble, "since");
    return NDFC_LIST(table_field(trouble, "kind"), table_field(trouble, "subject"),
                     table_field(trouble, "state"),
                     ndfc_text(display_span(lasted > 1 ? lasted : 1).text),
                     table_field(trouble, "detail"));
}

static const table trouble_table = {
    (const char *const[]){"TROUBLE", "WITH", "STATE", "FOR", "DETAIL", NULL},
    trouble_row,
    "No troubles.",
};

static void print_status(const ndfc_value *status)
{
    bool ready = ndfc_get_bool(status, "ready");
    display_print(stdout, STYLE_STRONG, "ndfc-host %s", ndfc_get_text(status, "version"));
    display_print(stdout, ready ? STYLE_GOOD : STYLE_WARNING, " is %s",
                  ready ? "ready" : "starting");
    printf(" (pid %" PRId64 ", up %s)\n\n", ndfc_get_int(status, "pid"),
           display_span(ndfc_get_float(status, "uptime_seconds")).text);
    if (ndfc_count(ndfc_get(status, "troubles"))) {
        table_print(&trouble_table, ndfc_get(status, "troubles"));
        putchar('\n');
    }
    table_print(&plugin_table, ndfc_get(status, "plugins"));
    putchar('\n');
    table_print(&model_table, ndfc_get(status, "models"));
    putchar('\n');
    print_commands(ndfc_get(status, "plugins"));
    print_chat(ndfc_get(status, "chat"));
}

static cli_exit run(cli_call *call)
{
    ndfc_value *status = remote_ask_take(call, "status", NULL);
    if (!status)
        return CLI_FAILED;
    if (call->json)
        display_json(status);
    else
        print_status(status);
    ndfc_free(status);
    return CLI_OK;
}

const cli_command cli_status = {
    .name = "status",
    .summary = "Show the running host, its plugins and its models",
    .json = true,
    .run = run,
};
