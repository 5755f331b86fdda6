#include "plugins/onebot/handshake.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <http_parser.h>
#include <sha1.h>

enum {
    MOST_BYTES = 16 * 1024,
};

/* The parser gives each text in as many pieces as it arrived in. */
struct handshake {
    http_parser parser;
    ndfc_buffer path;
    ndfc_buffer name;
    ndfc_buffer value;
    bool has_value;
    ndfc_value *headers;
    bool is_whole;
};

static void keep_header(handshake *self)
{
    if (!self->has_value)
        return;
    char *name = ndfc_buffer_finish(&self->name);
    char *value = ndfc_buffer_finish(&self->value);
    ndfc_append_take(self->headers, name, strlen(name), ndfc_text_take(ndfc_text_trim(value)));
    free(name);
    free(value);
    self->has_value = false;
}

static int on_path(http_parser *parser, const char *data, size_t size)
{
    handshake *self = parser->data;
    ndfc_buffer_add(&self->path, data, size);
    return 0;
}

static int on_name(http_parser *parser, const char *data, size_t size)
{
    handshake *self = parser->data;
    keep_header(self);
    ndfc_buffer_add(&self->name, data, size);
    return 0;
}

static int on_value(http_parser *parser, const char *data, size_t size)
{
    handshake *self = parser->data;
    ndfc_buffer_add(&self->value, data, size);
    self->has_value = true;
    return 0;
}

static int on_headers_end(http_parser *parser)
{
    enum {
        REFUSE = -1,
        STOP_HERE = 2,
    };
    handshake *self = parser->data;
    keep_header(self);
    self->is_whole = parser->method == HTTP_GET && parser->upgrade && self->path.data &&
                     strcasecmp(handshake_header(self, "Upgrade"), "websocket") == 0 &&
                     strcmp(handshake_header(self, "Sec-WebSocket-Version"), "13") == 0 &&
                     *handshake_header(self, "Sec-WebSocket-Key");
    if (!self->is_whole)
        return REFUSE;
    self->path.data[strcspn(self->path.data, "?")] = '\0';
    return STOP_HERE;
}

handshake *handshake_new(void)
{
    handshake *self = ndfc_alloc(sizeof *self);
    http_parser_set_max_header_size(MOST_BYTES);
    http_parser_init(&self->parser, HTTP_REQUEST);
    self->parser.data = self;
    self->headers = ndfc_map();
    return self;
}

void handshake_free(handshake *request)
{
    if (!request)
        return;
    free(request->path.data);
    free(request->name.data);
    free(request->value.data);
    ndfc_free(request->headers);
    free(request);
}

handshake_progress handshake_add(handshake *request, const char *data, size_t size, size_t *used)
{
    static const http_parser_settings settings = {
        .on_url = on_path,
        .on_header_field = on_name,
        .on_header_value = on_value,
        .on_headers_complete = on_headers_end,
    };
    *used = size ? http_parser_execute(&request->parser, &settings, data, size) : 0;
    if (request->parser.http_errno != HPE_OK)
        return HANDSHAKE_BAD;
    return request->is_whole ? HANDSHAKE_WHOLE : HANDSHAKE_PARTIAL;
}

const char *handshake_path(const handshake *request)
{
    return request->path.data ? request->path.data : "";
}

const char *handshake_header(const handshake *request, const char *name)
{
    for (size_t i = 0; i < ndfc_count(request->headers); i++)
        if (strcasecmp(ndfc_key_at(request->headers, i), name) == 0)
            return ndfc_as_text(ndfc_at(request->headers, i));
    return "";
}

/* wslay leaves this one step of RFC 6455 (section 4.2.2) to its caller. */
void handshake_write_welcome(const handshake *request, ndfc_buffer *output)
{
    char *salted = ndfc_format("%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
                               handshake_header(request, "Sec-WebSocket-Key"));
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1_CTX hash;
    SHA1Init(&hash);
    SHA1Update(&hash, (const uint8_t *)salted, strlen(salted));
    SHA1Final(digest, &hash);
    char *proof = ndfc_base64(digest, sizeof digest);
    ndfc_buffer_printf(output,
                       "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                       "Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n",
                       proof);
    free(proof);
    free(salted);
}

void handshake_write_refusal(int status, ndfc_buffer *output)
{
    ndfc_buffer_printf(output, "HTTP/1.1 %d %s\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
                       status, http_status_str((enum http_status)status));
}
