/* ndfc-host why */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "cli/client/lookup.h"
#include "cli/client/remote.h"
#include "cli/output/content.h"
#include "cli/output/explain.h"
#include "cli/output/spending.h"
#include "cli/replies/unsent.h"

enum {
    USUAL_TURNS = 3,
    MOST_REPLIES = 5,
    COST_DAYS = 7,
    TEXT_COLUMNS = 40,
    ENDLESS_MUTE_SECONDS = 366 * 24 * 60 * 60 /* a mute with no end has a time far away */
};

/* Gathering */

static ndfc_value *choose_conversation(cli_call *call)
{
    if (cli_argument(call, 0))
        return lookup_conversation(call, cli_argument(call, 0));
    ndfc_value *page = lookup_take(call, "conversations", NDFC_MAP({"limit", ndfc_int(1)}));
    ndfc_value *latest = ndfc_share(ndfc_at(ndfc_get(page, "items"), 0));
    if (page && !latest)
        cli_fail("there is no conversation yet");
    ndfc_free(page);
    return latest;
}

/* The traces to show, oldest first, with their prompts if those were asked for. */
static ndfc_value *gather_turns(cli_call *call, const char *stream)
{
    bool prompts = ndfc_get_bool(call->flags, "prompt");
    int64_t count = prompts ? 1 : USUAL_TURNS;
    if (ndfc_has(call->flags, "turns"))
        count = ndfc_get_int(call->flags, "turns");
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_text(stream)}, {"limit", ndfc_int(count)});
    ndfc_set(params, "before", ndfc_get(call->flags, "before"));
    ndfc_set(params, "notices", ndfc_get(call->flags, "full"));
    ndfc_value *latest = lookup_take(call, "traces", params);

    ndfc_value *turns = latest ? ndfc_list() : NULL;
    for (size_t i = ndfc_count(latest); i > 0 && turns; i--) {
        const ndfc_value *brief = ndfc_at(latest, i - 1);
        ndfc_value *turn =
            prompts
                ? lookup_take(call, "trace", NDFC_MAP({"id", ndfc_share(ndfc_get(brief, "id"))}))
                : ndfc_share(brief);
        if (turn)
            ndfc_push_take(turns, turn);
        else
            ndfc_replace_take(&turns, NULL);
    }
    ndfc_free(latest);
    return turns;
}

static bool keep_take(ndfc_value *report, const char *key, ndfc_value *found)
{
    ndfc_set_take(report, key, found);
    return found;
}

static bool gather(cli_call *call, ndfc_value *report)
{
    if (!keep_take(report, "conversation", choose_conversation(call)))
        return false;
    const char *stream = ndfc_get_text(ndfc_get(report, "conversation"), "stream_id");
    ndfc_value *status = remote_try_take(call, "status", NULL, NULL);
    ndfc_set_take(report, "running", ndfc_bool(status));
    ndfc_set(report, "plugins", ndfc_get(status, "plugins"));
    ndfc_free(status);
    return keep_take(report, "turns", gather_turns(call, stream)) &&
           keep_take(report, "costs",
                     lookup_take(call, "costs",
                                 NDFC_MAP({"stream_id", ndfc_text(stream)},
                                          {"days", ndfc_int(COST_DAYS)}))) &&
           keep_take(report, "drafts", unsent_list(call, unsent_drafts, stream)) &&
           keep_take(report, "outbox", unsent_list(call, unsent_outbox, stream)) &&
           keep_take(report, "pending",
                     lookup_take(call, "records",
                                 NDFC_MAP({"stream_id", ndfc_text(stream)},
                                          {"status", ndfc_text("PENDING")})));
}

/* What is waiting */

static const char *describe_unsent(const ndfc_value *reply)
{
    if (ndfc_is(reply, "state", "draft"))
        return "is a draft, and waits for `ndfc-host drafts approve`";
    if (ndfc_is(reply, "state", "unknown"))
        return "may or may not have arrived; see `ndfc-host outbox`";
    if (ndfc_is(reply, "state", "failed"))
        return "could not be delivered; see `ndfc-host outbox`";
    if (ndfc_is(reply, "state", "expired"))
        return "expired before it could be delivered; see `ndfc-host outbox`";
    if (ndfc_is(reply, "state", "sending"))
        return "is with the adapter";
    return ndfc_get_int(reply, "attempts") ? "is not delivered, and will be tried again"
                                           : "waits for its adapter";
}

static void print_replies(const char *label, const ndfc_value *replies)
{
    size_t count = ndfc_count(replies);
    for (size_t i = 0; i < count && i < MOST_REPLIES; i++) {
        const ndfc_value *reply = ndfc_at(replies, i);
        const char *error = ndfc_get_text(reply, "error");
        char *words = content_words(reply);
        char *text = display_excerpt(words, TEXT_COLUMNS);
        explain_line(STYLE_WARNING, label, "Reply %" PRId64 " (\"%s\") %s.",
                     ndfc_get_int(reply, "id"), text, describe_unsent(reply));
        if (*error)
            explain_line(STYLE_PLAIN, "", "%s", error);
        free(text);
        free(words);
    }
    if (count > MOST_REPLIES)
        explain_line(STYLE_WARNING, label, "And %zu more.", count - MOST_REPLIES);
}

static void print_open_turn(const ndfc_value *conversation, const ndfc_value *record)
{
    if (*ndfc_get_text(record, "error"))
        explain_line(STYLE_WARNING, "retry",
                     "Message %s waits for retry %" PRId64 ", and later ones wait behind it.",
                     ndfc_get_text(record, "message_id"), ndfc_get_int(record, "retry_count"));
    else if (!ndfc_is(conversation, "phase", "WAIT_USER"))
        explain_line(STYLE_PLAIN, "turn", "One is under way, in %s.",
                     ndfc_get_text(conversation, "phase"));
}

