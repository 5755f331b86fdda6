#include "plugins/onebot/outgoing.h"

#include <inttypes.h>
#include <string.h>

#include <ndfc/text.h>

enum {
    MAX_ERROR_BYTES = 300,
    MAX_IMAGES = 9,             /* of one message */
    MAX_IMAGE_BYTES = 12 << 20, /* of those together, unless one alone is larger */
};

/* Adds to `pieces` a message with this text and the pictures from `next` on, as many as fit.
 * Returns the index of the attachment after them. */
static size_t add_pictures(ndfc_value *pieces, const char *text, const ndfc_value *attachments,
                           size_t next)
{
    ndfc_value *images = ndfc_list();
    size_t bytes = 0;
    for (; ndfc_is(ndfc_at(attachments, next), "kind", "image"); next++) {
        const ndfc_value *data = ndfc_get(ndfc_at(attachments, next), "data");
        bytes += ndfc_size(data);
        if (ndfc_count(images) == MAX_IMAGES || (ndfc_count(images) && bytes > MAX_IMAGE_BYTES))
            break;
        ndfc_push(images, data);
    }
    ndfc_push_take(pieces, NDFC_MAP({"text", ndfc_text(text)}, {"images", images}));
    return next;
}

ndfc_value *outgoing_pieces_take(ndfc_value *texts, const ndfc_value *attachments)
{
    ndfc_value *pieces = ndfc_list();
    size_t next = 0;
    for (size_t i = 0; i < ndfc_count(texts); i++) {
        if (i + 1 == ndfc_count(texts) && ndfc_is(ndfc_at(attachments, 0), "kind", "image"))
            next = add_pictures(pieces, ndfc_as_text(ndfc_at(texts, i)), attachments, 0);
        else
            ndfc_push(pieces, ndfc_at(texts, i));
    }
    while (next < ndfc_count(attachments)) {
        if (ndfc_is(ndfc_at(attachments, next), "kind", "image"))
            next = add_pictures(pieces, "", attachments, next);
        else
            ndfc_push(pieces, ndfc_at(attachments, next++));
    }
    ndfc_free(texts);
    return pieces;
}

bool outgoing_can_quote(const ndfc_value *piece)
{
    return !ndfc_has(piece, "kind");
}

static void add_segment(ndfc_value *message, const char *type, const char *key, ndfc_value *value)
{
    ndfc_push_take(message, NDFC_MAP({"type", ndfc_text(type)}, {"data", NDFC_MAP({key, value})}));
}

static ndfc_value *message_of(const ndfc_value *piece, int64_t quoted, int64_t mentioned)
{
    ndfc_value *message = ndfc_list();
    if (ndfc_is(piece, "kind", "audio")) {
        add_segment(message, "record", "file", ndfc_share(ndfc_get(piece, "data")));
        return message;
    }
    if (quoted)
        add_segment(message, "reply", "id", qq_id_text(quoted));
    if (mentioned > 0)
        add_segment(message, "at", "qq", qq_id_text(mentioned));
    const char *text = ndfc_as_text(ndfc_has(piece, "text") ? ndfc_get(piece, "text") : piece);
    if (*text)
        add_segment(message, "text", "text", ndfc_textf("%s%s", mentioned > 0 ? " " : "", text));
    const ndfc_value *images = ndfc_get(piece, "images");
    for (size_t i = 0; i < ndfc_count(images); i++)
        add_segment(message, "image", "file", ndfc_share(ndfc_at(images, i)));
    return message;
}

/* A client may use the name as a path, so folders are left out of it. */
static ndfc_value *upload_name(const char *name)
{
    for (const char *slash; (slash = strpbrk(name, "/\\"));)
        name = slash + 1;
    return ndfc_text(name[strspn(name, ".")] ? name : "file");
}

ndfc_value *outgoing_action(qq_chat chat, const ndfc_value *piece, int64_t quoted,
                            int64_t mentioned)
{
    /* Never send both ids, even to someone from a group: NapCat may then answer in public. */
    ndfc_value *params = NDFC_MAP({qq_chat_key(chat), ndfc_int(chat.peer)});
    if (ndfc_is(piece, "kind", "file")) {
        ndfc_set(params, "file", ndfc_get(piece, "data"));
        ndfc_set_take(params, "name", upload_name(ndfc_get_text(piece, "name")));
        return qq_action_take(chat.is_group ? "upload_group_file" : "upload_private_file", params);
    }
    ndfc_set_take(params, "message", message_of(piece, quoted, chat.is_group ? mentioned : 0));
    return qq_action_take(chat.is_group ? "send_group_msg" : "send_private_msg", params);
}

/* The id of a message may be stored as ID@TIME. That of a forward is longer, and stays text. */
static void make_ids_numbers(ndfc_value *params)
{
    static const char *const keys[] = {"group_id", "user_id", "target_id"};
    for (size_t i = 0; i < NDFC_COUNT(keys); i++)
        if (qq_get_number(params, keys[i]))
            ndfc_set_take(params, keys[i], ndfc_int(qq_get_number(params, keys[i])));
    int64_t id = 0;
    const char *rest = qq_number_read(ndfc_get_text(params, "message_id"), &id);
    if (rest && (!*rest || *rest == '@') && id >= INT32_MIN && id <= INT32_MAX)
        ndfc_set_take(params, "message_id", ndfc_int(id));
}

ndfc_value *outgoing_call(qq_chat chat, const char *action, const ndfc_value *params)
{
    ndfc_value *filled = params ? ndfc_copy(params) : ndfc_map();
    make_ids_numbers(filled);
    /* A message that already has a receiver must not get a second one. */
    bool is_addressed =
        strstr(action, "_msg") && (ndfc_get(params, "group_id") || ndfc_get(params, "user_id"));
    if (!is_addressed && !ndfc_get(params, qq_chat_key(chat)))
        ndfc_set_take(filled, qq_chat_key(chat), ndfc_int(chat.peer));
    return qq_action_take(action, filled);
}

/* The standard defines only 1400-1404, for a request that was never run; Lagrange writes the last
 * as 404. Every other code is an implementation's own, and NapCat gives 1200 also to a send that
 * timed out after arriving. */
outgoing_status outgoing_status_of(const ndfc_value *answer)
{
    int64_t code = ndfc_get_int(answer, "retcode");
    if (ndfc_is(answer, "status", "ok"))
        return OUTGOING_SENT;
    return (code >= 1400 && code <= 1404) || code == 404 ? OUTGOING_REJECTED : OUTGOING_UNKNOWN;
}

char *outgoing_error(const ndfc_value *answer)
{
    static const char *const keys[] = {"wording", "message", "msg", "status"};
    const char *words = "";
    for (size_t i = 0; i < NDFC_COUNT(keys) && !*words; i++)
        words = ndfc_get_text(answer, keys[i]);
    return ndfc_format("the OneBot client answered retcode %" PRId64 ": %.*s",
                       ndfc_get_int(answer, "retcode"), (int)ndfc_text_fit(words, MAX_ERROR_BYTES),
                       words);
}
