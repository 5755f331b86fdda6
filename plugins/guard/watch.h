/* Keeps the host's troubles in step with the budgets. Spending ages out with no event, so a budget
 * that is in trouble is read again every few minutes. */
#ifndef PLUGINS_GUARD_WATCH_H
#define PLUGINS_GUARD_WATCH_H

#include <ndfc.h>

typedef struct watch watch;

/* Call it from the start function. It takes over the troubles that an earlier process raised. */
watch *watch_new(ndfc_plugin *plugin);
void watch_free(watch *self); /* once the plugin has stopped */

/* Takes note of a counter's total. `budget` is as in budgets.h. */
void watch_note(watch *self, const ndfc_value *budget, int64_t total);

#endif
