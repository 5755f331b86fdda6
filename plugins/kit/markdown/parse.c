#include "plugins/kit/markdown/parse.h"

#include <ctype.h>
#include <md4c.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>

#include "plugins/kit/markdown/mask.h"

enum {
    GIVE_UP = -1, /* the only kind of answer at which md4c stops */
    MAX_LANGUAGE_SIZE = 32,
    MAX_URL_SIZE = 4096, /* Each piece of a link's words repeats it. */
    TAB_WIDTH = 4,
};

typedef struct parser {
    const char *source;
    const char *mask;
    size_t size;
    markdown_tokens tokens;
    size_t capacity;
    const char *cursor; /* the end of the latest words, or NULL before the first */
    size_t links;       /* how many are open */
    markdown_slice url; /* of the outermost */
    size_t cells;
    bool shows_anything;
    bool has_lost_text;
    bool in_pre;
    bool pre_has_words;
    bool row_has_words;
    bool item_is_new;   /* its bullet has yet to be shown */
    size_t code_indent; /* in columns, of the line to come */
} parser;

static void add(parser *parser, markdown_token token)
{
    markdown_tokens *tokens = &parser->tokens;
    if (tokens->count == parser->capacity) {
        parser->capacity = 2 * parser->capacity + 16;
        tokens->items = ndfc_resize(tokens->items, parser->capacity, sizeof token);
    }
    tokens->items[tokens->count++] = token;
}

/* The source behind a part of the mask. It is empty for a text that md4c made up. */
static markdown_slice unmask(const parser *parser, const char *text, size_t size)
{
    size_t offset = (uintptr_t)text - (uintptr_t)parser->mask;
    if (offset > parser->size || size > parser->size - offset)
        return (markdown_slice){"", 0};
    return (markdown_slice){parser->source + offset, size};
}

/* Words and their lines */

static const char *line_start(const char *from, const char *at)
{
    const char *feed = memrchr(from, '\n', (size_t)(at - from));
    return feed ? feed + 1 : from;
}

static markdown_slice margin_of(const char *line, const char *words)
{
    const char *end = line;
    for (const char *at = line; at < words && strchr(" \t>-+*.)0123456789", *at); at++)
        if (isblank((unsigned char)*at))
            end = at + 1;
    return (markdown_slice){line, (size_t)(end - line)};
}

static bool has_bullet(markdown_slice margin)
{
    return margin.size > 0 && strspn(margin.start, " \t>") < margin.size;
}

/* Outside code, any number of empty lines count as one, and a line of markup as none. */
static unsigned count_breaks(const parser *parser, const char *line)
{
    unsigned all = 0;
    bool has_empty_line = false;
    for (const char *at = parser->cursor; at < line; at++) {
        all += *at == '\n';
        has_empty_line |= *at == '\n' && at + 1 < line && at[1 + strspn(at + 1, " \t\r>")] == '\n';
    }
    return parser->pre_has_words ? all : 1U + has_empty_line;
}

/* md4c gives the indentation of code as spaces of its own, but a tab has to stay a tab. */
static void restore_indent(parser *parser, markdown_slice *words, const char *line)
{
    for (size_t columns = 0; columns < parser->code_indent && words->start > line; words->size++)
        columns += *--words->start == '\t' ? TAB_WIDTH : 1;
    parser->code_indent = 0;
}

static void add_words(parser *parser, markdown_slice words)
{
    const char *from = parser->cursor ? parser->cursor : parser->source;
    if (words.start < from) {
        parser->has_lost_text = true;
        return;
    }
    markdown_token token = {MARKDOWN_WORDS, .text = words};
    const char *line = line_start(from, words.start);
    if (line > from || !parser->cursor) {
        token.breaks = parser->cursor ? count_breaks(parser, line) : 0;
        if (!parser->in_pre)
            token.margin = margin_of(line, words.start);
        else if (parser->item_is_new && line > from) /* The bullet is on the fence's line. */
            token.margin = margin_of(line_start(from, line - 1), line);
        restore_indent(parser, &token.text, line);
    }
    parser->has_lost_text |= parser->item_is_new && !has_bullet(token.margin);
    add(parser, token);
    parser->cursor = words.start + words.size;
    parser->pre_has_words = parser->in_pre;
    parser->row_has_words = true;
    parser->item_is_new = false;
    for (size_t i = 0; i < words.size && !parser->shows_anything; i++)
        parser->shows_anything = !isspace((unsigned char)words.start[i]);
}

