/* Stored traces. A row is {id, conversation, stream_id, time, body}. A body that cannot be
 * decoded is nil. */
#ifndef HOST_STORE_TRACES_H
#define HOST_STORE_TRACES_H

#include "store/store.h"

/* This key is true in the trace of an erasure, and in those that it has cut down. */
#define TRACE_ERASED_KEY "erased"

/* False for a notice that no plugin answered. It is stored, but not counted in the activity. */
bool store_trace_is_turn(const ndfc_value *trace);

/* Also counts its outcome and tokens in the hour's activity. Returns its id. */
int64_t store_add_trace(store *store, int64_t conversation, const ndfc_value *trace);

ndfc_value *store_trace(store *store, int64_t id);                             /* or NULL */
ndfc_value *store_trace_after(store *store, int64_t conversation, int64_t id); /* or NULL */

/* The latest with TRACE_ERASED_KEY, or NULL. It may read all of the conversation's. */
ndfc_value *store_last_erased_trace(store *store, int64_t conversation);

/* Newest first, below the id `before`; of all conversations if `conversation` is 0. */
ndfc_value *store_traces(store *store, int64_t conversation, int64_t before, int64_t limit);

/* A trace's place is the seq of the last message that it is about, or else its horizon. This gives
 * [{id, seq}], oldest first, for the places from `first` up to but not including `end`. */
ndfc_value *store_trace_places(store *store, int64_t conversation, int64_t first, int64_t end);

/* The seq of the next message that has not been erased, or INT64_MAX. */
int64_t store_next_listed_seq(store *store, int64_t conversation, int64_t seq);

#endif
