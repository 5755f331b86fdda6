#include "plugins/words/timeline.h"

ndfc_value *timeline_of(const ndfc_value *gate)
{
    const ndfc_value *history = ndfc_get(gate, "history");
    const ndfc_value *unreads = ndfc_get(gate, "unreads");
    ndfc_value *timeline = ndfc_list_sized(ndfc_count(history) + ndfc_count(unreads));
    size_t next = 0;
    for (size_t i = 0; i < ndfc_count(unreads); i++) {
        bool is_fresh = (int64_t)(ndfc_count(unreads) - i) <= ndfc_get_int(gate, "fresh");
        double time = ndfc_get_float(ndfc_at(unreads, i), "time");
        while (next < ndfc_count(history) &&
               (is_fresh || ndfc_get_float(ndfc_at(history, next), "time") <= time))
            ndfc_push(timeline, ndfc_at(history, next++));
        ndfc_push(timeline, ndfc_at(unreads, i));
    }
    while (next < ndfc_count(history))
        ndfc_push(timeline, ndfc_at(history, next++));
    return timeline;
}
