/* ndfc-host reset and unmute */
#include "cli/client/lookup.h"
#include "cli/client/remote.h"

static cli_exit reset(cli_call *call)
{
    const char *stream = cli_argument(call, 0);
    if (!lookup_check_stream(call, ndfc_at(call->arguments, 0)))
        return CLI_FAILED;
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_text(stream)});
    return cli_done_take(call, remote_ask_take(call, "reset", params), "%s starts afresh.", stream);
}

static cli_exit unmute(cli_call *call)
{
    const char *stream = cli_argument(call, 0);
    if (!lookup_check_stream(call, ndfc_at(call->arguments, 0)))
        return CLI_FAILED;
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_text(stream)}, {"kind", ndfc_text("unmuted")});
    ndfc_value *answer = remote_ask_take(call, "notify", params);
    ndfc_value *own =
        answer ? remote_ask_take(call, "unmute", NDFC_MAP({"stream_id", ndfc_text(stream)})) : NULL;
    if (!own)
        ndfc_replace_take(&answer, NULL);
    ndfc_free(own);
    return cli_done_take(call, answer, "The bot may speak in %s.", stream);
}

const cli_command cli_reset = {
    .name = "reset",
    .arguments = "STREAM",
    .summary = "Have the bot forget all that a conversation has said",
    .details = "As /reset does in the chat. The messages stay stored, but no model or plugin is\n"
               "shown them again, and plugins' state for the conversation is deleted.",
    .least = 1,
    .most = 1,
    .json = true,
    .run = reset,
};

const cli_command cli_unmute = {
    .name = "unmute",
    .arguments = "STREAM",
    .summary = "Tell the host that the bot is no longer muted",
    .details = "Ends a /mute, and a platform's mute that was lifted while the adapter was not\n"
               "connected.",
    .least = 1,
    .most = 1,
    .json = true,
    .run = unmute,
};
