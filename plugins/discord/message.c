#include "plugins/discord/message.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/discord/contents.h"
#include "plugins/kit/incoming.h"
#include "plugins/kit/instant.h"
#include "proto/prefix.h"

enum {
    MESSAGE_DEFAULT = 0,
    MESSAGE_REPLY = 19,
    MESSAGE_SLASH_ANSWER = 20,
    MESSAGE_THREAD_STARTER = 21,
    MESSAGE_MENU_ANSWER = 23,
    INTERACTION_COMMAND = 2,
};

static bool is_ours(const discord_scene *scene, const ndfc_value *message)
{
    return ndfc_is(ndfc_get(message, "author"), "id", scene->me);
}

static bool is_echo(const discord_scene *scene, const ndfc_value *message)
{
    const char *nonce = ndfc_get_text(message, "nonce");
    return is_ours(scene, message) && (ndfc_get_int(message, "type") == MESSAGE_SLASH_ANSWER ||
                                       has_prefix(nonce, DISCORD_NONCE_PREFIX));
}

static bool is_talk(const ndfc_value *message)
{
    int64_t type = ndfc_get_int(message, "type");
    return type == MESSAGE_DEFAULT || type == MESSAGE_REPLY || type == MESSAGE_SLASH_ANSWER ||
           type == MESSAGE_MENU_ANSWER;
}

static ndfc_value *text_of(const discord_scene *scene, const ndfc_value *message)
{
    return discord_words_text(scene, ndfc_get_text(message, "content"),
                              ndfc_get(message, "mentions"));
}

/* A quoted message does not have its author's nickname, but a reply that pings them does. */
static void add_quote(ndfc_value *post, const discord_scene *scene, const ndfc_value *message)
{
    const char *id = discord_id_in(ndfc_get(message, "message_reference"), "message_id");
    if (ndfc_get_int(message, "type") != MESSAGE_REPLY || !*id)
        return;
    ndfc_set_take(post, "reply_to", ndfc_text(id));

    const ndfc_value *replied = ndfc_get(message, "referenced_message");
    const ndfc_value *author = ndfc_get(replied, "author");
    const char *author_id = discord_id_in(author, "id");
    if (!*author_id)
        return;
    const ndfc_value *pinged = ndfc_find(ndfc_get(message, "mentions"), "id", author_id);
    ndfc_value *quote =
        NDFC_MAP({"sender_id", ndfc_text(author_id)},
                 {"sender_name", discord_person_name(author, ndfc_get(pinged, "member"))},
                 {"text", text_of(scene, replied)});
    discord_contents_add(quote, scene, replied);
    ndfc_set_take(post, "reply_to_bot", ndfc_bool(is_ours(scene, replied)));
    if (!kit_incoming_is_empty(quote))
        ndfc_set(post, "quoted", quote);
    ndfc_free(quote);
}

static void add_flag(ndfc_value *extra, const char *name, bool is_true)
{
    if (is_true)
        ndfc_set_take(extra, name, ndfc_bool(true));
}

static ndfc_value *post_of(const discord_scene *scene, const ndfc_value *message, bool is_starter)
{
    const ndfc_value *author = ndfc_get(message, "author");
    const ndfc_value *member = ndfc_get(message, "member");
    const char *id = discord_id_in(message, "id");
    const char *sender = discord_id_in(author, "id");
    if (!*id || !*sender)
        return NULL;

    ndfc_value *post =
        discord_words(scene, ndfc_get_text(message, "content"), ndfc_get(message, "mentions"));
    ndfc_value *extra = NDFC_MAP({"username", kit_incoming_name(ndfc_get_text(author, "username"))},
                                 {"mentioned", ndfc_share(ndfc_get(post, "mentioned"))});
    ndfc_unset(post, "mentioned");
    if (ndfc_count(ndfc_get(post, "mentions")) == 0)
        ndfc_unset(post, "mentions");
    bool is_webhook = ndfc_get(message, "webhook_id") != NULL;
    add_flag(extra, "bot",
             (is_webhook || ndfc_get_bool(author, "bot")) && !is_ours(scene, message));
    add_flag(extra, "webhook", is_webhook);
    add_flag(extra, "starter", is_starter);

    ndfc_set_take(post, "id", ndfc_text(id));
    ndfc_set_take(post, "sender_id", ndfc_text(sender));
    ndfc_set_take(post, "sender_name", discord_person_name(author, member));
    ndfc_set_take(post, "from_bot", ndfc_bool(is_ours(scene, message)));
    ndfc_set_take(post, "extra", extra);
    double time = kit_instant(ndfc_get_text(message, "timestamp"));
    if (time > 0)
        ndfc_set_take(post, "time", ndfc_float(time));
    const char *rank = directory_rank(scene->guild, sender, member);
    if (rank)
        ndfc_set_take(post, "sender_role", ndfc_text(rank));
    discord_contents_add(post, scene, message);
    add_quote(post, scene, message);
    if (kit_incoming_is_empty(post))
        ndfc_replace_take(&post, NULL);
    return post;
}

