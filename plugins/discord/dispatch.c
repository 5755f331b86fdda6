#include "plugins/discord/dispatch.h"

#include <string.h>

#include "plugins/discord/message.h"
#include "plugins/discord/notices.h"
#include "plugins/discord/slash.h"
#include "proto/items.h"

static void post_take(const dispatch_reader *reader, const ndfc_value *chat, ndfc_value *message)
{
    if (!message)
        return;
    ndfc_value *params = ndfc_copy(chat);
    ndfc_set_take(params, "message", message);
    if (reader->is_late)
        ndfc_set_take(params, "late", ndfc_bool(true));
    reader->tell_take(reader->context, "post", params);
}

/* An edit, or with no `text` a deletion. */
static void revise(const dispatch_reader *reader, const ndfc_value *chat, const ndfc_value *id,
                   const ndfc_value *text)
{
    if (!discord_is_id(ndfc_as_text(id)))
        return;
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_share(ndfc_get(chat, "stream_id"))},
                                  {"message_id", ndfc_share(id)});
    if (text)
        ndfc_set(params, "text", text);
    reader->tell_take(reader->context, text ? "edit" : "recall", params);
}

/* The history keeps no nonce by which to know a reply, so nothing of the bot's is taken from it. */
static bool is_late_echo(const dispatch_reader *reader, const ndfc_value *message)
{
    return reader->is_late && ndfc_is(ndfc_get(message, "author"), "id", reader->directory->me);
}

bool dispatch_is_about_message(const char *type)
{
    static const char *const types[] = {"MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE",
                                        "MESSAGE_DELETE_BULK", "MESSAGE_REACTION_ADD"};
    return is_among_texts(type, types, NDFC_COUNT(types));
}

void dispatch_read(dispatch_reader *reader, const char *type, const ndfc_value *event,
                   const char *event_id)
{
    discord_notices_read(reader, type, event, event_id);

    const directory *directory = reader->directory;
    const char *guild = discord_id_in(event, "guild_id");
    ndfc_value *chat = directory_chat(directory, guild, discord_id_in(event, "channel_id"));
    if (!chat)
        return;

    discord_scene scene = {directory->me, reader->my_name, directory_guild(directory, guild),
                           reader->max_bytes};
    if (strcmp(type, "MESSAGE_CREATE") == 0 && !is_late_echo(reader, event)) {
        post_take(reader, chat, discord_message(&scene, event));
    } else if (strcmp(type, "INTERACTION_CREATE") == 0 && slash_is_ours(reader->commands, event)) {
        post_take(reader, chat, discord_command(&scene, event, reader->command_prefix));
    } else if (strcmp(type, "MESSAGE_UPDATE") == 0) {
        ndfc_value *text = discord_edited_text(&scene, event);
        if (text)
            revise(reader, chat, ndfc_get(event, "id"), text);
        ndfc_free(text);
    } else if (strcmp(type, "MESSAGE_DELETE") == 0) {
        revise(reader, chat, ndfc_get(event, "id"), NULL);
    } else if (strcmp(type, "MESSAGE_DELETE_BULK") == 0) {
        for (size_t i = 0; i < ndfc_count(ndfc_get(event, "ids")); i++)
            revise(reader, chat, ndfc_at(ndfc_get(event, "ids"), i), NULL);
    }
    ndfc_free(chat);
}
