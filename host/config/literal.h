/* How a value is spelled: quotes, escapes, comments after it, lists, numbers and booleans.
 * literal_read and literal_split read back unchanged whatever literal_write gives. */
#ifndef HOST_CONFIG_LITERAL_H
#define HOST_CONFIG_LITERAL_H

#include <ndfc/value.h>

typedef struct literal {
    char *text;
    size_t size;   /* of its spelling, without the comment */
    bool doubtful; /* unquoted, and it holds what may have been meant as a comment */
} literal;

/* Reads the value that starts at `start`. Only one in triple quotes goes past the line's end. */
bool literal_read(const char *start, literal *value, ndfc_error *error);

/* Whether nothing but spaces and a comment is left of the line. */
bool literal_line_ends(const char *rest);

ndfc_value *literal_split(const char *text); /* a list of texts */
bool literal_bool(const char *text, bool *boolean);
bool literal_number(const char *text, double *number);

/* A map is written as JSON text. `newline` is the file's line ending. */
char *literal_write(const ndfc_value *value, const char *newline);

#endif
