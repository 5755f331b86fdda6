#include "plugins/discord/directory.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/discord/latest.h"

enum {
    ADMINISTRATOR = 1 << 3,
    MANAGE_GUILD = 1 << 5,
    ANNOUNCEMENT_THREAD = 10,
    PRIVATE_THREAD = 12,
    AMONG_OTHER_PEOPLE = 2, /* where a command is used */
    MAX_PRIVATE_CHANNELS = 2000,
    MAX_ACTIVE_STREAMS = 50,
    MAX_CHANNELS = 2000, /* of a server, with its threads */
    MAX_ASKED = 1000,
    ASK_AGAIN_SECONDS = 60,
};

/* Servers */

static guild *find(const directory *directory, const char *id)
{
    guild *guild;
    HASH_FIND_STR(directory->guilds, id, guild);
    return guild;
}

const guild *directory_guild(const directory *directory, const char *id)
{
    return find(directory, id);
}

static guild *find_or_add(directory *directory, const char *id)
{
    guild *guild = find(directory, id);
    if (guild || !*id)
        return guild;
    guild = ndfc_alloc(sizeof *guild);
    discord_id_read(id, guild->id);
    guild->roles = ndfc_map();
    HASH_ADD_STR(directory->guilds, id, guild);
    return guild;
}

static void guild_free(guild *guild)
{
    ndfc_free(guild->roles);
    ndfc_free(guild->channels);
    ndfc_free(guild->parents);
    ndfc_free(guild->active_streams);
    free(guild);
}

bool directory_grants_admin(const ndfc_value *holder)
{
    /* The number may outgrow 64 bits, and unsigned sums still get its lowest ones right. */
    uint64_t permissions = 0;
    for (const char *digit = ndfc_get_text(holder, "permissions"); *digit; digit++)
        permissions = 10 * permissions + (uint64_t)(*digit - '0');
    return permissions & (ADMINISTRATOR | MANAGE_GUILD);
}

static void note_role(const directory *directory, guild *guild, const ndfc_value *role)
{
    ndfc_set_take(
        guild->roles, discord_id_in(role, "id"),
        NDFC_MAP({"name", ndfc_share(ndfc_get(role, "name"))},
                 {"is_admin", ndfc_bool(directory_grants_admin(role))},
                 {"is_ours", ndfc_bool(ndfc_is(ndfc_get(role, "tags"), "bot_id", directory->me))}));
}

static bool is_thread(const ndfc_value *type)
{
    return ndfc_as_int(type) >= ANNOUNCEMENT_THREAD && ndfc_as_int(type) <= PRIVATE_THREAD;
}

static void note_parent(guild *guild, const char *channel, const char *parent)
{
    if (guild && *channel && !ndfc_has(guild->parents, channel))
        latest_set_take(&guild->parents, MAX_CHANNELS, channel, ndfc_text(parent));
}

/* The `parent_id` of a channel that is no thread is its category. */
static void note_channel(guild *guild, const ndfc_value *channel)
{
    const char *id = discord_id_in(channel, "id");
    const char *parent = discord_id_in(channel, "parent_id");
    const ndfc_value *type = ndfc_get(channel, "type");
    if (type && !is_thread(type))
        note_parent(guild, id, "");
    else if (type && *parent)
        note_parent(guild, id, parent);
    if (guild && guild->channels && ndfc_get(channel, "name"))
        latest_set_take(&guild->channels, MAX_CHANNELS, id, ndfc_share(ndfc_get(channel, "name")));
}

static void note_each(guild *guild, const ndfc_value *channels)
{
    for (size_t i = 0; i < ndfc_count(channels); i++)
        note_channel(guild, ndfc_at(channels, i));
}

/* From now on names need no lookup. */
static void note_channels(guild *guild, const ndfc_value *channels)
{
    if (channels && !guild->channels)
        guild->channels = ndfc_map();
    note_each(guild, channels);
}

