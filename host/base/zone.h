/* The time zone of this process, which its children inherit. Zones come from the system's copy of
 * the IANA database. */
#ifndef HOST_BASE_ZONE_H
#define HOST_BASE_ZONE_H

#include <ndfc/value.h>

/* The zone's name as the database spells it; `name` may be in any letter case. The error says what
 * may have been meant. */
char *zone_find(const char *name, ndfc_error *error);

/* The name of the zone in which the process started, or "" if that has none. */
char *zone_of_system(void);

/* From now on every local time is in this zone, a name from zone_find. "" is the system's. */
void zone_use(const char *name);

#endif
