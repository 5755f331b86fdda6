/* Directs the scratch chat through the recorded traces, one pass for each. Before a pass it stores
 * the messages that the original could see. The bot's own are among them, as they were really
 * sent, so one changed reply does not change all that follows. */
#ifndef HOST_REPLAY_RERUN_H
#define HOST_REPLAY_RERUN_H

#include "chat/shared.h"
#include "replay/recording.h"

typedef struct rerun {
    chat_director director;
    store *source;
    const char *stream;
    recording *recording;
    void (*done)(void *context);
    void *context;

    /* What it has found */
    int64_t turns;
    ndfc_value *differences;
    ndfc_value *recorded_plugins; /* the names of those that handled anything */
    ndfc_value *replayed_plugins;
    int damaged_traces;
    bool lacks_start; /* retention has deleted the first turns */

    conversation *conversation;
    int64_t source_id;
    int64_t source_trace; /* the last one read, from each store */
    int64_t scratch_trace;
    int64_t fed_seq;
    ndfc_value *trace; /* the recorded one in hand */
    bool playing;
} rerun;

/* Set source, stream, recording, done and context first. `done` runs once, later. */
void rerun_start(rerun *rerun, chat *chat);
void rerun_close(rerun *rerun);

#endif
