/* What the gate was last shown of a group, so that the next turn need read only what is new.
 *
 * A view is only in memory. It is forgotten as soon as anything changes its messages or the history
 * before them, whoever does that, and the turn then reads them all. */
#ifndef HOST_STORE_VIEWS_H
#define HOST_STORE_VIEWS_H

#include "store/store.h"

typedef struct store_view {
    int64_t id; /* 0 for none */
    int64_t conversation;
    int64_t unread_count;
    int64_t unread_seq;  /* of the last unread message */
    int64_t mention_seq; /* of the last that mentions the bot or replies to it, or 0 */
    uint64_t sender;     /* a hash of who sent the last */
    int64_t other_seq;   /* of the last that somebody else sent, or 0 */
    int64_t history_seq; /* of the last message in the history, or 0 */
    int64_t history_limit;
} store_view;

/* Has SQLite report the changes to messages. False if that fails. */
bool store_watch_views(store *store);

store_view store_last_view(const store *store, int64_t conversation);

/* Gives the view an id that no other has had, and keeps it in place of the conversation's last. */
void store_keep_view(store *store, store_view *view);

void store_forget_view(store *store, int64_t conversation);

/* Moves the oldest unread message into history, and returns its seq. */
int64_t store_flush_oldest(store *store, int64_t conversation);

/* The seq of the last message in the history, or 0. */
int64_t store_last_history_seq(store *store, int64_t conversation);

#endif
