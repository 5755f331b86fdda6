/* Puts a ledger's news into words. Pure, except that times are written in the local zone. */
#ifndef PLUGINS_ALERTS_WORDING_H
#define PLUGINS_ALERTS_WORDING_H

#include <ndfc/value.h>

/* One message, with a line for each of the first few items. `phrases` are those of alerts.ini. */
char *wording_of(const ndfc_value *phrases, const ndfc_value *news);

#endif