static void note_guild(directory *directory, const ndfc_value *told)
{
    guild *guild = find_or_add(directory, discord_id_in(told, "id"));
    if (!guild || !discord_id_read(discord_id_in(told, "owner_id"), guild->owner))
        return;
    guild->system_channel[0] = '\0';
    discord_id_read(discord_id_in(told, "system_channel_id"), guild->system_channel);
    note_parent(guild, guild->system_channel, "");

    const ndfc_value *roles = ndfc_get(told, "roles");
    if (roles)
        ndfc_replace_take(&guild->roles, ndfc_map());
    for (size_t i = 0; i < ndfc_count(roles); i++)
        note_role(directory, guild, ndfc_at(roles, i));
    note_channels(guild, ndfc_get(told, "threads"));
    note_channels(guild, ndfc_get(told, "channels"));
}

static void forget_guild(directory *directory, const char *id)
{
    guild *guild = find(directory, id);
    if (!guild)
        return;
    HASH_DEL(directory->guilds, guild);
    guild_free(guild);
}

static bool is_admin_role(const guild *guild, const char *role)
{
    return ndfc_get_bool(ndfc_get(guild->roles, role), "is_admin");
}

const char *directory_rank(const guild *guild, const char *user, const ndfc_value *member)
{
    if (!guild || !guild->owner[0] || !member)
        return NULL;
    if (strcmp(guild->owner, user) == 0)
        return "owner";

    /* The role that everybody has is listed for nobody, and has the server's id. */
    bool is_admin = is_admin_role(guild, guild->id);
    const ndfc_value *roles = ndfc_get(member, "roles");
    for (size_t i = 0; i < ndfc_count(roles); i++)
        is_admin = is_admin || is_admin_role(guild, ndfc_as_text(ndfc_at(roles, i)));
    return is_admin ? "admin" : "member";
}

/* Private channels */

void directory_note_private(directory *directory, const char *user, const char *channel)
{
    if (*user && *channel && strcmp(user, directory->me) != 0)
        latest_set_take(&directory->private_channels, MAX_PRIVATE_CHANNELS, user,
                        ndfc_text(channel));
}

const char *directory_private_channel(const directory *directory, const char *user)
{
    return ndfc_get_text(directory->private_channels, user);
}

static const char *user_of(const directory *directory, const char *channel)
{
    const ndfc_value *known = directory->private_channels;
    for (size_t i = ndfc_count(known); i-- > 0;)
        if (strcmp(ndfc_as_text(ndfc_at(known, i)), channel) == 0)
            return ndfc_key_at(known, i);
    return NULL;
}

/* Who caused a message, a command or a reaction in their private channel with the bot, or "". */
static const char *actor_of(const ndfc_value *event)
{
    if (ndfc_get_int(event, "context") == AMONG_OTHER_PEOPLE)
        return "";
    const ndfc_value *person = ndfc_get(event, ndfc_has(event, "author") ? "author" : "user");
    return person ? discord_id_in(person, "id") : discord_id_in(event, "user_id");
}

/* Conversations */

void directory_note_parent(directory *directory, const char *guild, const char *channel,
                           const char *parent)
{
    note_parent(find_or_add(directory, guild), channel, parent);
}

void directory_note_chat(directory *directory, const discord_chat *chat, const char *channel)
{
    directory_note_private(directory, chat->user, channel);
    directory_note_parent(directory, chat->guild, channel, chat->parent);
}

void directory_learn_channel(directory *directory, const char *guild, const ndfc_value *channel)
{
    const ndfc_value *person = ndfc_at(ndfc_get(channel, "recipients"), 0);
    directory_note_private(directory, discord_id_in(person, "id"), discord_id_in(channel, "id"));
    note_channel(find_or_add(directory, guild), channel);
}

bool directory_knows(const directory *directory, const char *guild, const char *channel)
{
    if (!*guild)
        return user_of(directory, channel) != NULL;
    const struct guild *known = find(directory, guild);
    return known && ndfc_has(known->parents, channel);
}

ndfc_value *directory_chat(const directory *directory, const char *guild, const char *channel)
{
    if (!directory_knows(directory, guild, channel))
        return NULL;
    const char *me = directory->me;
    const char *parent = *guild ? ndfc_get_text(find(directory, guild)->parents, channel) : "";
    ndfc_value *stream_id =
        *guild ? ndfc_textf("discord:%s:%s:%s%s%s", me, guild, parent, *parent ? ":" : "", channel)
               : ndfc_textf("discord:%s:dm:%s", me, user_of(directory, channel));
    return NDFC_MAP({"stream_id", stream_id},
                    {"chat_type", ndfc_text(*guild ? "group" : "private")});
}

/* Events */

