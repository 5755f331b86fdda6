/* libcurl, loaded on first use. Linked, it and its thirty libraries would cost over 1 MiB of
 * private memory in a process that may never make a request. */
#ifndef PROTO_NET_LIBCURL_H
#define PROTO_NET_LIBCURL_H

#include <curl/curl.h>
#include <stdbool.h>

/* Each is the function of that name with curl_ in front. */
typedef struct libcurl_functions {
    __typeof__(curl_easy_cleanup) *easy_cleanup;
    __typeof__(curl_easy_getinfo) *easy_getinfo;
    __typeof__(curl_easy_header) *easy_header;
    __typeof__(curl_easy_init) *easy_init;
    __typeof__(curl_easy_recv) *easy_recv;
    __typeof__(curl_easy_send) *easy_send;
    __typeof__(curl_easy_setopt) *easy_setopt;
    __typeof__(curl_easy_strerror) *easy_strerror;
    __typeof__(curl_easy_unescape) *easy_unescape;
    __typeof__(curl_free) *free;
    __typeof__(curl_global_cleanup) *global_cleanup;
    __typeof__(curl_global_init) *global_init;
    __typeof__(curl_mime_addpart) *mime_addpart;
    __typeof__(curl_mime_data) *mime_data;
    __typeof__(curl_mime_data_cb) *mime_data_cb;
    __typeof__(curl_mime_filename) *mime_filename;
    __typeof__(curl_mime_free) *mime_free;
    __typeof__(curl_mime_init) *mime_init;
    __typeof__(curl_mime_name) *mime_name;
    __typeof__(curl_mime_type) *mime_type;
    __typeof__(curl_multi_add_handle) *multi_add_handle;
    __typeof__(curl_multi_assign) *multi_assign;
    __typeof__(curl_multi_cleanup) *multi_cleanup;
    __typeof__(curl_multi_info_read) *multi_info_read;
    __typeof__(curl_multi_init) *multi_init;
    __typeof__(curl_multi_remove_handle) *multi_remove_handle;
    __typeof__(curl_multi_setopt) *multi_setopt;
    __typeof__(curl_multi_socket_action) *multi_socket_action;
    __typeof__(curl_share_cleanup) *share_cleanup;
    __typeof__(curl_share_init) *share_init;
    __typeof__(curl_share_setopt) *share_setopt;
    __typeof__(curl_slist_append) *slist_append;
    __typeof__(curl_slist_free_all) *slist_free_all;
    __typeof__(curl_url) *url;
    __typeof__(curl_url_cleanup) *url_cleanup;
    __typeof__(curl_url_get) *url_get;
    __typeof__(curl_url_set) *url_set;
    __typeof__(curl_version_info) *version_info;
} libcurl_functions;

extern libcurl_functions libcurl;

/* The first call fills `libcurl`. Later calls return the same result. */
bool libcurl_load(void);

#endif
