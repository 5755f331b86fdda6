#include "plugins/irc/receipts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

typedef struct receipt {
    char *token;
    kit_piece *piece;
    char *refusal;
    bool is_old;
    struct receipt *prev, *next;
} receipt;

void receipts_ask(receipts *all, irc_link *link, kit_piece *piece)
{
    receipt *asked = ndfc_alloc(sizeof *asked);
    asked->token = ndfc_format("ndfc-%" PRId64, ++all->last_number);
    asked->piece = piece;
    DL_APPEND(all->open, asked);
    irc_link_send(link, "PING :%s", asked->token);
}

/* `lost_because` says why the oldest receipt will never come. It is NULL if it has come. */
static void settle_oldest(receipts *all, const char *lost_because)
{
    receipt *oldest = all->open;
    DL_DELETE(all->open, oldest);
    if (oldest->piece && oldest->refusal)
        kit_piece_failed(oldest->piece, 0, oldest->refusal);
    else if (oldest->piece && lost_because)
        kit_piece_unknown(oldest->piece, lost_because);
    else if (oldest->piece)
        kit_piece_sent(oldest->piece, NULL);
    free(oldest->token);
    free(oldest->refusal);
    free(oldest);
}

void receipts_on_pong(receipts *all, const char *token)
{
    if (all->open && strcmp(all->open->token, token) == 0)
        settle_oldest(all, NULL);
}

void receipts_on_refusal(receipts *all, const char *reason)
{
    if (all->open)
        ndfc_assign(&all->open->refusal, reason);
}

const kit_piece *receipts_oldest(const receipts *all)
{
    return all->open ? all->open->piece : NULL;
}

bool receipts_are_overdue(receipts *all)
{
    bool is_overdue = all->open && all->open->is_old;
    receipt *each = NULL;
    DL_FOREACH (all->open, each)
        each->is_old = true;
    return is_overdue;
}

void receipts_abandon(receipts *all, const char *why)
{
    while (all->open) {
        if (!why)
            all->open->piece = NULL;
        settle_oldest(all, why);
    }
}
