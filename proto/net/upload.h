/* Request bodies that libcurl reads from shared values, so that a picture or a file is never copied
 * in order to be sent. */
#ifndef PROTO_NET_UPLOAD_H
#define PROTO_NET_UPLOAD_H

#include <ndfc/value.h>

#include "proto/net/libcurl.h"

typedef struct upload upload;

/* Makes the handle POST this list of texts, one after another. */
upload *upload_parts(CURL *easy, const ndfc_value *parts);
void upload_free(upload *upload);

/* Makes the handle POST the `form` of an http_request. Free it with libcurl.mime_free. */
curl_mime *upload_form(CURL *easy, const ndfc_value *fields);

#endif
