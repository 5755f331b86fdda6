/* Stored messages. One goes from `new` (posted) to `unread` (through intake) to `history`, or is
 * `recalled`. One that a model's provider refuses leaves the history, as `withheld`. One that no
 * model is to read, such as a command or its reply, is put `aside`. One that is `erased`
 * keeps only its id and time, and is read as recalled. */
#ifndef HOST_STORE_MESSAGES_H
#define HOST_STORE_MESSAGES_H

#include "store/store.h"

typedef enum message_state {
    MESSAGE_NEW,
    MESSAGE_UNREAD,
    MESSAGE_HISTORY,
    MESSAGE_RECALLED,
    MESSAGE_WITHHELD,
    MESSAGE_ASIDE,
} message_state;

typedef enum message_origin {
    ORIGIN_LIVE, /* starts as new */
    ORIGIN_PAST, /* history from the start: too old, or echoed */
    ORIGIN_OWN,  /* history too: sent from the outbox */
} message_origin;

/* A row that was not found is all zero. */
typedef struct message_row {
    int64_t seq;
    message_state state;
    message_origin origin;
    int64_t time_ms; /* when it arrived */
    ndfc_value *message;
    ndfc_value *intake; /* what store_take_in was given; only store_next_posted reads it */
} message_row;

/* Oldest first. */
typedef struct message_rows {
    message_row *items;
    size_t count;
} message_rows;

void message_row_clear(message_row *row);
void message_rows_clear(message_rows *rows);

/* Stores the row's origin, time and message, under its seq if it has one. Returns the seq, or 0 if
 * the conversation has that id already. Of the row's state, only `aside` counts, and not for a
 * live message. */
int64_t store_add_message(store *store, int64_t conversation, const message_row *row);

/* A message that was posted, and one that was sent from the outbox. */
message_row store_message(store *store, int64_t conversation, const char *id);
message_row store_own_message(store *store, int64_t conversation, const char *id);
message_row store_message_at(store *store, int64_t seq);

/* The message that a platform now means by this id: the latest one stored as ID or as ID@TIME. */
message_row store_latest_with_id(store *store, int64_t conversation, const char *id);

int64_t store_last_seq(store *store);

/* Like store_last_seq, but remembered, so only the process that adds messages may use it. That
 * message may have been deleted since. */
int64_t store_last_added_seq(store *store);
/* No message of the conversation up to this seq is new or unread. */
int64_t store_last_settled(store *store, int64_t conversation);

/* Whether the conversation has a note, or a message since its reset and before this seq. */
bool store_has_earlier(store *store, int64_t conversation, int64_t seq);

int64_t store_count_new(store *store, int64_t conversation);
message_row store_next_new(store *store, int64_t conversation);

message_rows store_unread(store *store, int64_t conversation, int64_t after, int64_t last);
ndfc_value *store_unread_seqs(store *store, int64_t conversation, int64_t after);

/* The latest history with a seq above `after`, and since the last reset. Beyond `horizon` it gives
 * only the bot's own. */
message_rows store_history(store *store, int64_t conversation, int64_t after, int64_t horizon,
                           int64_t limit);

/* The latest history, with what is put aside or was there before a reset. */
message_rows store_latest(store *store, int64_t conversation, int64_t limit);

/* For a replay: the latest history with a seq above `after` and up to `last`. */
message_rows store_history_between(store *store, int64_t conversation, int64_t after, int64_t last,
                                   int64_t limit);

/* Looks at the first `among` messages with a seq above `after` and up to `last`, and gives the
 * bot's own. */
message_rows store_own_among(store *store, int64_t conversation, int64_t after, int64_t last,
                             int64_t among);

/* Looks at the latest `among` messages with a seq above `after`, and gives those that hold this
 * text in any field. */
message_rows store_later_holding(store *store, int64_t conversation, int64_t after,
                                 const char *text, int64_t among);

/* Moves a new message on. `changed` is what plugins made of it, or NULL, and `intake` is what a
 * replay needs to repeat that. False if it is no longer new, having been recalled. */
bool store_take_in(store *store, int64_t seq, message_state state, const ndfc_value *changed,
                   const ndfc_value *intake);

/* Both replace a message. store_edit_message keeps the posted version for a replay, and
 * store_replace_posted discards it. */
void store_edit_message(store *store, int64_t seq, const ndfc_value *message);
void store_replace_posted(store *store, int64_t seq, const ndfc_value *message);

void store_flush_message(store *store, int64_t conversation, const char *id);
void store_reopen_message(store *store, int64_t conversation, const char *id); /* undoes that */
void store_flush_all(store *store, int64_t conversation);
void store_put_history_aside(store *store, int64_t conversation, int64_t after);
void store_recall_message(store *store, int64_t seq);
void store_withhold_message(store *store, int64_t seq);

/* For a replay: the first message with a seq above `after` and up to `last`, as it was posted.
 * If it is damaged or erased, the row has no message. */
message_row store_next_posted(store *store, int64_t conversation, int64_t after, int64_t last);

#endif
