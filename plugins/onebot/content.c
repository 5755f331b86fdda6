#include "plugins/onebot/content.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/onebot/cards.h"
#include "plugins/onebot/faces.h"
#include "plugins/onebot/files.h"
#include "plugins/onebot/forward.h"
#include "plugins/onebot/segments.h"

enum {
    MAX_ATTACHMENTS = 8,
    MAX_MENTIONS = 32,
};

typedef struct content {
    reader *reader;
    int depth;
    ndfc_value *fields;
    ndfc_value *images;
    ndfc_value *attachments;
    ndfc_value *mentions;
    ndfc_buffer text;
    bool after_mention;
} content;

/* Adds `[word]`, or `[word: detail]`. */
static void add_word(content *self, const char *word, const char *detail)
{
    ndfc_buffer_printf(&self->text, "[%s%s%s]", word, *detail ? ": " : "", detail);
}

/* Lagrange reports one place twice, as a `json` and as a `location`. */
static void attach_take(content *self, ndfc_value *attachment)
{
    bool is_repeated =
        ndfc_is(attachment, "kind", "card") && ndfc_equal(attachment, ndfc_last(self->attachments));
    if (ndfc_count(self->attachments) == MAX_ATTACHMENTS)
        add_word(self, ndfc_get_text(attachment, "kind"), "");
    else if (!is_repeated)
        ndfc_push(self->attachments, attachment);
    ndfc_free(attachment);
}

/* Clients write a name as `[name]`, `/name` or `@name`. free() the result. */
static char *bare_name(const char *name)
{
    size_t size = strlen(name);
    if (size > 1 && name[0] == '[' && name[size - 1] == ']')
        return ndfc_format("%.*s", (int)(size - 2), name + 1);
    return ndfc_strdup(name + (*name == '/' || *name == '@'));
}

static void set_bare_name(ndfc_value *map, const char *name)
{
    char *bare = bare_name(name);
    reader_set_name(map, "name", bare);
    free(bare);
}

/* Words and people */

static void read_text(content *self, const ndfc_value *data)
{
    ndfc_buffer_add_text(&self->text, reader_first_text(data, "text content"));
}

static void read_reply(content *self, const ndfc_value *data)
{
    /* Lagrange gives 0 for a message that it does not know. */
    if (qq_get_number(data, "id"))
        ndfc_set_take(self->fields, "reply_to", qq_id_text(qq_get_number(data, "id")));
}

static void list_mention(content *self, int64_t who, const char *name)
{
    ndfc_value *mention = NDFC_MAP({"id", qq_id_text(who)});
    set_bare_name(mention, name);
    if (who && ndfc_count(self->mentions) < MAX_MENTIONS &&
        !ndfc_find(self->mentions, "id", ndfc_get_text(mention, "id")))
        ndfc_push(self->mentions, mention);
    ndfc_free(mention);
}

/* The text shows another person by number, since a nickname might contain the bot's name. */
static void read_mention(content *self, const ndfc_value *data)
{
    int64_t who = qq_get_number(data, "qq");
    if (who == self->reader->chat.account) {
        ndfc_set_take(self->fields, "mentions_bot", ndfc_bool(true));
        ndfc_buffer_printf(&self->text, "@%s", self->reader->bot_name);
    } else if (ndfc_is(data, "qq", "all")) {
        ndfc_buffer_add_text(&self->text, "@all");
    } else {
        ndfc_buffer_printf(&self->text, "@%" PRId64, who);
        list_mention(self, who, ndfc_get_text(data, "name"));
    }
    self->after_mention = true;
}

/* Faces and pictures */

static void read_face(content *self, const ndfc_value *data)
{
    char *name = bare_name(ndfc_get_text(ndfc_get(data, "raw"), "faceText"));
    if (!*name && ndfc_get(data, "id")) {
        free(name);
        name = face_name(qq_get_number(data, "id"));
    }
    add_word(self, "face", name);
    free(name);
}

/* `results` are numbered from 1. */
static void add_throw(content *self, const char *game, const char *const *results, size_t count,
                      const ndfc_value *data)
{
    size_t index = (size_t)qq_get_number(data, "result") - 1;
    add_word(self, game, index < count ? results[index] : "");
}

static void read_dice(content *self, const ndfc_value *data)
{
    static const char *const sides[] = {"1", "2", "3", "4", "5", "6"};
    add_throw(self, "dice", sides, NDFC_COUNT(sides), data);
}

static void read_rps(content *self, const ndfc_value *data)
{
    static const char *const hands[] = {"paper", "scissors", "rock"};
    add_throw(self, "rock-paper-scissors", hands, NDFC_COUNT(hands), data);
}

