#include "plugins/satori/outgoing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/media.h>

#include "plugins/kit/markdown.h"
#include "plugins/satori/elements.h"
#include "plugins/satori/ids.h"

/* A piece of kit_markdown_pieces on its way into elements. Places count UTF-16 units, as spans do.
 */
typedef struct writer {
    const char *rest;
    size_t place;
    const ndfc_value *spans;
    size_t next_span;
    bool is_quoting;
    ndfc_buffer out;
} writer;

static void write_text(writer *self, size_t end)
{
    if (end <= self->place)
        return;
    size_t size = kit_span(self->rest, end - self->place, KIT_UTF16);
    ndfc_buffer text = {0};
    for (size_t i = 0; i < size; i++) {
        ndfc_buffer_add(&text, self->rest + i, 1);
        if (self->is_quoting && self->rest[i] == '\n')
            ndfc_buffer_add_text(&text, "> ");
    }
    if (text.size)
        elements_add_text(&self->out, text.data, text.size);
    free(text.data);
    self->rest += size;
    self->place = end;
}

static const char *tag_of(const ndfc_value *span)
{
    static const char *const tags[][2] = {{"bold", "b"},    {"italic", "i"}, {"strikethrough", "s"},
                                          {"code", "code"}, {"pre", "code"}, {"link", "a"}};
    for (size_t i = 0; i < NDFC_COUNT(tags); i++)
        if (ndfc_is(span, "style", tags[i][0]))
            return tags[i][1];
    return NULL;
}

static void write_until(writer *self, size_t end);

/* Satori's <quote> is a reply to a message, so a quotation is written as it is in plain text. */
static void write_span(writer *self, const ndfc_value *span, size_t end)
{
    const char *tag = tag_of(span);
    if (!tag) {
        ndfc_buffer_add_text(&self->out, "&gt; ");
        self->is_quoting = true;
        write_until(self, end);
        self->is_quoting = false;
        return;
    }
    ndfc_buffer_printf(&self->out, "<%s", tag);
    if (ndfc_has(span, "url"))
        elements_add_attribute(&self->out, "href", ndfc_get_text(span, "url"));
    ndfc_buffer_add_text(&self->out, ">");
    write_until(self, end);
    ndfc_buffer_printf(&self->out, "</%s>", tag);
}

static void write_until(writer *self, size_t end)
{
    for (const ndfc_value *span; (span = ndfc_at(self->spans, self->next_span));) {
        size_t start = (size_t)ndfc_get_int(span, "offset");
        if (start >= end)
            break;
        self->next_span++;
        write_text(self, start);
        write_span(self, span, start + (size_t)ndfc_get_int(span, "length"));
    }
    write_text(self, end);
}

/* The line end that closes a piece would show as an empty line. */
static void push_content(ndfc_value *pieces, const char *text, const ndfc_value *spans)
{
    size_t size = strlen(text);
    while (size > 0 && strchr(" \t\r\n", text[size - 1]))
        size--;
    if (size == 0)
        return;
    char *words = ndfc_must(strndup(text, size));
    writer self = {.rest = words, .spans = spans};
    write_until(&self, kit_measure(words, KIT_UTF16));
    ndfc_push_take(pieces, ndfc_text_take(ndfc_buffer_finish(&self.out)));
    free(words);
}

ndfc_value *outgoing_pieces(const ndfc_value *deliver, size_t max_chars)
{
    const char *text = ndfc_get_text(deliver, "text");
    bool is_markdown = ndfc_get_bool(deliver, "markdown");
    ndfc_value *parts = is_markdown ? kit_markdown_pieces(text, max_chars, KIT_UTF16)
                                    : kit_cut(text, max_chars, KIT_UTF16);
    ndfc_value *pieces = ndfc_list();
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        const ndfc_value *part = ndfc_at(parts, i);
        push_content(pieces, ndfc_as_text(is_markdown ? ndfc_get(part, "text") : part),
                     ndfc_get(part, "spans"));
    }
    ndfc_free(parts);
    const ndfc_value *attachments = ndfc_get(deliver, "attachments");
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        ndfc_push(pieces, ndfc_at(attachments, i));
    return pieces;
}

ndfc_value *outgoing_file(const ndfc_value *attachment, const char *address)
{
    const char *kind = ndfc_get_text(attachment, "kind");
    const ndfc_value *data = ndfc_get(attachment, "data");
    ndfc_buffer out = {0};
    ndfc_buffer_printf(&out, "<%s", strcmp(kind, "image") == 0 ? "img" : kind);
    if (address) {
        elements_add_attribute(&out, "src", address);
    } else {
        char *encoded = ndfc_base64(ndfc_as_bytes(data), ndfc_size(data));
        ndfc_buffer_printf(&out, " src=\"data:%s;base64,%s\"",
                           ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data)).type, encoded);
        free(encoded);
    }
    elements_add_attribute(&out, "title", ndfc_get_text(attachment, "name"));
    ndfc_buffer_add_text(&out, "/>");
    return ndfc_text_take(ndfc_buffer_finish(&out));
}

/* A model chooses the id, and servers put it into their platform's markup as it is. There, these
 * would call a whole group or a role. */
static bool is_one_person(const char *id)
{
    static const char *const crowds[] = {"", "0", "all", "here", "everyone", "channel", "@room"};
    for (size_t i = 0; i < NDFC_COUNT(crowds); i++)
        if (strcasecmp(id, crowds[i]) == 0)
            return false;
    return !strpbrk(id, "&!<>()[]\"' \t\r\n");
}

ndfc_value *outgoing_addressed(const ndfc_value *chat, const char *reply_to, const char *at,
                               const char *content)
{
    ndfc_buffer out = {0};
    ndfc_value *quoted = ids_message(reply_to);
    if (ndfc_size(quoted)) {
        ndfc_buffer_add_text(&out, "<quote");
        elements_add_attribute(&out, "id", ndfc_as_text(quoted));
        ndfc_buffer_add_text(&out, "/>");
    }
    ndfc_free(quoted);
    ndfc_value *user = ids_user(ndfc_get_text(chat, "platform"), at);
    if (!ndfc_has(chat, "user_id") && is_one_person(ndfc_as_text(user))) {
        ndfc_buffer_add_text(&out, "<at");
        elements_add_attribute(&out, "id", ndfc_as_text(user));
        ndfc_buffer_add_text(&out, "/> ");
    }
    ndfc_free(user);
    ndfc_buffer_add_text(&out, content);
    return ndfc_text_take(ndfc_buffer_finish(&out));
}
