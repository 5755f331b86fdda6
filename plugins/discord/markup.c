#include "plugins/discord/markup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/markdown.h"
#include "plugins/kit/url.h"

enum {
    LEAST_CUT = 200, /* units; what does not fit in pieces this short goes without its styles */
};

static const char blanks[] = " \t\r\n";
static const char zero_width_space[] = "\xe2\x80\x8b";

/* One message. The offsets of its spans count UTF-16 units. */
typedef struct writer {
    const char *text;
    const ndfc_value *spans;
    bool keeps_lists;
    const char *at;
    size_t units; /* before `at` */
    size_t next_span;
} writer;

/* Words */

static bool is_among(char character, const char *characters)
{
    return character && strchr(characters, character);
}

/* A mention, a channel, an emoji, a time, or an address whose brackets would be hidden. */
static bool opens_tag(const char *bracket)
{
    size_t size = strcspn(bracket + 1, "<>\n");
    return bracket[size + 1] == '>' &&
           (bracket[1] == '#' || memchr(bracket + 1, '@', size) || memchr(bracket + 1, ':', size));
}

static bool starts_line(const char *text, const char *at)
{
    while (at > text && is_among(at[-1], " \t"))
        at--;
    return at == text || at[-1] == '\n';
}

static bool is_list_mark(const char *text, const char *at)
{
    if (!is_among(*at, "-.") || at[1] != ' ')
        return false;
    const char *start = at;
    while (*at == '.' && start > text && isdigit((unsigned char)start[-1]))
        start--;
    return (*at == '-' || start < at) && starts_line(text, start);
}

static bool needs_backslash(const writer *writer, const char *at)
{
    const char *before = at > writer->text ? at - 1 : "";
    switch (*at) {
    case '\\':
    case '*':
    case '`':
        return true;
    case '_':
        return !isalnum((unsigned char)*before) || !isalnum((unsigned char)at[1]);
    case '~':
    case '|':
        return *before == *at || at[1] == *at;
    case '(':
        return *before == ']';
    case '<':
        return opens_tag(at);
    case '>':
        return is_among(at[1], " >") && starts_line(writer->text, at);
    case '#':
        return is_among(at[1], " #") && starts_line(writer->text, at - (*before == '-'));
    }
    return !writer->keeps_lists && is_list_mark(writer->text, at);
}

/* Discord takes all up to a space or an angle bracket for the address, and any backslash too. */
static const char *add_address(ndfc_buffer *out, const char *at, const char *end)
{
    const char *start = at;
    while (at < end && !is_among(*at, " \t\r\n<"))
        at++;
    ndfc_buffer_add(out, start, (size_t)(at - start));
    if (*at == '<' && opens_tag(at))
        ndfc_buffer_add_text(out, " ");
    return at;
}

static void add_words(ndfc_buffer *out, const writer *writer, const char *at, const char *end)
{
    while (at < end) {
        if (*at == 'h' && kit_is_web_address(at)) {
            at = add_address(out, at, end);
            continue;
        }
        if (needs_backslash(writer, at))
            ndfc_buffer_add_text(out, "\\");
        ndfc_buffer_add(out, at++, 1);
    }
}

/* A backslash escapes nothing in code, so a zero-width space parts backticks that could end it. */
static void add_code(ndfc_buffer *out, const char *code, size_t longest_run)
{
    size_t run = 0;
    for (const char *at = code; *at; at++) {
        run = *at == '`' ? run + 1 : 0;
        if (run > longest_run) {
            ndfc_buffer_add_text(out, zero_width_space);
            run = 1;
        }
        ndfc_buffer_add(out, at, 1);
    }
}

/* Styles. Each is given words with no blank at either end, since Discord allows none there. */

static void add_block(ndfc_buffer *out, const char *code, const char *language)
{
    bool is_name = !language[strspn(language, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                              "0123456789_+-.#")];
    ndfc_buffer_printf(out, "```%s\n", is_name ? language : "");
    add_code(out, code, 2);
    ndfc_buffer_add_text(out, "\n```");
}

static void add_inline_code(ndfc_buffer *out, const char *code)
{
    bool has_backtick = strchr(code, '`') != NULL;
    ndfc_buffer_add_text(out, has_backtick ? "`` " : "`");
    add_code(out, code, 1);
    ndfc_buffer_add_text(out, has_backtick ? " ``" : "`");
}

static void add_quotation(ndfc_buffer *out, const char *lines)
{
    for (const char *at = lines; *at; at++) {
        if (at == lines || at[-1] == '\n')
            ndfc_buffer_add_text(out, "> ");
        ndfc_buffer_add(out, at, 1);
    }
}

/* Discord hides only a web address behind words, and only if they look like none themselves. */
static void add_link(ndfc_buffer *out, const char *words, const char *url)
{
    if (strcmp(words, url) == 0) {
        ndfc_buffer_add_text(out, url);
        return;
    }
    bool may_hide = kit_is_web_address(url) && !strpbrk(words, "[]\n") && !strstr(words, "://");
    ndfc_buffer_printf(out, may_hide ? "[%s](" : "%s (", words);
    for (const char *at = url; *at; at++)
        ndfc_buffer_printf(out, is_among(*at, " \t\r\n()<>\\`") ? "%%%02X" : "%c", *at);
    ndfc_buffer_add_text(out, ")");
}

