/* Markdown as a flat list of tokens, each of which points into the source. */
#ifndef PLUGINS_KIT_MARKDOWN_PARSE_H
#define PLUGINS_KIT_MARKDOWN_PARSE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum markdown_element {
    MARKDOWN_WORDS,
    MARKDOWN_BOLD,
    MARKDOWN_ITALIC,
    MARKDOWN_STRIKETHROUGH,
    MARKDOWN_CODE,
    MARKDOWN_LINK,
    /* From here on they are blocks. */
    MARKDOWN_PARAGRAPH,
    MARKDOWN_HEADING,
    MARKDOWN_PRE,
    MARKDOWN_QUOTE,
    MARKDOWN_BULLETS,
    MARKDOWN_NUMBERS,
    MARKDOWN_ITEM,
    MARKDOWN_TABLE,
    MARKDOWN_ROW,
    MARKDOWN_HEAD_CELL,
    MARKDOWN_CELL,
} markdown_element;

typedef struct markdown_slice {
    const char *start;
    size_t size;
} markdown_slice;

/* Words, which never span lines, or the start or the end of another element. */
typedef struct markdown_token {
    markdown_element element;
    bool is_end;
    unsigned number;       /* a heading's level, or a list's first number */
    unsigned breaks;       /* how many line breaks come before these words */
    markdown_slice text;   /* the words, a link's URL, or the language of a block of code */
    markdown_slice margin; /* before a line's first words: indentation, ">", bullets and numbers */
} markdown_token;

typedef struct markdown_tokens {
    markdown_token *items; /* free() it */
    size_t count;
} markdown_tokens;

/* Every element that starts also ends, and no link lies inside another. */
markdown_tokens markdown_parse(const char *source);

#endif
