/* ndfc-host outbox */
#include <stdlib.h>

#include "cli/client/lookup.h"
#include "cli/client/pages.h"
#include "cli/output/content.h"
#include "cli/output/table.h"
#include "cli/replies/unsent.h"

static ndfc_value *reply_row(const ndfc_value *reply)
{
    const char *error = ndfc_get_text(reply, "error");
    char *words = content_words(reply);
    ndfc_value *shown = *error ? ndfc_textf("(%s) %s", error, words) : ndfc_text(words);
    free(words);
    return NDFC_LIST(table_field(reply, "id"), table_time(reply, "time"),
                     table_field(reply, "stream_id"), table_field(reply, "state"),
                     table_field(reply, "attempts"), shown);
}

static const table reply_table = {
    (const char *const[]){"ID", "TIME", "STREAM", "STATE", "TRIES", "REPLY", NULL},
    reply_row,
    "No such replies.",
};

static cli_exit list(cli_call *call)
{
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    if (ndfc_has(call->flags, "state") || ndfc_has(call->flags, "limit"))
        return table_show_take(call, &reply_table,
                               pages_list_take(call, "replies", lookup_filters(call)));
    table unsent = reply_table;
    unsent.if_empty = "No reply is waiting to be delivered.";
    const char *stream = ndfc_get_text(call->flags, "stream");
    return table_show_take(call, &unsent, unsent_list(call, unsent_outbox, stream));
}

static cli_exit resend(cli_call *call)
{
    return unsent_decide(call,
                         &(unsent_decision){unsent_stuck, "approve", "Queued", "reply", "replies"});
}

static cli_exit drop(cli_call *call)
{
    return unsent_decide(call,
                         &(unsent_decision){unsent_stuck, "reject", "Gave up", "reply", "replies"});
}

static const cli_flag flags[] = {
    {"stream", CLI_TEXT, "STREAM", "Only this conversation's"},
    {"state", CLI_TEXT, "queued|sending|sent|unknown|failed|expired|rejected",
     "The latest in this state"},
    {"limit", CLI_NUMBER, "N", "The latest N, sent or not"},
    {0},
};

const cli_command cli_outbox = {
    .name = "outbox",
    .summary = "List the replies that have not been delivered",
    .details =
        "An `unknown` reply may have arrived, so the host leaves it to you: look at the chat,\n"
        "then resend or drop it. The same goes for one that `failed` for good or `expired`.",
    .flags = flags,
    .json = true,
    .run = list,
};

const cli_command cli_outbox_resend = {
    .name = "outbox resend",
    .arguments = "ID... | --all",
    .summary = "Send unknown, failed or expired replies again",
    .most = CLI_ANY,
    .flags = unsent_choice_flags,
    .json = true,
    .run = resend,
};

const cli_command cli_outbox_drop = {
    .name = "outbox drop",
    .arguments = "ID... | --all",
    .summary = "Give up unknown, failed or expired replies",
    .most = CLI_ANY,
    .flags = unsent_choice_flags,
    .json = true,
    .run = drop,
};
