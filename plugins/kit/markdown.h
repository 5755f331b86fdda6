/* Fits a model's Markdown to a platform. Use it only where `deliver.markdown` is true, and add
 * `kit_markdown` to the plugin's dependencies.
 *
 * The dialect is that of a chat: a line break stays one, and whatever is not clearly markup is
 * shown as it was written, HTML and entities included. Only http, https and mailto addresses make
 * links, and a picture is a link to it. Text that is not blank never comes out blank.
 *
 * markdown/mask.c decides which marks count, md4c parses them (markdown/parse.c), and the other
 * files there write out the result. */
#ifndef PLUGINS_KIT_MARKDOWN_H
#define PLUGINS_KIT_MARKDOWN_H

#include "plugins/kit/cut.h"

/* The words without their markup, and each link's URL in brackets after it. free() the result. */
char *kit_markdown_text(const char *markdown);

/* HTML that runs and loads nothing. free() the result. */
char *kit_markdown_html(const char *markdown);

/* A list of {text, spans}, cut as by kit_cut, with no blank piece. A span is {style, offset,
 * length}, counted in `unit` from the start of its piece, so a style goes on across a cut. The
 * styles are "bold", "italic", "strikethrough", "code", "pre" (with `language`, if it has one),
 * "link" (with `url`) and "quote". Spans are in the order of their starts, the outer one first.
 * They are never empty, and never lie inside one of the same style. */
ndfc_value *kit_markdown_pieces(const char *markdown, size_t limit, kit_unit unit);

/* Of a rising list of byte offsets inside `markdown`, those at which it may be split into messages
 * that are each fitted alone. None lies in emphasis, a link, code, a quotation, a list or a table,
 * or after a heading, and no part gains or loses markup. */
ndfc_value *kit_markdown_sound_cuts_take(const char *markdown, ndfc_value *cuts);

#endif
