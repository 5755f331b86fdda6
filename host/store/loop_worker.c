#include <stdlib.h>

#include <ndfc/memory.h>
#include <uv.h>

#include "store/worker.h"

typedef struct loop_worker {
    store_worker worker;
    uv_loop_t *loop;
    int unfinished;
} loop_worker;

typedef struct work_item {
    uv_work_t request;
    loop_worker *owner;
    worker_call *work;
    worker_call *done;
    void *context;
} work_item;

static void on_work(uv_work_t *request)
{
    const work_item *item = (work_item *)request;
    item->work(item->context);
}

static void on_done(uv_work_t *request, int status)
{
    (void)status; /* nothing is cancelled */
    work_item *item = (work_item *)request;
    item->owner->unfinished--;
    item->done(item->context);
    free(item);
}

static void start(store_worker *worker, worker_call *work, worker_call *done, void *context)
{
    work_item *item = ndfc_alloc(sizeof *item);
    *item =
        (work_item){.owner = (loop_worker *)worker, .work = work, .done = done, .context = context};
    item->owner->unfinished++;
    uv_queue_work(item->owner->loop, &item->request, on_work, on_done);
}

static void close_worker(store_worker *worker)
{
    loop_worker *real = (loop_worker *)worker;
    while (real->unfinished)
        uv_run(real->loop, UV_RUN_ONCE);
    free(real);
}

store_worker *loop_worker_new(uv_loop_t *loop)
{
    loop_worker *real = ndfc_alloc(sizeof *real);
    *real = (loop_worker){{start, close_worker}, loop};
    return &real->worker;
}
