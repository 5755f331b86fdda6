#include "proto/net/transfer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/json.h>

#include "proto/net/route.h"
#include "proto/prefix.h"

enum {
    DEFAULT_CONNECT_TIMEOUT_MS = 10 * 1000,
    DEFAULT_MAX_BYTES = 16 << 20,
};

static size_t on_bytes(char *data, size_t size, size_t count, void *context)
{
    http_transfer *transfer = context;
    if (size * count > transfer->max_bytes - transfer->total_bytes) {
        transfer->was_too_large = true;
        return 0;
    }
    ndfc_buffer_add(&transfer->received, data, size * count);
    transfer->total_bytes += size * count;
    if (transfer->has_bytes)
        transfer->has_bytes(transfer);
    return size * count;
}

/* Runs once the transfer has a connection, new or kept, before the request's first byte. */
static int on_connected(void *context, char *address, char *own_address, int port, int own_port)
{
    (void)address, (void)own_address, (void)port, (void)own_port;
    ((http_transfer *)context)->was_connected = true;
    return CURL_PREREQFUNC_OK;
}

static void set_certificates(CURL *easy)
{
    const char *file = route_ca_file();
    if (file) {
        libcurl.easy_setopt(easy, CURLOPT_CAINFO, file);
        libcurl.easy_setopt(easy, CURLOPT_PROXY_CAINFO, file);
    }
    /* While a folder is set too, libcurl trusts it as well, and reads the whole file again for
     * every connection. */
    if (file || libcurl.version_info(CURLVERSION_NOW)->cainfo) {
        libcurl.easy_setopt(easy, CURLOPT_CAPATH, NULL);
        libcurl.easy_setopt(easy, CURLOPT_PROXY_CAPATH, NULL);
    }
}

http_transfer *transfer_new(const http_options *options)
{
    http_transfer *transfer = ndfc_alloc(sizeof *transfer);
    CURL *easy = transfer->easy = ndfc_must(libcurl.easy_init());
    libcurl.easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    libcurl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_bytes);
    libcurl.easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    libcurl.easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    libcurl.easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    libcurl.easy_setopt(easy, CURLOPT_OPENSOCKETDATA, &transfer->was_private);
    libcurl.easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->detail);
    libcurl.easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    libcurl.easy_setopt(easy, CURLOPT_USERAGENT, "ndfc-host/" NDFC_VERSION);
    libcurl.easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS,
                        options->connect_timeout_ms ? (long)options->connect_timeout_ms
                                                    : DEFAULT_CONNECT_TIMEOUT_MS);
    libcurl.easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    libcurl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Without it, ending a transfer blocks the loop until a slow name lookup returns. */
    libcurl.easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    /* route_proxy has applied no_proxy. libcurl must not bypass a proxy that the guard expects. */
    libcurl.easy_setopt(easy, CURLOPT_NOPROXY, "");
    set_certificates(easy);
    return transfer;
}

void transfer_clear(http_transfer *transfer)
{
    if (transfer->headers)
        libcurl.slist_free_all(transfer->headers);
    if (transfer->form) {
        libcurl.easy_setopt(transfer->easy, CURLOPT_MIMEPOST, NULL);
        libcurl.mime_free(transfer->form);
    }
    if (transfer->upload)
        libcurl.easy_setopt(transfer->easy, CURLOPT_SEEKFUNCTION, NULL);
    upload_free(transfer->upload);
    free(transfer->sent);
    free(transfer->received.data);
    *transfer = (http_transfer){.easy = transfer->easy};
}

void transfer_free(http_transfer *transfer)
{
    if (!transfer)
        return;
    transfer_clear(transfer);
    if (transfer->easy)
        libcurl.easy_cleanup(transfer->easy);
    free(transfer);
}

static void add_header(http_transfer *transfer, const char *header)
{
    transfer->headers = ndfc_must(libcurl.slist_append(transfer->headers, header));
}

/* A line break in the value would start another header. */
static void add_field(http_transfer *transfer, const char *name, const char *scheme,
                      const char *value)
{
    char *header = ndfc_format("%s: %s%.*s", name, scheme, (int)strcspn(value, "\r\n"), value);
    add_header(transfer, header);
    free(header);
}

static void set_json(http_transfer *transfer, const http_request *request)
{
    size_t size = 0;
    if (request->json_text) {
        size = request->json_text->size;
        transfer->sent = ndfc_buffer_finish(request->json_text);
    } else {
        transfer->sent = ndfc_json_write(request->json, NDFC_JSON_COMPACT);
        size = strlen(transfer->sent);
    }
    libcurl.easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
    libcurl.easy_setopt(transfer->easy, CURLOPT_POSTFIELDS, transfer->sent);
}

