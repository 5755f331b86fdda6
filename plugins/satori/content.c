#include "plugins/satori/content.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plugins/kit/files.h"
#include "plugins/satori/elements.h"
#include "plugins/satori/ids.h"

enum {
    MAX_TEXT_BYTES = 60000,
    MAX_FORWARD_BYTES = 8000,
    MAX_NAME_BYTES = 300,
    MAX_FILES = 16, /* pictures, and again attachments */
    MAX_MENTIONS = 32,
    MAX_INLINE_BYTES = 7 << 20, /* with what kit_media may add, a `post` still fits in a frame */
};

typedef enum place {
    IN_MESSAGE,
    IN_QUOTE,
    IN_FORWARD, /* where files are only named */
} place;

/* What has been read of a message, or of one that it quotes or forwards. */
typedef struct reading {
    const content_setting *setting;
    const ndfc_value *elements;
    place place;
    size_t *inline_bytes; /* of the files in data: addresses, in the whole content */
    ndfc_value *fields;
    ndfc_value *images;
    ndfc_value *attachments;
    ndfc_value *mentions;
    ndfc_value *mentioned; /* the mentions as the text shows them */
    const ndfc_value *user;
    const ndfc_value *member;
    ndfc_buffer text;
    bool after_mention;
} reading;

static void read_range(reading *self, size_t first, size_t end);

static ndfc_value *shortened(const char *text, size_t limit)
{
    size_t size = ndfc_text_fit(text, limit);
    return text[size] ? ndfc_textf("%.*s…", (int)size, text) : ndfc_text(text);
}

static void set_short(ndfc_value *map, const char *key, const char *name)
{
    if (*name)
        ndfc_set_take(map, key, shortened(name, MAX_NAME_BYTES));
}

void content_set_name(ndfc_value *map, const char *key, const ndfc_value *member,
                      const ndfc_value *user)
{
    set_short(map, key, ndfc_get_text(user, "name"));
    set_short(map, key, ndfc_get_text(user, "nick"));
    set_short(map, key, ndfc_get_text(member, "name"));
    set_short(map, key, ndfc_get_text(member, "nick"));
}

static const ndfc_value *attributes_at(const reading *self, size_t index)
{
    return ndfc_get(ndfc_at(self->elements, index), "attributes");
}

static const char *attribute(const reading *self, size_t index, const char *name)
{
    return ndfc_get_text(attributes_at(self, index), name);
}

static reading reading_begin(const content_setting *setting, const ndfc_value *elements,
                             place place, size_t *inline_bytes)
{
    return (reading){
        .setting = setting,
        .elements = elements,
        .place = place,
        .inline_bytes = inline_bytes,
        .fields = ndfc_map(),
        .images = ndfc_list(),
        .attachments = ndfc_list(),
        .mentions = ndfc_list(),
        .mentioned = ndfc_list(),
    };
}

static void set_list_take(ndfc_value *map, const char *key, ndfc_value *list)
{
    if (ndfc_count(list))
        ndfc_set(map, key, list);
    ndfc_free(list);
}

static ndfc_value *reading_end(reading *self)
{
    char *text = ndfc_text_trim(self->text.data ? self->text.data : "");
    ndfc_set_take(self->fields, "text", shortened(text, MAX_TEXT_BYTES));
    set_list_take(self->fields, "images", self->images);
    set_list_take(self->fields, "attachments", self->attachments);
    set_list_take(self->fields, "mentions", self->mentions);
    if (ndfc_count(self->mentioned))
        ndfc_set_take(self->fields, "extra", NDFC_MAP({"mentioned", ndfc_share(self->mentioned)}));
    ndfc_free(self->mentioned);
    free(self->text.data);
    free(text);
    return self->fields;
}

/* Words */

/* A mention must not run into the word after it. */
static void add(reading *self, const char *words)
{
    if (self->after_mention && *words && !strchr(" \n,.:;!?", *words))
        ndfc_buffer_add_text(&self->text, " ");
    self->after_mention = self->after_mention && !*words;
    ndfc_buffer_add_text(&self->text, words);
}

static void add_mark(reading *self, const char *word, const char *detail)
{
    add(self, "[");
    ndfc_buffer_printf(&self->text, "%s%s%s]", word, *detail ? ": " : "", detail);
}

static void end_line(reading *self)
{
    if (self->text.size && self->text.data[self->text.size - 1] != '\n')
        add(self, "\n");
}

static void read_children(reading *self, size_t index)
{
    read_range(self, index + 1, elements_next(self->elements, index));
}

static void read_break(reading *self, size_t index)
{
    add(self, "\n");
    read_children(self, index);
}

