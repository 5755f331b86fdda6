/* IRC confirms no command, but a server works in order. So each message, and each command of a
 * plugin, is followed by a PING: what the server says before the PONG is its answer. */
#ifndef PLUGINS_IRC_RECEIPTS_H
#define PLUGINS_IRC_RECEIPTS_H

#include "plugins/irc/line.h"
#include "plugins/irc/link.h"
#include "plugins/kit/deliverer.h"

/* Start from {0}. */
typedef struct receipts {
    struct receipt *open; /* oldest first */
    int64_t last_number;
    bool has_strays; /* Set it after sending a command whose answer belongs to no receipt. */
} receipts;

void receipts_test_link(receipts *all, irc_link *link);
void receipts_send_piece(receipts *all, irc_link *link, const char *target, kit_piece *piece);

/* Answers the deferred `call` with the server's numerics, or with the first error among them. */
void receipts_send_command(receipts *all, irc_link *link, const char *command, ndfc_call *call);

void receipts_on_pong(receipts *all, const char *token);
void receipts_on_numeric(receipts *all, const irc_line *line);

/* The server refused something that was meant for the oldest open receipt's target. */
void receipts_on_refusal(receipts *all, const char *reason);
const kit_piece *receipts_oldest(const receipts *all);

/* True if a receipt has been open since the previous call. */
bool receipts_are_overdue(receipts *all);

/* The link is gone. If `why` is NULL, kit_deliverer_free settles the open pieces. */
void receipts_abandon(receipts *all, const char *why);

#endif
