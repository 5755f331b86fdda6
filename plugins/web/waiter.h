/* A request of the API that waits for replies, for at most `seconds`. Each is given its response
 * here. */
#ifndef PLUGINS_WEB_WAITER_H
#define PLUGINS_WEB_WAITER_H

#include "plugins/web/web.h"

/* Posts a message, and waits until its turn has ended and that turn's replies have left. */
void waiter_post(web *web, request *request, const char *conversation, double seconds,
                 const ndfc_value *params);

/* Gives the replies past the cursor `after`. If there is none yet, it waits for one, and then for
 * the rest of that reply's turn. */
void waiter_fetch(web *web, request *request, const char *conversation, double seconds,
                  int64_t after);

/* Whether one more may wait. When all places are taken, those who have hung up lose theirs. */
bool waiters_make_room(web *web);

/* A turn has ended there, or a reply has been delivered. */
void waiters_note_change(web *web, const char *stream_id);

/* Refuses them all. The SDK must have failed their asks already. */
void waiters_stop(web *web);

#endif