static void read_sticker(content *self, const ndfc_value *data)
{
    ndfc_value *sticker = NDFC_MAP({"kind", ndfc_text("sticker")});
    set_bare_name(sticker, ndfc_get_text(data, "summary"));
    attach_take(self, sticker);
}

/* QQ gives every picture, and every animated one, a stock summary that says nothing about it. */
static bool has_telling_summary(const ndfc_value *data)
{
    return *ndfc_get_text(data, "summary") && !ndfc_is(data, "summary", "[图片]") &&
           !ndfc_is(data, "summary", "[动画表情]");
}

/* NapCat reports a shop sticker as a picture with an `emoji_id`. Its name says enough. */
static void read_image(content *self, const ndfc_value *data)
{
    if (has_telling_summary(data)) {
        read_sticker(self, data);
        if (ndfc_has(data, "emoji_id"))
            return;
    }
    const char *url = reader_first_url(data, "url file"); /* Lagrange has used `file` */
    if (*url && self->depth == 0)
        ndfc_push_take(self->images, NDFC_MAP({"url", ndfc_text(url)}));
    else
        add_word(self, "image", "");
}

/* Files, forwards and cards */

/* Nothing is fetched from within a forward, or where the config allows no download. */
static reader *fetcher(const content *self)
{
    return self->depth == 0 && self->reader->max_file_bytes ? self->reader : NULL;
}

static void read_file(content *self, const ndfc_value *data)
{
    attach_take(self, file_attachment(fetcher(self), data));
}

static void read_voice(content *self, const ndfc_value *data)
{
    attach_take(self, file_voice(fetcher(self), data));
}

static void read_video(content *self, const ndfc_value *data)
{
    ndfc_value *video = NDFC_MAP({"kind", ndfc_text("video")});
    reader_set_name(video, "name", ndfc_get_text(data, "name"));
    attach_take(self, video);
}

static void read_forward(content *self, const ndfc_value *data)
{
    attach_take(self, forward_read(self->reader, data, self->depth));
}

static void read_json(content *self, const ndfc_value *data)
{
    ndfc_value *forward = NDFC_MAP({"id", card_forward_id(data)});
    if (ndfc_get(forward, "id"))
        read_forward(self, forward);
    else
        attach_take(self, card_from_json(data));
    ndfc_free(forward);
}

static const struct {
    const char *type;
    void (*read)(content *self, const ndfc_value *data);
    ndfc_value *(*make_card)(const ndfc_value *data);
} kinds[] = {
    {"text", read_text},
    {"at", read_mention},
    {"reply", read_reply},
    {"image", read_image},
    {"face", read_face},
    {"mface", read_sticker},
    {"dice", read_dice},
    {"rps", read_rps},
    {"markdown", read_text},
    {"file", read_file},
    {"record", read_voice},
    {"video", read_video},
    {"forward", read_forward},
    {"json", read_json},
    {"xml", .make_card = card_from_xml},
    {"share", .make_card = card_from_share},
    {"music", .make_card = card_from_music},
    {"location", .make_card = card_from_location},
    {"contact", .make_card = card_from_contact},
};

static void read_segment(content *self, const ndfc_value *segment)
{
    const char *type = ndfc_get_text(segment, "type");
    const ndfc_value *data = ndfc_get(segment, "data");
    if (self->after_mention && *ndfc_get_text(data, "text") != ' ')
        ndfc_buffer_add_text(&self->text, " ");
    self->after_mention = false;

    for (size_t i = 0; i < NDFC_COUNT(kinds); i++) {
        if (strcmp(type, kinds[i].type) != 0)
            continue;
        if (kinds[i].read)
            kinds[i].read(self, data);
        else
            attach_take(self, kinds[i].make_card(data));
        return;
    }
    if (*type)
        add_word(self, type, "");
}

static void set_list_take(ndfc_value *fields, const char *key, ndfc_value *list)
{
    if (ndfc_count(list))
        ndfc_set(fields, key, list);
    ndfc_free(list);
}

ndfc_value *content_read(reader *reader, const ndfc_value *message, int depth)
{
    content self = {reader, depth, ndfc_map(), ndfc_list(), ndfc_list(), ndfc_list()};
    ndfc_value *segments = segments_of(message);
    for (size_t i = 0; i < ndfc_count(segments); i++)
        read_segment(&self, ndfc_at(segments, i));
    ndfc_free(segments);

    char *text = ndfc_buffer_finish(&self.text);
    ndfc_set_take(self.fields, "text", ndfc_text_take(ndfc_text_trim(text)));
    free(text);
    set_list_take(self.fields, "images", self.images);
    set_list_take(self.fields, "attachments", self.attachments);
    set_list_take(self.fields, "mentions", self.mentions);
    return self.fields;
}
