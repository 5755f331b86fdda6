/* Text on its way to a terminal. Whatever could control one (control characters, marks that turn
 * the direction of writing) is spelled out as \u001b, so text from a model, a user or a plugin
 * stays text. Every `char *` returned is yours to free(). */
#ifndef HOST_CLI_OUTPUT_DISPLAY_H
#define HOST_CLI_OUTPUT_DISPLAY_H

#include <stdio.h>

#include <ndfc/value.h>

typedef enum display_style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_BOT,
} display_style;

/* The style shows only on a terminal, and not with NO_COLOR. */
void display_print(FILE *out, display_style style, const char *format, ...) NDFC_PRINTF(3, 4);

/* Prints `text` and a newline, when `indent` columns of the line are already used. Later lines are
 * indented as far, so that they cannot be mistaken for the program's own output. On a terminal,
 * lines break between words. */
void display_paragraph(FILE *out, display_style style, size_t indent, const char *text);

/* Prints a message on stdout, on a line of its own: its sender in this style, then what it holds.
 */
void display_said(display_style style, size_t indent, const ndfc_value *message);
const char *display_sender(const ndfc_value *message); /* the name, or else the id */

/* Prints `value` on stdout: indented, or as one line of a stream. */
void display_json(const ndfc_value *value);
void display_json_line(const ndfc_value *value);

char *display_safe(const char *text); /* keeps newlines and tabs */

/* Like display_safe, but on one line, and cut with an ellipsis to at most `columns`. */
char *display_excerpt(const char *text, size_t columns);

size_t display_width(const char *text); /* in columns: a Chinese character takes two */
size_t display_columns(FILE *out);      /* of the terminal; SIZE_MAX for anything else */

/* A short text, returned by value so that it can be an argument of printf and needs no free(). */
typedef struct display_word {
    char text[48];
} display_word;

display_word display_time(double unix_seconds); /* local; with the date unless it is today's */
display_word display_span(double seconds);      /* "0.4 ms", "2.5 s", "3 min" */
display_word display_money(double amount);      /* "12.50", "0.000312" */
display_word display_size(size_t bytes);        /* "12 bytes", "34 KiB", "1.5 MiB" */
display_word display_count(int64_t count, const char *one, const char *many); /* "1,200 turns" */

#endif