static int on_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *context)
{
    (void)type;
    parser *parser = context;
    markdown_slice words = unmask(parser, text, size);
    if (words.size)
        add_words(parser, words);
    else if (parser->in_pre)
        parser->code_indent = *text == ' ' ? parser->code_indent + size : 0;
    return 0;
}

/* Spans */

static int enter_link(parser *parser, const MD_ATTRIBUTE *address)
{
    if (parser->links++)
        return 0;
    parser->url = unmask(parser, address->text, address->size);
    add(parser, (markdown_token){MARKDOWN_LINK, .text = parser->url});
    return markdown_is_address(parser->url.start) && parser->url.size <= MAX_URL_SIZE ? 0 : GIVE_UP;
}

static void leave_link(parser *parser)
{
    if (--parser->links)
        return;
    if (parser->tokens.items[parser->tokens.count - 1].element == MARKDOWN_LINK)
        add_words(parser, parser->url);
    add(parser, (markdown_token){MARKDOWN_LINK, .is_end = true, .text = parser->url});
    if (parser->cursor && parser->cursor < parser->url.start)
        parser->cursor = parser->url.start + parser->url.size;
}

static markdown_element style_of(MD_SPANTYPE type)
{
    if (type == MD_SPAN_STRONG)
        return MARKDOWN_BOLD;
    if (type == MD_SPAN_DEL)
        return MARKDOWN_STRIKETHROUGH;
    return type == MD_SPAN_CODE ? MARKDOWN_CODE : MARKDOWN_ITALIC;
}

static int on_enter_span(MD_SPANTYPE type, void *detail, void *context)
{
    if (type == MD_SPAN_A)
        return enter_link(context, &((MD_SPAN_A_DETAIL *)detail)->href);
    if (type == MD_SPAN_IMG)
        return enter_link(context, &((MD_SPAN_IMG_DETAIL *)detail)->src);
    add(context, (markdown_token){style_of(type)});
    return 0;
}

static int on_leave_span(MD_SPANTYPE type, void *detail, void *context)
{
    (void)detail;
    if (type == MD_SPAN_A || type == MD_SPAN_IMG)
        leave_link(context);
    else
        add(context, (markdown_token){style_of(type), .is_end = true});
    return 0;
}

/* Blocks */

/* Those that are left out here have no token. */
static const markdown_element blocks[MD_BLOCK_TD + 1] = {
    [MD_BLOCK_QUOTE] = MARKDOWN_QUOTE, [MD_BLOCK_UL] = MARKDOWN_BULLETS,
    [MD_BLOCK_OL] = MARKDOWN_NUMBERS,  [MD_BLOCK_LI] = MARKDOWN_ITEM,
    [MD_BLOCK_H] = MARKDOWN_HEADING,   [MD_BLOCK_CODE] = MARKDOWN_PRE,
    [MD_BLOCK_P] = MARKDOWN_PARAGRAPH, [MD_BLOCK_TABLE] = MARKDOWN_TABLE,
    [MD_BLOCK_TR] = MARKDOWN_ROW,      [MD_BLOCK_TH] = MARKDOWN_HEAD_CELL,
    [MD_BLOCK_TD] = MARKDOWN_CELL,
};