ndfc_value *discord_message(const discord_scene *scene, const ndfc_value *event)
{
    if (ndfc_get_int(event, "type") == MESSAGE_THREAD_STARTER)
        return post_of(scene, ndfc_get(event, "referenced_message"), true);
    return is_talk(event) && !is_echo(scene, event) ? post_of(scene, event, false) : NULL;
}

/* Without the Message Content intent the words of most messages come empty, which is no edit. */
ndfc_value *discord_edited_text(const discord_scene *scene, const ndfc_value *event)
{
    bool has_content =
        ndfc_get_text(event, "content")[0] || ndfc_count(ndfc_get(event, "attachments")) > 0;
    bool is_edit = ndfc_get(event, "edited_timestamp") && has_content && is_talk(event);
    return is_edit && !is_echo(scene, event) ? text_of(scene, event) : NULL;
}

/* Slash commands */

/* Those whom a command's words mention, in the form that a message lists them. */
static ndfc_value *resolved_users(const ndfc_value *resolved)
{
    const ndfc_value *known = ndfc_get(resolved, "users");
    ndfc_value *users = ndfc_list();
    for (size_t i = 0; i < ndfc_count(known); i++) {
        const char *id = discord_id_in(ndfc_at(known, i), "id");
        ndfc_value *name =
            discord_person_name(ndfc_at(known, i), ndfc_get(ndfc_get(resolved, "members"), id));
        ndfc_push_take(users, NDFC_MAP({"id", ndfc_text(id)}, {"username", name}));
    }
    return users;
}

ndfc_value *discord_command(const discord_scene *scene, const ndfc_value *event, const char *prefix)
{
    const ndfc_value *data = ndfc_get(event, "data");
    if (ndfc_get_int(event, "type") != INTERACTION_COMMAND)
        return NULL;

    ndfc_buffer line = {0};
    ndfc_buffer_printf(&line, "%s%s", prefix, ndfc_get_text(data, "name"));
    ndfc_buffer_join(&line, " ", ndfc_get_text(ndfc_at(ndfc_get(data, "options"), 0), "value"));
    const ndfc_value *member = ndfc_get(event, "member");
    ndfc_value *typed = NDFC_MAP({"id", ndfc_share(ndfc_get(event, "id"))},
                                 {"author", ndfc_share(ndfc_get(member ? member : event, "user"))},
                                 {"member", ndfc_share(member)},
                                 {"content", ndfc_text_take(ndfc_buffer_finish(&line))},
                                 {"mentions", resolved_users(ndfc_get(data, "resolved"))});
    ndfc_value *post = post_of(scene, typed, false);
    ndfc_free(typed);
    if (!post)
        return NULL;

    ndfc_set_take(post, "mentions_bot", ndfc_bool(true));
    /* A command has no time to wait for a lookup of its server, but brings its sender's rights. */
    if (member && !ndfc_has(post, "sender_role"))
        ndfc_set_take(post, "sender_role",
                      ndfc_text(directory_grants_admin(member) ? "admin" : "member"));
    return post;
}
