/* The short form in which a silence is stored, since a busy group has one for every message. It
 * loses nothing and needs no other row: it leaves out the names of the usual fields, and holds the
 * gate's reason only once. `messages` and all other fields stay as they are. */
#ifndef HOST_STORE_SHORT_TRACE_H
#define HOST_STORE_SHORT_TRACE_H

#include <ndfc/value.h>

/* Each gives any other trace unchanged. */
ndfc_value *short_trace_of(const ndfc_value *trace);
ndfc_value *short_trace_expand(const ndfc_value *stored);

#endif
