/* Questions to a client that a message waits for. A client that leaves one kind unanswered is still
 * asked, but no longer waited for, until it answers that kind in time again. */
#ifndef PLUGINS_ONEBOT_LOOKUPS_H
#define PLUGINS_ONEBOT_LOOKUPS_H

#include "plugins/onebot/clients.h"

typedef struct lookups lookups;

lookups *lookups_new(ndfc_plugin *plugin, clients *clients);
void lookups_free(lookups *self); /* after clients_free, which ends the open questions */

/* `data` is NULL for a refusal or silence. */
typedef void lookups_found(void *context, const char *key, const ndfc_value *data);

/* True if `found` will run with this `key`, later and once. False if it is not worth waiting. */
bool lookups_ask(lookups *self, int64_t account, const char *key, const ndfc_value *action,
                 lookups_found *found, void *context);

#endif
