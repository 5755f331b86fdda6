/* ndfc-host state and forget: what plugins remember. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "cli/client/lookup.h"
#include "cli/client/pages.h"
#include "cli/client/remote.h"
#include "cli/output/display.h"

enum {
    INDENT = 2
};

static ndfc_value *filters(const cli_call *call)
{
    ndfc_value *params = lookup_filters(call);
    ndfc_set(params, "sender_id", ndfc_at(call->arguments, 0));
    return params;
}

/* Formats a value on one line, with no punctuation except separators. */
static char *format_plain(const ndfc_value *value)
{
    ndfc_type type = ndfc_type_of(value);
    double number = ndfc_as_float(value);
    if (type == NDFC_TYPE_FLOAT)
        return ndfc_format(number > -1000 && number < 1000 ? "%.3g" : "%.0f", number);
    if (type == NDFC_TYPE_TEXT)
        return ndfc_strdup(ndfc_as_text(value));
    if (type != NDFC_TYPE_LIST && type != NDFC_TYPE_MAP)
        return ndfc_json_write(value, NDFC_JSON_COMPACT);

    if (ndfc_count(value) == 2 && ndfc_has(value, "kind") && ndfc_has(value, "text"))
        return ndfc_format("%s %s", ndfc_get_text(value, "kind"), ndfc_get_text(value, "text"));

    ndfc_buffer line = {0};
    for (size_t i = 0; i < ndfc_count(value); i++) {
        char *item = format_plain(ndfc_at(value, i));
        if (type == NDFC_TYPE_MAP)
            ndfc_buffer_printf(&line, "%s%s %s", i ? ", " : "", ndfc_key_at(value, i), item);
        else
            ndfc_buffer_join(&line, "; ", item);
        free(item);
    }
    return line.size ? ndfc_buffer_finish(&line) : ndfc_strdup("none");
}

static void print_field(const char *name, const ndfc_value *value)
{
    char *label = display_excerpt(name, SIZE_MAX);
    bool is_time = strcmp(name, "time") == 0 && ndfc_as_float(value) > 0;
    char *text =
        is_time ? ndfc_strdup(display_time(ndfc_as_float(value)).text) : format_plain(value);
    printf("%*s%s: ", INDENT, "", label);
    display_paragraph(stdout, STYLE_PLAIN, INDENT + display_width(label) + 2, text);
    free(text);
    free(label);
}

static void print_entry(const ndfc_value *entry)
{
    const char *sender = ndfc_get_text(entry, "sender_id");
    display_print(stdout, STYLE_STRONG, "%s on %s%s%s", ndfc_get_text(entry, "plugin"), sender,
                  *sender ? " in " : "", ndfc_get_text(entry, "stream_id"));
    display_print(stdout, STYLE_FAINT, ", as of %s\n",
                  display_time(ndfc_get_float(entry, "time")).text);
    const ndfc_value *state = ndfc_get(entry, "state");
    if (ndfc_type_of(state) != NDFC_TYPE_MAP) {
        print_field("state", state);
        return;
    }
    for (size_t i = 0; i < ndfc_count(state); i++)
        print_field(ndfc_key_at(state, i), ndfc_at(state, i));
}

static cli_exit show(cli_call *call)
{
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    ndfc_value *entries = pages_list_take(call, "state", filters(call));
    if (call->json || ndfc_count(entries) == 0)
        return cli_done_take(call, entries, "Nothing is stored about that.");
    for (size_t i = 0; i < ndfc_count(entries); i++)
        print_entry(ndfc_at(entries, i));
    ndfc_free(entries);
    return CLI_OK;
}

static cli_exit forget(cli_call *call)
{
    if (!*ndfc_as_text(ndfc_at(call->arguments, 0)) && !ndfc_has(call->flags, "stream"))
        return cli_misuse(call, "forget needs a SENDER, or --stream, or both");
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    ndfc_value *answer = remote_ask_take(call, "forget", filters(call));
    return cli_done_take(call, answer, "Forgot %s.",
                         display_count(ndfc_get_int(answer, "count"), "entry", "entries").text);
}

static const cli_flag flags[] = {
    {"limit", CLI_NUMBER, "N", "How many (50)"},
    {"stream", CLI_TEXT, "STREAM", "Only in this conversation"},
    {"plugin", CLI_TEXT, "NAME", "Only this plugin's"},
    {0},
};

const cli_command cli_state = {
    .name = "state",
    .arguments = "[SENDER]",
    .summary = "Show what plugins remember of a person or a conversation",
    .details =
        "SENDER is the platform's id, as `messages` lists it. The plugin `alive` keeps mood and\n"
        "energy for a conversation, and intimacy and impressions for each person in it.",
    .most = 1,
    .flags = flags,
    .json = true,
    .run = show,
};

const cli_command cli_forget = {
    .name = "forget",
    .arguments = "[SENDER]",
    .summary = "Delete what plugins remember of a person or a conversation",
    .details = "It deletes what `state` shows for the same words. Messages stay in the history.",
    .most = 1,
    .flags = flags + 1,
    .json = true,
    .run = forget,
};
