#include "plugins/telegram/pieces.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/media.h>
#include <ndfc/text.h>

#include "plugins/kit/markdown.h"
#include "plugins/kit/url.h"
#include "plugins/telegram/words.h"

enum {
    MAX_MESSAGE_UNITS = 4096,
    MAX_CAPTION_UNITS = 1024,
    MAX_MENTION_UNITS = 130, /* a first and a last name */
    MAX_ENTITIES = 100,      /* Telegram ignores any more */
    MAX_PHOTO_BYTES = 10 << 20,
    OGG_HEAD_BYTES = 28,
};

static size_t units_of(const ndfc_value *text)
{
    return kit_measure(ndfc_as_text(text), KIT_UTF16);
}

/* Words */

/* What stands before the words: a link to the sender named by `at`, and a space. */
typedef struct opening {
    ndfc_value *text;
    ndfc_value *entities;
} opening;

/* Only the trigger's name is known. */
static opening opening_of(const ndfc_value *delivery, chat_address address)
{
    const char *at = ndfc_get_text(delivery, "at");
    if (!chat_is_group(address) || !chat_number(at))
        return (opening){ndfc_text(""), ndfc_list()};

    const ndfc_value *trigger = ndfc_get(delivery, "trigger");
    const char *name =
        ndfc_is(trigger, "sender_id", at) ? ndfc_get_text(trigger, "sender_name") : at;
    ndfc_value *text =
        ndfc_textf("@%.*s ", (int)kit_span(name, MAX_MENTION_UNITS, KIT_UTF16), name);
    ndfc_value *user = NDFC_MAP({"id", ndfc_int(chat_number(at))});
    ndfc_value *entity =
        NDFC_MAP({"type", ndfc_text("text_mention")}, {"offset", ndfc_int(0)},
                 {"length", ndfc_int((int64_t)units_of(text) - 1)}, {"user", user});
    return (opening){text, NDFC_LIST(entity)};
}

static ndfc_value *literal_pieces(const char *words, opening opening)
{
    char *joined = ndfc_format("%s%s", ndfc_as_text(opening.text), words);
    char *whole = ndfc_text_trim(joined);
    ndfc_value *texts = kit_cut(whole, MAX_MESSAGE_UNITS, KIT_UTF16);
    ndfc_value *pieces = ndfc_list();
    for (size_t i = 0; i < ndfc_count(texts); i++) {
        char *trimmed = ndfc_text_trim(ndfc_as_text(ndfc_at(texts, i)));
        if (trimmed[0])
            ndfc_push_take(pieces, NDFC_MAP({"text", ndfc_share(ndfc_at(texts, i))},
                                            {"entities", i ? NULL : ndfc_share(opening.entities)}));
        free(trimmed);
    }
    ndfc_free(texts);
    free(whole);
    free(joined);
    return pieces;
}

static ndfc_value *entity_of(const ndfc_value *span, int64_t shift)
{
    const char *type = ndfc_get_text(span, "style");
    if (ndfc_is(span, "style", "link"))
        type = "text_link";
    else if (ndfc_is(span, "style", "quote"))
        type = "blockquote";

    ndfc_value *entity = ndfc_copy(span);
    ndfc_unset(entity, "style");
    ndfc_set_take(entity, "type", ndfc_text(type));
    ndfc_set_take(entity, "offset", ndfc_int(ndfc_get_int(span, "offset") + shift));
    return entity;
}

/* Gives false if a link's address would be lost. Telegram allows no code inside a link, so there
 * the code style is dropped. */
static bool add_entities(ndfc_value *entities, const ndfc_value *spans, int64_t shift)
{
    int64_t link_end = 0;
    for (size_t i = 0; i < ndfc_count(spans); i++) {
        const ndfc_value *span = ndfc_at(spans, i);
        int64_t offset = ndfc_get_int(span, "offset");
        bool has_room = ndfc_count(entities) < MAX_ENTITIES;
        if (ndfc_is(span, "style", "link")) {
            if (!has_room || !kit_is_web_address(ndfc_get_text(span, "url")))
                return false;
            link_end = offset + ndfc_get_int(span, "length");
        }
        if (has_room && !(ndfc_is(span, "style", "code") && offset < link_end))
            ndfc_push_take(entities, entity_of(span, shift));
    }
    return true;
}