static void read_paragraph(reading *self, size_t index)
{
    end_line(self);
    read_children(self, index);
    end_line(self);
}

static void read_link(reading *self, size_t index)
{
    const char *address = attribute(self, index, "href");
    size_t start = self->text.size;
    read_children(self, index);
    if (self->text.size == start)
        add(self, address);
    else if (*address && !strstr(self->text.data + start, address))
        ndfc_buffer_printf(&self->text, " (%s)", address);
}

static const char *name_or(const reading *self, size_t index, const char *other)
{
    return attribute(self, index, *attribute(self, index, "name") ? "name" : other);
}

static void read_channel(reading *self, size_t index)
{
    add(self, "#");
    add(self, name_or(self, index, "id"));
}

static void read_emoji(reading *self, size_t index)
{
    add_mark(self, "emoji", name_or(self, index, "id"));
}

/* People */

static bool is_bot(const reading *self, const char *user_id)
{
    return ndfc_is(self->setting->account, "id", user_id);
}

static ndfc_value *person_of(const reading *self, const char *user_id)
{
    return ids_person(ndfc_get_text(self->setting->account, "platform"), user_id);
}

/* The text shows the id, since a nickname might hold the bot's name. The host puts in the name. */
static void add_person(reading *self, size_t index)
{
    ndfc_value *mention = NDFC_MAP({"id", person_of(self, attribute(self, index, "id"))});
    const char *id = ndfc_get_text(mention, "id");
    set_short(mention, "name", attribute(self, index, "name"));
    add(self, id);
    if (ndfc_count(self->mentioned) < MAX_MENTIONS && strlen(id) <= MAX_NAME_BYTES) {
        ndfc_push_take(self->mentioned, ndfc_textf("@%s", id));
        if (!ndfc_find(self->mentions, "id", id))
            ndfc_push(self->mentions, mention);
    }
    ndfc_free(mention);
}

/* On Telegram, Koishi gives the user name that was typed, and no id. */
static bool names_bot(const reading *self, size_t index)
{
    const char *name = attribute(self, index, "name");
    return ndfc_count(attributes_at(self, index)) == 1 && *name &&
           strcasecmp(name, self->setting->user_name) == 0;
}

static void read_mention(reading *self, size_t index)
{
    const char *id = attribute(self, index, "id");
    add(self, "@");
    if (is_bot(self, id) || names_bot(self, index)) {
        add(self, self->setting->bot_name);
        if (self->place == IN_MESSAGE)
            ndfc_set_take(self->fields, "mentions_bot", ndfc_bool(true));
    } else if (*attribute(self, index, "type")) {
        add(self, attribute(self, index, "type"));
    } else if (*id && self->place == IN_MESSAGE) {
        add_person(self, index);
    } else {
        add(self, name_or(self, index, *id ? "id" : "role"));
    }
    self->after_mention = true;
}

static void read_user(reading *self, size_t index)
{
    self->user = attributes_at(self, index);
}

static void read_member(reading *self, size_t index)
{
    self->member = attributes_at(self, index);
}

/* Files */

static void attach_take(reading *self, ndfc_value *list, const char *word, ndfc_value *file)
{
    if (self->place == IN_FORWARD || ndfc_count(list) == MAX_FILES)
        add_mark(self, word, ndfc_get_text(file, "name"));
    else
        ndfc_push(list, file);
    ndfc_free(file);
}

static void locate(const reading *self, size_t index, ndfc_value *file, size_t limit)
{
    const char *source = attribute(self, index, *attribute(self, index, "src") ? "src" : "url");
    resources_locate(self->setting->resources, file, source, limit);
    size_t size = ndfc_size(ndfc_get(file, "data"));
    if (*self->inline_bytes && *self->inline_bytes + size > MAX_INLINE_BYTES)
        ndfc_unset(file, "data");
    else
        *self->inline_bytes += size;
}

static void read_image(reading *self, size_t index)
{
    ndfc_value *image = ndfc_map();
    locate(self, index, image, 0);
    attach_take(self, self->images, "image", image);
}

static void read_file(reading *self, size_t index)
{
    const char *kind = ndfc_get_text(ndfc_at(self->elements, index), "type");
    ndfc_value *file = NDFC_MAP({"kind", ndfc_text(kind)});
    set_short(file, "name", attribute(self, index, "title"));
    if (strcmp(kind, "video") != 0)
        locate(self, index, file, strcmp(kind, "file") == 0 ? KIT_SMALL_FILE_BYTES : 0);
    attach_take(self, self->attachments, kind, file);
}

/* Other messages */

