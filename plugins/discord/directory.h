/* What a message does not say and the adapter must know: who runs a server, what its roles and
 * channels are called, which channel a thread is in, and whose a private channel is. Pure.
 *
 * A new session starts by telling all about each server. A session that is resumed after a restart
 * does not, so then each is looked up when an event first needs it. */
#ifndef PLUGINS_DISCORD_DIRECTORY_H
#define PLUGINS_DISCORD_DIRECTORY_H

#include <uthash.h>

#include "plugins/discord/chat.h"

typedef struct guild {
    discord_id id;
    discord_id owner;           /* empty until the server itself is known */
    discord_id system_channel;  /* where Discord announces newcomers; may be empty */
    ndfc_value *roles;          /* by id: {name, is_admin, is_ours} */
    ndfc_value *channels;       /* their names by id, or NULL until they are known */
    ndfc_value *parents;        /* by id: a thread's channel, and "" for any other channel */
    ndfc_value *active_streams; /* the latest streams that had a message, as keys */
    UT_hash_handle hh;
} guild;

typedef struct directory {
    discord_id me;
    guild *guilds;
    ndfc_value *private_channels; /* by user */
    ndfc_value *asked;            /* when each of the latest lookups was made, by path */
} directory;

directory *directory_new(const char *me);
void directory_free(directory *directory);

/* Takes what a gateway event teaches. */
void directory_note(directory *directory, const char *type, const ndfc_value *event);

/* The path to GET about its server before this event is read, to free(), or NULL. It gives the same
 * path at most once a minute, so a lookup that fails holds up few events. `now` is in seconds. */
char *directory_wanted(directory *directory, const char *type, const ndfc_value *event, double now);
void directory_learn(directory *directory, const char *path, const ndfc_value *answer);

const guild *directory_guild(const directory *directory, const char *id); /* or NULL */

/* Whether the "permissions" of a role or a member hold Administrator or Manage Server. */
bool directory_grants_admin(const ndfc_value *holder);

/* "owner", "admin" or "member", or NULL if that cannot be told. */
const char *directory_rank(const guild *guild, const char *user, const ndfc_value *member);

void directory_note_private(directory *directory, const char *user, const char *channel);
const char *directory_private_channel(const directory *directory, const char *user); /* or "" */

/* In all of these `guild` is "" in private. */
void directory_note_parent(directory *directory, const char *guild, const char *channel,
                           const char *parent);
void directory_note_chat(directory *directory, const discord_chat *chat, const char *channel);
void directory_learn_channel(directory *directory, const char *guild, const ndfc_value *channel);
bool directory_knows(const directory *directory, const char *guild, const char *channel);

/* {stream_id, chat_type} of a channel, or NULL if it is not known. */
ndfc_value *directory_chat(const directory *directory, const char *guild, const char *channel);

#endif