static bool is_either(const char *type, const char *one, const char *other)
{
    return strcmp(type, one) == 0 || strcmp(type, other) == 0;
}

static void note_message(const directory *directory, guild *guild, const ndfc_value *message)
{
    const char *channel = discord_id_in(message, "channel_id");
    const ndfc_value *type = ndfc_get(message, "channel_type");
    if (type && !is_thread(type))
        note_parent(guild, channel, "");
    ndfc_value *chat = directory_chat(directory, guild->id, channel);
    if (chat)
        latest_set_take(&guild->active_streams, MAX_ACTIVE_STREAMS,
                        ndfc_get_text(chat, "stream_id"), ndfc_bool(true));
    ndfc_free(chat);
}

void directory_note(directory *directory, const char *type, const ndfc_value *event)
{
    guild *guild = find_or_add(directory, discord_id_in(event, "guild_id"));
    const char *channel = discord_id_in(event, "channel_id");
    if (is_either(type, "GUILD_CREATE", "GUILD_UPDATE"))
        note_guild(directory, event);
    else if (strcmp(type, "GUILD_DELETE") == 0)
        forget_guild(directory, discord_id_in(event, "id"));
    else if (!guild)
        directory_note_private(directory, actor_of(event), channel);
    else if (is_either(type, "GUILD_ROLE_CREATE", "GUILD_ROLE_UPDATE"))
        note_role(directory, guild, ndfc_get(event, "role"));
    else if (strcmp(type, "GUILD_ROLE_DELETE") == 0)
        ndfc_unset(guild->roles, discord_id_in(event, "role_id"));
    else if (is_either(type, "CHANNEL_CREATE", "CHANNEL_UPDATE") ||
             is_either(type, "THREAD_CREATE", "THREAD_UPDATE"))
        note_channel(guild, event);
    else if (strcmp(type, "THREAD_LIST_SYNC") == 0)
        note_each(guild, ndfc_get(event, "threads"));
    else if (strcmp(type, "INTERACTION_CREATE") == 0)
        note_channel(guild, ndfc_get(event, "channel"));
    else if (strcmp(type, "MESSAGE_CREATE") == 0)
        note_message(directory, guild, event);
}

/* Lookups */

static char *missing_path(const directory *directory, const char *type, const ndfc_value *event)
{
    const char *guild_id = discord_id_in(event, "guild_id");
    bool has_words = is_either(type, "MESSAGE_CREATE", "MESSAGE_UPDATE");
    if (!*guild_id)
        return NULL;
    const guild *guild = find(directory, guild_id);
    if (!has_words && !is_either(type, "GUILD_MEMBER_ADD", "GUILD_MEMBER_REMOVE"))
        return NULL;
    if (!guild || !guild->owner[0])
        return ndfc_format("/guilds/%s", guild_id);
    if (!guild->channels && strstr(ndfc_get_text(event, "content"), "<#"))
        return ndfc_format("/guilds/%s/channels", guild_id);
    return NULL;
}

char *directory_wanted(directory *directory, const char *type, const ndfc_value *event, double now)
{
    char *path = missing_path(directory, type, event);
    const ndfc_value *asked = path ? ndfc_get(directory->asked, path) : NULL;
    if (asked && now < ndfc_as_float(asked) + ASK_AGAIN_SECONDS)
        ndfc_assign(&path, NULL);
    if (path)
        latest_set_take(&directory->asked, MAX_ASKED, path, ndfc_float(now));
    return path;
}

void directory_learn(directory *directory, const char *path, const ndfc_value *answer)
{
    discord_id id;
    const char *rest = discord_id_read(strchr(path + 1, '/') + 1, id);
    if (*rest)
        note_channels(find_or_add(directory, id), answer);
    else
        note_guild(directory, answer);
}

directory *directory_new(const char *me)
{
    directory *directory = ndfc_alloc(sizeof *directory);
    discord_id_read(me, directory->me);
    return directory;
}

void directory_free(directory *directory)
{
    if (!directory)
        return;
    guild *guild = directory->guilds;
    HASH_CLEAR(hh, directory->guilds);
    while (guild) {
        struct guild *next = guild->hh.next;
        guild_free(guild);
        guild = next;
    }
    ndfc_free(directory->private_channels);
    ndfc_free(directory->asked);
    free(directory);
}