static markdown_slice language_of(const parser *parser, const MD_BLOCK_CODE_DETAIL *code)
{
    markdown_slice name = unmask(parser, code->lang.text, code->lang.size);
    bool is_name = name.size <= MAX_LANGUAGE_SIZE;
    for (size_t i = 0; i < name.size; i++)
        is_name &= isalnum((unsigned char)name.start[i]) || strchr("+#-_.", name.start[i]);
    return is_name ? name : (markdown_slice){"", 0};
}

static int on_enter_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    parser *parser = context;
    markdown_token token = {blocks[type]};
    if (type == MD_BLOCK_H)
        token.number = ((MD_BLOCK_H_DETAIL *)detail)->level;
    if (type == MD_BLOCK_OL)
        token.number = ((MD_BLOCK_OL_DETAIL *)detail)->start;
    if (type == MD_BLOCK_CODE)
        token.text = language_of(parser, detail);
    if (token.element)
        add(parser, token);
    parser->in_pre = type == MD_BLOCK_CODE;
    parser->row_has_words &= type != MD_BLOCK_TR;
    parser->item_is_new |= type == MD_BLOCK_LI;
    /* Short rows are padded, which would let a small table grow with the square of its size. */
    return type == MD_BLOCK_TD && ++parser->cells > parser->size ? GIVE_UP : 0;
}

/* md4c drops the cells that a row has too many, so only marks may follow the last words. */
static bool has_lost_cells(const parser *parser)
{
    if (!parser->row_has_words)
        return true;
    const char *rest = parser->cursor + strspn(parser->cursor, " *_~`)>");
    rest += strspn(rest, " \t\r|");
    return *rest && *rest != '\n';
}

static int on_leave_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    parser *parser = context;
    markdown_token token = {blocks[type], .is_end = true};
    if (type == MD_BLOCK_H)
        token.number = ((MD_BLOCK_H_DETAIL *)detail)->level;
    if (token.element)
        add(parser, token);
    parser->in_pre = parser->pre_has_words = false;
    parser->has_lost_text |= type == MD_BLOCK_TR && has_lost_cells(parser);
    parser->has_lost_text |= type == MD_BLOCK_LI && parser->item_is_new;
    return parser->has_lost_text ? GIVE_UP : 0;
}

/* The whole */

/* md4c 0.4.8 pairs its marks wrongly where a link's address holds some. */
static bool is_well_nested(markdown_tokens tokens)
{
    markdown_element *open = ndfc_resize(NULL, tokens.count + 1, sizeof *open);
    size_t depth = 0;
    bool is_sound = true;
    for (const markdown_token *token = tokens.items; is_sound && tokens.count--; token++) {
        if (token->is_end)
            is_sound = depth > 0 && open[--depth] == token->element;
        else if (token->element != MARKDOWN_WORDS)
            open[depth++] = token->element;
    }
    free(open);
    return is_sound && depth == 0;
}

static bool parse_with(parser *parser, unsigned flags)
{
    *parser = (struct parser){
        parser->source, parser->mask, parser->size, {parser->tokens.items}, parser->capacity};
    MD_PARSER callbacks = {
        .flags = flags | MD_FLAG_STRIKETHROUGH | MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS,
        .enter_block = on_enter_block,
        .leave_block = on_leave_block,
        .enter_span = on_enter_span,
        .leave_span = on_leave_span,
        .text = on_text,
    };
    return md_parse(parser->mask, (MD_SIZE)parser->size, &callbacks, parser) == 0 &&
           parser->shows_anything && is_well_nested(parser->tokens);
}

/* Markup that cannot be read without a loss is shown as it was written. */
markdown_tokens markdown_parse(const char *source)
{
    char *mask = markdown_mask(source);
    parser parser = {source, mask, strlen(source)};
    if (!parse_with(&parser, MD_FLAG_TABLES) && !parse_with(&parser, 0)) {
        for (char *at = mask; *at; at++)
            *at = isspace((unsigned char)*at) ? *at : 'x';
        parse_with(&parser, 0);
    }
    free(mask);
    return parser.tokens;
}