/* NULL if the links cannot be shown as links. */
static ndfc_value *styled_pieces(const char *markdown, opening opening)
{
    size_t shift = units_of(opening.text);
    ndfc_value *cut = kit_markdown_pieces(markdown, MAX_MESSAGE_UNITS - shift, KIT_UTF16);
    ndfc_value *pieces = ndfc_count(cut) > 0 ? ndfc_list() : NULL;
    for (size_t i = 0; pieces && i < ndfc_count(cut); i++) {
        const ndfc_value *part = ndfc_at(cut, i);
        ndfc_value *entities = i ? ndfc_list() : ndfc_copy(opening.entities);
        bool is_whole = add_entities(entities, ndfc_get(part, "spans"), i ? 0 : (int64_t)shift);
        ndfc_value *text =
            ndfc_textf("%s%s", i ? "" : ndfc_as_text(opening.text), ndfc_get_text(part, "text"));
        ndfc_push_take(pieces, NDFC_MAP({"text", text}, {"entities", entities}));
        if (!is_whole)
            ndfc_replace_take(&pieces, NULL);
    }
    ndfc_free(cut);
    return pieces;
}

static ndfc_value *text_pieces(const ndfc_value *delivery, opening opening)
{
    const char *text = ndfc_get_text(delivery, "text");
    if (!ndfc_get_bool(delivery, "markdown"))
        return literal_pieces(text, opening);

    ndfc_value *pieces = styled_pieces(text, opening);
    if (!pieces) {
        char *clean = kit_markdown_text(text);
        pieces = literal_pieces(clean, opening);
        free(clean);
    }
    return pieces;
}

/* Attachments */

/* Of the files in Ogg, only one in Opus can be a voice message. Its first packet says so. */
static bool is_opus(const ndfc_value *data)
{
    static const char mark[] = "OpusHead";
    return ndfc_size(data) >= OGG_HEAD_BYTES + strlen(mark) &&
           memcmp((const char *)ndfc_as_bytes(data) + OGG_HEAD_BYTES, mark, strlen(mark)) == 0;
}

static const char *sent_as(const ndfc_value *attachment)
{
    const ndfc_value *data = ndfc_get(attachment, "data");
    const char *type = ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data)).type;
    bool is_image = ndfc_is(attachment, "kind", "image");
    bool is_audio = ndfc_is(attachment, "kind", "audio");
    if (is_image && strcmp(type, "image/gif") == 0)
        return "animation";
    if (is_image && ndfc_size(data) <= MAX_PHOTO_BYTES)
        return "photo";
    if (is_audio && is_opus(data))
        return "voice";
    if (is_audio && (strcmp(type, "audio/mpeg") == 0 || strcmp(type, "audio/mp4") == 0))
        return "audio";
    return "document";
}

static ndfc_value *file_piece(const ndfc_value *attachment)
{
    const char *name = ndfc_get_text(attachment, "name");
    ndfc_value *file = NDFC_MAP({"name", ndfc_text(name[0] ? name : "file")},
                                {"data", ndfc_share(ndfc_get(attachment, "data"))});
    return NDFC_MAP({"file", file}, {"sent_as", ndfc_text(sent_as(attachment))});
}

ndfc_value *pieces_of(const ndfc_value *delivery, chat_address address)
{
    opening opening = opening_of(delivery, address);
    ndfc_value *pieces = text_pieces(delivery, opening);
    ndfc_free(opening.text);
    ndfc_free(opening.entities);

    const ndfc_value *attachments = ndfc_get(delivery, "attachments");
    bool has_caption = ndfc_count(pieces) == 1 &&
                       units_of(ndfc_get(ndfc_at(pieces, 0), "text")) <= MAX_CAPTION_UNITS;
    for (size_t i = 0; i < ndfc_count(attachments); i++) {
        ndfc_value *piece = file_piece(ndfc_at(attachments, i));
        if (i == 0 && has_caption) {
            ndfc_set_all(piece, ndfc_at(pieces, 0));
            ndfc_replace_take(&pieces, ndfc_list());
        }
        ndfc_push_take(pieces, piece);
    }
    return pieces;
}

