#include "plugins/onebot/handshake.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <sha1.h>

void handshake_add_header(handshake *request, const char *name, const char *value)
{
    ndfc_append_take(request->headers, name, strlen(name), ndfc_text_take(ndfc_text_trim(value)));
}

const char *handshake_header(const handshake *request, const char *name)
{
    for (size_t i = 0; i < ndfc_count(request->headers); i++)
        if (strcasecmp(ndfc_key_at(request->headers, i), name) == 0)
            return ndfc_as_text(ndfc_at(request->headers, i));
    return "";
}

static bool asks_for_upgrade(const handshake *request)
{
    for (size_t i = 0; i < ndfc_count(request->headers); i++)
        if (strcasecmp(ndfc_key_at(request->headers, i), "Connection") == 0 &&
            strcasestr(ndfc_as_text(ndfc_at(request->headers, i)), "upgrade"))
            return true;
    return false;
}

bool handshake_is_valid(const handshake *request)
{
    return asks_for_upgrade(request) &&
           strcasecmp(handshake_header(request, "Upgrade"), "websocket") == 0 &&
           strcmp(handshake_header(request, "Sec-WebSocket-Version"), "13") == 0 &&
           *handshake_header(request, "Sec-WebSocket-Key");
}

/* Both libraries leave this one step of RFC 6455 (section 4.2.2) to their caller. */
char *handshake_accept(const handshake *request)
{
    char *salted = ndfc_format("%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
                               handshake_header(request, "Sec-WebSocket-Key"));
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1_CTX hash;
    SHA1Init(&hash);
    SHA1Update(&hash, (const uint8_t *)salted, strlen(salted));
    SHA1Final(digest, &hash);
    free(salted);
    return ndfc_base64(digest, sizeof digest);
}
