/* What people say about themselves, picked out by the sentence forms in the phrases. It would
 * rather miss a fact than make one up: a clause counts only if it is all one such form, and is no
 * question, no denial and no quotation. */
#ifndef PLUGINS_ALIVE_IMPRESSIONS_H
#define PLUGINS_ALIVE_IMPRESSIONS_H

#include <ndfc/value.h>

typedef struct impressions impressions;

/* `phrases` and `bot` as in `init`. */
impressions *impressions_new(const ndfc_value *phrases, const ndfc_value *bot, ndfc_error *error);
void impressions_free(impressions *rules);

/* A list of {kind, text}, in the order said. A kind is name, likes, dislikes, works or studies. It
 * may also be `retracts`, as for "I don't like cats", which removes an impression and adds none.
 * `folded` is the message, folded. */
ndfc_value *impressions_find(const impressions *rules, const char *message, const char *folded);

#endif
