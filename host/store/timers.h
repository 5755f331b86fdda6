/* Timers: the jobs that plugins set with `schedule`. */
#ifndef HOST_STORE_TIMERS_H
#define HOST_STORE_TIMERS_H

#include "store/listings.h"

/* Its texts are "" for none, and belong to `stored` in a row that was read. */
typedef struct timer_row {
    int64_t id; /* 0 for no row; never given out again */
    const char *plugin;
    const char *key;
    const char *stream;
    const char *sender;
    const char *cron;
    const ndfc_value *data;
    int64_t due_ms;
    int64_t tries; /* that have failed since it fell due */

    /* Its own handler has replaced or cancelled it. The row stays, unlisted, until that firing is
     * answered, and its successor waits for that. */
    bool is_superseded;

    ndfc_value *stored;
} timer_row;

timer_row store_timer(store *store, int64_t id);
timer_row store_timer_named(store *store, const char *plugin, const char *key, bool superseded);
timer_row store_timer_after(store *store, int64_t id);
void timer_row_clear(timer_row *row);

void store_add_timer(store *store, const timer_row *row);
void store_amend_timer(store *store, int64_t id, const timer_row *row); /* stream, sender, data */
void store_set_timer_due(store *store, int64_t id, int64_t due_ms);
void store_postpone_timer(store *store, int64_t id, int64_t next_try_ms); /* counts a try */
void store_supersede_timer(store *store, int64_t id);
void store_remove_timer(store *store, int64_t id);

/* The name of the next plugin after this one that has a timer, or NULL. */
ndfc_value *store_timer_owner_after(store *store, const char *plugin);

/* The first of a plugin's timers that may be tried now, as [{id, stream}]. */
ndfc_value *store_timers_to_try(store *store, const char *plugin, int64_t now_ms, int64_t limit);

/* The first time after now at which another of them may be, or 0. */
int64_t store_next_try_ms(store *store, const char *plugin, int64_t now_ms);

/* As the listings of listings.h. The filter's `search` is a whole key. */
ndfc_value *store_list_timers(store *store, const store_filter *filter);
ndfc_value *store_list_timers_after(store *store, const store_filter *filter, const char *cursor);

/* Deletes a person's timers, and returns how many. One that has no stream has no platform either,
 * so it goes with anybody who has that id. */
int64_t store_erase_timers(store *store, const char *platform, const char *sender);

/* False for a file of version 1, which a listing may read without upgrading it. */
bool store_has_timers(store *store);

#endif
