/* A call while a courier has it. A parcel knows its list, and leaves it when it ends. */
#ifndef HOST_PLUGIN_PARCEL_H
#define HOST_PLUGIN_PARCEL_H

#include "hook/hooks.h"

typedef struct parcel {
    hook_call *call;
    int64_t queued_us;
    size_t place; /* in its batch */
    struct parcel **list;
    struct parcel *prev, *next;
} parcel;

parcel *parcel_new(hook_call *call, int64_t now_us, parcel **list);
void parcel_move(parcel *parcel, struct parcel **list);
void parcel_free(parcel *parcel); /* without ending its call */

/* A call that waited through a reload was made for the old manifest. Points it at the subscription
 * of this one; false if there is none any more. */
bool parcel_address(parcel *parcel, const ndfc_value *manifest);

/* At least its size once encoded. One that is too deep for a batch weighs a whole frame. */
size_t parcel_weight(const parcel *parcel);

/* Each ends calls and frees their parcels. */
void parcel_finish(parcel *parcel, hook_outcome outcome, const ndfc_value *reply,
                   const char *detail);
void parcel_finish_all(parcel **list, hook_outcome outcome, const char *detail);
void parcel_pass(parcel *parcel);

#endif
