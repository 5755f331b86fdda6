/* The vector of a search's query. A turn waits for it, so it has a short deadline, and is not asked
 * for at all while the model is down or slow. Then words alone serve. */
#ifndef HOST_CHAT_MEANING_QUERY_H
#define HOST_CHAT_MEANING_QUERY_H

#include "chat/conversation/shared.h"

/* Returns NULL if the model is not asked. `stream` may be NULL. `*noted` is then for
 * query_meaning, and yours to free. */
model_call *query_embed(chat *chat, const char *text, const char *stream, ndfc_value **noted,
                        model_answered *answered, void *context);

/* Counts the call, and gives the `meaning` of store/search.h, or NULL. */
ndfc_value *query_meaning(chat *chat, const ndfc_value *noted, const model_answer *answer);

#endif
