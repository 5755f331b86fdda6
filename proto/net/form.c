#include "proto/net/form.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

typedef struct upload {
    ndfc_value *data;
    size_t position;
} upload;

static size_t read_upload(char *space, size_t size, size_t count, void *context)
{
    upload *file = context;
    size_t left = ndfc_size(file->data) - file->position;
    size_t taken = size * count < left ? size * count : left;
    if (taken)
        memcpy(space, (const char *)ndfc_as_bytes(file->data) + file->position, taken);
    file->position += taken;
    return taken;
}

/* libcurl goes back only to the start, when it must send a request again. */
static int rewind_upload(void *context, curl_off_t offset, int origin)
{
    if (offset != 0 || origin != SEEK_SET)
        return CURL_SEEKFUNC_CANTSEEK;
    ((upload *)context)->position = 0;
    return CURL_SEEKFUNC_OK;
}

static void free_upload(void *context)
{
    upload *file = context;
    ndfc_free(file->data);
    free(file);
}

/* Servers do not agree on how a quote or a backslash is escaped in a header, so neither is sent.
 * Many take a part with an empty file name for a text field. */
static void name_file(curl_mimepart *part, const char *name)
{
    char *plain = ndfc_strdup(*name ? name : "file");
    for (char *at = plain; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\\x7f", *at))
            *at = '_';
    libcurl.mime_filename(part, plain);
    free(plain);
}

static void set_file(curl_mimepart *part, const ndfc_value *field)
{
    upload *file = ndfc_alloc(sizeof *file);
    file->data = ndfc_share(ndfc_get(field, "data"));
    libcurl.mime_data_cb(part, (curl_off_t)ndfc_size(file->data), read_upload, rewind_upload,
                         free_upload, file);
    name_file(part, ndfc_get_text(field, "name"));
}

static void set_field(curl_mimepart *part, const ndfc_value *field)
{
    if (ndfc_type_of(ndfc_get(field, "data")) == NDFC_TYPE_BYTES) {
        set_file(part, field);
    } else if (ndfc_type_of(field) == NDFC_TYPE_TEXT) {
        libcurl.mime_data(part, ndfc_as_text(field), ndfc_size(field));
    } else {
        char *json = ndfc_json_write(field, NDFC_JSON_COMPACT);
        libcurl.mime_data(part, json, CURL_ZERO_TERMINATED);
        free(json);
    }
}

curl_mime *form_new(CURL *easy, const ndfc_value *fields)
{
    curl_mime *form = ndfc_must(libcurl.mime_init(easy));
    for (size_t i = 0; i < ndfc_count(fields); i++) {
        if (!ndfc_at(fields, i))
            continue;
        curl_mimepart *part = ndfc_must(libcurl.mime_addpart(form));
        libcurl.mime_name(part, ndfc_key_at(fields, i));
        set_field(part, ndfc_at(fields, i));
    }
    return form;
}
