/* This uses libxml2 because gumbo aborts on some markup, and one comment must not stop the rest. */
#include "plugins/halo/html.h"

#include <libxml/HTMLparser.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/prefix.h"

typedef struct reader {
    ndfc_buffer text;
    char gap;         /* what separates the next word from the last: 0, a space or a line feed */
    int preformatted; /* how many <pre> are open */
} reader;

/* `tags` has a space before and after each name. */
static bool is_among(const xmlNode *node, const char *tags)
{
    if (node->type != XML_ELEMENT_NODE)
        return false;
    char *tag = ndfc_format(" %s ", (const char *)node->name);
    bool is_found = strstr(tags, tag) != NULL;
    free(tag);
    return is_found;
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

/* Enters an element (1) or leaves it (-1). */
static void cross(reader *reader, const xmlNode *node, int direction)
{
    if (is_among(node, " blockquote br dd div dt figcaption h1 h2 h3 h4 h5 h6 hr li p pre section "
                       "summary tr "))
        reader->gap = '\n';
    if (is_among(node, " pre "))
        reader->preformatted += direction;
    if (is_among(node, " td th "))
        add_words(reader, " ");
    if (is_among(node, " img ") && direction > 0)
        add_words(reader, " [image] ");
}

/* The next node in reading order, or NULL. It does not recurse, since a visitor sets the depth. */
static const xmlNode *step(reader *reader, const xmlNode *node)
{
    if (node->type == XML_ELEMENT_NODE && node->children && !is_among(node, " head script style "))
        return node->children;

    for (; node; node = node->parent) {
        cross(reader, node, -1);
        if (node->next)
            return node->next;
    }
    return NULL;
}

static xmlDoc *parse(const char *html, size_t size)
{
    return htmlReadMemory(html, (int)size, NULL, "UTF-8",
                          HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                              HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC);
}

char *html_to_text(const char *html, size_t max_bytes)
{
    xmlDoc *document = parse(html, ndfc_text_fit(html, max_bytes));
    reader reader = {0};
    for (const xmlNode *node = xmlDocGetRootElement(document); node; node = step(&reader, node)) {
        cross(&reader, node, 1);
        if (node->type == XML_TEXT_NODE)
            add_words(&reader, (const char *)node->content);
    }
    xmlFreeDoc(document);
    return ndfc_buffer_finish(&reader.text);
}

/* Only the head is searched, since what the body holds may be a visitor's. */
char *html_generator(const char *html, size_t size, const char *product)
{
    xmlDoc *document = parse(html, size);
    xmlNode *head = xmlFirstElementChild(xmlDocGetRootElement(document));
    xmlNode *node = head && is_among(head, " head ") ? head->children : NULL;
    char *found = NULL;
    for (; node && !found; node = node->next) {
        xmlChar *name = is_among(node, " meta ") ? xmlGetProp(node, BAD_CAST "name") : NULL;
        xmlChar *content =
            xmlStrEqual(name, BAD_CAST "generator") ? xmlGetProp(node, BAD_CAST "content") : NULL;
        if (content && has_prefix((char *)content, product))
            found = ndfc_strdup((char *)content + strlen(product));
        xmlFree(content);
        xmlFree(name);
    }
    xmlFreeDoc(document);
    return found;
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
