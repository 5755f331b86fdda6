#include "proto/net/upload.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

struct upload {
    ndfc_value *parts;
    size_t index;
    size_t position; /* within that part */
};

static upload *upload_new_take(ndfc_value *parts)
{
    upload *upload = ndfc_alloc(sizeof *upload);
    upload->parts = parts;
    return upload;
}

void upload_free(upload *upload)
{
    if (upload)
        ndfc_free(upload->parts);
    free(upload);
}

static size_t read_upload(char *space, size_t size, size_t count, void *context)
{
    upload *upload = context;
    for (; upload->index < ndfc_count(upload->parts); upload->index++, upload->position = 0) {
        const ndfc_value *part = ndfc_at(upload->parts, upload->index);
        size_t left = ndfc_size(part) - upload->position;
        if (!left)
            continue;
        size_t taken = size * count < left ? size * count : left;
        memcpy(space, (const char *)ndfc_as_bytes(part) + upload->position, taken);
        upload->position += taken;
        return taken;
    }
    return 0;
}

/* libcurl goes back only to the start, when it must send a request again. */
static int rewind_upload(void *context, curl_off_t offset, int origin)
{
    upload *upload = context;
    if (offset != 0 || origin != SEEK_SET)
        return CURL_SEEKFUNC_CANTSEEK;
    upload->index = upload->position = 0;
    return CURL_SEEKFUNC_OK;
}

upload *upload_parts(CURL *easy, const ndfc_value *parts)
{
    upload *upload = upload_new_take(ndfc_share(parts));
    size_t size = 0;
    for (size_t i = 0; i < ndfc_count(parts); i++)
        size += ndfc_size(ndfc_at(parts, i));
    libcurl.easy_setopt(easy, CURLOPT_POSTFIELDS, NULL);
    libcurl.easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
    libcurl.easy_setopt(easy, CURLOPT_READFUNCTION, read_upload);
    libcurl.easy_setopt(easy, CURLOPT_READDATA, upload);
    libcurl.easy_setopt(easy, CURLOPT_SEEKFUNCTION, rewind_upload);
    libcurl.easy_setopt(easy, CURLOPT_SEEKDATA, upload);
    return upload;
}

/* Forms */

static void free_file(void *context)
{
    upload_free(context);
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
    const ndfc_value *data = ndfc_get(field, "data");
    libcurl.mime_data_cb(part, (curl_off_t)ndfc_size(data), read_upload, rewind_upload, free_file,
                         upload_new_take(NDFC_LIST(ndfc_share(data))));
    name_file(part, ndfc_get_text(field, "name"));
    if (*ndfc_get_text(field, "type"))
        libcurl.mime_type(part, ndfc_get_text(field, "type"));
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

curl_mime *upload_form(CURL *easy, const ndfc_value *fields)
{
    curl_mime *form = ndfc_must(libcurl.mime_init(easy));
    for (size_t i = 0; i < ndfc_count(fields); i++) {
        if (!ndfc_at(fields, i))
            continue;
        curl_mimepart *part = ndfc_must(libcurl.mime_addpart(form));
        libcurl.mime_name(part, ndfc_key_at(fields, i));
        set_field(part, ndfc_at(fields, i));
    }
    libcurl.easy_setopt(easy, CURLOPT_MIMEPOST, form);
    return form;
}
