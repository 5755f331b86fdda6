/* Stored pictures, sounds and files, for the console and for the API.
 *
 * Strangers chose these bytes, so nothing that they say of them is believed. The type is read from
 * the bytes, and whatever is no picture, sound or video is a download that a browser does not open.
 *
 * A file is in memory whole until its client has read it, so requests take turns: the host is asked
 * for one file at a time, and for none while too many bytes are on their way out. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/media.h>
#include <utlist.h>

#include "plugins/web/web.h"

enum {
    MOST_BYTES_GOING_OUT = 32 * 1024 * 1024,
    LONGEST_NAME = 200,
};

static const char too_many[] = "try again: too many files are being fetched";

typedef struct download {
    web *web;
    request *request;
    int64_t ref;
    char *name;
    ndfc_value *data;
    struct download *prev, *next;
} download;

static void take_turn(web *web);

static void download_free(download *download)
{
    download->web->download_count--;
    download->web->bytes_going_out -= ndfc_size(download->data);
    ndfc_free(download->data);
    free(download->name);
    free(download);
}

static void add_escaped(ndfc_buffer *buffer, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool is_plain = (byte < 0x80 && isalnum(byte)) || strchr("-._", byte);
        ndfc_buffer_printf(buffer, is_plain ? "%c" : "%%%02X", byte);
    }
}

/* Responding */

static void add_disposition(const download *download, ndfc_media media)
{
    ndfc_buffer header = {0};
    ndfc_buffer_printf(&header, "%s; filename*=UTF-8''", *media.ending ? "inline" : "attachment");
    if (*download->name)
        add_escaped(&header, download->name, ndfc_text_fit(download->name, LONGEST_NAME));
    else
        ndfc_buffer_printf(&header, "file-%" PRId64 "%s", download->ref, media.ending);
    request_add_header(download->request, "Content-Disposition", header.data);
    free(header.data);
}

/* A player asks for "bytes=FIRST-" or "bytes=FIRST-LAST". Any other range gets the whole file. */
static bool read_range(const char *header, size_t size, size_t *first, size_t *last)
{
    if (!header || strncmp(header, "bytes=", 6) != 0 || !isdigit((unsigned char)header[6]))
        return false;
    char *end = NULL;
    size_t from = strtoull(header + 6, &end, 10);
    if (*end++ != '-')
        return false;
    size_t to = *end ? strtoull(end, &end, 10) : SIZE_MAX;
    if (*end || from > to || from >= size)
        return false;
    *first = from;
    *last = to < size ? to : size - 1;
    return true;
}

static void on_sent(void *context)
{
    download *download = context;
    web *web = download->web;
    download_free(download);
    take_turn(web);
}

static void respond(download *download)
{
    request *request = download->request;
    const char *bytes = ndfc_as_bytes(download->data);
    size_t size = ndfc_size(download->data);
    ndfc_media media = ndfc_media_of(bytes, size);
    add_disposition(download, media);
    request_add_header(request, "Accept-Ranges", "bytes");

    size_t first = 0;
    size_t last = size - 1;
    bool is_part = read_range(request_header(request, "Range"), size, &first, &last);
    if (is_part) {
        char *range = ndfc_format("bytes %zu-%zu/%zu", first, last, size);
        request_add_header(request, "Content-Range", range);
        free(range);
    }
    respond_bytes(request, is_part ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_OK, media.type,
                  &(server_bytes){bytes + first, last + 1 - first, on_sent, download});
}

static void refuse(download *download, const char *error)
{
    const char *code = error ? ndfc_error_code(download->web->plugin) : "";
    if (strcmp(code, NDFC_CODE_AGAIN) == 0)
        respond_refusal(download->request, code, error);
    else
        respond_error(download->request, MHD_HTTP_NOT_FOUND,
                      "there is no such file, or it was kept for as long as keep_days says");
    download_free(download);
}

/* Taking turns */

static void on_read(void *context, const ndfc_value *answer, const char *error)
{
    download *download = context;
    web *web = download->web;
    web->is_reading_file = false;
    download->data = ndfc_share(ndfc_get(answer, "data"));
    web->bytes_going_out += ndfc_size(download->data);
    if (ndfc_size(download->data))
        respond(download);
    else
        refuse(download, error);
    take_turn(web);
}

