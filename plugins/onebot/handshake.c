#include "plugins/onebot/handshake.h"

#include <string.h>
#include <strings.h>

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
