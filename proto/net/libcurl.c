#include "proto/net/libcurl.h"

#include <dlfcn.h>

libcurl_functions libcurl;

#define FIND(name) (libcurl.name = (__typeof__(libcurl.name))dlsym(library, "curl_" #name))

static bool find_all(void *library)
{
    return FIND(easy_cleanup) && FIND(easy_getinfo) && FIND(easy_header) && FIND(easy_init) &&
           FIND(easy_recv) && FIND(easy_send) && FIND(easy_setopt) && FIND(easy_strerror) &&
           FIND(easy_unescape) && FIND(free) && FIND(global_cleanup) && FIND(global_init) &&
           FIND(mime_addpart) && FIND(mime_data) && FIND(mime_data_cb) && FIND(mime_filename) &&
           FIND(mime_free) && FIND(mime_init) && FIND(mime_name) && FIND(mime_type) &&
           FIND(multi_add_handle) && FIND(multi_assign) && FIND(multi_cleanup) &&
           FIND(multi_info_read) && FIND(multi_init) && FIND(multi_remove_handle) &&
           FIND(multi_setopt) && FIND(multi_socket_action) && FIND(share_cleanup) &&
           FIND(share_init) && FIND(share_setopt) && FIND(slist_append) && FIND(slist_free_all) &&
           FIND(url) && FIND(url_cleanup) && FIND(url_get) && FIND(url_set) && FIND(version_info);
}

bool libcurl_load(void)
{
    static bool was_tried;
    static bool is_loaded;
    if (!was_tried) {
        void *library = dlopen("libcurl.so.4", RTLD_NOW);
        was_tried = true;
        is_loaded = library && find_all(library);
    }
    return is_loaded;
}
