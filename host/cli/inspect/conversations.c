/* ndfc-host conversations and messages */
#include <time.h>

#include "cli/client/lookup.h"
#include "cli/client/pages.h"
#include "cli/output/display.h"
#include "cli/output/table.h"

static const char *activity(const ndfc_value *conversation)
{
    const ndfc_value *mute = ndfc_get(conversation, "mute");
    if (ndfc_get_float(conversation, "muted_until") > (double)time(NULL) ||
        ndfc_get_float(mute, "until") > (double)time(NULL) || (mute && !ndfc_get(mute, "until")))
        return "muted";
    if (ndfc_get_float(conversation, "cooldown_until") > (double)time(NULL))
        return "cooldown";
    return ndfc_is(conversation, "phase", "WAIT_USER") ? "waiting" : "in a turn";
}

static ndfc_value *conversation_row(const ndfc_value *conversation)
{
    return NDFC_LIST(table_field(conversation, "stream_id"), table_field(conversation, "chat_type"),
                     table_time(conversation, "time"), ndfc_text(activity(conversation)),
                     table_field(conversation, "unread"),
                     table_message(ndfc_get(conversation, "last_message")));
}

static const table conversation_table = {
    (const char *const[]){"STREAM", "TYPE", "TIME", "STATE", "UNREAD", "LAST MESSAGE", NULL},
    conversation_row,
    "No conversations.",
};

static cli_exit list_conversations(cli_call *call)
{
    ndfc_value *params = lookup_filters(call);
    ndfc_set(params, "search", ndfc_at(call->arguments, 0));
    ndfc_value *answer = lookup_take(call, "conversations", params);
    if (!answer)
        return CLI_FAILED;
    const ndfc_value *items = ndfc_get(answer, "items");
    int64_t further = ndfc_get_int(answer, "total") - ndfc_get_int(call->flags, "offset") -
                      (int64_t)ndfc_count(items);
    if (call->json)
        display_json(answer);
    else
        table_print(&conversation_table, items);
    if (further > 0 && !call->json)
        printf("And %s; see --limit and --offset.\n", display_count(further, "more", "more").text);
    ndfc_free(answer);
    return CLI_OK;
}

static ndfc_value *message_row(const ndfc_value *item)
{
    const ndfc_value *message = ndfc_get(item, "message");
    return NDFC_LIST(table_field(message, "id"), table_time(message, "time"),
                     table_field(item, "state"), table_field(message, "sender_id"),
                     table_message(message));
}

static const table message_table = {
    (const char *const[]){"MESSAGE", "TIME", "STATE", "SENDER", "TEXT", NULL},
    message_row,
    "No messages.",
};

static cli_exit list_messages(cli_call *call)
{
    ndfc_value *conversation = lookup_conversation(call, cli_argument(call, 0));
    if (!conversation)
        return CLI_FAILED;
    ndfc_value *params = lookup_filters(call);
    ndfc_set(params, "stream_id", ndfc_get(conversation, "stream_id"));
    ndfc_free(conversation);
    return table_show_take(call, &message_table, pages_list_take(call, "messages", params));
}

static const cli_flag conversation_flags[] = {
    {"limit", CLI_NUMBER, "N", "How many (50; at most 500)"},
    {"offset", CLI_NUMBER, "N", "How many to pass over"},
    {0},
};

static const cli_flag message_flags[] = {
    {"limit", CLI_NUMBER, "N", "How many (50)"},
    {0},
};

const cli_command cli_conversations = {
    .name = "conversations",
    .arguments = "[PART]",
    .summary = "List conversations, the latest first",
    .details = "With PART, only those whose stream id holds it.",
    .most = 1,
    .flags = conversation_flags,
    .json = true,
    .run = list_conversations,
};

const cli_command cli_messages = {
    .name = "messages",
    .arguments = "STREAM",
    .summary = "List a conversation's latest messages",
    .least = 1,
    .most = 1,
    .flags = message_flags,
    .json = true,
    .run = list_messages,
};
