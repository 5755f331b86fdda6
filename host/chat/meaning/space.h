/* The vectors of one model, which alone may be compared with each other.
 *
 * A space is {id, name, references}: its number in store/vectors.h, a hash of the model's settings,
 * and the vectors of search/references.h. A server may hold another model under the same name, so
 * the first reference goes with every batch of texts, and must come back as it was. A space is
 * replaced, never changed, since a search on the worker may hold it. */
#ifndef HOST_CHAT_MEANING_SPACE_H
#define HOST_CHAT_MEANING_SPACE_H

#include "chat/conversation/shared.h"

/* The stored one if it has these settings, or else a new one that has no references yet. */
ndfc_value *space_open(store *store, const model_config *model);

/* A new one with the same settings. */
ndfc_value *space_after(const ndfc_value *space);

bool space_is_ready(const ndfc_value *space); /* it has all its references */

/* What a request begins with: the first reference, and some of those that the space lacks. */
ndfc_value *space_texts(const ndfc_value *space);

/* Whether the answer to such a request has come from this space's model. `vectors` is a list. */
bool space_fits(const ndfc_value *space, const ndfc_value *vectors);

/* One that is not ready, with the references from that answer. It is stored once it has all. */
ndfc_value *space_extend(store *store, const ndfc_value *space, const ndfc_value *vectors);

#endif
