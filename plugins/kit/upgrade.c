#include "plugins/kit/upgrade.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>
#include <sha1.h>

#include "proto/net/libcurl.h"
#include "proto/prefix.h"

char *kit_upgrade_accept(const char *key)
{
    char *salted = ndfc_format("%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1_CTX hash;
    SHA1Init(&hash);
    SHA1Update(&hash, (const uint8_t *)salted, strlen(salted));
    SHA1Final(digest, &hash);
    free(salted);
    return ndfc_base64(digest, sizeof digest);
}

static void add_part(ndfc_buffer *request, const char *before, CURLU *url, CURLUPart which)
{
    char *part = NULL;
    if (libcurl.url_get(url, which, &part, CURLU_PUNYCODE | CURLU_NO_DEFAULT_PORT) == CURLUE_OK)
        ndfc_buffer_printf(request, "%s%s", before, part);
    libcurl.free(part);
}

/* libcurl parses no URL that holds a space or a line break, so none can add a header. */
char *kit_upgrade_request(const char *url, const char *key)
{
    CURLU *parsed = ndfc_must(libcurl.url());
    ndfc_buffer request = {0};
    if (libcurl.url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK) {
        add_part(&request, "GET ", parsed, CURLUPART_PATH);
        add_part(&request, "?", parsed, CURLUPART_QUERY);
        add_part(&request, " HTTP/1.1\r\nHost: ", parsed, CURLUPART_HOST);
        add_part(&request, ":", parsed, CURLUPART_PORT);
        ndfc_buffer_printf(&request,
                           "\r\nUser-Agent: ndfc-host/" NDFC_VERSION "\r\n"
                           "Connection: Upgrade\r\nUpgrade: websocket\r\n"
                           "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n",
                           key);
    }
    libcurl.url_cleanup(parsed);
    return request.size ? ndfc_buffer_finish(&request) : NULL;
}

static bool answers_key(const char *head, const char *key)
{
    static const char name[] = "\r\nSec-WebSocket-Accept:";
    const char *line = strcasestr(head, name);
    if (!line)
        return false;
    const char *value = line + strlen(name) + strspn(line + strlen(name), " \t");
    char *accept = kit_upgrade_accept(key);
    size_t size = strlen(accept);
    bool answers = strcspn(value, " \t\r") == size && memcmp(value, accept, size) == 0;
    free(accept);
    return answers;
}

int kit_upgrade_status(const char *head, const char *key)
{
    if (!has_prefix(head, "HTTP/"))
        return 0;
    long status = strtol(head + strcspn(head, " "), NULL, 10);
    if (status == 101)
        return answers_key(head, key) ? 101 : 0;
    return status >= 100 && status < 600 ? (int)status : 0;
}
