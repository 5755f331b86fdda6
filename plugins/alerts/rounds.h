/* Tells the owners what their ledgers say, in rounds:
 *
 *     find each owner's chat -> take the news -> save the ledgers and the letters -> send each
 *
 * A letter is one message to one owner. It is saved with the ledger that counts it as told, and
 * carries a token for `once`. So whenever the plugin or the host is killed, it is sent after the
 * restart, and only once. */
#ifndef PLUGINS_ALERTS_ROUNDS_H
#define PLUGINS_ALERTS_ROUNDS_H

#include <ndfc.h>

typedef struct alert_rounds alert_rounds;

alert_rounds *rounds_new(ndfc_plugin *plugin, const ndfc_value *owners);
void rounds_observe(alert_rounds *self, const ndfc_value *params); /* those of `on_trouble` */
void rounds_free(alert_rounds *self);                              /* once the plugin has stopped */

#endif
