/* The listings for operators. Their cost may grow with the store, so a running host calls them
 * through background.h. Times in these rows are Unix seconds, as on the wire. A row with a value
 * that cannot be decoded has nil in its place, and `damaged` set. */
#ifndef HOST_STORE_LISTINGS_H
#define HOST_STORE_LISTINGS_H

#include "store/store.h"

/* Each listing uses the fields that apply to it. NULL matches any. */
typedef struct store_filter {
    const char *stream;
    const char *search;
    const char *find; /* part of a name, an id or a text, in any letter case */
    const char *platform;
    const char *state; /* of a reply; the status of a record */
    const char *plugin;
    const char *sender;
    int64_t before;
    int64_t limit;
    int64_t offset;
} store_filter;

int64_t store_find_conversation(store *store, const char *stream); /* its id, or 0 */
ndfc_value *store_list_messages(store *store, const store_filter *filter);
ndfc_value *store_list_messages_after(store *store, const store_filter *filter, int64_t seq);
ndfc_value *store_list_replies(store *store, const store_filter *filter);
ndfc_value *store_list_replies_after(store *store, const store_filter *filter, int64_t id);
ndfc_value *store_list_records(store *store, const store_filter *filter);
ndfc_value *store_list_states(store *store, const store_filter *filter);

/* In the order of their keys, each with a `cursor`. An empty cursor is the start. Returns NULL if
 * `cursor` is not one. */
ndfc_value *store_list_states_after(store *store, const store_filter *filter, const char *cursor);

/* The stream id of the private chat in which this person wrote last, or NULL. */
ndfc_value *store_last_private_chat(store *store, const char *platform, const char *sender);

/* {waiting, replies, records, unanswered, behind_retries, turns, tokens, costs, unindexed}. Replies
 * that were sent and records that passed are not counted. */
ndfc_value *store_totals(store *store);

#endif
