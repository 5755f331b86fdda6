#include "proto/wire_stream.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include <utlist.h>
#include <uv.h>

#include "proto/wire_side.h"

enum {
    GREETING_SIZE = 8,
    GREETING_SECONDS = 10, /* as long as nng waits */
    MESSAGE_MARK = 1,
    HEADER_SIZE = 9, /* the mark and a 64-bit length */
    READ_SIZE = 64 * 1024,
    NS_PER_MS = 1000 * 1000,
};

typedef struct wire_output {
    ndfc_buffer bytes;
    size_t written;
    struct wire_output *prev, *next;
} wire_output;

/* Connecting. Each step returns 0 or an errno. */

static int connect_to(int socket, const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(name) >= sizeof address.sun_path)
        return ENAMETOOLONG;
    memcpy(address.sun_path, name, strlen(name));
    struct timeval patience = {.tv_sec = GREETING_SECONDS};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    long result = TEMP_FAILURE_RETRY(connect(socket, (struct sockaddr *)&address, sizeof address));
    return result == 0 ? 0 : errno;
}

static int greet(int socket, wire_role role)
{
    static const char numbers[] = {
        [WIRE_REQ] = 0x30, [WIRE_REP] = 0x31, [WIRE_PUB] = 0x20, [WIRE_SUB] = 0x21};
    const char ours[GREETING_SIZE] = {0, 'S', 'P', 0, 0, numbers[role], 0, 0};
    /* The numbers of two roles that belong together differ in their last bit. */
    const char expected[GREETING_SIZE] = {0, 'S', 'P', 0, 0, (char)(numbers[role] ^ 1), 0, 0};
    char theirs[GREETING_SIZE];
    if (send(socket, ours, sizeof ours, MSG_NOSIGNAL) < 0)
        return errno;
    for (size_t size = 0; size < sizeof theirs;) {
        long count = TEMP_FAILURE_RETRY(recv(socket, theirs + size, sizeof theirs - size, 0));
        if (count <= 0)
            return count == 0 ? ECONNRESET : errno;
        size += (size_t)count;
    }
    return memcmp(theirs, expected, sizeof theirs) == 0 ? 0 : EPROTO;
}

bool wire_stream_connect(wire_stream *stream, wire_role role, const char *path, ndfc_error *error)
{
    int folder;
    char *name = wire_short_path(path, &folder);
    *stream = (wire_stream){.socket = name ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1};
    int failure = stream->socket < 0 ? errno : connect_to(stream->socket, name);
    if (!failure)
        failure = greet(stream->socket, role);
    free(name);
    if (folder >= 0)
        close(folder);
    if (!failure)
        return true;
    wire_stream_close(stream);
    return ndfc_fail(error, "cannot connect to %s: %s", path,
                     strerror(failure == EAGAIN ? ETIMEDOUT : failure));
}

/* Writing */

bool wire_stream_queue(wire_stream *stream, uint32_t id, const ndfc_value *frame, ndfc_error *error)
{
    size_t start = HEADER_SIZE + WIRE_ID_SIZE;
    ndfc_buffer bytes = {.size = start, .capacity = start + codec_room(frame)};
    bytes.data = ndfc_resize(NULL, bytes.capacity, 1);
    if (!wire_encode(frame, &bytes, start, error)) {
        free(bytes.data);
        return false;
    }
    uint64_t length = htobe64(bytes.size - HEADER_SIZE);
    id = htobe32(id);
    bytes.data[0] = MESSAGE_MARK;
    memcpy(bytes.data + 1, &length, sizeof length);
    memcpy(bytes.data + HEADER_SIZE, &id, sizeof id);

    wire_output *output = ndfc_alloc(sizeof *output);
    output->bytes = bytes;
    DL_APPEND(stream->queue, output);
    return true;
}

static void drop_output(wire_stream *stream)
{
    wire_output *first = stream->queue;
    DL_DELETE(stream->queue, first);
    free(first->bytes.data);
    free(first);
}

