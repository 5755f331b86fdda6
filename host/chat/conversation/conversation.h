/* A conversation in memory. It is loaded when something concerns it, and dropped once it has been
 * idle longer than the others; all that matters about it is in the store. */
#ifndef HOST_CHAT_CONVERSATION_CONVERSATION_H
#define HOST_CHAT_CONVERSATION_CONVERSATION_H

#include <uthash.h>

#include "chat/conversation/arrivals.h"
#include "chat/conversation/context.h"
#include "chat/conversation/shared.h"
#include "chat/conversation/states.h"
#include "chat/conversation/summary.h"
#include "config/chats.h"
#include "store/messages.h"

/* What is kept from one turn to the next. Times are Unix milliseconds, or 0 for none. */
typedef struct session {
    int64_t turns;          /* traced so far */
    int64_t seen_seq;       /* the last message that a turn has collected */
    int64_t described_seq;  /* the last message whose images have been described */
    int64_t asked_seq;      /* the last message that the gate was asked about */
    int64_t shown_seq;      /* the last message that the model was shown */
    int64_t corrected_turn; /* the last turn that brought edits and recalls into the context */

    int64_t brief; /* the blob of its system prompt and tools; 0 between sessions */
    int64_t briefed_ms;
    int64_t epoch;
    bool history_by_plugin;
    int64_t recalled_tokens; /* the most that one of its turns has recalled */
    char *persona;

    /* The model task that a plugin chose for the turn that made the brief, or NULL. */
    char *task;

    /* Nothing chose `persona`, so it changes when the chat's persona does. */
    bool has_usual_persona;

    /* What its last turn has only drafted (prompt/drafted.h) */
    ndfc_value *drafts; /* a hash of each text, or NULL */
    char *drafted_for;  /* the id of the message that led to them, or NULL */

    ndfc_value *withheld; /* the hashes of the prompt's pieces that the provider refuses */

    /* The passage of the last question that the provider refused. An answer clears it. */
    int64_t bad_question;

    int64_t timer_ms; /* from pass_and_wait */
    int64_t timers_in_a_row;
    int64_t recheck_ms; /* when the gate is asked again about what it has refused */
    int64_t retry_ms;
    int64_t cooldown_ms;
    double wake_probability;
} session;

/* How far the reply at the head of the outbox has come. */
typedef enum delivery_stage {
    DELIVERY_NONE,

    /* It waits before a part or its attachments, or between two batches of expiring replies. */
    DELIVERY_PAUSING,

    DELIVERY_SENDING, /* marked as `sending`, and perhaps with the adapter */
    DELIVERY_WAITING, /* to be tried again */
} delivery_stage;

struct conversation {
    chat *chat;
    int64_t id;
    char *stream;
    chat_type type;
    ndfc_value *identity; /* stream_id, platform and chat_type, as events have them */
    chat_config settings; /* what the config says of this chat */
    state_cache states;
    struct notification *notifications;
    int64_t muted_until_ms; /* Before then the platform lets the bot say nothing. */

    /* What `reset`, `mute` and `set_persona` have set */
    int64_t reset_seq; /* No model or plugin is shown a message up to this one. */
    int64_t reset_ms;  /* Nor is it shown history that arrives later and was written before this. */
    ndfc_value *mute;  /* see mute.h */
    char *persona;     /* or NULL */
    int64_t persona_ms; /* when it was chosen, or 0 */

    /* For each lane: the run under way, and how many jobs wait in the store. */
    run *runs[LANE_COUNT];
    int64_t jobs[LANE_COUNT];

    /* Intake */
    int64_t new_messages; /* stored, and not yet taken in */
    bool in_batch;
    bool awaits_command;   /* intake waits, so that what follows a command finds it done */
    int64_t batch_left;    /* how many runs of the batch have yet to begin */
    int64_t first_post_ms; /* of the messages for the next turn, for debouncing */
    int64_t last_post_ms;
    struct noted_writer *writers; /* see people.c */
    size_t writer_count;
    int64_t rate_second; /* the latest second in which anything was posted */
    int64_t rate_posts;  /* how many posts that second has had */

    /* The turn */
    session session;
    context context;
    summary summary;
    arrivals arrivals;
    bool has_unasked; /* there may be unread messages that the gate has not seen */

    /* How many turns in a row were undone because a message was edited or recalled. */
    int undone_turns;

    bool is_corrected;   /* Every edit and recall is known to have reached the context. */
    bool may_hold_blobs; /* Its turn may hold blobs (store/holds.h). */

    /* A packed turn that a restart interrupted, or that waits for its next try; or NULL. */
    ndfc_value *parked_turn;

    /* Delivery */
    bool has_replies; /* Replies may be queued, besides the one in `delivery`. */
    int64_t sends;    /* since it was loaded */
    struct delivery *delivery;
    delivery_stage delivery_stage;

    /* Scheduling (schedule.c) */
    bool is_frozen; /* A person is being erased from it, so no lane acts. */
    timer *alarm;
    struct request *settlers;
    conversation **list; /* the chat's `scheduled` or `idle`, or NULL */
    size_t idle_bytes;
    conversation *prev, *next;
    UT_hash_handle hh;
};

/* Loads it if need be, and schedules it. If there is none, it is created unless `type` is
 * CHAT_TYPE_NONE. The pointer is good until the callback returns. */
conversation *conversation_open(chat *chat, const char *stream, chat_type type);
conversation *conversation_in_memory(const chat *chat, const char *stream);
void conversation_free(conversation *conversation);

/* Stores the session, its summary and the new passages, with the turn under way if there is one. */
void conversation_save(conversation *conversation, const ndfc_value *packed_turn);

/* Notes a text that the model has drafted in answer to `trigger`, which may be NULL. */
void session_add_draft(session *session, const char *text, const ndfc_value *trigger);
void session_forget_drafts(session *session);
int64_t session_draft_hash(const char *text);

const char *conversation_platform(const conversation *conversation);
void conversation_set_type(conversation *conversation, chat_type type);
void conversation_shift_time(conversation *conversation, int64_t milliseconds);

bool conversation_is_muted(const conversation *conversation); /* by the platform */

/* The id of the persona that answers: the one chosen, if the config still has it, or its own. */
const char *conversation_persona(const conversation *conversation);

/* The seq of the last message that intake has finished with. In a replay, it is the horizon of the
 * `recorded` trace. */
int64_t conversation_horizon(const conversation *conversation, const ndfc_value *recorded);

/* Whether the message is from before the last reset, or has been put aside. */
bool conversation_hides(const conversation *conversation, const message_row *row);

/* How many messages no turn has collected yet. */
int64_t conversation_backlog(const conversation *conversation);

/* The fields that every event has. `message` says who the sender is, and may be NULL. */
ndfc_value *conversation_common(const conversation *conversation, const ndfc_value *message,
                                int64_t now_ms);

#endif
