/* Stored conversations, and what each keeps beside its messages: its page, its jobs, the
 * passages of its context and its plugins' state. Rows come back as maps with the keys shown. */
#ifndef HOST_STORE_CONVERSATIONS_H
#define HOST_STORE_CONVERSATIONS_H

#include "store/store.h"

/* A mute is a saved value and no column, so that the same query reads a file of version 1. */
#define STORE_MUTE_KEY "host:muted:"
#define STORE_MUTED_UNTIL \
    "(SELECT body FROM saved WHERE key = '" STORE_MUTE_KEY "' || stream) AS muted_until"

/* The key above is for a platform's mute. This one is for the method `mute`, and holds {by,
 * until_ms}. */
#define STORE_OWN_MUTE_KEY "host:mute:"
#define STORE_OWN_MUTE \
    "(SELECT body FROM saved WHERE key = '" STORE_OWN_MUTE_KEY "' || stream) AS mute"

/* {id, chat_type, time, memory, early_calls, reset_seq, reset_time, persona, persona_time,
 * muted_until, mute}, or NULL. */
ndfc_value *store_conversation(store *store, const char *stream);
int64_t store_add_conversation(store *store, const char *stream, const char *chat_type);
void store_set_chat_type(store *store, int64_t conversation, const char *chat_type);
void store_save_conversation(store *store, int64_t conversation, bool busy, int64_t kept_from,
                             const ndfc_value *memory);
void store_touch_conversation(store *store, int64_t conversation); /* makes it the latest */
void store_set_early_calls(store *store, int64_t conversation, const ndfc_value *early_calls);
void store_set_mute(store *store, const char *stream, int64_t until_ms); /* 0 for none */
void store_set_own_mute(store *store, const char *stream, const ndfc_value *mute);
void store_set_persona(store *store, int64_t conversation, const char *persona, int64_t time_ms);
void store_set_reset(store *store, int64_t conversation, int64_t seq, int64_t time_ms);

/* The stream ids of those that may have something to do. */
ndfc_value *store_unfinished_streams(store *store);

ndfc_value *store_page(store *store, int64_t conversation);
void store_set_page(store *store, int64_t conversation, const ndfc_value *page);

ndfc_value *store_next_job(store *store, int64_t conversation, const char *lane); /* {id, body} */
int64_t store_count_jobs(store *store, int64_t conversation, const char *lane);
int64_t store_add_job(store *store, int64_t conversation, const char *lane, const ndfc_value *body);
void store_set_job(store *store, int64_t job, const ndfc_value *body);
void store_remove_job(store *store, int64_t job);
void store_remove_jobs(store *store, int64_t conversation, const char *lane);

/* [{number, time, role, tokens, json, first_seq, gap_seq}], from `first` up to but not including
 * `end`. */
ndfc_value *store_passages(store *store, int64_t conversation, int64_t first, int64_t end);
void store_add_passage(store *store, int64_t conversation, int64_t number, int64_t role,
                       int64_t tokens, const char *json, int64_t first_seq, int64_t gap_seq);

/* Retention then counts their age from now. */
void store_touch_passages(store *store, int64_t conversation, int64_t first, int64_t end);

/* `sender` is "" for the conversation's own. State of another version reads as nil. */
ndfc_value *store_state(store *store, int64_t conversation, const char *plugin, const char *sender,
                        int64_t version);
void store_set_state(store *store, int64_t conversation, const char *plugin, const char *sender,
                     int64_t version, const ndfc_value *state);

ndfc_value *store_plugins_with_state(store *store, int64_t conversation); /* their names */

/* Deletes state, and returns how much. NULL matches any, but a stream or a sender is needed. */
int64_t store_forget(store *store, const char *plugin, const char *stream, const char *sender);

#endif
