/* Writes Markdown as HTML. */
#include <stdlib.h>

#include <ndfc/text.h>

#include "plugins/kit/markdown.h"
#include "plugins/kit/markdown/parse.h"

static const char *const tags[] = {
    [MARKDOWN_BOLD] = "strong",      [MARKDOWN_ITALIC] = "em",  [MARKDOWN_STRIKETHROUGH] = "s",
    [MARKDOWN_CODE] = "code",        [MARKDOWN_LINK] = "a",     [MARKDOWN_PARAGRAPH] = "p",
    [MARKDOWN_QUOTE] = "blockquote", [MARKDOWN_BULLETS] = "ul", [MARKDOWN_NUMBERS] = "ol",
    [MARKDOWN_ITEM] = "li",          [MARKDOWN_ROW] = "tr",     [MARKDOWN_TABLE] = "table",
    [MARKDOWN_HEAD_CELL] = "th",     [MARKDOWN_CELL] = "td",
};

typedef struct writer {
    ndfc_buffer html;
    size_t depth; /* of blocks */
    bool in_pre;
    bool block_has_words;
} writer;

static void add_escaped(ndfc_buffer *html, markdown_slice text)
{
    static const char *const escapes[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
    };
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.start[i];
        if (byte < NDFC_COUNT(escapes) && escapes[byte])
            ndfc_buffer_add_text(html, escapes[byte]);
        else
            ndfc_buffer_add(html, &byte, 1);
    }
}

static bool starts_style(const markdown_token *token)
{
    return token->element > MARKDOWN_WORDS && token->element < MARKDOWN_PARAGRAPH && !token->is_end;
}

/* Breaks the line if the next words begin one, before any style that starts with them. */
static void add_breaks(writer *writer, markdown_token *words)
{
    while (starts_style(words))
        words++;
    for (; words->breaks > 0; words->breaks--)
        if (writer->block_has_words)
            ndfc_buffer_add_text(&writer->html, writer->in_pre ? "\n" : "<br>");
    for (; writer->depth == 1 && words->margin.size > 0; words->margin.size--)
        ndfc_buffer_add_text(&writer->html, "&nbsp;");
}

static void add_words(writer *writer, const markdown_token *words)
{
    add_escaped(&writer->html, words->text);
    writer->block_has_words = true;
}

static void add_start(ndfc_buffer *html, const markdown_token *token)
{
    if (token->element == MARKDOWN_HEADING) {
        ndfc_buffer_printf(html, "<h%u>", token->number);
    } else if (token->element == MARKDOWN_NUMBERS && token->number != 1) {
        ndfc_buffer_printf(html, "<ol start=\"%u\">", token->number);
    } else if (token->text.size) {
        ndfc_buffer_add_text(
            html, token->element == MARKDOWN_LINK ? "<a href=\"" : "<pre><code class=\"language-");
        add_escaped(html, token->text);
        ndfc_buffer_add_text(html, "\">");
    } else if (token->element == MARKDOWN_PRE) {
        ndfc_buffer_add_text(html, "<pre><code>");
    } else {
        ndfc_buffer_printf(html, "<%s>", tags[token->element]);
    }
}

static void add_end(ndfc_buffer *html, const markdown_token *token)
{
    if (token->element == MARKDOWN_HEADING)
        ndfc_buffer_printf(html, "</h%u>", token->number);
    else if (token->element == MARKDOWN_PRE)
        ndfc_buffer_add_text(html, "</code></pre>");
    else
        ndfc_buffer_printf(html, "</%s>", tags[token->element]);
}

char *kit_markdown_html(const char *markdown)
{
    markdown_tokens tokens = markdown_parse(markdown);
    writer writer = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        markdown_token *token = &tokens.items[i];
        if (token->element < MARKDOWN_PARAGRAPH && (i == 0 || !starts_style(token - 1)))
            add_breaks(&writer, token);
        if (token->element == MARKDOWN_WORDS)
            add_words(&writer, token);
        else if (token->is_end)
            add_end(&writer.html, token);
        else
            add_start(&writer.html, token);

        if (token->element >= MARKDOWN_PARAGRAPH) {
            writer.depth = token->is_end ? writer.depth - 1 : writer.depth + 1;
            writer.in_pre = token->element == MARKDOWN_PRE && !token->is_end;
            writer.block_has_words = false;
        }
    }
    free(tokens.items);
    return ndfc_buffer_finish(&writer.html);
}
