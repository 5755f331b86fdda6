/* Collecting a turn's messages: those that have arrived since the last turn, and those that it left
 * unread.
 *
 * In a busy group the gate refuses nearly every turn, and what it has refused stays unread. So
 * while the group's view holds (store/views.h), the subject starts with the latest messages alone.
 * The earlier ones are read if a plugin asks for them, or when the turn goes on. */
#ifndef HOST_CHAT_TURN_COLLECTION_H
#define HOST_CHAT_TURN_COLLECTION_H

#include "chat/conversation/run.h"
#include "store/messages.h"
#include "store/views.h"

typedef struct collection {
    message_rows rows; /* the unread, while they are being collected */
    size_t row_index;  /* the item that recognition.h is at */
    size_t item_index;

    /* The turn has waited for a picture or an attachment, so `rows` may be out of date. */
    bool has_waited;

    ndfc_value *arrived; /* the messages that no earlier turn has collected */
    int64_t fresh;       /* how many of the turn's messages the gate has not seen */
    bool is_addressed;   /* some message that the gate has not seen is for the bot */
    bool is_fetched;     /* fetch_unreads has run */
    bool delays_address; /* a message for the bot has arrived since the turn began */

    /* A message for the bot overtook one of the gate's model calls, so its verdict is void. */
    bool is_gate_void;

    store_view view;    /* the last one while the rows are read, and then this turn's */
    int64_t follows;    /* the id of the view that this turn's only adds to, or 0 */
    bool lacks_earlier; /* the rows, and then the subject, leave out earlier unread messages */

    /* What collection_save stores */
    int64_t seen_seq;
    int64_t asked_seq; /* 0 if the gate is not asked */
    int64_t flush_count;
    int64_t recheck_ms;
} collection;

/* These steps leave the turn's messages in the run's subject. */
extern const step collection_steps[];

/* Adds the earlier unread messages to the subject, if it lacks them. */
void collection_read_earlier(run *run);

/* Makes these the turn's messages, as a plugin has asked. */
void collection_replace_take(run *run, ndfc_value *messages);

/* Moves the flushed messages into history, and notes in the session how far the turn has read. It
 * must be followed by a checkpoint. */
void collection_save(run *run);

/* Chooses what a turn that is given up flushes: the message whose item it was at, or else
 * all of its messages. */
void collection_give_up(run *run);

void collection_clear(collection *collection);

#endif
