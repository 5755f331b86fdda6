#include "plugins/satori/elements.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "proto/prefix.h"

enum {
    MAX_ATTRIBUTES = 32,
    MAX_ENTITY_BYTES = 12,
};

#define SPACES " \t\r\n\f\v"

static const struct {
    char character;
    const char *entity;
} entities[] = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};

/* Escapes */

/* Adds the character of the &#39; or &#x27; at `at`, and gives the entity's size, or 0. */
static size_t add_numbered(ndfc_buffer *out, const char *at, size_t room)
{
    const char *end = memchr(at, ';', room < MAX_ENTITY_BYTES ? room : MAX_ENTITY_BYTES);
    if (!end || at[1] != '#')
        return 0;
    bool is_hex = at[2] == 'x' || at[2] == 'X';
    const char *digits = at + 2 + is_hex;
    if (digits + strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789") != end)
        return 0;
    long long point = strtoll(digits, NULL, is_hex ? 16 : 10);
    if (point <= 0 || point > INT32_MAX || !utf8proc_codepoint_valid((int32_t)point))
        return 0;
    uint8_t bytes[4];
    ndfc_buffer_add(out, bytes, (size_t)utf8proc_encode_char((int32_t)point, bytes));
    return (size_t)(end + 1 - at);
}

static size_t add_entity(ndfc_buffer *out, const char *at, size_t room)
{
    for (size_t i = 0; i < NDFC_COUNT(entities); i++) {
        size_t size = strlen(entities[i].entity);
        if (size <= room && memcmp(at, entities[i].entity, size) == 0) {
            ndfc_buffer_add(out, &entities[i].character, 1);
            return size;
        }
    }
    size_t size = add_numbered(out, at, room);
    if (!size)
        ndfc_buffer_add_text(out, "&");
    return size ? size : 1;
}

static ndfc_value *unescaped(const char *at, const char *end)
{
    ndfc_buffer out = {0};
    for (const char *sign; (sign = memchr(at, '&', (size_t)(end - at)));) {
        ndfc_buffer_add(&out, at, (size_t)(sign - at));
        at = sign + add_entity(&out, sign, (size_t)(end - sign));
    }
    ndfc_buffer_add(&out, at, (size_t)(end - at));
    return ndfc_text_take(ndfc_buffer_finish(&out));
}

static void add_escaped(ndfc_buffer *out, const char *text, size_t size)
{
    for (const char *at = text; at < text + size; at++) {
        size_t i = 0;
        while (i < NDFC_COUNT(entities) && entities[i].character != *at)
            i++;
        if (i < NDFC_COUNT(entities))
            ndfc_buffer_add_text(out, entities[i].entity);
        else
            ndfc_buffer_add(out, at, 1);
    }
}

/* Writing */

static bool is_blank(const char *line, size_t size)
{
    char *copy = ndfc_must(strndup(line, size));
    char *trimmed = ndfc_text_trim(copy);
    bool is_empty = !*trimmed;
    free(trimmed);
    free(copy);
    return is_empty;
}

/* Servers drop a line break that is next to a tag, and some drop empty lines. So a break is written
 * as itself only between two lines that have words. */
void elements_add_text(ndfc_buffer *out, const char *text, size_t size)
{
    bool follows_words = false;
    for (const char *line = text, *end = text + size; line <= end;) {
        const char *stop = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)((stop ? stop : end) - line);
        bool has_words = !is_blank(line, length);
        if (line != text)
            ndfc_buffer_add_text(out, follows_words && has_words ? "\n" : "<br/>");
        add_escaped(out, line, length);
        follows_words = has_words;
        line += length + 1;
    }
}

void elements_add_attribute(ndfc_buffer *out, const char *name, const char *value)
{
    ndfc_buffer_printf(out, " %s=\"", name);
    add_escaped(out, value, strlen(value));
    ndfc_buffer_add_text(out, "\"");
}

/* Reading */

typedef struct parser {
    ndfc_value *items;
    ndfc_value *open[ELEMENTS_MAX_DEPTH]; /* borrowed from `items` */
    size_t depth;
    bool comments_can_end;
} parser;

