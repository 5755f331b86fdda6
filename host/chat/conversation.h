/* A conversation in memory. It is loaded when something concerns it, and dropped once it has been
 * idle longer than the others; all that matters about it is in the store. */
#ifndef HOST_CHAT_CONVERSATION_H
#define HOST_CHAT_CONVERSATION_H

#include <uthash.h>

#include "chat/context.h"
#include "chat/shared.h"

/* What is kept from one turn to the next. Times are Unix milliseconds, or 0 for none. */
typedef struct session {
    int64_t passes;    /* traced so far */
    int64_t asked_seq; /* the last message that the gate was asked about */
    int64_t shown_seq; /* the last message that the model was shown */

    int64_t brief; /* the blob of its system prompt and tools; 0 between sessions */
    int64_t briefed_ms;
    int64_t epoch;
    bool history_by_plugin;
    char *persona;

    int64_t timer_ms; /* from pass_and_wait */
    int64_t timers_in_a_row;
    int64_t retry_ms;
    int64_t cooldown_ms;
    double wake_probability;
} session;

struct conversation {
    chat *chat;
    int64_t id;
    char *stream;
    ndfc_value *identity; /* stream_id, platform and chat_type, as events have them */
    session session;
    context context;

    turn *turn;              /* under way */
    ndfc_value *parked_turn; /* packed: left by the last run, or waiting to try again */
    struct courier *courier; /* delivering */
    struct notice *notices;

    /* What waits in the store. A conversation with any of it stays in memory. */
    int64_t backlog; /* messages not yet taken in */
    int64_t chores;
    bool has_unasked; /* unread messages that the gate has not seen */
    bool has_mail;

    int64_t first_post_ms; /* of the backlog, for debouncing */
    int64_t last_post_ms;
    int64_t rate_second; /* and how many were posted in it */
    int64_t rate_posts;

    timer *alarm;
    struct request *settlers;
    conversation **list; /* the chat's `stirred` or `idle`, or NULL */
    size_t idle_bytes;
    conversation *prev, *next;
    UT_hash_handle hh;
};

/* Loads it if need be, and stirs it. With a `chat_type` it is created if there is none. The
 * pointer is good until the callback returns. */
conversation *conversation_open(chat *chat, const char *stream, const char *chat_type);
conversation *conversation_in_memory(const chat *chat, const char *stream);
void conversation_free(conversation *conversation);

/* Stores the session and the context's new passages, with the turn under way if there is one. */
void conversation_save(conversation *conversation, const ndfc_value *packed_turn);

bool conversation_is(const conversation *conversation, const char *chat_type);
void conversation_set_type(conversation *conversation, const char *chat_type);
void conversation_shift_time(conversation *conversation, int64_t milliseconds);
void conversation_add_chore_take(conversation *conversation, ndfc_value *chore);

/* The fields that every event has. `message` says who the sender is, and may be NULL. */
ndfc_value *conversation_common(const conversation *conversation, const ndfc_value *message,
                                int64_t now_ms);

/* From schedule.c: has it look, on the next pass of the loop, for something to do. */
void conversation_stir(conversation *conversation);
void conversation_unlist(conversation *conversation);

#endif
