/* The `form` of an http_request as a multipart body for libcurl. */
#ifndef PROTO_NET_FORM_H
#define PROTO_NET_FORM_H

#include <ndfc/value.h>

#include "proto/net/libcurl.h"

/* The body shares each file's bytes and does not copy them. Free it with libcurl.mime_free. */
curl_mime *form_new(CURL *easy, const ndfc_value *fields);

#endif
