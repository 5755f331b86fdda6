/* ndfc-host tail */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <ndfc/json.h>
#include <ndfc/text.h>
#include <uv.h>

#include "base/nearest.h"
#include "base/paths.h"
#include "cli/client/lookup.h"
#include "cli/client/remote.h"
#include "cli/output/content.h"
#include "cli/output/display.h"
#include "proto/schema.h"

enum {
    VALUE_COLUMNS = 60
};

typedef struct tail {
    const cli_call *call;
    bool wanted[EVENT_LIMIT];
    int64_t last_seq; /* -1 before the first */
    int64_t left;     /* to print */
    bool over;
} tail;

static bool is_omitted(const char *key, const ndfc_value *value)
{
    ndfc_type type = ndfc_type_of(value);
    if (strcmp(key, "seq") == 0 || schema_field_of(&schema_common, key))
        return true;
    if (type == NDFC_TYPE_BOOL || type == NDFC_TYPE_INT || type == NDFC_TYPE_FLOAT)
        return false;
    return ndfc_count(value) == 0 && ndfc_size(value) == 0;
}

/* Copies a value, with each message and attachment in it put into words. */
static ndfc_value *abbreviate(const ndfc_value *value)
{
    if (ndfc_has(value, "sender_id"))
        return ndfc_text_take(content_words(value));
    if (ndfc_has(value, "kind") && (ndfc_has(value, "ref") || ndfc_has(value, "data")))
        return ndfc_text_take(content_attachment(value));
    return ndfc_transform(value, abbreviate);
}

static void print_event(const char *name, const ndfc_value *params)
{
    display_print(stdout, STYLE_FAINT, "%s ", display_time((double)time(NULL)).text);
    char *stream = display_excerpt(ndfc_get_text(params, "stream_id"), SIZE_MAX);
    printf("%s ", stream);
    free(stream);
    display_print(stdout, STYLE_STRONG, "%s", name);
    for (size_t i = 0; i < ndfc_count(params); i++) {
        if (is_omitted(ndfc_key_at(params, i), ndfc_at(params, i)))
            continue;
        ndfc_value *value = abbreviate(ndfc_at(params, i));
        char *json = ndfc_json_write(value, NDFC_JSON_COMPACT);
        char *excerpt = display_excerpt(json, VALUE_COLUMNS);
        display_print(stdout, STYLE_FAINT, " %s=", ndfc_key_at(params, i));
        fputs(excerpt, stdout);
        free(excerpt);
        free(json);
        ndfc_free(value);
    }
    putchar('\n');
}

static bool is_wanted(const tail *tail, event_id event, const ndfc_value *params)
{
    const char *stream = ndfc_get_text(tail->call->flags, "stream");
    if (*stream && !ndfc_is(params, "stream_id", stream) && !ndfc_is(params, "platform", stream))
        return false;
    return ndfc_count(tail->call->arguments) == 0 || (event != EVENT_NONE && tail->wanted[event]);
}

static void published(void *context, const char *name, const ndfc_value *params)
{
    tail *tail = context;
    if (tail->over)
        return;
    int64_t seq = ndfc_get_int(params, "seq");
    if (tail->last_seq >= 0 && seq > tail->last_seq + 1)
        display_print(stderr, STYLE_WARNING,
                      "Missed %s: the host drops what is not read in time.\n",
                      display_count(seq - tail->last_seq - 1, "event", "events").text);
    tail->last_seq = seq;

    event_id event = schema_event(name);
    if (!is_wanted(tail, event, params))
        return;
    if (tail->call->json) {
        ndfc_value *line = NDFC_MAP({"event", ndfc_text(name)}, {"params", ndfc_share(params)});
        display_json_line(line);
        ndfc_free(line);
    } else {
        print_event(event == EVENT_NONE ? name : schema_events[event].short_name, params);
    }
    tail->over = fflush(stdout) != 0 || --tail->left == 0;
}

static void peers_changed(void *context, size_t peers)
{
    tail *tail = context;
    display_print(stderr, STYLE_FAINT, peers ? "Following the host.\n" : "The host has stopped.\n");
    tail->over = tail->over || peers == 0;
}

static cli_exit unknown_event(const cli_call *call, const char *name)
{
    ndfc_value *names = ndfc_list();
    for (const schema_shape *event = schema_events; event->name; event++)
        ndfc_push_take(names, ndfc_text(event->short_name));
    const char *near = nearest_name(name, names);
    char *all = ndfc_text_join(names, ", ");
    if (near)
        cli_misuse(call, "there is no event \"%s\"; did you mean \"%s\"?", name, near);
    else
        cli_misuse(call, "there is no event \"%s\"; there are %s", name, all);
    free(all);
    ndfc_free(names);
    return CLI_MISUSED;
}

static cli_exit run(cli_call *call)
{
    lookup_use_zone(call);
    bool counted = ndfc_has(call->flags, "count");
    tail tail = {
        .call = call,
        .last_seq = -1,
        .left = counted ? ndfc_get_int(call->flags, "count") : INT64_MAX,
    };
    for (size_t i = 0; cli_argument(call, i); i++) {
        event_id event = schema_event(cli_argument(call, i));
        if (event == EVENT_NONE)
            return unknown_event(call, cli_argument(call, i));
        tail.wanted[event] = true;
    }

    static const wire_handlers handlers = {.peers_changed = peers_changed, .published = published};
    ndfc_error error;
    wire *events = remote_dial(call, WIRE_SUB, PATHS_EVENTS, &handlers, &tail, &error);
    if (!events)
        return cli_fail("%s", error.text);
    while (!tail.over && tail.left > 0)
        uv_run(remote_loop(call), UV_RUN_ONCE);
    wire_close(events);
    return CLI_OK;
}

static const cli_flag flags[] = {
    {"stream", CLI_TEXT, "STREAM", "Only this conversation, or this platform"},
    {"count", CLI_NUMBER, "N", "Stop after this many"},
    {0},
};

const cli_command cli_tail = {
    .name = "tail",
    .arguments = "[EVENT]...",
    .summary = "Follow events as they happen",
    .details =
        "Prints a line for each event, or for those named. `tail on_turn_end` gives one line\n"
        "a turn. Long values are cut, except with --json.",
    .most = CLI_ANY,
    .flags = flags,
    .json = true,
    .run = run,
};
