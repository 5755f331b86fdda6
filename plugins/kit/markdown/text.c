/* Writes Markdown as text. Styles become spans, or are left out. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/markdown.h"
#include "plugins/kit/markdown/parse.h"

static const char *const style_names[MARKDOWN_CELL + 1] = {
    [MARKDOWN_BOLD] = "bold",   [MARKDOWN_ITALIC] = "italic",
    [MARKDOWN_CODE] = "code",   [MARKDOWN_STRIKETHROUGH] = "strikethrough",
    [MARKDOWN_LINK] = "link",   [MARKDOWN_PRE] = "pre",
    [MARKDOWN_QUOTE] = "quote",
};

typedef struct span {
    markdown_element style;
    markdown_slice detail;
    size_t start; /* in bytes */
    size_t end;
} span;

typedef struct writer {
    bool is_styled;
    ndfc_buffer text;
    span *spans;
    size_t span_count;
    size_t started; /* The spans from this one on start with the next words. */
    struct {
        size_t depth;
        span *outermost;
    } open[NDFC_COUNT(style_names)];
    size_t column;     /* the cells that this row has begun */
    size_t separators; /* owed before the next words */
} writer;

static void add_slice(writer *writer, markdown_slice slice)
{
    ndfc_buffer_add(&writer->text, slice.start, slice.size);
}

static void add_margin(writer *writer, markdown_slice margin)
{
    for (size_t i = 0; i < margin.size; i++) {
        if (margin.start[i] == '>' && writer->is_styled)
            i++;
        else if (margin.start[i] == '*')
            ndfc_buffer_add_text(&writer->text, "•");
        else
            ndfc_buffer_add(&writer->text, margin.start + i, 1);
    }
}

static void add_words(writer *writer, const markdown_token *words)
{
    for (unsigned i = 0; i < words->breaks; i++)
        ndfc_buffer_add_text(&writer->text, "\n");
    size_t line = writer->text.size;
    add_margin(writer, words->margin);
    for (; writer->separators; writer->separators--)
        ndfc_buffer_add_text(&writer->text, " | ");
    for (; writer->started < writer->span_count; writer->started++) {
        span *span = &writer->spans[writer->started];
        span->start = span->style == MARKDOWN_QUOTE ? line : writer->text.size;
    }
    add_slice(writer, words->text);
}

static void add_url(writer *writer, const span *link)
{
    markdown_slice url = link->detail;
    size_t size = link->end - link->start;
    bool is_shown = size == url.size && !memcmp(writer->text.data + link->start, url.start, size);
    if (!is_shown)
        ndfc_buffer_printf(&writer->text, " (%.*s)", (int)url.size, url.start);
}

static void start_style(writer *writer, markdown_element style, markdown_slice detail)
{
    if (writer->open[style].depth++)
        return;
    writer->open[style].outermost = &writer->spans[writer->span_count++];
    *writer->open[style].outermost = (span){style, detail};
}

static void end_style(writer *writer, markdown_element style)
{
    if (--writer->open[style].depth)
        return;
    span *span = writer->open[style].outermost;
    if (span >= writer->spans + writer->started) {
        writer->span_count = (size_t)(span - writer->spans); /* It has no words. */
        return;
    }
    span->end = writer->text.size;
    if (style == MARKDOWN_LINK && !writer->is_styled)
        add_url(writer, span);
}

static void add_token(writer *writer, const markdown_token *token)
{
    markdown_element element = token->element;
    if (element == MARKDOWN_WORDS)
        add_words(writer, token);
    if (element == MARKDOWN_ROW)
        writer->column = writer->separators = 0;
    if ((element == MARKDOWN_CELL || element == MARKDOWN_HEAD_CELL) && !token->is_end)
        writer->separators += writer->column++ > 0;

    bool is_heading = element == MARKDOWN_HEADING || element == MARKDOWN_HEAD_CELL;
    markdown_element style = is_heading ? MARKDOWN_BOLD : element;
    if (style_names[style] && token->is_end)
        end_style(writer, style);
    else if (style_names[style])
        start_style(writer, style, token->text);
}

/* A backslash may be an escape, which has no token of its own. */
static bool has_markup(const char *markdown, markdown_tokens tokens)
{
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].element != MARKDOWN_WORDS &&
            tokens.items[i].element != MARKDOWN_PARAGRAPH)
            return true;
    return strchr(markdown, '\\') != NULL;
}

static writer write_text(const char *markdown, bool is_styled)
{
    markdown_tokens tokens = markdown_parse(markdown);
    writer writer = {is_styled, .spans = ndfc_resize(NULL, tokens.count + 1, sizeof(span))};
    if (has_markup(markdown, tokens))
        for (size_t i = 0; i < tokens.count; i++)
            add_token(&writer, &tokens.items[i]);
    else
        ndfc_buffer_add_text(&writer.text, markdown);
    free(tokens.items);
    return writer;
}

char *kit_markdown_text(const char *markdown)
{
    writer writer = write_text(markdown, false);
    free(writer.spans);
    return ndfc_buffer_finish(&writer.text);
}

/* Pieces */

/* `units` holds, for each byte of the piece and for its end, how many units come before it. */
static ndfc_value *describe(const span *span, size_t start, size_t end, const size_t *units)
{
    size_t from = units[span->start > start ? span->start - start : 0];
    size_t to = units[(span->end < end ? span->end : end) - start];
    ndfc_value *value =
        NDFC_MAP({"style", ndfc_text(style_names[span->style])},
                 {"offset", ndfc_int((int64_t)from)}, {"length", ndfc_int((int64_t)(to - from))});
    if (span->detail.size)
        ndfc_set_take(value, span->style == MARKDOWN_LINK ? "url" : "language",
                      ndfc_text_sized(span->detail.start, span->detail.size));
    return value;
}

/* Describes the spans that reach into the piece at `start`, and drops those that end in it. */
static ndfc_value *take_spans(span **first, const span *last, const char *piece, size_t start,
                              kit_unit unit)
{
    size_t end = start + strlen(piece);
    size_t *units = kit_offsets(piece, unit);
    ndfc_value *described = ndfc_list();
    span *next = *first;
    for (; next < last && next->start < end; next++)
        ndfc_push_take(described, describe(next, start, end, units));
    for (size_t i = (size_t)(next - *first); i-- > 0;)
        if ((*first)[i].end > end)
            *--next = (*first)[i];
    *first = next;
    free(units);
    return described;
}

ndfc_value *kit_markdown_pieces(const char *markdown, size_t limit, kit_unit unit)
{
    writer writer = write_text(markdown, true);
    char *text = ndfc_buffer_finish(&writer.text);
    ndfc_value *cut = kit_cut(text, limit, unit);
    ndfc_value *pieces = ndfc_list();
    span *first = writer.spans;
    for (size_t i = 0, start = 0; i < ndfc_count(cut); start += ndfc_size(ndfc_at(cut, i++))) {
        const char *piece = ndfc_as_text(ndfc_at(cut, i));
        ndfc_value *spans =
            take_spans(&first, writer.spans + writer.span_count, piece, start, unit);
        if (piece[strspn(piece, " \t\r\n")])
            ndfc_push_take(pieces,
                           NDFC_MAP({"text", ndfc_text(piece)}, {"spans", ndfc_share(spans)}));
        ndfc_free(spans);
    }
    ndfc_free(cut);
    free(text);
    free(writer.spans);
    return pieces;
}
