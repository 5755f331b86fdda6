#include "plugins/irc/receipts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

enum {
    MAX_NUMERICS = 1000, /* in the answer to one command */
};

typedef struct receipt {
    char *token;
    kit_piece *piece;
    ndfc_call *call;
    ndfc_value *numerics;
    char *refusal;
    bool is_old;
    struct receipt *prev, *next;
} receipt;

static receipt *ask(receipts *all, irc_link *link)
{
    receipt *asked = ndfc_alloc(sizeof *asked);
    asked->token = ndfc_format("ndfc-%" PRId64, ++all->last_number);
    DL_APPEND(all->open, asked);
    all->has_strays = false;
    irc_link_send(link, "PING :%s", asked->token);
    return asked;
}

void receipts_test_link(receipts *all, irc_link *link)
{
    ask(all, link);
}

/* So that an error about an earlier JOIN, say, is not taken for the answer to what comes next. */
static void fence_off_strays(receipts *all, irc_link *link)
{
    if (all->has_strays)
        ask(all, link);
}

void receipts_send_piece(receipts *all, irc_link *link, const char *target, kit_piece *piece)
{
    fence_off_strays(all, link);
    irc_link_send(link, "PRIVMSG %s :%s", target, piece->text);
    ask(all, link)->piece = piece;
}

void receipts_send_command(receipts *all, irc_link *link, const char *command, ndfc_call *call)
{
    fence_off_strays(all, link);
    irc_link_send(link, "%s", command);
    receipt *asked = ask(all, link);
    asked->call = call;
    asked->numerics = ndfc_list();
}

static void settle_piece(const receipt *receipt, const char *lost_because)
{
    if (receipt->refusal)
        kit_piece_failed(receipt->piece, 0, receipt->refusal);
    else if (lost_because)
        kit_piece_unknown(receipt->piece, lost_because);
    else
        kit_piece_sent(receipt->piece, NULL);
}

static void settle_call(const receipt *receipt, const char *lost_because)
{
    if (receipt->refusal || lost_because) {
        ndfc_refuse(receipt->call, "%s", receipt->refusal ? receipt->refusal : lost_because);
        return;
    }
    ndfc_change_take(receipt->call, "result", ndfc_share(receipt->numerics));
    ndfc_success(receipt->call);
}

/* `lost_because` says why the oldest receipt will never come. It is NULL if it has come. */
static void settle_oldest(receipts *all, const char *lost_because)
{
    receipt *oldest = all->open;
    DL_DELETE(all->open, oldest);
    if (oldest->piece)
        settle_piece(oldest, lost_because);
    if (oldest->call)
        settle_call(oldest, lost_because);
    ndfc_free(oldest->numerics);
    free(oldest->token);
    free(oldest->refusal);
    free(oldest);
}

void receipts_on_pong(receipts *all, const char *token)
{
    if (all->open && strcmp(all->open->token, token) == 0)
        settle_oldest(all, NULL);
}

void receipts_on_numeric(receipts *all, const irc_line *line)
{
    receipt *oldest = all->open;
    if (!oldest || !oldest->call || ndfc_count(oldest->numerics) == MAX_NUMERICS)
        return;
    int number = irc_line_number(line);
    if (number >= IRC_FIRST_ERROR && number <= IRC_LAST_ERROR && !oldest->refusal)
        oldest->refusal = ndfc_format("%s (%d)", line->last, number);
    ndfc_value *args = ndfc_list();
    for (size_t i = 1; i < line->count; i++)
        ndfc_push_take(args, ndfc_text(line->params[i]));
    ndfc_push_take(oldest->numerics, NDFC_MAP({"numeric", ndfc_int(number)}, {"args", args}));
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
        settle_oldest(all, why ? why : "the adapter stopped before the server answered");
    }
}
