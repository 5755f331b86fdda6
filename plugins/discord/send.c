/* Delivery. Discord recognises a repeated send by its nonce, but only for a few
 * minutes. So a piece that may have arrived is tried again at once, and never later. */
#include <stdlib.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/pieces.h"
#include "plugins/kit/clock.h"

enum {
    UPLOAD_BYTES_PER_MS = 100,
    PIECE_MS = 60 * 1000, /* what the deliverer leaves for a piece */
    LEAST_TIMEOUT_MS = 100,
    MAX_UNSURE_TRIES = 3,
    RETRY_PAUSE_MS = 500,
};

/* The tries at one piece, in its own form or a simpler one. */
typedef struct attempt {
    kit_piece *piece;
    ndfc_value *form;
    discord_chat chat;
    char *placeholder; /* of the slash command that it answers, or NULL */
    int64_t deadline;
    int unsure_tries; /* tries that may have arrived */
} attempt;

static void attempt_free(void *context)
{
    attempt *attempt = context;
    ndfc_free(attempt->form);
    free(attempt->placeholder);
    free(attempt);
}

static void try_piece(attempt *attempt);

static bool may_have_arrived(const api_answer *answer)
{
    return !answer->never_sent && !api_is_final(answer) &&
           (answer->status < 300 || answer->status >= 500);
}

/* After a failure, gets the attempt ready for another try. Returns false if none is allowed. */
static bool prepare_retry(attempt *attempt, const api_answer *answer)
{
    discord *bot = attempt->piece->context;
    if (may_have_arrived(answer) || attempt->unsure_tries > 0)
        return ++attempt->unsure_tries < MAX_UNSURE_TRIES &&
               kit_now(bot->plugin) + RETRY_PAUSE_MS < attempt->deadline;

    if (attempt->placeholder) {
        api_call_take(bot, (api_call){.method = "DELETE", .path = attempt->placeholder});
        attempt->placeholder = NULL;
        return true;
    }
    ndfc_value *simpler = discord_piece_simplify(attempt->form, answer->status, answer->code);
    if (!simpler)
        return false;
    ndfc_log("sending to %s in a simpler form, after %s",
             ndfc_get_text(attempt->piece->params, "stream_id"), answer->problem.text);
    ndfc_replace_take(&attempt->form, simpler);
    return true;
}

static void on_sent(void *context, const api_answer *answer)
{
    attempt *attempt = context;
    kit_piece *piece = attempt->piece;
    /* A 401 for a placeholder is about the slash command's own token, and not about the bot's. */
    if (answer->status == 401 && !attempt->placeholder) {
        gateway_refuse_token(piece->context);
    } else if (!answer->is_ok && prepare_retry(attempt, answer)) {
        try_piece(attempt);
        return;
    }
    const char *id = discord_id_in(answer->result, "id");
    if (answer->is_ok)
        kit_piece_sent(piece, *id ? id : NULL);
    else if (attempt->unsure_tries > 0)
        kit_piece_unknown(piece, answer->problem.text);
    else if (api_is_final(answer))
        kit_piece_rejected(piece, answer->problem.text);
    else
        kit_piece_failed(piece, answer->retry_after_ms, answer->problem.text);
    attempt_free(attempt);
}

static int64_t timeout_for(const discord *bot, const attempt *attempt)
{
    const ndfc_value *files = ndfc_get(attempt->form, "files");
    int64_t timeout_ms = ndfc_get_int(ndfc_config(bot->plugin), "send_timeout_ms");
    for (size_t i = 0; i < ndfc_count(files); i++)
        timeout_ms += (int64_t)ndfc_size(ndfc_get(ndfc_at(files, i), "data")) / UPLOAD_BYTES_PER_MS;
    int64_t left_ms = attempt->deadline - kit_now(bot->plugin);
    if (timeout_ms > left_ms)
        timeout_ms = left_ms;
    return timeout_ms > LEAST_TIMEOUT_MS ? timeout_ms : LEAST_TIMEOUT_MS;
}

static void try_piece(attempt *attempt)
{
    const kit_piece *piece = attempt->piece;
    discord *bot = piece->context;
    const char *reply_id = ndfc_get_text(piece->params, "reply_id");
    const char *placeholder = attempt->placeholder;
    api_call_in_take(
        bot, &attempt->chat,
        (api_call){
            .method = placeholder ? "PATCH" : "POST",
            .path = ndfc_strdup(placeholder ? placeholder : "/channels/{channel_id}/messages"),
            .body = placeholder ? discord_piece_answer(attempt->form)
                                : discord_piece_message(attempt->form, reply_id, piece->index),
            .files = ndfc_share(ndfc_get(attempt->form, "files")),
            .delay_ms = attempt->unsure_tries > 0 ? RETRY_PAUSE_MS : 0,
            .timeout_ms = timeout_for(bot, attempt),
            .answered = on_sent,
            .dropped = attempt_free,
            .context = attempt,
        });
}

void send_piece(kit_piece *piece)
{
    discord *bot = piece->context;
    discord_chat chat;
    ndfc_error error;
    if (!api_chat(bot, ndfc_get_text(piece->params, "stream_id"), &chat, &error)) {
        kit_piece_rejected(piece, error.text);
        return;
    }
    if (!bot->directory || kit_rounds_in_outage(&bot->rounds)) {
        kit_piece_failed(piece, 0, bot->rounds.detail.text);
        return;
    }
    const char *trigger = ndfc_get_text(ndfc_get(piece->params, "trigger"), "id");
    attempt *attempt = ndfc_alloc(sizeof *attempt);
    *attempt = (struct attempt){piece, ndfc_share(piece->value), chat,
                                placeholders_claim(bot, trigger), kit_now(bot->plugin) + PIECE_MS};
    try_piece(attempt);
}

/* Discord's answers set the pace, so the deliverer is given no rate. */
ndfc_answer send_reply(ndfc_call *call)
{
    discord *bot = ndfc_context(ndfc_plugin_of(call));
    const char *stream_id = ndfc_get_text(ndfc_params(call), "stream_id");
    discord_chat chat;
    discord_chat_read(stream_id, &chat);
    return kit_deliver_take(bot->adapter.deliverer, call, stream_id, (kit_rate){0},
                            discord_pieces(ndfc_params(call), !chat.user[0]));
}

bool send_typing(void *context, const char *stream_id)
{
    discord *bot = context;
    discord_chat chat;
    if (bot->rounds.health != KIT_OK || !api_chat(bot, stream_id, &chat, NULL))
        return false;
    api_call_in_take(bot, &chat,
                     (api_call){
                         .method = "POST",
                         .path = ndfc_strdup("/channels/{channel_id}/typing"),
                         .repeatable = true,
                         .is_urgent = true,
                     });
    return true;
}
