#include "plugins/kit/transfer.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "plugins/kit/ranges.h"

enum {
    DEFAULT_TIMEOUT_MS = 20 * 1000,
    CONNECT_TIMEOUT_MS = 10 * 1000,
    DEFAULT_MAX_BYTES = 16 << 20,
    MAX_REDIRECTS = 5,
    LONGEST_RETRY_AFTER_SECONDS = 24 * 3600,
};

static size_t on_bytes(char *data, size_t size, size_t count, void *context)
{
    transfer *transfer = context;
    if (size * count > transfer->max_bytes - transfer->body.size) {
        transfer->was_too_large = true;
        return 0;
    }
    ndfc_buffer_add(&transfer->body, data, size * count);
    return size * count;
}

/* Runs after connecting and the TLS handshake, before the request's first byte. */
static int on_connected(void *context, char *address, char *own_address, int port, int own_port)
{
    (void)address, (void)own_address, (void)port, (void)own_port;
    ((transfer *)context)->was_connected = true;
    return CURL_PREREQFUNC_OK;
}

static curl_socket_t open_if_public(void *context, curlsocktype purpose, struct curl_sockaddr *peer)
{
    (void)purpose;
    if (kit_address_is_public(&peer->addr))
        return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
    ((transfer *)context)->was_private = true;
    return CURL_SOCKET_BAD;
}

static void add_header_take(transfer *transfer, char *header)
{
    header[strcspn(header, "\r\n")] = '\0';
    transfer->headers = ndfc_must(libcurl.slist_append(transfer->headers, header));
    free(header);
}

static void prepare_post(transfer *transfer, const kit_request *request)
{
    char *body = ndfc_json_write(request->json, NDFC_JSON_COMPACT);
    libcurl.easy_setopt(transfer->easy, CURLOPT_COPYPOSTFIELDS, body);
    free(body);
    add_header_take(transfer, ndfc_strdup("Content-Type: application/json"));
    add_header_take(transfer, ndfc_strdup("Expect:"));

    /* When a kept connection closes with no answer, libcurl silently sends the request again. */
    if (!request->repeatable)
        libcurl.easy_setopt(transfer->easy, CURLOPT_FRESH_CONNECT, 1L);
}

/* A proxy would hide the real address, and a kept connection would skip the check. */
static void prepare_guard(transfer *transfer)
{
    libcurl.easy_setopt(transfer->easy, CURLOPT_PROXY, "");
    libcurl.easy_setopt(transfer->easy, CURLOPT_FRESH_CONNECT, 1L);
    libcurl.easy_setopt(transfer->easy, CURLOPT_FORBID_REUSE, 1L);
    libcurl.easy_setopt(transfer->easy, CURLOPT_OPENSOCKETFUNCTION, open_if_public);
    libcurl.easy_setopt(transfer->easy, CURLOPT_OPENSOCKETDATA, transfer);
}

static void prepare(transfer *transfer, const kit_request *request)
{
    CURL *easy = transfer->easy;
    long timeout_ms = request->timeout_ms > 0 ? (long)request->timeout_ms : DEFAULT_TIMEOUT_MS;

    libcurl.easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    libcurl.easy_setopt(easy, CURLOPT_URL, request->url);
    libcurl.easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    libcurl.easy_setopt(easy, CURLOPT_FOLLOWLOCATION, (long)request->follow_redirects);
    libcurl.easy_setopt(easy, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    libcurl.easy_setopt(easy, CURLOPT_TIMEOUT_MS, timeout_ms);
    libcurl.easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    libcurl.easy_setopt(easy, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->max_bytes);
    libcurl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Without it, a timeout waits for a slow DNS lookup. */
    libcurl.easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    libcurl.easy_setopt(easy, CURLOPT_USERAGENT, "ndfc-host/" NDFC_VERSION);
    libcurl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_bytes);
    libcurl.easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    libcurl.easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    libcurl.easy_setopt(easy, CURLOPT_PREREQDATA, transfer);

    if (request->bearer)
        add_header_take(transfer, ndfc_format("Authorization: Bearer %s", request->bearer));
    if (request->json)
        prepare_post(transfer, request);
    if (request->public_only)
        prepare_guard(transfer);
    libcurl.easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
}

transfer *transfer_new(const kit_request *request, kit_responded *responded, void *context)
{
    transfer *transfer = ndfc_alloc(sizeof *transfer);
    transfer->max_bytes = request->max_bytes ? request->max_bytes : DEFAULT_MAX_BYTES;
    transfer->responded = responded;
    transfer->dropped = request->dropped;
    transfer->context = context;
    if (libcurl_load()) {
        transfer->easy = ndfc_must(libcurl.easy_init());
        prepare(transfer, request);
    }
    return transfer;
}

void transfer_free(transfer *transfer)
{
    if (!transfer)
        return;
    if (transfer->easy) {
        libcurl.easy_cleanup(transfer->easy);
        libcurl.slist_free_all(transfer->headers);
    }
    free(transfer->body.data);
    free(transfer);
}

/* Fixed words only: libcurl's detailed messages may quote the URL, and a URL may hold a token. */
static const char *explain(const transfer *transfer, CURLcode result)
{
    if (!transfer->easy)
        return "libcurl.so.4 cannot be loaded";
    if (transfer->was_too_large || result == CURLE_FILESIZE_EXCEEDED)
        return "the answer is over the size limit";
    if (transfer->was_private && result == CURLE_COULDNT_CONNECT)
        return "the address is private";
    if (result == CURLE_UNSUPPORTED_PROTOCOL)
        return "the address is not http or https";
    return libcurl.easy_strerror(result);
}

void transfer_respond(const transfer *transfer, CURLcode result)
{
    kit_response response = {.body = "", .error = ""};
    if (result == CURLE_OK) {
        long status = 0;
        curl_off_t seconds = 0;
        libcurl.easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
        libcurl.easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &seconds);
        response.status = (int)status;
        if (seconds > 0 && seconds <= LONGEST_RETRY_AFTER_SECONDS)
            response.retry_after_ms = 1000 * seconds;
        response.body = transfer->body.data ? transfer->body.data : "";
        response.size = transfer->body.size;
    } else {
        response.never_sent = !transfer->was_connected;
        response.error = explain(transfer, result);
    }
    transfer->responded(transfer->context, &response);
}
