/* Takes the scratch chat through the recorded traces, with one run at a time.
 *
 * The original's lanes ran side by side, and its traces were stored as each run ended. So this
 * reads ahead to the next turn, and keeps the side traces that come before it: sends, messages that
 * were ignored, recalls, commands, resets and mutes. Those from before the turn began are played
 * first. The turn is then held at each of its `overlaps`, where another lane had changed a plugin's
 * state, until that lane has caught up. The remaining side traces follow the turn. */
#ifndef HOST_REPLAY_RERUN_H
#define HOST_REPLAY_RERUN_H

#include "replay/feed.h"
#include "replay/recording.h"

typedef enum rerun_stage {
    RERUN_BEFORE_TURN,
    RERUN_IN_TURN,
    RERUN_TURN_HELD,
    RERUN_AFTER_TURN,
} rerun_stage;

typedef struct rerun {
    chat_replayer replayer;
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
    bool follows_erasure; /* so it starts there */
    bool lacks_start;     /* retention has deleted the first turns */

    feed feed;
    int64_t source_trace; /* the last one read, from each store */
    int64_t scratch_trace;
    bool has_read_turn;
    ndfc_value *turn;     /* the recorded turn that is next or under way, or NULL */
    ndfc_value *sides;    /* the side traces that are yet to be played */
    ndfc_value *side;     /* the one under way, or NULL */
    ndfc_value *replayed; /* scratch traces that are yet to be compared */

    rerun_stage stage;
    size_t overlap;   /* the turn's next one */
    int64_t last_seq; /* how far the other lanes may go for now */
    int64_t last_ms;
} rerun;

/* Set source, stream, recording, done and context first. `done` runs once, later. */
void rerun_start(rerun *rerun, chat *chat);
void rerun_close(rerun *rerun);

#endif
