#include "plugins/onebot/sender.h"

#include <inttypes.h>
#include <stdlib.h>

#include "plugins/kit/clock.h"
#include "plugins/onebot/outgoing.h"

enum {
    /* Lagrange's retcode for any exception, which comes with no words. */
    RETCODE_EXCEPTION = 200,
    PROMPT_DIVISOR = 5, /* an answer within this part of the timeout has come promptly */
};

typedef struct sending {
    const sender *sender;
    kit_piece *piece;
    qq_chat chat;
    int64_t quoted; /* 0 for no quote */
    int64_t sent_at;
    char *refusal; /* while its cause is looked for */
} sending;

static int64_t timeout_ms(const sender *sender)
{
    return ndfc_get_int(ndfc_config(sender->plugin), "send_timeout_ms");
}

static void sending_free(sending *self)
{
    free(self->refusal);
    free(self);
}

/* Lagrange uploads only what is on its own disk, so it is given the file's name in brackets. */
static ndfc_value *sendable(const sending *self)
{
    const ndfc_value *piece = self->piece->value;
    if (!ndfc_is(piece, "kind", "file") ||
        !clients_is_lagrange(self->sender->clients, self->chat.account))
        return ndfc_share(piece);
    ndfc_log("sending only the name of a file to %s: Lagrange takes no file from here",
             ndfc_get_text(self->piece->params, "stream_id"));
    return ndfc_textf("[%s]", ndfc_get_text(piece, "name"));
}

static clients_answered on_sent;

static void send_action(sending *self)
{
    kit_piece *piece = self->piece;
    const char *obstacle =
        clients_why_not_send(self->sender->clients, self->chat.account, piece->value);
    if (obstacle) {
        kit_piece_failed(piece, 0, obstacle);
        sending_free(self);
        return;
    }
    /* The model chooses `at`, so it must be a person's number and never `all`. */
    int64_t mentioned = piece->index == 0 ? qq_get_number(piece->params, "at") : 0;
    ndfc_value *value = sendable(self);
    self->sent_at = kit_now(self->sender->plugin);
    clients_call_take(self->sender->clients, self->chat.account,
                      outgoing_action(self->chat, value, self->quoted, mentioned),
                      timeout_ms(self->sender), on_sent, self);
    ndfc_free(value);
}

static void send_without_quote(sending *self)
{
    self->quoted = 0;
    send_action(self);
}

/* A client that does not know the quoted message failed while it built ours, before sending. */
static void on_quote_checked(void *context, const char *key, const ndfc_value *found)
{
    (void)key;
    sending *self = context;
    if (!ndfc_get(found, "message")) {
        send_without_quote(self);
        return;
    }
    kit_piece_unknown(self->piece, self->refusal);
    sending_free(self);
}

static void check_quote(sending *self, const ndfc_value *answer)
{
    self->refusal = outgoing_error(answer);
    ndfc_value *action =
        qq_action_take("get_msg", NDFC_MAP({"message_id", ndfc_int(self->quoted)}));
    if (!lookups_ask(self->sender->lookups, self->chat.account, "", action, on_quote_checked, self))
        send_without_quote(self);
    ndfc_free(action);
}

/* Whether an unknown quote may have caused this failure. A late exception more likely comes from
 * waiting for QQ, which may then have the message. */
static bool may_be_for_quote(const sending *self, const ndfc_value *answer)
{
    int64_t took_ms = kit_now(self->sender->plugin) - self->sent_at;
    return ndfc_get_int(answer, "retcode") == RETCODE_EXCEPTION &&
           took_ms < timeout_ms(self->sender) / PROMPT_DIVISOR;
}

static void settle(kit_piece *piece, const ndfc_value *answer)
{
    const ndfc_value *id = ndfc_get(ndfc_get(answer, "data"), "message_id");
    char *text = NULL;
    switch (outgoing_status_of(answer)) {
    case OUTGOING_SENT:
        text = id ? ndfc_format("%" PRId64, qq_number(id)) : NULL;
        kit_piece_sent(piece, text);
        break;
    case OUTGOING_REJECTED:
        text = outgoing_error(answer);
        kit_piece_rejected(piece, text);
        break;
    case OUTGOING_UNKNOWN:
        text = outgoing_error(answer);
        kit_piece_unknown(piece, text);
        break;
    }
    free(text);
}

static void on_sent(void *context, const ndfc_value *answer, const char *problem)
{
    sending *self = context;
    if (self->quoted && outgoing_status_of(answer) == OUTGOING_REJECTED) {
        send_without_quote(self);
        return;
    }
    if (self->quoted && may_be_for_quote(self, answer)) {
        check_quote(self, answer);
        return;
    }
    if (answer)
        settle(self->piece, answer);
    else
        kit_piece_unknown(self->piece, problem);
    sending_free(self);
}

void sender_send(const sender *sender, kit_piece *piece)
{
    qq_chat chat;
    if (!qq_chat_read(ndfc_get_text(piece->params, "stream_id"), &chat)) {
        kit_piece_rejected(piece, QQ_STREAM_FORM);
        return;
    }
    sending *self = ndfc_alloc(sizeof *self);
    *self = (sending){sender, piece, chat};
    if (piece->index > 0 || !outgoing_can_quote(piece->value) ||
        !qq_number_read(ndfc_get_text(piece->params, "reply_to"), &self->quoted))
        self->quoted = 0;
    send_action(self);
}

static void on_called(void *context, const ndfc_value *answer, const char *problem)
{
    ndfc_call *call = context;
    if (!answer) {
        ndfc_refuse(call, "%s; it may have carried out the action", problem);
    } else if (ndfc_is(answer, "status", "ok") || ndfc_is(answer, "status", "async")) {
        ndfc_change_take(call, "result", ndfc_share(ndfc_get(answer, "data")));
        ndfc_success(call);
    } else {
        char *error = outgoing_error(answer);
        ndfc_refuse(call, "%s", error);
        free(error);
    }
}

ndfc_answer sender_call(const sender *sender, ndfc_call *call)
{
    const ndfc_value *params = ndfc_params(call);
    qq_chat chat;
    if (!qq_chat_read(ndfc_get_text(params, "stream_id"), &chat))
        return ndfc_refuse(call, QQ_STREAM_FORM);
    ndfc_value *action =
        outgoing_call(chat, ndfc_get_text(params, "action"), ndfc_get(params, "params"));
    if (!clients_call_take(sender->clients, chat.account, action, timeout_ms(sender), on_called,
                           call))
        return ndfc_refuse(call, CLIENTS_NOT_CONNECTED);
    return ndfc_defer(call);
}
