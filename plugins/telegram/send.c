/* Delivery. Telegram cannot tell a repeated send from a new one, so only an answer that rules out
 * arrival allows another try. */
#include <inttypes.h>
#include <stdlib.h>

#include "plugins/telegram/pieces.h"
#include "plugins/telegram/telegram.h"

enum {
    UPLOAD_BYTES_PER_MS = 100,
    MAX_TIMEOUT_MS = 60000, /* what the deliverer leaves for a piece */
};

/* Telegram asks for about one message a second in a chat, and at most 20 a minute in a group. */
static const kit_rate private_rate = {.interval_ms = 1000, .burst = 5};
static const kit_rate group_rate = {.interval_ms = 4000, .burst = 5};

/* One try at a piece, in its own form or a simpler one. */
typedef struct attempt {
    kit_piece *piece;
    ndfc_value *form;
    chat_address address;
} attempt;

static void attempt_free(void *context)
{
    attempt *attempt = context;
    ndfc_free(attempt->form);
    free(attempt);
}

static void try_take(kit_piece *piece, ndfc_value *form);

static void take_refusal(const attempt *attempt, const char *reason)
{
    ndfc_value *simpler = pieces_simplify(attempt->form, reason);
    if (!simpler) {
        kit_piece_rejected(attempt->piece, reason);
        return;
    }
    ndfc_log("sending to %s in a simpler form, after %s",
             ndfc_get_text(attempt->piece->params, "stream_id"), reason);
    try_take(attempt->piece, simpler);
}

/* Another server, or a proxy, may have no method for a file or no room for it. */
static bool refuses_form(const attempt *attempt, int status)
{
    return status == 400 || (ndfc_has(attempt->form, "file") && (status == 404 || status == 413));
}

static void on_sent(void *context, const api_answer *answer)
{
    attempt *attempt = context;
    kit_piece *piece = attempt->piece;
    if (answer->result) {
        ndfc_value *id = chat_host_id(attempt->address, answer->result);
        kit_piece_sent(piece, ndfc_as_text(id));
        ndfc_free(id);
    } else if (answer->has_moved && attempt->address.chat == attempt->address.first_chat) {
        try_take(piece, ndfc_share(attempt->form));
    } else if (refuses_form(attempt, answer->status)) {
        take_refusal(attempt, answer->problem.text);
    } else if (answer->status == 403 || answer->status == 413) {
        kit_piece_rejected(piece, answer->problem.text);
    } else if (answer->never_sent || (answer->status >= 300 && answer->status < 500)) {
        kit_piece_failed(piece, answer->retry_after_ms, answer->problem.text);
    } else {
        kit_piece_unknown(piece, answer->problem.text);
    }
    attempt_free(attempt);
}

static int64_t timeout_for(const telegram *bot, const ndfc_value *form)
{
    size_t bytes = ndfc_size(ndfc_get(ndfc_get(form, "file"), "data"));
    int64_t timeout_ms = ndfc_get_int(ndfc_config(bot->plugin), "send_timeout_ms") +
                         (int64_t)(bytes / UPLOAD_BYTES_PER_MS);
    return timeout_ms < MAX_TIMEOUT_MS ? timeout_ms : MAX_TIMEOUT_MS;
}

static void try_take(kit_piece *piece, ndfc_value *form)
{
    telegram *bot = piece->context;
    attempt *attempt = ndfc_alloc(sizeof *attempt);
    *attempt = (struct attempt){piece, form};
    api_address(bot, ndfc_get_text(piece->params, "stream_id"), &attempt->address, NULL);
    const char *reply_to = piece->index == 0 ? ndfc_get_text(piece->params, "reply_to") : "";
    api_call_take(bot, (api_call){
                           .method = pieces_method(form),
                           .arguments = pieces_arguments(form, attempt->address, reply_to),
                           .timeout_ms = timeout_for(bot, form),
                           .answered = on_sent,
                           .dropped = attempt_free,
                           .context = attempt,
                       });
}

void send_piece(kit_piece *piece)
{
    telegram *bot = piece->context;
    chat_address address;
    ndfc_error error;
    if (!api_address(bot, ndfc_get_text(piece->params, "stream_id"), &address, &error))
        kit_piece_rejected(piece, error.text);
    else if (!bot->account.me || kit_rounds_in_outage(&bot->rounds))
        kit_piece_failed(piece, 0, bot->rounds.detail.text);
    else
        try_take(piece, ndfc_share(piece->value));
}

ndfc_answer send_reply(ndfc_call *call)
{
    telegram *bot = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *delivery = ndfc_params(call);
    chat_address address;
    api_address(bot, ndfc_get_text(delivery, "stream_id"), &address, NULL);

    /* The topics of a forum share its limit. */
    char *bucket = ndfc_format("%" PRId64, address.chat);
    ndfc_answer answer = kit_deliver_take(bot->adapter.deliverer, call, bucket,
                                          address.chat < 0 ? group_rate : private_rate,
                                          pieces_of(delivery, address));
    free(bucket);
    return answer;
}

bool send_typing(void *context, const char *stream_id)
{
    telegram *bot = context;
    chat_address address;
    /* sendChatAction cannot name a topic of direct messages. */
    if (kit_rounds_in_outage(&bot->rounds) || !api_address(bot, stream_id, &address, NULL) ||
        address.subscriber)
        return false;
    ndfc_value *arguments = chat_arguments(address);
    ndfc_set_take(arguments, "action", ndfc_text("typing"));
    api_call_take(
        bot, (api_call){.method = "sendChatAction", .arguments = arguments, .repeatable = true});
    return true;
}