/* Reads the children as a message of their own, with the `sender_id` and `sender_name` in them. */
static ndfc_value *read_inner(const reading *self, size_t index, place place)
{
    reading inner = reading_begin(self->setting, self->elements, place, self->inline_bytes);
    read_children(&inner, index);
    const char *author = ndfc_get_text(inner.user, "id");
    if (*author)
        ndfc_set_take(inner.fields, "sender_id", person_of(self, author));
    content_set_name(inner.fields, "sender_name", inner.member, inner.user);
    if (place == IN_QUOTE && is_bot(self, author))
        ndfc_set_take(self->fields, "reply_to_bot", ndfc_bool(true));
    return reading_end(&inner);
}

static void read_quote(reading *self, size_t index)
{
    const char *id = attribute(self, index, "id");
    if (self->place != IN_MESSAGE || ndfc_has(self->fields, "reply_to") ||
        ndfc_has(self->fields, "quoted"))
        return;
    if (*id)
        ndfc_set_take(self->fields, "reply_to", ndfc_text(id));
    ndfc_value *quote = read_inner(self, index, IN_QUOTE);
    if (!*ndfc_get_text(quote, "text"))
        ndfc_unset(quote, "text");
    if (ndfc_count(quote))
        ndfc_set(self->fields, "quoted", quote);
    ndfc_free(quote);
}

/* Further lines are indented, so that none passes for the message of another author. */
static void add_forwarded_take(ndfc_buffer *out, ndfc_value *message)
{
    const char *name = ndfc_get_text(message, "sender_name");
    char *lines = ndfc_format("%s%s%s", name, *name ? ": " : "", ndfc_get_text(message, "text"));
    char *rest = lines;
    for (const char *before = "\n", *line; (line = strsep(&rest, "\r\n")); before = "\n  ")
        ndfc_buffer_join(out, before, line);
    free(lines);
    ndfc_free(message);
}

static void read_message(reading *self, size_t index)
{
    if (!ndfc_has(attributes_at(self, index), "forward")) {
        read_paragraph(self, index);
        return;
    }
    ndfc_buffer lines = {0};
    size_t end = self->place == IN_FORWARD ? 0 : elements_next(self->elements, index);
    for (size_t i = index + 1; i < end; i = elements_next(self->elements, i))
        if (ndfc_is(ndfc_at(self->elements, i), "type", "message"))
            add_forwarded_take(&lines, read_inner(self, i, IN_FORWARD));
    ndfc_value *forward = NDFC_MAP({"kind", ndfc_text("forward")});
    if (lines.size)
        ndfc_set_take(forward, "text", shortened(lines.data, MAX_FORWARD_BYTES));
    attach_take(self, self->attachments, "forward", forward);
    free(lines.data);
}

/* A style shows its words. An element of one platform's own that has none shows its type. */
static void read_other(reading *self, size_t index)
{
    const char *type = ndfc_get_text(ndfc_at(self->elements, index), "type");
    bool is_empty = elements_next(self->elements, index) == index + 1;
    if (is_empty && strchr(type, ':'))
        add_mark(self, type, "");
    read_children(self, index);
}

static void read_element(reading *self, size_t index)
{
    static const struct {
        const char *type;
        void (*read)(reading *self, size_t index);
    } readers[] = {
        {"at", read_mention},  {"sharp", read_channel},   {"emoji", read_emoji},
        {"face", read_emoji},  {"a", read_link},          {"img", read_image},
        {"image", read_image}, {"audio", read_file},      {"video", read_file},
        {"file", read_file},   {"br", read_break},        {"p", read_paragraph},
        {"quote", read_quote}, {"message", read_message}, {"author", read_user},
        {"user", read_user},   {"member", read_member},
    };
    for (size_t i = 0; i < NDFC_COUNT(readers); i++) {
        if (ndfc_is(ndfc_at(self->elements, index), "type", readers[i].type)) {
            readers[i].read(self, index);
            return;
        }
    }
    read_other(self, index);
}

static void read_range(reading *self, size_t first, size_t end)
{
    for (size_t i = first; i < end; i = elements_next(self->elements, i)) {
        if (ndfc_type_of(ndfc_at(self->elements, i)) == NDFC_TYPE_TEXT)
            add(self, ndfc_as_text(ndfc_at(self->elements, i)));
        else
            read_element(self, i);
    }
}

ndfc_value *content_read(const content_setting *setting, const char *content)
{
    ndfc_value *elements = elements_read(content);
    size_t inline_bytes = 0;
    reading self = reading_begin(setting, elements, IN_MESSAGE, &inline_bytes);
    read_range(&self, 0, ndfc_count(elements));
    ndfc_value *fields = reading_end(&self);
    ndfc_free(elements);
    return fields;
}
