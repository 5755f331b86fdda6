/* ndfc-host reply and send: making the bot speak. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/media.h>

#include "chat/outbox/attachments.h"
#include "cli/client/lookup.h"
#include "cli/client/remote.h"
#include "cli/input.h"

/* The id of the latest message that is not the bot's. NULL is a failure that has been reported. */
static ndfc_value *latest_message_id(cli_call *call, const char *stream)
{
    ndfc_value *items =
        remote_ask_take(call, "messages", NDFC_MAP({"stream_id", ndfc_text(stream)}));
    ndfc_value *id = NULL;
    for (size_t i = ndfc_count(items); i > 0 && !id; i--) {
        const ndfc_value *message = ndfc_get(ndfc_at(items, i - 1), "message");
        if (!ndfc_get_bool(message, "from_bot") &&
            !ndfc_is(ndfc_at(items, i - 1), "state", "recalled") &&
            !ndfc_is(ndfc_at(items, i - 1), "state", "aside"))
            id = ndfc_share(ndfc_get(message, "id"));
    }
    if (items && !id)
        cli_fail("%s has no message to answer", stream);
    ndfc_free(items);
    return id;
}

static cli_exit reply(cli_call *call)
{
    const char *stream = cli_argument(call, 0);
    const char *given = cli_argument(call, 1);
    if (!lookup_check_stream(call, ndfc_at(call->arguments, 0)))
        return CLI_FAILED;
    ndfc_value *id = given ? ndfc_text(given) : latest_message_id(call, stream);
    if (!id)
        return CLI_FAILED;
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_text(stream)}, {"message_id", ndfc_share(id)});
    cli_exit status = cli_done_take(call, remote_ask_take(call, "trigger", params),
                                    "Answering message %s. `ndfc-host why %s` shows how it went.",
                                    ndfc_as_text(id), stream);
    ndfc_free(id);
    return status;
}

static bool add_file(ndfc_value *attachments, const char *path, size_t *room, ndfc_error *error)
{
    ndfc_buffer file = {0};
    bool fits = input_bytes(path, ATTACHMENTS_MAX_BYTES, &file, error) &&
                (file.size || ndfc_fail(error, "%s is empty", path)) &&
                (file.size <= *room || ndfc_fail(error, "the files are over %d MiB together",
                                                 ATTACHMENTS_MAX_BYTES >> 20));
    if (fits) {
        *room -= file.size;
        ndfc_push_take(
            attachments,
            NDFC_MAP({"kind", ndfc_text(ndfc_media_kind(ndfc_media_of(file.data, file.size)))},
                     {"name", strcmp(path, "-") ? ndfc_text(path) : NULL},
                     {"data", ndfc_bytes(file.data, file.size)}));
    }
    free(file.data);
    return fits;
}

/* Adds the text and the files that the command line gives. */
static bool add_content(ndfc_value *params, const cli_call *call, ndfc_error *error)
{
    const ndfc_value *paths = ndfc_get(call->flags, "attach");
    const char *given = cli_argument(call, 1) ? cli_argument(call, 1) : "";
    char *text = strcmp(given, "-") == 0 ? input_text("-", error) : ndfc_strdup(given);
    if (!text)
        return false;
    ndfc_set_take(params, "text", ndfc_text_take(text));
    if (!paths)
        return true;
    ndfc_value *attachments = ndfc_list();
    ndfc_set_take(params, "attachments", attachments);
    size_t room = ATTACHMENTS_MAX_BYTES;
    for (size_t i = 0; i < ndfc_count(paths); i++)
        if (!add_file(attachments, ndfc_as_text(ndfc_at(paths, i)), &room, error))
            return false;
    return true;
}

static cli_exit send_text(cli_call *call)
{
    static const char *const fields[][2] = {
        {"type", "chat_type"},    {"quote", "reply_to"},    {"at", "at"},    {"persona", "persona"},
        {"markdown", "markdown"}, {"verbatim", "verbatim"}, {"once", "once"}};

    const char *stream = cli_argument(call, 0);
    if (!cli_argument(call, 1) && !ndfc_has(call->flags, "attach"))
        return cli_misuse(call, "send needs a TEXT, or --attach FILE");
    ndfc_error error;
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_text(stream)});
    if (!add_content(params, call, &error)) {
        ndfc_free(params);
        return cli_fail("%s", error.text);
    }
    for (size_t i = 0; i < NDFC_COUNT(fields); i++)
        if (ndfc_has(call->flags, fields[i][0]))
            ndfc_set(params, fields[i][1], ndfc_get(call->flags, fields[i][0]));
    ndfc_value *answer = remote_ask_take(call, "send", params);
    if (ndfc_get_bool(answer, "duplicate"))
        return cli_done_take(call, answer, "Not sent: that --once token has been used.");
    return cli_done_take(call, answer, "Handed to the host. `ndfc-host why %s` shows how it went.",
                         stream);
}

static const cli_flag send_flags[] = {
    {"type", CLI_TEXT, "private|group|comment", "For a conversation that is new (private)"},
    {"quote", CLI_TEXT, "MESSAGE", "The id of a message to quote"},
    {"at", CLI_TEXT, "SENDER", "The id of a sender to mention"},
    {"persona", CLI_TEXT, "NAME", "Who speaks"},
    {"attach", CLI_LIST, "FILE", "A picture, a sound or any other file to send"},
    {"markdown", CLI_SWITCH, NULL, "Fit the text to the platform as Markdown"},
    {"verbatim", CLI_SWITCH, NULL, "Do not review it, split it or hold it as a draft"},
    {"once", CLI_TEXT, "TOKEN", "Send nothing if this token was used in the last 30 days"},
    {0},
};

const cli_command cli_reply = {
    .name = "reply",
    .arguments = "STREAM [MESSAGE]",
    .summary = "Have the bot answer an old or failed message now",
    .details =
        "The gate is not asked. MESSAGE is an id from `messages` or `records`; without it, the\n"
        "latest message is answered.",
    .least = 1,
    .most = 2,
    .json = true,
    .run = reply,
};

const cli_command cli_send = {
    .name = "send",
    .arguments = "STREAM [TEXT]",
    .summary = "Say something as the bot",
    .details =
        "The text is reviewed and delivered like any reply. A TEXT of - reads standard input.",
    .least = 1,
    .most = 2,
    .flags = send_flags,
    .json = true,
    .run = send_text,
};