/* White space at either end is dropped if it holds a line break. */
static void read_text(parser *self, const char *start, const char *end)
{
    const char *first = start;
    while (first < end && strchr(SPACES, *first))
        first++;
    if (memchr(start, '\n', (size_t)(first - start)))
        start = first;
    const char *last = end;
    while (last > start && strchr(SPACES, last[-1]))
        last--;
    if (memchr(last, '\n', (size_t)(end - last)))
        end = last;
    if (start < end)
        ndfc_push_take(self->items, unescaped(start, end));
}

static ndfc_value *read_attributes(const char *at, const char *end)
{
    ndfc_value *attributes = ndfc_map();
    for (size_t i = 0; i < MAX_ATTRIBUTES && (at += strspn(at, SPACES "=")) < end; i++) {
        const char *stop = at + strcspn(at, SPACES "=>");
        stop = stop < end ? stop : end;
        ndfc_value *key = ndfc_text_sized(at, (size_t)(stop - at));
        bool is_quoted = stop + 1 < end && *stop == '=' && (stop[1] == '"' || stop[1] == '\'');
        const char *quote = is_quoted ? memchr(stop + 2, stop[1], (size_t)(end - stop - 2)) : NULL;
        ndfc_set_take(attributes, ndfc_as_text(key),
                      quote ? unescaped(stop + 2, quote) : ndfc_bool(true));
        ndfc_free(key);
        at = quote ? quote + 1 : stop;
    }
    return attributes;
}

static void close_element(parser *self, const char *type)
{
    for (size_t depth = self->depth; depth-- > 0;) {
        if (ndfc_is(self->open[depth], "type", type)) {
            ndfc_set_take(self->open[depth], "end", ndfc_int((int64_t)ndfc_count(self->items)));
            self->depth = depth;
            return;
        }
    }
}

/* `start` is at the < and `end` at the >. */
static void read_tag(parser *self, const char *start, const char *end)
{
    bool is_closing = start[1] == '/';
    bool is_empty = end[-1] == '/';
    const char *name = start + 1 + is_closing;
    size_t size = strcspn(name, SPACES "/>");
    ndfc_value *type = ndfc_text_sized(name, size);
    if (is_closing) {
        close_element(self, ndfc_as_text(type));
        ndfc_free(type);
        return;
    }
    ndfc_value *element =
        NDFC_MAP({"type", type}, {"attributes", read_attributes(name + size, end - is_empty)},
                 {"end", ndfc_int((int64_t)ndfc_count(self->items) + 1)});
    ndfc_push_take(self->items, element);
    if (!is_empty && self->depth < ELEMENTS_MAX_DEPTH)
        self->open[self->depth++] = element;
}

/* Finds the next tag or comment, and sets *end to its last byte. */
static const char *find_markup(parser *self, const char *at, const char **end)
{
    for (; (at = strchr(at, '<')); at++) {
        if (isalpha((unsigned char)at[at[1] == '/' ? 2 : 1])) {
            *end = strchr(at, '>');
            return *end ? at : NULL;
        }
        if (self->comments_can_end && has_prefix(at, "<!--")) {
            const char *closing = strstr(at + 4, "-->");
            self->comments_can_end = closing != NULL;
            if (closing) {
                *end = closing + 2;
                return at;
            }
        }
    }
    return NULL;
}

ndfc_value *elements_read(const char *content)
{
    parser self = {.items = ndfc_list(), .comments_can_end = true};
    const char *end = NULL;
    for (const char *start; (start = find_markup(&self, content, &end)); content = end + 1) {
        if (ndfc_count(self.items) + 2 >= ELEMENTS_MAX_COUNT) {
            content = "…";
            break;
        }
        read_text(&self, content, start);
        if (start[1] != '!')
            read_tag(&self, start, end);
    }
    read_text(&self, content, content + strlen(content));
    return self.items;
}

size_t elements_next(const ndfc_value *elements, size_t index)
{
    size_t end = (size_t)ndfc_get_int(ndfc_at(elements, index), "end");
    return end ? end : index + 1;
}
