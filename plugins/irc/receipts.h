/* IRC confirms no message, but a server works in order. So each message is followed by a PING: if
 * its PONG comes with no error before it, the message was passed on. */
#ifndef PLUGINS_IRC_RECEIPTS_H
#define PLUGINS_IRC_RECEIPTS_H

#include "plugins/irc/link.h"
#include "plugins/kit/deliverer.h"

/* Start from {0}. */
typedef struct receipts {
    struct receipt *open; /* oldest first */
    int64_t last_number;
} receipts;

/* With `piece` NULL it only tests the link. */
void receipts_ask(receipts *all, irc_link *link, kit_piece *piece);

void receipts_on_pong(receipts *all, const char *token);

/* The server refused something that was meant for the oldest open receipt's target. */
void receipts_on_refusal(receipts *all, const char *reason);
const kit_piece *receipts_oldest(const receipts *all);

/* True if a receipt has been open since the previous call. */
bool receipts_are_overdue(receipts *all);

/* The link is gone. If `why` is NULL, kit_deliverer_free settles the open pieces. */
void receipts_abandon(receipts *all, const char *why);

#endif
