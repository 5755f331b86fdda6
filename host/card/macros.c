#include "card/macros.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "card/card.h"
#include "proto/prefix.h"

enum {
    MAX_DEPTH = 8,
    MAX_NAME = 40,
    MAX_UNKNOWN = 10,
};

/* Whether the first `size` bytes of `text` are one of these words, in any letter case. */
static bool is_among(const char *text, size_t size, const char *words)
{
    for (; *words; words += strspn(words, " ")) {
        size_t word_size = strcspn(words, " ");
        if (word_size == size && strncasecmp(text, words, size) == 0)
            return true;
        words += word_size;
    }
    return false;
}

static const char *person(const char *name, size_t size, macro_values *values)
{
    if (is_among(name, size, "char bot charifnotgroup"))
        return values->character;
    if (!is_among(name, size, "user"))
        return NULL;
    values->named_user = true;
    return values->user;
}

/* Choices are written as `::a::b` or as `:a,b`, where `\,` is a comma. */
static char *first_choice(const char *choices)
{
    bool by_colons = has_prefix(choices, "::") && strstr(choices + 2, "::");
    const char *separator = by_colons ? "::" : ",";
    ndfc_buffer choice = {0};
    choices += strspn(choices, ": ");
    for (; *choices && !has_prefix(choices, separator); choices++) {
        choices += has_prefix(choices, "\\,");
        ndfc_buffer_add(&choice, choices, 1);
    }
    return ndfc_buffer_finish(&choice);
}

static void note_unknown(const char *name, size_t size, macro_values *values)
{
    if (!size || size > MAX_NAME || ndfc_count(values->unknown) >= MAX_UNKNOWN)
        return;
    char *macro = ndfc_format("{{%.*s}}", (int)size, name);
    if (!ndfc_holds_text(values->unknown, macro))
        ndfc_push_take(values->unknown, ndfc_text(macro));
    free(macro);
}

/* What stands for {{body}}, or NULL if it stays. {{original}} and the card's fields give nothing,
 * since the prompt holds the host's system prompt and those fields anyway. */
static char *evaluate(const char *body, macro_values *values)
{
    static const char empty[] = "original description personality scenario mesexamples "
                                "comment hidden_key trim noop";
    body += strspn(body, " ");
    size_t size = strcspn(body, ": \n");
    const char *name = person(body, size, values);
    if (name)
        return ndfc_strdup(name);
    if (has_prefix(body, "//") || is_among(body, size, empty))
        return ndfc_strdup("");
    if (is_among(body, size, "newline"))
        return ndfc_strdup("\n");
    if (is_among(body, size, "random pick"))
        return first_choice(body + size);
    note_unknown(body, size, values);
    return NULL;
}

/* The macro stands at the end of `out`, from `start` on, with those inside it resolved. */
static void close_macro(ndfc_buffer *out, size_t start, macro_values *values)
{
    char *result = evaluate(out->data + start + strlen("{{"), values);
    if (result) {
        out->size = start;
        out->data[start] = '\0';
    }
    ndfc_buffer_add_text(out, result ? result : "}}");
    free(result);
}

/* Adds what a tag such as <BOT> stands for, or else one byte. Returns how many bytes that used. */
static size_t add_next(ndfc_buffer *out, const char *text, macro_values *values)
{
    size_t size = *text == '<' ? strcspn(text + 1, "<>") : 0;
    if (size && text[size + 1] == '>') {
        const char *name = is_among(text + 1, size, "start") ? "" : person(text + 1, size, values);
        if (name) {
            ndfc_buffer_add_text(out, name);
            return size + strlen("<>");
        }
    }
    ndfc_buffer_add(out, text, 1);
    return 1;
}

char *macros_resolve(const char *text, macro_values *values)
{
    ndfc_buffer out = {0};
    size_t starts[MAX_DEPTH];
    size_t depth = 0;
    while (*text && out.size <= CARD_MAX_PROMPT) {
        if (has_prefix(text, "{{") && text[2] != '{') {
            /* The outermost is given up, since it may be one that never closes. */
            if (depth == MAX_DEPTH)
                memmove(starts, starts + 1, --depth * sizeof *starts);
            starts[depth++] = out.size;
            ndfc_buffer_add(&out, text, 2);
            text += 2;
        } else if (depth && has_prefix(text, "}}")) {
            close_macro(&out, starts[--depth], values);
            text += 2;
        } else {
            text += add_next(&out, text, values);
        }
    }
    return ndfc_buffer_finish(&out);
}
