/* The schedule and health of a poller. Each round ends with kit_rounds_next or kit_rounds_fail. An
 * outage is reported once, however long it lasts and however its errors vary. */
#ifndef PLUGINS_KIT_ROUNDS_H
#define PLUGINS_KIT_ROUNDS_H

#include <ndfc.h>

#include "plugins/kit/backoff.h"

typedef enum kit_health {
    KIT_STARTING,
    KIT_OK,
    KIT_DOWN,
    KIT_UNAUTHORIZED,
    KIT_CONFLICT, /* it is up, but too old, or another program takes its messages */
} kit_health;

/* Set the first three and perhaps the fourth, and leave the rest zero. */
typedef struct kit_rounds {
    ndfc_plugin *plugin;
    void (*begin)(void *context);
    void *context;
    const char *scheme; /* as "Bot ": people may paste it with the token, and it is taken off */
    kit_health health;
    ndfc_error detail;
    kit_backoff backoff;
    char private_chat[64]; /* reported with KIT_OK, if it is set */
} kit_rounds;

/* Gives the token that `token_env` names, to free(), and schedules the first round. With no usable
 * token it says so and gives NULL: the plugin then idles, since a restart could not help. */
char *kit_rounds_start(kit_rounds *rounds, const char *detail);

/* Reports `health` if it is new. */
void kit_rounds_report(kit_rounds *rounds, kit_health health, const char *detail);

/* Reports it in any case, for a cause that is news in itself. */
void kit_rounds_announce(kit_rounds *rounds, kit_health health, const char *detail);

void kit_rounds_next(kit_rounds *rounds, int64_t pause_ms);

/* Begins again after the back-off, or after `retry_after_ms` if that is longer. */
void kit_rounds_fail(kit_rounds *rounds, int64_t retry_after_ms);

/* Whether a reply should stay in the outbox, with `detail` as the reason. A reply that is sent
 * during an outage might end as `unknown`. */
bool kit_rounds_in_outage(const kit_rounds *rounds);

#endif