static void add_styled(ndfc_buffer *out, const ndfc_value *span, const char *words)
{
    if (ndfc_is(span, "style", "pre"))
        add_block(out, words, ndfc_get_text(span, "language"));
    else if (ndfc_is(span, "style", "code"))
        add_inline_code(out, words);
    else if (ndfc_is(span, "style", "quote"))
        add_quotation(out, words);
    else if (ndfc_is(span, "style", "link"))
        add_link(out, words, ndfc_get_text(span, "url"));
    else if (ndfc_is(span, "style", "strikethrough"))
        ndfc_buffer_printf(out, "~~%s~~", words);
    else
        ndfc_buffer_printf(out, ndfc_is(span, "style", "bold") ? "**%s**" : "*%s*", words);
}

/* Walking the spans. They nest no deeper than there are styles. */

static void add_up_to(ndfc_buffer *out, writer *writer, size_t units, bool is_code)
{
    if (units <= writer->units)
        return;
    const char *start = writer->at;
    writer->at += kit_span(start, units - writer->units, KIT_UTF16);
    writer->units = units;
    if (is_code)
        ndfc_buffer_add(out, start, (size_t)(writer->at - start));
    else
        add_words(out, writer, start, writer->at);
}

static void add_span(ndfc_buffer *out, writer *writer, const ndfc_value *span);

static void add_range(ndfc_buffer *out, writer *writer, size_t end, bool is_code)
{
    const ndfc_value *span;
    while ((span = ndfc_at(writer->spans, writer->next_span)) &&
           (size_t)ndfc_get_int(span, "offset") < end) {
        writer->next_span++;
        add_up_to(out, writer, (size_t)ndfc_get_int(span, "offset"), is_code);
        if (!is_code)
            add_span(out, writer, span);
    }
    add_up_to(out, writer, end, is_code);
}

static void add_span(ndfc_buffer *out, writer *writer, const ndfc_value *span)
{
    bool is_block = ndfc_is(span, "style", "pre");
    ndfc_buffer inside = {0};
    add_range(&inside, writer,
              (size_t)(ndfc_get_int(span, "offset") + ndfc_get_int(span, "length")),
              is_block || ndfc_is(span, "style", "code"));
    size_t end = inside.size;
    char *text = ndfc_buffer_finish(&inside);
    size_t start = strspn(text, is_block ? "\n" : blanks);
    while (end > start && is_among(text[end - 1], blanks))
        end--;

    char *words = ndfc_format("%.*s", (int)(end - start), text + start);
    ndfc_buffer_add(out, text, start);
    if (*words)
        add_styled(out, span, words);
    ndfc_buffer_add_text(out, text + end);
    free(words);
    free(text);
}

/* Messages */

static void push_message(ndfc_value *messages, writer writer)
{
    ndfc_buffer out = {0};
    writer.at = writer.text;
    add_range(&out, &writer, kit_measure(writer.text, KIT_UTF16), false);
    char *whole = ndfc_buffer_finish(&out);
    char *trimmed = ndfc_text_trim(whole);
    if (*trimmed)
        ndfc_push_take(messages, ndfc_text(trimmed));
    free(trimmed);
    free(whole);
}

/* `cut` limits the words of each message, to which its marks are then added. */
static ndfc_value *messages_of(const char *text, bool is_markdown, size_t cut)
{
    ndfc_value *parts =
        is_markdown ? kit_markdown_pieces(text, cut, KIT_UTF16) : kit_cut(text, cut, KIT_UTF16);
    ndfc_value *messages = ndfc_list();
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        const ndfc_value *part = ndfc_at(parts, i);
        push_message(messages, (writer){ndfc_as_text(is_markdown ? ndfc_get(part, "text") : part),
                                        ndfc_get(part, "spans"), is_markdown});
    }
    ndfc_free(parts);
    return messages;
}

static bool all_fit(const ndfc_value *messages, size_t limit)
{
    for (size_t i = 0; i < ndfc_count(messages); i++)
        if (kit_measure(ndfc_as_text(ndfc_at(messages, i)), KIT_UTF16) > limit)
            return false;
    return true;
}

/* Backslashes at most double a text, so one without styles always comes to fit. */
ndfc_value *discord_markup(const char *text, bool is_markdown, size_t limit)
{
    for (size_t cut = limit; cut >= LEAST_CUT; cut -= cut / 8) {
        ndfc_value *messages = messages_of(text, is_markdown, cut);
        if (all_fit(messages, limit))
            return messages;
        ndfc_free(messages);
    }
    char *plain = kit_markdown_text(text);
    ndfc_value *messages = discord_markup(plain, false, limit);
    free(plain);
    return messages;
}
