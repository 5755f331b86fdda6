/* What all conversations share. For the files of this folder, and for a replay. */
#ifndef HOST_CHAT_SHARED_H
#define HOST_CHAT_SHARED_H

#include "chat/chat.h"
#include "store/sweep.h"

typedef struct conversation conversation;
typedef struct turn turn;

/* In a replay the chat is never started. Its director begins each pass, nothing is delivered, and
 * a call with effects gets its recorded result. */
typedef struct chat_director chat_director;
struct chat_director {
    void (*at_rest)(chat_director *director);

    /* The `tool` step that recorded this call, or NULL. */
    const ndfc_value *(*recall)(chat_director *director, const ndfc_value *call, bool needed);

    /* The trace's next reading of this counter, or NULL. */
    ndfc_value *(*recall_reading)(chat_director *director, const char *key);
};

struct chat {
    const config *config;
    host_clock *clock;
    store *store;
    hooks *hooks;
    model *model;
    uint64_t seed;

    chat_director *director; /* in a replay; else NULL */

    conversation *conversations; /* those in memory, by stream id */
    conversation *stirred;       /* those to look at on the next pass of the loop */
    conversation *idle;          /* those that may be dropped, the longest idle first */
    size_t idle_bytes;
    timer *stir_timer;
    struct request *requests;

    bool started; /* the plugins are up */
    bool running; /* turns and deliveries may begin */
    bool draining;
    void (*drained)(void *context);
    void *drained_context;
    timer *drain_timer;

    char *tag;              /* sets this database's reply ids apart from another's */
    int64_t first_start_ms; /* on this database */
    int64_t start_ms;
    int64_t clock_offset_ms; /* the date less the ticks, to notice a jump */
    int64_t epoch;           /* changes when sessions must be refreshed */

    timer *recovery_timer;
    store_waiter *recovery_waiter;
    int64_t recovery_delay_ms;
    int64_t failed_us;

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

/* The date. If it has jumped, every deadline first moves with it. */
int64_t chat_now_ms(chat *chat);

const char *chat_phrase(const chat *chat, const char *key);
char *chat_phrase_with(const chat *chat, const char *key, const char *name, const char *value);

/* Call it when something with effects has ended. */
void chat_check_drained(chat *chat);

/* From retention.c: deletes what is old, now and every hour. */
void retention_start(chat *chat);

#endif
