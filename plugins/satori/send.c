/* Delivery. A server cannot tell a repeated send from a new one, so only an answer that rules out
 * arrival allows another try. */
#include <stdlib.h>

#include <ndfc/media.h>

#include "plugins/satori/ids.h"
#include "plugins/satori/outgoing.h"
#include "plugins/satori/satori.h"

/* A file goes inside its message if it can, since Koishi's Telegram adapter fails on an uploaded
 * one. As base64 this much fits the 10 MB that Koishi takes. */
enum {
    MAX_INLINE_BYTES = 7 * 1000 * 1000,
};

/* One piece on its way. */
typedef struct sending {
    satori *bot;
    kit_piece *piece;
    ndfc_value *route;
    ndfc_value *content;
    bool omits_quote; /* and the referrer, since the server has refused it with them */
    bool has_tried_upload;
} sending;

static void sending_free(sending *self)
{
    ndfc_free(self->route);
    ndfc_free(self->content);
    free(self);
}

/* For what did not arrive. With no answer the adapter has hung up, and the piece is gone. */
static void give_up(sending *self, const api_answer *answer)
{
    if (answer && answer->is_temporary)
        kit_piece_failed(self->piece, answer->retry_after_ms, answer->problem.text);
    else if (answer)
        kit_piece_rejected(self->piece, answer->problem.text);
    sending_free(self);
}

static const char *quoted_by(const sending *self)
{
    bool quotes = self->piece->index == 0 && !self->omits_quote;
    return quotes ? ndfc_get_text(self->piece->params, "reply_to") : "";
}

static const ndfc_value *referrer_of(const sending *self)
{
    return self->omits_quote ? NULL : ndfc_get(self->route, "referrer");
}

static api_answered on_sent;
static void upload(sending *self, const ndfc_value *data);

static void create_message(sending *self)
{
    const char *at = self->piece->index == 0 ? ndfc_get_text(self->piece->params, "at") : "";
    ndfc_value *arguments =
        NDFC_MAP({"channel_id", ndfc_share(ndfc_get(self->route, "channel_id"))},
                 {"content", outgoing_addressed(self->route, quoted_by(self), at,
                                                ndfc_as_text(self->content))});
    if (referrer_of(self))
        ndfc_set(arguments, "referrer", referrer_of(self));
    api_call_take(self->bot, self->route, "message.create", arguments, on_sent, self);
}

static void on_sent(void *context, const api_answer *answer)
{
    sending *self = context;
    bool is_refused = answer && (answer->status == 400 || answer->status == 404);
    if (is_refused && (*quoted_by(self) || referrer_of(self))) {
        /* The quoted message may be gone, or the time for a passive reply over. */
        self->omits_quote = true;
        create_message(self);
        return;
    }
    const ndfc_value *data = answer ? ndfc_get(self->piece->value, "data") : NULL;
    if (data && answer->status == 413 && !self->has_tried_upload) {
        upload(self, data);
        return;
    }
    if (!answer || answer->is_temporary || answer->status) {
        give_up(self, answer);
        return;
    }
    ndfc_value *id = ids_of(ndfc_at(answer->result, 0));
    if (answer->is_done && !ndfc_count(answer->result))
        ndfc_log("the Satori server took a reply for %s, but lists no message that it sent",
                 ndfc_get_text(self->piece->params, "stream_id"));
    if (answer->is_done)
        kit_piece_sent(self->piece, ndfc_size(id) ? ndfc_as_text(id) : NULL);
    else
        kit_piece_unknown(self->piece, answer->problem.text);
    ndfc_free(id);
    sending_free(self);
}

/* Uploading is optional in the protocol. Without it, the bytes go in the message after all. */
static void on_uploaded(void *context, const api_answer *answer)
{
    sending *self = context;
    if (!answer || answer->is_temporary) {
        give_up(self, answer);
        return;
    }
    const char *address = ndfc_get_text(answer->result, "file");
    if (!*address)
        ndfc_log("sending a file inside its message, since the upload failed: %s",
                 answer->is_done ? "its answer has no address" : answer->problem.text);
    ndfc_replace_take(&self->content, outgoing_file(self->piece->value, *address ? address : NULL));
    create_message(self);
}

/* satori-python cannot read a part whose name holds ; or =, so the real one goes in `title`. */
static void upload(sending *self, const ndfc_value *data)
{
    self->has_tried_upload = true;
    ndfc_media media = ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data));
    ndfc_value *file = NDFC_MAP({"name", ndfc_textf("file%s", media.ending)},
                                {"type", ndfc_text(media.type)}, {"data", ndfc_share(data)});
    api_call_take(self->bot, self->route, "upload.create", NDFC_MAP({"file", file}), on_uploaded,
                  self);
}

static void on_route(void *context, const ndfc_value *route, const api_answer *answer)
{
    sending *self = context;
    if (!route) {
        give_up(self, answer);
        return;
    }
    self->route = ndfc_share(route);
    const ndfc_value *value = self->piece->value;
    const ndfc_value *data = ndfc_get(value, "data");
    if (ndfc_size(data) > MAX_INLINE_BYTES) {
        upload(self, data);
        return;
    }
    self->content = data ? outgoing_file(value, NULL) : ndfc_share(value);
    create_message(self);
}

void send_piece(kit_piece *piece)
{
    sending *self = ndfc_alloc(sizeof *self);
    *self = (sending){piece->context, piece};
    route_find(self->bot, piece->params, on_route, self);
}

ndfc_answer send_reply(ndfc_call *call)
{
    satori *bot = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *params = ndfc_params(call);
    size_t max_chars = (size_t)ndfc_get_int(ndfc_call_config(call), "max_chars");
    /* The server knows each platform's rate limits. */
    return kit_deliver_take(bot->adapter.deliverer, call, ndfc_get_text(params, "stream_id"),
                            (kit_rate){0}, outgoing_pieces(params, max_chars));
}
