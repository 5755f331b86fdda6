#include "store/background.h"

#include <stdlib.h>

#include <utlist.h>

#include "store/sql.h"

enum {
    CHECKPOINT_PAGES = 2000 /* a quarter of the length at which a commit makes one */
};

typedef struct pending_query {
    store_waiter waiter; /* first, so that store_cancel frees it */
    const store_query *query;
    store_answered *answered;
} pending_query;

typedef struct store_queue {
    store *owner;
    store_waiter *waiting;
    store_waiter *commit;  /* after which the next one starts */
    store_waiter *running; /* a list of one, or of none if that was cancelled */
    bool has_checkpoint;   /* waiting or running */

    /* While `query` is set, the fields below it are the worker's. */
    const store_query *query;
    store *connection; /* opened at its first use */
    ndfc_value *params;
    ndfc_value *found;
    ndfc_error error;
    bool store_failed;
} store_queue;

static void read_through(store_queue *queue, store *connection)
{
    queue->found = queue->query->read(connection, queue->params, &queue->error);
    queue->store_failed = store_is_spoiled(connection);
    if (!queue->store_failed)
        return;
    ndfc_replace_take(&queue->found, NULL);
    ndfc_fail(&queue->error, "%s", store_error(connection));
}

static void read_on_worker(void *context)
{
    store_queue *queue = context;
    if (!queue->connection)
        queue->connection = store_open_background(queue->owner, &queue->error);
    store *connection = queue->connection;
    if (!connection) {
        queue->store_failed = true;
        return;
    }
    /* One transaction, so that all of its statements see the same moment. */
    sqlite3_exec(connection->database, "BEGIN", NULL, NULL, NULL);
    read_through(queue, connection);
    sqlite3_exec(connection->database, "ROLLBACK", NULL, NULL, NULL);
    ndfc_assign(&connection->failure, NULL);
    store_clear_cache(connection); /* the answer may share a value with it */
    sqlite3_db_release_memory(connection->database);
}

static void start_next(void *context, const char *error);

static void schedule(store_queue *queue)
{
    if (queue->waiting && !queue->query && !queue->commit)
        queue->commit = store_await(queue->owner, start_next, queue);
}

static void answer(void *context)
{
    store_queue *queue = context;
    if (queue->connection && queue->connection->is_damaged && !queue->owner->is_damaged)
        store_spoil(queue->owner, store_damage);
    if (queue->running) {
        pending_query asked = *(pending_query *)queue->running;
        store_cancel(queue->owner, queue->running);
        if (queue->found && queue->query->finish)
            ndfc_replace_take(&queue->found, queue->query->finish(queue->found));
        if (asked.answered)
            asked.answered(asked.waiter.context, queue->found,
                           queue->found ? NULL : queue->error.text, queue->store_failed);
    }
    ndfc_replace_take(&queue->found, NULL);
    ndfc_replace_take(&queue->params, NULL);
    queue->query = NULL;
    schedule(queue);
}

static void start_next(void *context, const char *error)
{
    (void)error; /* what was stored earlier can still be read */
    store_queue *queue = context;
    store_waiter *next = queue->waiting;
    store_worker *worker = queue->owner->worker;
    queue->commit = NULL;
    if (!next)
        return;
    DL_DELETE(queue->waiting, next);
    next->list = &queue->running;
    DL_APPEND(queue->running, next);
    queue->query = ((pending_query *)next)->query;
    queue->params = ndfc_share(next->params);
    if (worker) {
        worker->start(worker, read_on_worker, answer, queue);
    } else {
        read_through(queue, queue->owner);
        answer(queue);
    }
}

static store_queue *queue_of(store *store, store_queue_id id)
{
    if (!store->queues[id]) {
        store->queues[id] = ndfc_alloc(sizeof(store_queue));
        store->queues[id]->owner = store;
    }
    return store->queues[id];
}

store_waiter *store_read(store *store, const store_query *query, const ndfc_value *params,
                         store_answered *answered, void *context)
{
    store_queue *queue = queue_of(store, query->queue);
    pending_query *pending = ndfc_alloc(sizeof *pending);
    *pending = (pending_query){
        {.context = context, .params = ndfc_share(params), .list = &queue->waiting},
        query,
        answered,
    };
    DL_APPEND(queue->waiting, &pending->waiter);
    schedule(queue);
    return &pending->waiter;
}

/* A failure is left for the writer to meet, in a commit or a checkpoint of its own. */
static ndfc_value *make_checkpoint(store *store, const ndfc_value *params, ndfc_error *error)
{
    (void)params;
    (void)error;
    sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    return ndfc_map();
}

static int pages_logged(store *store, bool reset)
{
    int pages = 0;
    int unused = 0;
    sqlite3_db_status(store->database, SQLITE_DBSTATUS_CACHE_WRITE, &pages, &unused, reset);
    return pages;
}

static void end_checkpoint(void *queue, const ndfc_value *answer, const char *error, bool again)
{
    (void)answer, (void)error, (void)again;
    ((store_queue *)queue)->has_checkpoint = false;
}

static const store_query checkpoints[] = {
    [STORE_LISTINGS] = {STORE_LISTINGS, make_checkpoint},
    [STORE_TOTALS] = {STORE_TOTALS, make_checkpoint},
    [STORE_CHECKPOINTS] = {STORE_CHECKPOINTS, make_checkpoint},
};

store_waiter *store_checkpoint(store *store, store_answered *answered, void *context)
{
    return store_read(store, &checkpoints[STORE_CHECKPOINTS], NULL, answered, context);
}

bool store_pause_for_checkpoint(store *store, store_queue_id id)
{
    store_queue *queue = queue_of(store, id);
    if (queue->has_checkpoint)
        return true;
    if (!store->worker || pages_logged(store, false) < CHECKPOINT_PAGES)
        return false;
    pages_logged(store, true);
    queue->has_checkpoint = true;
    store_read(store, &checkpoints[id], NULL, end_checkpoint, queue);
    return true;
}

void store_use_worker_take(store *store, store_worker *worker)
{
    store->worker = worker;
}

void store_close_background(store *store)
{
    for (store_queue_id id = 0; id < STORE_QUEUE_COUNT; id++) {
        store_queue *queue = queue_of(store, id);
        store_cancel(store, queue->commit);
        store_cancel(store, queue->running);
        while (queue->waiting)
            store_cancel(store, queue->waiting);
    }
    if (store->worker)
        store->worker->close(store->worker);
    for (store_queue_id id = 0; id < STORE_QUEUE_COUNT; id++) {
        store_close(store->queues[id]->connection);
        free(store->queues[id]);
    }
}
