#include "plugins/halo/html.h"

#include <gumbo.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

typedef struct reader {
    ndfc_buffer text;
    char gap;         /* what separates the next word from the last: 0, a space or a line feed */
    int preformatted; /* how many <pre> are open */
} reader;

static bool is_among(GumboTag tag, const GumboTag *tags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tags[i] == tag)
            return true;
    return false;
}

static bool is_block(GumboTag tag)
{
    static const GumboTag blocks[] = {
        GUMBO_TAG_P,       GUMBO_TAG_DIV,        GUMBO_TAG_BR,         GUMBO_TAG_HR,
        GUMBO_TAG_LI,      GUMBO_TAG_DT,         GUMBO_TAG_DD,         GUMBO_TAG_TR,
        GUMBO_TAG_H1,      GUMBO_TAG_H2,         GUMBO_TAG_H3,         GUMBO_TAG_H4,
        GUMBO_TAG_H5,      GUMBO_TAG_H6,         GUMBO_TAG_PRE,        GUMBO_TAG_SECTION,
        GUMBO_TAG_SUMMARY, GUMBO_TAG_FIGCAPTION, GUMBO_TAG_BLOCKQUOTE,
    };
    return is_among(tag, blocks, NDFC_COUNT(blocks));
}

static const GumboVector *shown_children(const GumboNode *node)
{
    static const GumboTag unseen[] = {GUMBO_TAG_HEAD, GUMBO_TAG_SCRIPT, GUMBO_TAG_STYLE};
    if (node->type != GUMBO_NODE_ELEMENT ||
        is_among(node->v.element.tag, unseen, NDFC_COUNT(unseen)))
        return &kGumboEmptyVector;
    return &node->v.element.children;
}

static void add_words(reader *reader, const char *text)
{
    for (; *text; text++) {
        if (!reader->preformatted && strchr(" \t\r\n\f", *text)) {
            if (!reader->gap)
                reader->gap = ' ';
            continue;
        }
        if (reader->gap && reader->text.size)
            ndfc_buffer_add(&reader->text, &reader->gap, 1);
        reader->gap = 0;
        ndfc_buffer_add(&reader->text, text, 1);
    }
}

/* Crosses an element's edge, inward (1) or outward (-1). */
static void cross(reader *reader, const GumboNode *node, int direction)
{
    if (node->type != GUMBO_NODE_ELEMENT)
        return;

    GumboTag tag = node->v.element.tag;
    if (is_block(tag))
        reader->gap = '\n';
    if (tag == GUMBO_TAG_PRE)
        reader->preformatted += direction;
    if (tag == GUMBO_TAG_TD || tag == GUMBO_TAG_TH)
        add_words(reader, " ");
    if (tag == GUMBO_TAG_IMG && direction > 0)
        add_words(reader, " [image] ");
}

/* The node that follows in reading order, or NULL. No recursion: a visitor chose the depth. */
static const GumboNode *step(reader *reader, const GumboNode *node, const GumboNode *root)
{
    if (shown_children(node)->length > 0)
        return shown_children(node)->data[0];

    for (; node != root; node = node->parent) {
        cross(reader, node, -1);
        const GumboVector *siblings = shown_children(node->parent);
        if (node->index_within_parent + 1 < siblings->length)
            return siblings->data[node->index_within_parent + 1];
    }
    return NULL;
}

char *html_to_text(const char *html, size_t max_bytes)
{
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0; /* each error would copy the stack of open tags */
    GumboOutput *output = gumbo_parse_with_options(&options, html, ndfc_text_fit(html, max_bytes));

    reader reader = {0};
    for (const GumboNode *node = output->root; node; node = step(&reader, node, output->root)) {
        cross(&reader, node, 1);
        if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE)
            add_words(&reader, node->v.text.text);
    }
    gumbo_destroy_output(&options, output);
    return ndfc_buffer_finish(&reader.text);
}

char *html_from_text(const char *text)
{
    static const char *const escapes[128] = {
        ['&'] = "&amp;",  ['<'] = "&lt;",  ['>'] = "&gt;", ['"'] = "&quot;",
        ['\''] = "&#39;", ['\n'] = "<br>", ['\r'] = "",
    };
    ndfc_buffer html = {0};
    ndfc_buffer_add_text(&html, "<p>");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < NDFC_COUNT(escapes) && escapes[*at])
            ndfc_buffer_add_text(&html, escapes[*at]);
        else
            ndfc_buffer_add(&html, at, 1);
    }
    ndfc_buffer_add_text(&html, "</p>");
    return ndfc_buffer_finish(&html);
}
