/* What is wrong now, and since when: the one list behind `status`, `troubles` and `on_trouble`.
 *
 * Whoever knows of a trouble sets it and ends it, and may repeat either. Every function accepts
 * NULL for the list, as in a replay, and then does nothing. */
#ifndef HOST_BASE_TROUBLES_H
#define HOST_BASE_TROUBLES_H

#include <ndfc/value.h>

#include "base/clock.h"

#define TROUBLE_MODEL "model"
#define TROUBLE_PLATFORM "platform"
#define TROUBLE_PLUGIN "plugin"
#define TROUBLE_DRAFTS "drafts"
#define TROUBLE_REPLIES "replies"

typedef struct troubles troubles;

/* The fields of the schema's record. All are borrowed. */
typedef struct trouble {
    const char *kind;
    const char *subject;
    const char *state; /* NULL ends it */
    const char *detail;
    const char *name;       /* NULL for the host */
    const ndfc_value *data; /* or NULL */
} trouble;

/* `standing` is what troubles_list gave the last host. `changed` runs from the loop, once for all
 * the changes of one callback. */
troubles *troubles_new(host_clock *clock, const ndfc_value *standing,
                       void (*changed)(void *context), void *context);
void troubles_free(troubles *troubles);

/* Secrets, and the credentials and query of any URL, are taken out of the detail and the data. */
void troubles_set(troubles *troubles, const trouble *trouble);

/* Ends each trouble whose subject `is_gone`, which is not to say that it works again. */
void troubles_drop_if(troubles *troubles, bool (*is_gone)(void *context, const ndfc_value *trouble),
                      void *context);

/* Those that were dropped since this was last called. */
ndfc_value *troubles_take_dropped(troubles *troubles);

/* Makes `changed` run although the list is the same. */
void troubles_announce(troubles *troubles);

const ndfc_value *troubles_find(const troubles *troubles, const char *kind, const char *subject);

/* The oldest first. A change makes a new list, so this one may be shared. */
const ndfc_value *troubles_list(const troubles *troubles);

#endif