static void print_absent_plugins(const ndfc_value *plugins)
{
    for (size_t i = 0; i < ndfc_count(plugins); i++) {
        const ndfc_value *plugin = ndfc_at(plugins, i);
        if (!ndfc_is(plugin, "state", "ready"))
            explain_line(
                STYLE_WARNING, "plugin", "%s is not serving (%s)%s.", ndfc_get_text(plugin, "name"),
                ndfc_get_text(plugin, "state"),
                ndfc_get_bool(plugin, "required") ? "; it is required, so turns wait for it" : "");
    }
}

static void print_mute(const ndfc_value *conversation)
{
    double until = ndfc_get_float(conversation, "muted_until");
    double left = until - (double)time(NULL);
    if (left > ENDLESS_MUTE_SECONDS)
        explain_line(STYLE_WARNING, "muted",
                     "The bot is muted there, and says nothing until it is unmuted.");
    else if (left > 0)
        explain_line(STYLE_WARNING, "muted",
                     "The bot is muted there, and says nothing until %s, %s from now.",
                     display_time(until).text, display_span(left).text);
}

static void print_own_mute(const ndfc_value *mute)
{
    double until = ndfc_get_float(mute, "until");
    double left = until - (double)time(NULL);
    if (mute && !ndfc_get(mute, "until"))
        explain_line(STYLE_WARNING, "muted", "%s muted the bot there until it is unmuted.",
                     ndfc_get_text(mute, "by"));
    else if (left > 0)
        explain_line(STYLE_WARNING, "muted", "%s muted the bot there until %s, %s from now.",
                     ndfc_get_text(mute, "by"), display_time(until).text, display_span(left).text);
}

static void print_costs(const ndfc_value *costs)
{
    const ndfc_value *cost = ndfc_get(ndfc_get(costs, "total"), "cost");
    char *tasks = spending_describe_each(ndfc_get(costs, "tasks"), "task");
    char *days = spending_describe_each(ndfc_get(costs, "days"), "day");
    if (cost && tasks && days)
        explain_line(STYLE_PLAIN, "cost", "%s in the last %d days; by task: %s; by day: %s.",
                     display_money(ndfc_as_float(cost)).text, COST_DAYS, tasks, days);
    free(tasks);
    free(days);
}

static void print_current_state(const ndfc_value *report)
{
    const ndfc_value *conversation = ndfc_get(report, "conversation");
    display_print(stdout, STYLE_STRONG, "Now\n");
    if (!ndfc_get_bool(report, "running"))
        explain_line(STYLE_WARNING, "host", "It is not running, so nothing is answered.");
    print_absent_plugins(ndfc_get(report, "plugins"));
    print_mute(conversation);
    print_own_mute(ndfc_get(conversation, "mute"));

    double until = ndfc_get_float(conversation, "cooldown_until");
    double left = until - (double)time(NULL);
    if (left > 0)
        explain_line(STYLE_WARNING, "cooldown", "Messages wait until %s, %s from now.",
                     display_time(until).text, display_span(left).text);
    print_open_turn(conversation, ndfc_at(ndfc_get(report, "pending"), 0));
    print_replies("draft", ndfc_get(report, "drafts"));
    print_replies("outbox", ndfc_get(report, "outbox"));

    int64_t unread = ndfc_get_int(conversation, "unread");
    if (unread > 0)
        explain_line(STYLE_PLAIN, "unread", "%s, for the next turn to read.",
                     display_count(unread, "message", "messages").text);
    else
        explain_line(STYLE_PLAIN, "unread", "None.");
    print_costs(ndfc_get(report, "costs"));
}

static void print_report(const ndfc_value *report, bool full)
{
    const ndfc_value *conversation = ndfc_get(report, "conversation");
    const ndfc_value *turns = ndfc_get(report, "turns");
    display_print(stdout, STYLE_STRONG, "%s", ndfc_get_text(conversation, "stream_id"));
    display_print(stdout, STYLE_FAINT, " (%s)\n\n", ndfc_get_text(conversation, "chat_type"));
    if (ndfc_count(turns) == 0)
        puts("No turn is on record.\n");
    for (size_t i = 0; i < ndfc_count(turns); i++) {
        explain_turn(ndfc_at(turns, i), full);
        putchar('\n');
    }
    print_current_state(report);
}

static cli_exit run(cli_call *call)
{
    ndfc_value *report = ndfc_map();
    bool found = gather(call, report);
    if (found && call->json)
        display_json(report);
    else if (found)
        print_report(report, ndfc_get_bool(call->flags, "full"));
    ndfc_free(report);
    return found ? CLI_OK : CLI_FAILED;
}

static const cli_flag flags[] = {
    {"turns", CLI_NUMBER, "N", "How many turns (3; with --prompt, 1)"},
    {"before", CLI_NUMBER, "TURN", "Only turns earlier than this one"},
    {"prompt", CLI_SWITCH, NULL, "Show exactly what the model was sent"},
    {"full", CLI_SWITCH, NULL, "Show every step and notice, and cut no value"},
    {0},
};

const cli_command cli_why = {
    .name = "why",
    .arguments = "[STREAM]",
    .summary = "Explain why the bot spoke or stayed silent",
    .details =
        "Shows a conversation's last turns and what it now waits for, whether or not the host\n"
        "runs. Part of a stream id will do; with none, it takes the latest conversation.",
    .most = 1,
    .flags = flags,
    .json = true,
    .run = run,
};
