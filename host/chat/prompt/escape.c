#include "chat/prompt/escape.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOK_AHEAD = 48, /* bytes, in which a label's @ is looked for */
};

/* The size of the first of these that the text starts with, or 0. */
static size_t size_of_any(const char *text, const char *const *marks)
{
    for (; *marks; marks++)
        if (*text == **marks && strncmp(text, *marks, strlen(*marks)) == 0)
            return strlen(*marks);
    return 0;
}

/* A model may take any of Unicode's line breaks for one. */
static size_t break_size(const char *text)
{
    static const char *const breaks[] = {"\r\n",     "\n",     "\r",     "\v", "\f",
                                         "\xc2\x85", "\u2028", "\u2029", NULL};
    return size_of_any(text, breaks);
}

/* The size of the bracket, if `[@` and a digit stand here in any width, however spaced out. */
static size_t label_opener_size(const char *text)
{
    static const char *const openers[] = {"[", "［", "【", "〔", "⟦", NULL};
    size_t size = size_of_any(text, openers);
    if (!size)
        return 0;
    char start[LOOK_AHEAD + 1] = {0};
    memcpy(start, text + size, strnlen(text + size, LOOK_AHEAD));
    start[ndfc_text_valid_size(start, strlen(start))] = '\0';
    char *folded = ndfc_text_fold(start);
    const char *at = folded + strspn(folded, " \t");
    bool is_label = *at == '@' && strspn(at + 1 + strspn(at + 1, " \t"), "0123456789");
    free(folded);
    return is_label ? size : 0;
}

typedef struct escape {
    line_place place;
    bool in_label; /* its closing bracket is still to come */
} escape;

/* What stands in place of the next `*size` bytes, or NULL if the next byte stays. */
static const char *substitute(escape *escape, const char *at, size_t *size)
{
    static const char *const closers[] = {"]", "］", "】", "〕", "⟧", NULL};
    static const char *const double_quotes[] = {"\"", "＂", NULL};
    static const char *const id_openers[] = {"(#", "（#", "(＃", "（＃", NULL};
    *size = break_size(at);
    if (*size)
        return escape->place == IN_WORDS ? "\n  " : " ";
    *size = escape->in_label ? size_of_any(at, closers) : 0;
    *size = *size ? *size : label_opener_size(at);
    if (*size) {
        escape->in_label = !size_of_any(at, closers);
        return escape->in_label ? "(" : ")";
    }
    *size = escape->place >= IN_QUOTE ? size_of_any(at, double_quotes) : 0;
    if (*size)
        return "'";
    *size = escape->place == IN_HEAD ? size_of_any(at, id_openers) : 0;
    if (*size)
        return "( ";
    *size = 1;
    if (escape->place < IN_QUOTE || *at != ':' || (at[1] && at[1] != ' ' && !break_size(at + 1)))
        return NULL;
    *size += escape->place == IN_QUOTE && at[1] == ' ';
    return escape->place == IN_QUOTE ? ":\u00a0" : ";";
}

/* Most bytes are none of these, with which every mark above starts. */
static const char first_bytes[] = "\r\n\v\f[]\"(:\xc2\xe2\xe3\xef";

void escape_add(ndfc_buffer *out, const char *text, size_t size, line_place place)
{
    escape escape = {place};
    const char *end = text + size;
    while (text < end) {
        size_t taken = strcspn(text, first_bytes);
        const char *other = taken ? NULL : substitute(&escape, text, &taken);
        taken = taken < (size_t)(end - text) ? taken : (size_t)(end - text);
        ndfc_buffer_add(out, other ? other : text, other ? strlen(other) : taken);
        text += taken;
    }
}
