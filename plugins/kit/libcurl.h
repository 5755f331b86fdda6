/* libcurl, loaded on first use. Linked, it and its thirty libraries would cost over 1 MiB of
 * private memory in an adapter that may never download anything. */
#ifndef PLUGINS_KIT_LIBCURL_H
#define PLUGINS_KIT_LIBCURL_H

#include <curl/curl.h>
#include <stdbool.h>

/* Each is the function of that name with curl_ in front. */
typedef struct libcurl_functions {
    __typeof__(curl_easy_cleanup) *easy_cleanup;
    __typeof__(curl_easy_getinfo) *easy_getinfo;
    __typeof__(curl_easy_init) *easy_init;
    __typeof__(curl_easy_setopt) *easy_setopt;
    __typeof__(curl_easy_strerror) *easy_strerror;
    __typeof__(curl_global_cleanup) *global_cleanup;
    __typeof__(curl_global_init) *global_init;
    __typeof__(curl_multi_add_handle) *multi_add_handle;
    __typeof__(curl_multi_assign) *multi_assign;
    __typeof__(curl_multi_cleanup) *multi_cleanup;
    __typeof__(curl_multi_info_read) *multi_info_read;
    __typeof__(curl_multi_init) *multi_init;
    __typeof__(curl_multi_remove_handle) *multi_remove_handle;
    __typeof__(curl_multi_setopt) *multi_setopt;
    __typeof__(curl_multi_socket_action) *multi_socket_action;
    __typeof__(curl_slist_append) *slist_append;
    __typeof__(curl_slist_free_all) *slist_free_all;
} libcurl_functions;

extern libcurl_functions libcurl;

/* Fills `libcurl` the first time, and always gives that time's result. */
bool libcurl_load(void);

#endif
