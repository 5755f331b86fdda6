/* The method `search`. */
#ifndef HOST_CHAT_METHODS_SEARCH_H
#define HOST_CHAT_METHODS_SEARCH_H

#include "store/store.h"

struct request;
void method_search(struct request *request, const ndfc_value *params);

/* Searches at once, for when no host is running. Returns NULL on failure. */
ndfc_value *search_ask(store *store, const ndfc_value *params, ndfc_error *error);

/* Fails for an empty `stream_id`, so that a plugin's slip cannot bring one conversation the words
 * of all the others. */
bool check_stream_is_named(const ndfc_value *params, ndfc_error *error);

#endif