static void take_turn(web *web)
{
    download *next = web->downloads;
    if (!next || web->is_reading_file || web->bytes_going_out >= MOST_BYTES_GOING_OUT)
        return;
    DL_DELETE(web->downloads, next);
    web->is_reading_file = true;
    ndfc_ask_take(web->plugin, "image", NDFC_MAP({"ref", ndfc_int(next->ref)}), on_read, next);
}

static void turn_away(download *download, const char *reason)
{
    DL_DELETE(download->web->downloads, download);
    respond_refusal(download->request, NDFC_CODE_AGAIN, reason);
    download_free(download);
}

static bool make_room(web *web)
{
    if (web->download_count < MOST_DOWNLOADS)
        return true;
    download *each, *next;
    DL_FOREACH_SAFE (web->downloads, each, next)
        if (request_has_hung_up(each->request))
            turn_away(each, too_many);
    return web->download_count < MOST_DOWNLOADS;
}

static void enqueue(download *download, const char *name)
{
    download->name = ndfc_text_repair(name, strlen(name));
    DL_APPEND(download->web->downloads, download);
    take_turn(download->web);
}

void downloads_stop(web *web)
{
    while (web->downloads)
        turn_away(web->downloads, "the plugin is stopping");
}

/* The two routes */

/* Responds, and gives NULL, if the request cannot be taken. */
static download *download_new(web *web, request *request)
{
    int64_t ref = 0;
    if (!request_number(request, "ref", &ref))
        return NULL;
    if (!make_room(web)) {
        respond_refusal(request, NDFC_CODE_AGAIN, too_many);
        return NULL;
    }
    web->download_count++;
    download *download = ndfc_alloc(sizeof *download);
    *download = (struct download){web, request, ref};
    return download;
}

void downloads_serve_any(web *web, request *request)
{
    const char *name = request_argument(request, "name");
    download *download = download_new(web, request);
    if (download)
        enqueue(download, name ? name : "");
}

static const ndfc_value *find_ref(const ndfc_value *files, int64_t ref)
{
    for (size_t i = 0; i < ndfc_count(files); i++)
        if (ndfc_get(ndfc_at(files, i), "ref") && ndfc_get_int(ndfc_at(files, i), "ref") == ref)
            return ndfc_at(files, i);
    return NULL;
}

/* Only the message's own lists prove that the file is this conversation's. Its `extra`, which has
 * the names, may have been posted. */
static void on_message(void *context, const ndfc_value *rows, const char *error)
{
    download *download = context;
    const ndfc_value *message = ndfc_get(ndfc_at(rows, 0), "message");
    const ndfc_value *named = ndfc_get(ndfc_get(message, "extra"), "attachments");
    if (find_ref(ndfc_get(message, "images"), download->ref) ||
        find_ref(ndfc_get(message, "attachments"), download->ref))
        enqueue(download, ndfc_get_text(find_ref(named, download->ref), "name"));
    else
        refuse(download, error);
}

void downloads_serve_sent(web *web, request *request)
{
    const char *conversation = request_argument(request, "conversation");
    int64_t seq = 0;
    download *download = request_number(request, "seq", &seq) ? download_new(web, request) : NULL;
    if (!download)
        return;
    ndfc_value *params =
        NDFC_MAP({"stream_id", ndfc_textf("web:%s", conversation ? conversation : "")},
                 {"after", ndfc_int(seq ? seq - 1 : 0)}, {"limit", ndfc_int(1)});
    ndfc_ask_take(web->plugin, "messages", params, on_message, download);
}

ndfc_value *downloads_list(const char *conversation, const ndfc_value *row)
{
    const ndfc_value *sent = ndfc_get(ndfc_get(ndfc_get(row, "message"), "extra"), "attachments");
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(sent); i++) {
        const ndfc_value *attachment = ndfc_at(sent, i);
        ndfc_buffer path = {0};
        ndfc_buffer_add_text(&path, "/api/attachment?conversation=");
        add_escaped(&path, conversation, strlen(conversation));
        ndfc_buffer_printf(&path, "&seq=%" PRId64 "&ref=%" PRId64, ndfc_get_int(row, "seq"),
                           ndfc_get_int(attachment, "ref"));
        ndfc_push_take(list, NDFC_MAP({"kind", ndfc_share(ndfc_get(attachment, "kind"))},
                                      {"name", ndfc_share(ndfc_get(attachment, "name"))},
                                      {"path", ndfc_text_take(ndfc_buffer_finish(&path))}));
    }
    return list;
}
