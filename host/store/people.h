/* The people of a group or a comment thread: each one's number there, and their latest name. */
#ifndef HOST_STORE_PEOPLE_H
#define HOST_STORE_PEOPLE_H

#include "store/store.h"

/* These give {sender, number, name, time}, or NULL. The name is "" if it is not known.
 * The number of one who was erased stays taken, and finds nobody. */
ndfc_value *store_person(store *store, int64_t conversation, const char *sender);
ndfc_value *store_person_numbered(store *store, int64_t conversation, int64_t number);

/* One who is new gets the next number. `time` becomes the present. */
void store_set_person(store *store, int64_t conversation, const char *sender, const char *name);

/* For a replay, which learns the names again from the messages. */
void store_copy_numbers(store *to, int64_t conversation, store *source, int64_t source_id);

#endif
