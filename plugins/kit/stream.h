/* Reading and writing a libuv stream. */
#ifndef PLUGINS_KIT_STREAM_H
#define PLUGINS_KIT_STREAM_H

#include <stdbool.h>

#include <uv.h>

/* For uv_read_start. All streams share one buffer, so keep nothing of it after your callback. */
void kit_stream_alloc(uv_handle_t *handle, size_t wanted, uv_buf_t *space);

/* Writes now what fits and queues a copy of the rest. False if the stream is broken, or if its
 * reader has left 16 MiB unread: close it then. */
bool kit_stream_write(uv_stream_t *stream, const char *data, size_t size);

#endif
