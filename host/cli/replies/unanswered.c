/* ndfc-host unanswered */
#include <inttypes.h>
#include <stdio.h>

#include "cli/client/lookup.h"
#include "cli/client/remote.h"
#include "cli/output/display.h"
#include "cli/output/table.h"
#include "cli/replies/unsent.h"

static ndfc_value *message_row(const ndfc_value *item)
{
    return NDFC_LIST(table_field(item, "id"), table_time(item, "time"),
                     table_field(item, "stream_id"), table_field(item, "status"),
                     table_message(ndfc_get(item, "message")));
}

static const table message_table = {
    (const char *const[]){"ID", "TIME", "STREAM", "STATUS", "MESSAGE", NULL},
    message_row,
    "No message is unanswered.",
};

static cli_exit list(cli_call *call)
{
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    ndfc_value *page = remote_ask_take(call, "unanswered", lookup_filters(call));
    ndfc_value *items = ndfc_share(ndfc_get(page, "items"));
    if (ndfc_get_int(page, "total") > (int64_t)ndfc_count(items))
        fprintf(stderr, "Only the latest %zu of %" PRId64 " are shown.\n", ndfc_count(items),
                ndfc_get_int(page, "total"));
    ndfc_free(page);
    return table_show_take(call, &message_table, items);
}

/* The methods pass over an id that they cannot act on, so a mistyped one is refused here. */
static cli_exit add_id(cli_call *call, size_t index, ndfc_value *ids)
{
    int64_t id = 0;
    if (unsent_read_id(call, index, &id) != CLI_OK)
        return CLI_MISUSED;
    ndfc_value *params = NDFC_MAP({"before", ndfc_int(id + 1)}, {"limit", ndfc_int(1)});
    ndfc_value *page = remote_ask_take(call, "unanswered", params);
    if (!page)
        return CLI_FAILED;

    const ndfc_value *found = ndfc_at(ndfc_get(page, "items"), 0);
    cli_exit status = CLI_OK;
    if (!found || ndfc_get_int(found, "id") != id)
        status = cli_fail("there is no unanswered message %" PRId64, id);
    else if (ndfc_is(found, "status", "PENDING"))
        status = cli_fail("message %" PRId64 " is being tried again", id);
    else
        ndfc_push_take(ids, ndfc_int(id));
    ndfc_free(page);
    return status;
}

/* Sets the params that say which messages the command is for. */
static cli_exit choose(cli_call *call, ndfc_value *params)
{
    cli_exit status = unsent_check_choice(call);
    if (ndfc_get_bool(call->flags, "all")) {
        ndfc_set(params, "stream_id", ndfc_get(call->flags, "stream"));
        ndfc_set_take(params, "through", ndfc_int(INT64_MAX));
        return status;
    }
    ndfc_value *ids = ndfc_list();
    ndfc_set_take(params, "ids", ids);
    for (size_t i = 0; status == CLI_OK && cli_argument(call, i); i++)
        status = add_id(call, i, ids);
    return status;
}

static cli_exit decide(cli_call *call, const char *method, const char *done)
{
    ndfc_value *params = ndfc_map();
    cli_exit status = choose(call, params);
    if (status == CLI_OK) {
        ndfc_value *answer = remote_ask_take(call, method, ndfc_share(params));
        display_word count = display_count(ndfc_get_int(answer, "count"), "message", "messages");
        const char *rest =
            ndfc_get_int(answer, "silenced") ? " Some stay, where the bot is muted or off." : "";
        status = cli_done_take(call, answer, "%s %s.%s", done, count.text, rest);
    }
    ndfc_free(params);
    return status;
}

static cli_exit answer(cli_call *call)
{
    return decide(call, "answer_again", "Answering");
}

static cli_exit dismiss(cli_call *call)
{
    return decide(call, "dismiss", "Dismissed");
}

static const cli_flag flags[] = {
    {"stream", CLI_TEXT, "STREAM", "Only this conversation's"},
    {"limit", CLI_NUMBER, "N", "How many (50; at most 500)"},
    {0},
};

const cli_command cli_unanswered = {
    .name = "unanswered",
    .summary = "List the messages that the bot failed to answer",
    .details = "The latest comes first. One that is PENDING is being tried again.",
    .flags = flags,
    .json = true,
    .run = list,
};

const cli_command cli_unanswered_answer = {
    .name = "unanswered answer",
    .arguments = "ID... | --all",
    .summary = "Try again, with one turn for each conversation",
    .most = CLI_ANY,
    .flags = unsent_choice_flags,
    .json = true,
    .run = answer,
};

const cli_command cli_unanswered_dismiss = {
    .name = "unanswered dismiss",
    .arguments = "ID... | --all",
    .summary = "Give up answering them",
    .most = CLI_ANY,
    .flags = unsent_choice_flags,
    .json = true,
    .run = dismiss,
};
