/* Answers `deliver`: sends the pieces of a reply in order, paced, and gives the host the status
 * that can never make it say something twice.
 *
 *   every piece arrived                            sent, with the first piece's id
 *   none can have arrived                          failed
 *   one may have, or one did and a later did not   unknown
 *
 * A later piece that certainly did not arrive is tried again for as long as the call's deadline
 * allows. */
#ifndef PLUGINS_KIT_DELIVERER_H
#define PLUGINS_KIT_DELIVERER_H

#include <ndfc.h>

#include "plugins/kit/pace.h"

typedef struct kit_deliverer kit_deliverer;

typedef struct kit_piece {
    const ndfc_value *params; /* of the `deliver` call */
    const ndfc_value *value;  /* as the adapter listed it */
    const char *text;         /* that value, if it is a text */
    size_t index;             /* from 0; only the first quotes and mentions */
    void *context;            /* as given to kit_deliverer_new */
} kit_piece;

/* Sends one piece, and now or later calls exactly one of the four functions at the end. */
typedef void kit_send_piece(kit_piece *piece);

/* Call it before ndfc_run: it also turns "batch" off and raises "max_in_flight". */
kit_deliverer *kit_deliverer_new(ndfc_plugin *plugin, kit_send_piece *send, void *context);

/* Answers the calls still open. Pieces that you hold are gone, and count as `unknown`. */
void kit_deliverer_free(kit_deliverer *deliverer);

/* Return this from the handler of `deliver`. `pieces` is a list of texts, as from kit_cut, or of
 * maps of the adapter's own, such as attachments. Blank texts are left out. Replies with the same
 * `bucket` (a chat, an account, "") share one `rate`, and wait for it in turn (queue.h). The first
 * piece may be sent before this returns. */
ndfc_answer kit_deliver_take(kit_deliverer *deliverer, ndfc_call *call, const char *bucket,
                             kit_rate rate, ndfc_value *pieces);

void kit_piece_sent(kit_piece *piece, const char *message_id); /* the id may be NULL */

/* It did not arrive, but a retry may. `retry_after_ms` is the wait that the platform asks, or 0. */
void kit_piece_failed(kit_piece *piece, int64_t retry_after_ms, const char *reason);
void kit_piece_rejected(kit_piece *piece, const char *reason); /* a retry cannot succeed */
void kit_piece_unknown(kit_piece *piece, const char *reason);  /* it may have arrived */

#endif
