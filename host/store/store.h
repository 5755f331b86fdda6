/* The database: one SQLite file, written from the loop thread. background.h has the long reads.
 *
 * Writes gather in one open transaction, which is committed between callbacks: at once if someone
 * waits for it, else within a moment. So whatever one callback writes is stored whole or not at
 * all, and conversations share their commits.
 *
 * No statement returns an error. The first failure spoils the transaction: it is rolled back, the
 * failure handler runs, and its waiters get the error. So nothing that depends on a write may leave
 * the host until store_await has reported that the write is stored. */
#ifndef HOST_STORE_STORE_H
#define HOST_STORE_STORE_H

#include <ndfc/value.h>

#include "base/clock.h"

/* The saved value that begins each reply_id. A backup has none, and gets its own when restored. */
#define STORE_TAG_KEY "host:tag"

typedef struct store store;
typedef struct store_waiter store_waiter;

/* Creates or migrates the file. ":memory:" is a scratch database. */
store *store_open(const char *path, host_clock *clock, ndfc_error *error);

/* For a second process, beside a running host. Changes nothing. */
store *store_open_reading(const char *path, host_clock *clock, ndfc_error *error);

/* Commits what is pending. Accepts NULL. */
void store_close(store *store);

/* Whether a commit also survives a loss of power. */
void store_set_durability(store *store, bool full);

/* Runs once all that was written so far is stored, or with the reason why it is not; never from
 * inside store_await. */
typedef void store_settled(void *context, const char *error);
store_waiter *store_await(store *store, store_settled *settled, void *context);
void store_cancel(store *store, store_waiter *waiter);

/* Like store_await, for work that is done in pieces: the loop serves others in between. */
store_waiter *store_yield(store *store, store_settled *settled, void *context);

/* Commits right after this callback, even if nobody waits. */
void store_hurry(store *store);

/* Commits now. It is for shutting down, and for callers outside the loop. */
void store_commit(store *store);

/* `failed` runs after a rollback and before the waiters. Memory then holds changes that the file
 * does not. */
void store_on_failure(store *store, store_settled *failed, void *context);

/* Writes a consistent copy to `path`, which must not exist. */
bool store_backup(store *store, const char *path, ndfc_error *error);

/* Why the last write failed, or NULL if it was stored. */
const char *store_error(const store *store);

/* Whether a statement has failed since the last commit, so that what was read may be wrong. */
bool store_is_spoiled(const store *store);

#endif
