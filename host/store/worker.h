/* Other threads, behind an interface so that the core links no libuv. */
#ifndef HOST_STORE_WORKER_H
#define HOST_STORE_WORKER_H

typedef struct store_worker store_worker;
typedef void worker_call(void *context);

struct store_worker {
    /* Runs `work` on another thread and then `done` on the loop thread. */
    void (*start)(store_worker *worker, worker_call *work, worker_call *done, void *context);

    /* Waits until every `done` has run, and frees the worker. Not for use inside a callback. */
    void (*close)(store_worker *worker);
};

/* The real one, on libuv's thread pool. */
struct uv_loop_s;
store_worker *loop_worker_new(struct uv_loop_s *loop);

#endif
