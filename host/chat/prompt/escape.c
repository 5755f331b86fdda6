#include "chat/prompt/escape.h"

#include <ctype.h>
#include <string.h>

#include "base/characters.h"
#include "proto/prefix.h"

/* The size of the first of these that the text starts with, or 0. */
static size_t size_of_any(const char *text, const char *const *marks)
{
    for (; *marks; marks++)
        if (*text == **marks && has_prefix(text, *marks))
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

/* Skips spaces, and characters that show as nothing. Most are in U+2000 to U+207F. */
static const char *after_gaps(const char *text)
{
    static const char *const gaps[] = {" ",        "\t",       "\u00a0",   "\u00ad", "\u3000",
                                       "\xe2\x80", "\xe2\x81", "\xef\xb8", "\ufeff", NULL};
    while (size_of_any(text, gaps))
        text += size_of_characters(text, 1);
    return text;
}

static const char *const at_signs[] = {"@", "＠", "﹫", NULL};

/* The size of the bracket, if `[@` stands here in any width, and a digit of any script may follow.
 * A bracket that ends a name counts too, since the words after a mention could supply the rest. */
static size_t label_opener_size(const char *text, line_place place)
{
    static const char *const openers[] = {"[", "［", "【", "〔", "⟦", NULL};
    size_t size = size_of_any(text, openers);
    const char *at = size ? after_gaps(text + size) : "";
    if (place == IN_NAME && !*at)
        return size;
    size_t sign = size_of_any(at, at_signs);
    unsigned char next = sign ? (unsigned char)*after_gaps(at + sign) : 0;
    return isdigit(next) || next >= 0x80 ? size : 0;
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
    *size = *size ? *size : label_opener_size(at, escape->place);
    if (*size) {
        escape->in_label = !size_of_any(at, closers);
        return escape->in_label ? "(" : ")";
    }
    *size = escape->place >= IN_QUOTE ? size_of_any(at, double_quotes) : 0;
    if (*size)
        return "'";
    *size = escape->place == IN_NAME ? size_of_any(at, at_signs) : 0;
    if (*size)
        return "(at)";
    *size = escape->place >= IN_HEAD ? size_of_any(at, id_openers) : 0;
    if (*size)
        return "( ";
    *size = 1;
    if (escape->place < IN_QUOTE || *at != ':' || (at[1] && at[1] != ' ' && !break_size(at + 1)))
        return NULL;
    *size += escape->place == IN_QUOTE && at[1] == ' ';
    return escape->place == IN_QUOTE ? ":\u00a0" : ";";
}

/* Most bytes are none of these, with which every mark above starts. */
static const char first_bytes[] = "\r\n\v\f[]\"(:@\xc2\xe2\xe3\xef";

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