void wire_stream_write(wire_stream *stream)
{
    while (stream->queue) {
        wire_output *first = stream->queue;
        ssize_t count = send(stream->socket, first->bytes.data + first->written,
                             first->bytes.size - first->written, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count < 0 && errno == EAGAIN)
            return;
        /* After a failure, reading finds what the peer has sent so far, and then the end. */
        if (count < 0)
            shutdown(stream->socket, SHUT_RDWR);
        else
            first->written += (size_t)count;
        if (count < 0 || first->written == first->bytes.size)
            drop_output(stream);
    }
}

/* Reading */

/* The size of the first message with its header, or only of a header until one has been read. */
static size_t awaited_size(wire_stream *stream)
{
    if (stream->input.size - stream->taken < HEADER_SIZE)
        return HEADER_SIZE;
    const char *header = stream->input.data + stream->taken;
    uint64_t length;
    memcpy(&length, header + 1, sizeof length);
    length = be64toh(length);
    if (header[0] != MESSAGE_MARK || length > WIRE_MAX_MESSAGE) {
        stream->ended = true;
        return SIZE_MAX;
    }
    return HEADER_SIZE + length;
}

/* A large message gets a buffer of just its size, so its bytes are moved at most once. */
void wire_stream_read(wire_stream *stream)
{
    ndfc_buffer *input = &stream->input;
    size_t awaited = awaited_size(stream);
    if (stream->ended)
        return;
    if (stream->taken > 0) {
        input->size -= stream->taken;
        memmove(input->data, input->data + stream->taken, input->size);
        stream->taken = 0;
    }
    if (input->capacity < awaited) {
        input->capacity = awaited > READ_SIZE ? awaited : READ_SIZE;
        input->data = ndfc_resize(input->data, input->capacity, 1);
    }
    ssize_t count = recv(stream->socket, input->data + input->size, input->capacity - input->size,
                         MSG_DONTWAIT);
    if (count > 0)
        input->size += (size_t)count;
    else if (count == 0 || errno != EAGAIN)
        stream->ended = true;
}

bool wire_stream_peek(wire_stream *stream, const char **message, size_t *size)
{
    size_t awaited = awaited_size(stream);
    if (stream->input.size - stream->taken < awaited)
        return false;
    *message = stream->input.data + stream->taken + HEADER_SIZE;
    *size = awaited - HEADER_SIZE;
    return true;
}

void wire_stream_drop(wire_stream *stream, size_t size)
{
    stream->taken += HEADER_SIZE + size;
    if (stream->input.capacity > READ_SIZE) {
        free(stream->input.data);
        stream->input = (ndfc_buffer){0};
        stream->taken = 0;
    }
}

/* Closing */

static bool wait_for(const wire_stream *stream, short events, uint64_t deadline)
{
    uint64_t now = uv_hrtime() / NS_PER_MS;
    struct pollfd watched = {.fd = stream->socket, .events = events};
    return now < deadline && poll(&watched, 1, (int)(deadline - now)) != 0;
}

/* Closing a socket with bytes unread resets it, and nng then drops what it has not read itself. So
 * this side only stops writing, and discards what comes until the peer has closed. */
void wire_stream_linger(wire_stream *stream)
{
    uint64_t deadline = uv_hrtime() / NS_PER_MS + WIRE_LINGER_MS;
    while (stream->queue && wait_for(stream, POLLOUT, deadline))
        wire_stream_write(stream);
    shutdown(stream->socket, SHUT_WR);
    while (!stream->ended && wait_for(stream, POLLIN, deadline)) {
        stream->taken = stream->input.size;
        wire_stream_read(stream);
    }
}

void wire_stream_close(wire_stream *stream)
{
    if (stream->socket >= 0)
        close(stream->socket);
    while (stream->queue)
        drop_output(stream);
    free(stream->input.data);
    *stream = (wire_stream){.socket = -1, .ended = true};
}
