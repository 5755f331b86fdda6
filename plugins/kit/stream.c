#include "plugins/kit/stream.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>

enum {
    READ_BYTES = 64 * 1024,
    MAX_QUEUED_BYTES = 16 * 1024 * 1024,
};

typedef struct queued {
    uv_write_t request;
    char data[];
} queued;

void kit_stream_alloc(uv_handle_t *handle, size_t wanted, uv_buf_t *space)
{
    (void)handle;
    (void)wanted;
    static char bytes[READ_BYTES];
    *space = uv_buf_init(bytes, sizeof bytes);
}

/* A failure shows on the reading side too, and is handled there. */
static void on_written(uv_write_t *request, int status)
{
    (void)status;
    free(request);
}

bool kit_stream_write(uv_stream_t *stream, const char *data, size_t size)
{
    if (size == 0)
        return true;
    uv_buf_t bytes = {.base = (char *)data, .len = size};
    int written = uv_try_write(stream, &bytes, 1);
    if (written < 0 && written != UV_EAGAIN)
        return false;
    size_t done = written > 0 ? (size_t)written : 0;
    if (done == size)
        return true;
    if (uv_stream_get_write_queue_size(stream) > MAX_QUEUED_BYTES)
        return false;

    queued *rest = ndfc_alloc(sizeof *rest + size - done);
    bytes = (uv_buf_t){.base = memcpy(rest->data, data + done, size - done), .len = size - done};
    if (uv_write(&rest->request, stream, &bytes, 1, on_written) == 0)
        return true;
    free(rest);
    return false;
}
