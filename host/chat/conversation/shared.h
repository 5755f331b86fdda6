/* What all conversations share. */
#ifndef HOST_CHAT_CONVERSATION_SHARED_H
#define HOST_CHAT_CONVERSATION_SHARED_H

#include "base/troubles.h"
#include "config/config.h"
#include "hook/hooks.h"
#include "llm/model.h"
#include "proto/fields.h"
#include "store/erasure.h"
#include "store/sweep.h"

typedef struct chat chat;
typedef struct conversation conversation;
typedef struct run run;

/* A conversation's lanes. Each keeps its own order and has one run at a time. run.h explains
 * how they work side by side. */
typedef enum lane {
    LANE_INTAKE,
    LANE_TURN,
    LANE_TIMER,
    LANE_DELIVERY,
    LANE_COMMAND,
} lane;

enum {
    LANE_COUNT = LANE_COMMAND + 1
};

/* How this folder reaches the folders above it. chat.c fills it in. */
typedef struct chat_callbacks {
    /* Begins the lane's next run. A replay gives what was `recorded` of the original run. */
    void (*begin[LANE_COUNT])(conversation *conversation, const ndfc_value *recorded);

    void (*advance_summary)(conversation *conversation);
    void (*advance_outbox)(conversation *conversation);
    void (*cancel_delivery)(conversation *conversation);
    void (*recover_outbox)(chat *chat);
    void (*start_timers)(chat *chat);
    void (*stop_timers)(chat *chat);
    void (*start_eraser)(chat *chat);
    void (*stop_eraser)(chat *chat);
    void (*start_embedder)(chat *chat);
    void (*stop_embedder)(chat *chat);

    /* Answers those who asked `settle`, or refuses them if the conversation is `interrupted`. */
    void (*answer_settlers)(conversation *conversation, bool interrupted);

    /* Answers those who asked for this erasure, or with `error` refuses them. */
    void (*answer_erasers)(chat *chat, int64_t erasure, const ndfc_value *removed,
                           const char *error);

    /* Keeps the model calls that plugins have under way out of the conversation's traces. */
    void (*forget_requests)(conversation *conversation);

    /* Tells the turn under way of a message that waits for the next one. */
    void (*note_arrival)(run *turn, const ndfc_value *message);
} chat_callbacks;

/* In a replay the chat is never started, and nothing is delivered. The replayer takes the place of
 * the scheduler, and gives calls with effects their recorded results. */
typedef struct chat_replayer chat_replayer;
struct chat_replayer {
    void (*advance)(chat_replayer *replayer);

    /* Whether the turn must wait for the other lanes before it opens this event for the nth time.
     * The replayer then wakes it. */
    bool (*holds_turn)(chat_replayer *replayer, event_id event, int nth);

    /* The `tool` step that recorded this call, or NULL. */
    const ndfc_value *(*recorded_call)(chat_replayer *replayer, const ndfc_value *call,
                                       bool needed);

    /* What the call of that step made, as it is now stored; or NULL. */
    ndfc_value *(*recorded_attachments)(chat_replayer *replayer, const ndfc_value *step);

    /* The next recorded reading of this counter or search, or NULL. */
    ndfc_value *(*recorded_reading)(chat_replayer *replayer, const char *key);

    /* The summary that the turn's next recorded request had, or NULL. */
    const char *(*recorded_summary)(chat_replayer *replayer);

    store *source; /* the recording's, which is only read */
};

/* See media.h. */
typedef struct media_budget {
    int64_t granted;     /* in bytes */
    struct claim *queue; /* those that wait, the one that is due first at the head */
    int64_t waiting;
    int64_t share; /* The bytes credited so far to a claim that had been waiting from the start. */
} media_budget;

/* Conversations that may be dropped, the longest idle first. */
typedef struct idle_list {
    conversation *first;
    size_t bytes;
} idle_list;

struct chat {
    const config *config;
    host_clock *clock;
    store *store;
    hooks *hooks;
    model *model;
    uint64_t seed;
    const chat_callbacks *callbacks;
    chat_replayer *replayer; /* NULL outside a replay */
    troubles *troubles;      /* NULL in a replay */

    conversation *conversations; /* those in memory, by stream id */
    conversation *scheduled;     /* those to look at when the loop next comes round */
    idle_list idle_groups;
    idle_list idle_others;
    media_budget media;
    timer *schedule_timer;
    struct request *requests;
    struct notification *notifications; /* those that concern no conversation */
    struct allowance *allowances;       /* of the adapters that have attachments to send */
    ndfc_value *known_commands;         /* see command/known.h */

    /* How many on_model_usage events have been sent. It makes their ids unique. */
    int64_t usages;

    bool started; /* the plugins are up */
    bool running; /* runs and deliveries may begin */
    bool draining;
    bool stopped; /* it only stores what adapters hand over as they leave */
    void (*drained)(void *context);
    void *drained_context;
    timer *drain_timer;

    char *tag;              /* sets this database's reply ids apart from another's */
    int64_t first_start_ms; /* on this database */
    int64_t start_ms;
    int64_t clock_offset_ms; /* the date less the ticks, to detect a jump */
    int64_t epoch;           /* changes when sessions must be refreshed */

    timer *recovery_timer;
    store_waiter *recovery_waiter;
    int64_t recovery_delay_ms;
    int64_t failed_us;

    timer *unsent_timer; /* see outbox/unsent.h */
    bool unsent_changed;

    struct timers *timers;  /* NULL while it is halted */
    struct firing *firings; /* the timers that are being tried */

    struct eraser *eraser;   /* NULL while there is nothing to erase */
    struct telling *telling; /* NULL while it is halted */
    erasure_files files;

    struct embedder *embedder; /* NULL while it is halted, and with no [model.embedding] */
    timer *index_timer;
    timer *sweep_timer;
    sweep sweep;
};

enum {
    SECOND_MS = 1000,
    MINUTE_MS = 60 * SECOND_MS,
    DAY_MS = 24 * 60 * MINUTE_MS,
    WEEK_MS = 7 * DAY_MS,
};

/* A time that came from outside, as milliseconds from 0 up to `most_ms`. */
int64_t chat_duration_ms(double seconds, int64_t most_ms);

/* A time as the wire has it, where 0 stands for none. */
ndfc_value *chat_seconds_or_nil(int64_t time_ms);

/* The fields that every event has, for one that concerns no conversation. */
ndfc_value *common_for_nobody(const chat *chat);

const char *chat_phrase(const chat *chat, const char *key);
char *chat_phrase_with(const chat *chat, const char *key, const char *name, const char *value);

/* Whether this message of the bot's is one that the model did not write. Its `extra` says so. */
#define EXTRA_SCRIPTED "scripted"
bool message_is_scripted(const ndfc_value *message);

/* The text under this key, or NULL where it is absent or empty. */
const char *optional_text(const ndfc_value *map, const char *key);

/* A map of what this one has under these keys, which end with NULL. */
ndfc_value *only_fields(const ndfc_value *map, const char *const *keys);

ndfc_value *text_or_nil(const char *text);
ndfc_value *last_items(const ndfc_value *list, int64_t limit);

#endif
