/* ndfc-host replay */
#include "replay/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/paths.h"
#include "cli/client/lookup.h"
#include "cli/input.h"
#include "cli/output/explain.h"
#include "cli/output/table.h"

static void print_difference(const ndfc_value *difference, bool with_heading)
{
    const ndfc_value *message = ndfc_get(difference, "message");
    const char *recorded = ndfc_get_text(difference, "recorded");
    const char *replayed = ndfc_get_text(difference, "replayed");
    if (with_heading) {
        ndfc_value *said = table_message(message);
        char *text = display_excerpt(ndfc_as_text(said), 70);
        display_print(stdout, STYLE_STRONG, "%s  turn %" PRId64 "  %s\n",
                      display_time(ndfc_get_float(difference, "time")).text,
                      ndfc_get_int(difference, "trace_id"), text);
        free(text);
        ndfc_free(said);
    }
    explain_line(STYLE_STRONG, "changed", "the %s",
                 ndfc_is(difference, "kind", "unanswered") ? "decision"
                                                           : ndfc_get_text(difference, "kind"));
    explain_line(STYLE_BAD, "was", "%s", *recorded ? recorded : "(nothing)");
    explain_line(STYLE_GOOD, "would be", "%s", *replayed ? replayed : "(nothing)");
}

static void print_result(const ndfc_value *result)
{
    const ndfc_value *differences = ndfc_get(result, "differences");
    const ndfc_value *notes = ndfc_get(result, "notes");
    int64_t changed = 0;
    int64_t last_trace = 0;
    for (size_t i = 0; i < ndfc_count(differences); i++) {
        int64_t trace = ndfc_get_int(ndfc_at(differences, i), "trace_id");
        print_difference(ndfc_at(differences, i), trace != last_trace);
        changed += trace != last_trace;
        last_trace = trace;
    }
    for (size_t i = 0; i < ndfc_count(notes); i++)
        display_print(stdout, STYLE_WARNING, "%s\n", ndfc_as_text(ndfc_at(notes, i)));
    display_word turns = display_count(ndfc_get_int(result, "turns"), "turn", "turns");
    if (changed)
        display_print(
            stdout, STYLE_STRONG, "Replayed %s: %s in %" PRId64 " of them.\n", turns.text,
            display_count((int64_t)ndfc_count(differences), "difference", "differences").text,
            changed);
    else
        display_print(stdout, STYLE_GOOD, "Replayed %s: no difference.\n", turns.text);
}

static cli_exit replay(cli_call *call, const config *config, const char *stream)
{
    char *state_dir = paths_state_dir(call->state_dir);
    char *database = ndfc_format("%s/" PATHS_DATABASE, state_dir);
    replay_plan plan = {database, stream, config, ndfc_get(call->flags, "plugin"),
                        ndfc_get_bool(call->flags, "no-default-plugins")};
    ndfc_error error;
    log_set_level(LOG_LEVEL_ERROR);
    ndfc_value *result = replay_run(&plan, &error);
    free(database);
    free(state_dir);
    if (!result)
        return cli_fail("%s", error.text);
    if (call->json)
        display_json(result);
    else
        print_result(result);
    ndfc_free(result);
    return CLI_OK;
}

static cli_exit run(cli_call *call)
{
    char *file = paths_config_file(call->config_file);
    config *config = input_config(file);
    free(file);
    if (!config)
        return CLI_MISUSED;
    ndfc_value *conversation = lookup_conversation(call, cli_argument(call, 0));
    cli_exit exit =
        conversation ? replay(call, config, ndfc_get_text(conversation, "stream_id")) : CLI_FAILED;
    ndfc_free(conversation);
    config_free(config);
    return exit;
}

const cli_command cli_replay = {
    .name = "replay",
    .arguments = "STREAM",
    .summary = "Show what a new plugin or config would have changed",
    .details =
        "It runs the conversation again on a scratch copy, with the recorded model answers,\n"
        "tool results and dice. It sends nothing, runs no tool and costs no tokens.\n"
        "The config's plugins take part, except adapters and others that hold a port.",
    .least = 1,
    .most = 1,
    .flags =
        (const cli_flag[]){
            {"plugin", CLI_LIST, "SPEC", "Also run this plugin"},
            {"no-default-plugins", CLI_SWITCH, NULL, "Leave out those of [host] plugins"},
            {0},
        },
    .json = true,
    .run = run,
};
