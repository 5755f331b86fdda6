/* Delivery. Telegram cannot tell a repeated sendMessage from a new one, so only an answer that
 * rules out arrival allows another try. */
#include "plugins/telegram/message.h"
#include "plugins/telegram/telegram.h"

#include <inttypes.h>
#include <stdlib.h>

/* Telegram asks for about one message a second in a chat, and at most 20 a minute in a group. */
static const kit_rate private_rate = {.interval_ms = 1000, .burst = 5};
static const kit_rate group_rate = {.interval_ms = 4000, .burst = 5};

static void on_sent(void *context, const api_answer *answer)
{
    kit_piece *piece = context;
    if (answer->result) {
        char *id = ndfc_format("%" PRId64, ndfc_get_int(answer->result, "message_id"));
        kit_piece_sent(piece, id);
        free(id);
    } else if (answer->status == 400 || answer->status == 403) {
        kit_piece_rejected(piece, answer->problem.text);
    } else if (answer->never_sent || (answer->status >= 300 && answer->status < 500)) {
        kit_piece_failed(piece, answer->retry_after_ms, answer->problem.text);
    } else {
        kit_piece_unknown(piece, answer->problem.text);
    }
}

void send_piece(kit_piece *piece)
{
    telegram *bot = piece->context;
    chat_address address;
    if (!message_read_stream(ndfc_get_text(piece->params, "stream_id"), &address))
        kit_piece_rejected(piece, "a stream is telegram:BOT:CHAT or telegram:BOT:CHAT:TOPIC");
    else if (!bot->me || kit_rounds_in_outage(&bot->rounds))
        kit_piece_failed(piece, 0, bot->rounds.detail.text);
    else if (address.bot != ndfc_get_int(bot->me, "id"))
        kit_piece_rejected(piece, "the conversation belongs to a bot with another token");
    else
        api_call_take(
            bot, (api_call){
                     .method = "sendMessage",
                     .arguments =
                         message_to_send(piece->params, address, piece->text, piece->index == 0),
                     .timeout_ms = ndfc_get_int(ndfc_config(bot->plugin), "send_timeout_ms"),
                     .answered = on_sent,
                     .context = piece,
                 });
}

ndfc_answer send_reply(ndfc_call *call)
{
    telegram *bot = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *delivery = ndfc_params(call);
    chat_address address;
    message_read_stream(ndfc_get_text(delivery, "stream_id"), &address);

    /* The topics of a forum share its limit. */
    char *bucket = ndfc_format("%" PRId64, address.chat);
    ndfc_answer answer =
        kit_deliver_take(bot->deliverer, call, bucket, address.chat < 0 ? group_rate : private_rate,
                         message_pieces(delivery, address));
    free(bucket);
    return answer;
}
