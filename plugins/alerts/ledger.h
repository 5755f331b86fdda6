/* What one owner has been told, and so what they are told next and when. Pure: times are Unix
 * seconds, and `config` is the plugin's.
 *
 * A trouble is told once it has lasted `grace_seconds`, and its end once it has stayed away as
 * long, so shorter gaps belong to one outage. The same trouble is told again only after
 * `repeat_minutes`, which grow while it keeps coming back, or if it gets worse.
 *
 * No message is queued in advance. While the owner cannot be reached, what is due stays in the
 * ledger. If it has ended by the time that they can be, one line tells both its start and its end.
 */
#ifndef PLUGINS_ALERTS_LEDGER_H
#define PLUGINS_ALERTS_LEDGER_H

#include <ndfc/value.h>

typedef struct ledger ledger;

/* `saved` is from ledger_save, or NULL. `config` outlives the ledger. */
ledger *ledger_new(const ndfc_value *config, const ndfc_value *saved, double now);
ndfc_value *ledger_save(const ledger *ledger);
void ledger_free(ledger *ledger);

/* Takes in all the troubles that stand now. */
void ledger_observe(ledger *ledger, const ndfc_value *troubles, double now);

/* Closes the outages of these troubles with nothing told, since their subjects are gone. */
void ledger_drop(ledger *ledger, const ndfc_value *troubles);

/* What to tell now, in one message, which from then on counts as told. Each item is {news, trouble,
 * began, ended}, and its `news` is "stands", "over", or "missed" for an end whose start was not
 * told. */
ndfc_value *ledger_take_news(ledger *ledger, bool is_reachable, double now);

/* When to ask for news again if nothing changes before, or INFINITY. */
double ledger_next_time(const ledger *ledger, bool is_reachable, double now);

#endif
