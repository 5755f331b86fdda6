/* The host's names for Satori's people and chats. An id is unique only within its platform, so each
 * name holds both:
 *
 *     a person or an account   discord/123
 *     a group                  satori:discord/999:group:CHANNEL
 *     a private chat           satori:discord/999:private:discord/123
 *
 * Whatever would make a name ambiguous, or keep it out of `[bot] owners`, is written as %XX. */
#ifndef PLUGINS_SATORI_IDS_H
#define PLUGINS_SATORI_IDS_H

#include <ndfc/value.h>

/* A private chat through whichever account is on the person's platform. */
#define IDS_ANY_ACCOUNT "satori:any:private:"

#define IDS_STREAM_FORM                                     \
    "a stream is satori:PLATFORM/ACCOUNT:group:CHANNEL or " \
    "satori:PLATFORM/ACCOUNT:private:PLATFORM/USER"

/* An account is {platform, id}, as the server writes them. NULL if either is missing, or cannot
 * stand in a header. */
ndfc_value *ids_account(const char *platform, const char *id);

/* A resource's `id` as a text, even if the server wrote a number. Empty if there is none. */
ndfc_value *ids_of(const ndfc_value *resource);

/* The server's id for a message that the host has stored as ID@TIME, or as it is. It is empty if
 * the message had none. */
ndfc_value *ids_message(const char *id);

/* Stands for the id of a message or a notice that has none. It is the same when the event is sent
 * again, and different once the server has begun to count anew. */
ndfc_value *ids_event(int64_t number, int64_t timestamp);

ndfc_value *ids_person(const char *platform, const char *user_id);

/* The server's id for a person, or NULL if the name is not that of someone on `platform`. */
ndfc_value *ids_user(const char *platform, const char *person);

ndfc_value *ids_group(const ndfc_value *account, const char *channel_id);

/* With NULL for the user, the pattern that `report` takes. */
ndfc_value *ids_private(const ndfc_value *account, const char *user_id);

/* A stream id as {platform, id, channel_id} or {platform, id, user_id}, or NULL. The first two are
 * the account, and IDS_ANY_ACCOUNT gives no `id`. */
ndfc_value *ids_read_stream(const char *stream_id);

/* `text` with %XX for spaces, control characters, % and the characters in `special`. */
char *ids_escape(const char *text, const char *special);
ndfc_value *ids_unescape(const char *text, size_t size);

#endif
