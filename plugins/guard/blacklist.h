/* Lists of senders. An entry is an id, `platform:id`, a name, or `regex:` and a pattern that is
 * looked for in the id and in the name. Letter case makes no difference. */
#ifndef PLUGINS_GUARD_BLACKLIST_H
#define PLUGINS_GUARD_BLACKLIST_H

#include <ndfc/value.h>

typedef struct blacklist blacklist;

blacklist *blacklist_new(const ndfc_value *entries, ndfc_error *error);
void blacklist_free(blacklist *list);

/* The entry, as written, that the message's sender matches, or NULL. */
const char *blacklist_match(const blacklist *list, const char *platform, const ndfc_value *message);

#endif