/* Sending one */

const char *pieces_method(const ndfc_value *piece)
{
    static const char *const methods[][2] = {
        {"photo", "sendPhoto"}, {"animation", "sendAnimation"}, {"voice", "sendVoice"},
        {"audio", "sendAudio"}, {"document", "sendDocument"},
    };
    for (size_t i = 0; i < NDFC_COUNT(methods); i++)
        if (ndfc_is(piece, "sent_as", methods[i][0]))
            return methods[i][1];
    return "sendMessage";
}

ndfc_value *pieces_arguments(const ndfc_value *piece, chat_address address, const char *reply_to)
{
    ndfc_value *arguments = chat_arguments(address);
    const ndfc_value *file = ndfc_get(piece, "file");
    if (file)
        ndfc_set(arguments, ndfc_get_text(piece, "sent_as"), file);
    if (ndfc_get(piece, "text"))
        ndfc_set(arguments, file ? "caption" : "text", ndfc_get(piece, "text"));
    if (ndfc_count(ndfc_get(piece, "entities")) > 0)
        ndfc_set(arguments, file ? "caption_entities" : "entities", ndfc_get(piece, "entities"));

    int64_t quoted = chat_message_id(address, chat_number(reply_to));
    if (quoted)
        ndfc_set_take(arguments, "reply_parameters",
                      NDFC_MAP({"message_id", ndfc_int(quoted)},
                               {"allow_sending_without_reply", ndfc_bool(true)}));
    return arguments;
}

/* Removes the styles. Each link's address is written after its words, if there is room. */
static void drop_entities(ndfc_value *piece)
{
    ndfc_value *words = words_of(piece);
    if (units_of(words) <= (ndfc_has(piece, "file") ? MAX_CAPTION_UNITS : MAX_MESSAGE_UNITS))
        ndfc_set(piece, "text", words);
    ndfc_free(words);
    ndfc_unset(piece, "entities");
}

static void drop_file(ndfc_value *piece)
{
    ndfc_buffer text = {0};
    const char *name = ndfc_get_text(ndfc_get(piece, "file"), "name");
    ndfc_buffer_add_text(&text, ndfc_get_text(piece, "text"));
    ndfc_buffer_printf(&text, "%s[%.*s]", text.size ? " " : "",
                       (int)kit_span(name, MAX_CAPTION_UNITS, KIT_UTF16), name);
    ndfc_set_take(piece, "text", ndfc_text_take(ndfc_buffer_finish(&text)));
    ndfc_unset(piece, "file");
    ndfc_unset(piece, "sent_as");
}

/* Telegram's refusals have no codes, and most of their wordings are not documented. So whatever
 * may be the cause is given up in turn, and the wording only chooses what goes first. */
ndfc_value *pieces_simplify(const ndfc_value *piece, const char *refusal)
{
    char *words = ndfc_text_fold(refusal);
    bool has_file = ndfc_has(piece, "file");
    bool has_entities = ndfc_count(ndfc_get(piece, "entities")) > 0;
    bool has_plain_words = ndfc_has(piece, "text") && !has_entities;
    ndfc_value *simpler = ndfc_copy(piece);
    if (has_file && !ndfc_is(piece, "sent_as", "document") &&
        !(has_entities && strstr(words, "entit")))
        ndfc_set_take(simpler, "sent_as", ndfc_text("document"));
    else if (has_file && (has_plain_words || strstr(words, "not enough rights")))
        drop_file(simpler);
    else if (has_entities)
        drop_entities(simpler);
    else
        ndfc_replace_take(&simpler, NULL);
    free(words);
    return simpler;
}
