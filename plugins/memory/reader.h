/* Lists folders and cuts their files on a thread, so that a large or slow one holds up no turn. It
 * does one thing at a time. */
#ifndef PLUGINS_MEMORY_READER_H
#define PLUGINS_MEMORY_READER_H

#include <ndfc/value.h>
#include <uv.h>

/* Runs on the loop. `found` is NULL if there is an `error`. */
typedef void reader_done(void *context, const ndfc_value *found, const char *error);

/* Start from {0}, and keep it until the loop has ended. */
typedef struct reader {
    uv_async_t wake;
    uv_thread_t thread;
    bool is_busy;
    reader_done *done;
    void *context;

    /* These are the thread's while it runs. */
    const char *folder;
    const char *file;
    ndfc_value *found;
    ndfc_error error;
} reader;

void reader_open(reader *reader, uv_loop_t *loop, void *context);

/* Waits for the thread, and drops what it has found. */
void reader_stop(reader *reader);

/* Finds what kit_folder_list does, or with a `file` in the folder, that file's parts. Both texts
 * must last until `done` runs. */
void reader_read(reader *reader, const char *folder, const char *file, reader_done *done);

#endif