static void set_body(http_transfer *transfer, const http_request *request)
{
    if (request->form)
        transfer->form = upload_form(transfer->easy, request->form);
    else if (request->json_parts)
        transfer->upload = upload_parts(transfer->easy, request->json_parts);
    else
        set_json(transfer, request);
    if (!request->form)
        add_header(transfer, "Content-Type: application/json");
    /* This saves the round trip for "100 Continue" before a large body. */
    add_header(transfer, "Expect:");
}

/* The handle may have served another request, so each option is set whatever its value. */
void transfer_set_request(http_transfer *transfer, const http_request *request)
{
    CURL *easy = transfer->easy;
    transfer->max_bytes = request->max_bytes ? request->max_bytes : DEFAULT_MAX_BYTES;
    transfer->public_only = request->public_only;
    bool is_post = request->json || request->json_text || request->json_parts || request->form;
    if (is_post)
        set_body(transfer, request);
    else
        libcurl.easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    libcurl.easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    /* Some servers refuse a PUT or a POST that does not state its length. */
    if (request->method && !is_post)
        add_header(transfer, "Content-Length: 0");
    if (request->bearer)
        add_field(transfer, "Authorization", "Bearer ", request->bearer);
    for (size_t i = 0; i < ndfc_count(request->headers); i++)
        add_field(transfer, ndfc_key_at(request->headers, i), "",
                  ndfc_as_text(ndfc_at(request->headers, i)));
    libcurl.easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
    libcurl.easy_setopt(easy, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->max_bytes);

    /* When a kept connection closes with no response, libcurl silently sends the request again.
     * A kept connection would also skip the guard, which checks only new sockets. */
    bool acts = is_post || request->method;
    bool needs_new_connection = (acts && !request->repeatable) || request->public_only;
    libcurl.easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)needs_new_connection);
    libcurl.easy_setopt(easy, CURLOPT_FORBID_REUSE, (long)request->public_only);
}

void transfer_set_url(http_transfer *transfer, const char *url)
{
    CURL *easy = transfer->easy;
    transfer->received.size = transfer->total_bytes = 0;
    transfer->was_private = false;
    transfer->proxy = route_proxy(url);
    libcurl.easy_setopt(easy, CURLOPT_URL, url);
    libcurl.easy_setopt(easy, CURLOPT_PROXY, transfer->proxy);
    libcurl.easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION,
                        transfer->public_only && !*transfer->proxy ? guard_open_socket : NULL);
    /* A burst waits to share one HTTP/2 connection. Without TLS it would wait for a whole
     * response, since only the TLS handshake tells early which version the server speaks. */
    libcurl.easy_setopt(easy, CURLOPT_PIPEWAIT, (long)has_prefix_in_any_case(url, "https:"));
}

static bool is_too_large(const http_transfer *transfer, CURLcode result)
{
    return transfer->was_too_large || result == CURLE_FILESIZE_EXCEEDED;
}

static const char *explain(http_transfer *transfer, CURLcode result)
{
    if (!transfer->easy)
        return "libcurl.so.4 cannot be loaded";
    if (is_too_large(transfer, result)) {
        snprintf(transfer->detail, sizeof transfer->detail, "the response is over %g MiB",
                 (double)transfer->max_bytes / (1 << 20));
        return "the answer is over the size limit";
    }
    if (transfer->was_private && result == CURLE_COULDNT_CONNECT)
        return "the address is private";
    if (result == CURLE_UNSUPPORTED_PROTOCOL)
        return "the address is not http or https";
    return libcurl.easy_strerror(result);
}

http_response transfer_response(http_transfer *transfer, CURLcode result)
{
    http_response response = {.body = "", .error = "", .detail = ""};
    if (result != CURLE_OK) {
        response.never_sent = !transfer->was_connected;
        response.is_too_large = is_too_large(transfer, result);
        response.error = explain(transfer, result);
        /* libcurl quotes a proxy that it cannot parse, and that may hold a password. */
        bool is_secret = transfer->proxy && strchr(transfer->proxy, '@') &&
                         strstr(transfer->detail, transfer->proxy);
        response.detail = *transfer->detail && !is_secret ? transfer->detail : response.error;
        return response;
    }
    long status = 0;
    curl_off_t seconds = 0;
    libcurl.easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    libcurl.easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &seconds);
    response.status = (int)status;
    response.handle = transfer->easy;
    if (seconds > 0)
        response.retry_after_ms = 1000 * (seconds < INT32_MAX ? seconds : INT32_MAX);
    response.body = transfer->received.size ? transfer->received.data : "";
    response.size = transfer->received.size;
    return response;
}
