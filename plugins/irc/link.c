#include "plugins/irc/link.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/lines.h"
#include "plugins/kit/stream.h"

enum {
    MAX_LINE = 8191 + 512, /* tags and message */
    CONNECT_RETRIES = 2,   /* gives up on a silent address after 7 s, to try the next */
};

/* libuv holds either the lookup or the socket. A freed link lasts until libuv has released it. */
struct irc_link {
    uv_loop_t *loop;
    const irc_endpoint *endpoint;
    const irc_link_handlers *handlers; /* NULL once freed */
    void *context;
    uv_getaddrinfo_t lookup;
    bool is_looking_up;
    struct addrinfo *addresses;
    const struct addrinfo *next_address;
    uv_tcp_t tcp;
    bool has_tcp;
    uv_connect_t connecting;
    tls *tls;
    bool is_open;
    kit_lines lines;
};

static void destroy(irc_link *link)
{
    uv_freeaddrinfo(link->addresses);
    tls_free(link->tls);
    kit_lines_clear(&link->lines);
    free(link);
}

static void on_lost(irc_link *link, const char *why)
{
    if (link->handlers)
        link->handlers->on_lost(link->context, why);
}

static void send_tls_output(irc_link *link)
{
    ndfc_buffer output = {0};
    tls_drain(link->tls, &output);
    kit_stream_write((uv_stream_t *)&link->tcp, output.data, output.size);
    free(output.data);
}

void irc_link_send(irc_link *link, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    /* Cut at the first line end, so that no argument can add a second command. */
    char *line = ndfc_format("%.*s\r\n", (int)strcspn(text, "\r\n"), text);
    if (!link->tls)
        kit_stream_write((uv_stream_t *)&link->tcp, line, strlen(line));
    else if (tls_send(link->tls, line, strlen(line)))
        send_tls_output(link);
    free(line);
    free(text);
}

static bool read_line(void *context, const char *line, size_t size)
{
    (void)size;
    irc_link *link = context;
    if (line && link->handlers)
        link->handlers->on_line(link->context, line);
    return link->handlers != NULL;
}

static void become_open(irc_link *link)
{
    link->is_open = true;
    link->handlers->open(link->context);
}

static void read_tls(irc_link *link, const char *data, size_t size)
{
    ndfc_buffer plain = {0};
    ndfc_error error;
    bool goes_on = tls_receive(link->tls, data, size, &plain, &error);
    send_tls_output(link);
    if (goes_on && !link->is_open && tls_is_ready(link->tls))
        become_open(link);
    kit_lines_add(&link->lines, plain.data, plain.size, read_line, link);
    free(plain.data);
    if (!goes_on)
        on_lost(link, error.text);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *bytes)
{
    irc_link *link = stream->data;
    if (size < 0)
        on_lost(link, size == UV_EOF ? "the server closed the connection" : uv_strerror((int)size));
    else if (link->tls)
        read_tls(link, bytes->base, (size_t)size);
    else
        kit_lines_add(&link->lines, bytes->base, (size_t)size, read_line, link);
}

static void start_reading(irc_link *link)
{
    uv_tcp_nodelay(&link->tcp, true);
    uv_read_start((uv_stream_t *)&link->tcp, kit_stream_alloc, on_read);
    if (!link->endpoint->trust) {
        become_open(link);
        return;
    }
    ndfc_error error;
    link->tls = tls_new(link->endpoint->trust, link->endpoint->host, &error);
    if (link->tls)
        read_tls(link, NULL, 0);
    else
        on_lost(link, error.text);
}

static void try_next_address(irc_link *link);

static void on_closed(uv_handle_t *handle)
{
    irc_link *link = handle->data;
    link->has_tcp = false;
    if (link->handlers)
        try_next_address(link);
    else
        destroy(link);
}

static void on_connected(uv_connect_t *request, int status)
{
    irc_link *link = request->data;
    if (!link->handlers)
        return;
    if (status == 0)
        start_reading(link);
    else if (link->next_address)
        uv_close((uv_handle_t *)&link->tcp, on_closed);
    else
        on_lost(link, uv_strerror(status));
}

static void try_next_address(irc_link *link)
{
    const struct addrinfo *address = link->next_address;
    link->next_address = address->ai_next;
    uv_tcp_init(link->loop, &link->tcp);
    link->has_tcp = true;
    link->tcp.data = link;
    link->connecting.data = link;
    int status = uv_tcp_connect(&link->connecting, &link->tcp, address->ai_addr, on_connected);
    uv_os_fd_t socket = -1;
    if (status != 0)
        on_connected(&link->connecting, status);
    else if (uv_fileno((uv_handle_t *)&link->tcp, &socket) == 0)
        setsockopt(socket, IPPROTO_TCP, TCP_SYNCNT, &(int){CONNECT_RETRIES}, sizeof(int));
}

static void on_looked_up(uv_getaddrinfo_t *request, int status, struct addrinfo *addresses)
{
    irc_link *link = request->data;
    link->is_looking_up = false;
    link->addresses = addresses;
    link->next_address = addresses;
    if (!link->handlers)
        destroy(link);
    else if (status == 0)
        try_next_address(link);
    else
        on_lost(link, uv_strerror(status));
}

irc_link *irc_link_new(uv_loop_t *loop, const irc_endpoint *endpoint,
                       const irc_link_handlers *handlers, void *context)
{
    irc_link *link = ndfc_alloc(sizeof *link);
    *link =
        (irc_link){.loop = loop, .endpoint = endpoint, .handlers = handlers, .context = context};
    link->lines.limit = MAX_LINE;
    link->lookup.data = link;
    char *port = ndfc_format("%d", endpoint->port);
    link->is_looking_up = uv_getaddrinfo(loop, &link->lookup, on_looked_up, endpoint->host, port,
                                         &(struct addrinfo){.ai_socktype = SOCK_STREAM}) == 0;
    free(port);
    return link;
}

void irc_link_free(irc_link *link)
{
    if (!link)
        return;
    link->handlers = NULL;
    if (link->is_looking_up)
        uv_cancel((uv_req_t *)&link->lookup);
    else if (!link->has_tcp)
        destroy(link);
    else if (!uv_is_closing((uv_handle_t *)&link->tcp))
        uv_close((uv_handle_t *)&link->tcp, on_closed);
}
