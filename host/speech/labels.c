#include "speech/labels.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "speech/scan.h"

enum {
    MAX_DIGITS = 9
};

size_t label_bare_size(const char *at, int64_t *number)
{
    size_t digits = *at == '@' ? strspn(at + 1, "0123456789") : 0;
    if (!digits || digits > MAX_DIGITS)
        return 0;
    if (number)
        *number = strtoll(at + 1, NULL, 10);
    return 1 + digits;
}

size_t label_size(const char *at, int64_t *number)
{
    size_t opener = starts_with_any(at, (const char *[]){"[", "\\[", "【", NULL});
    size_t bare = opener ? label_bare_size(at + opener, number) : 0;
    size_t closer =
        bare ? starts_with_any(at + opener + bare, (const char *[]){"]", "\\]", "】", NULL}) : 0;
    return closer ? opener + bare + closer : 0;
}

int64_t label_in(const char *text)
{
    int64_t number = 0;
    for (; *text; text++)
        if (label_size(text, &number))
            return number;
    return 0;
}

const char *label_before(const char *text, const char *end, int64_t *number)
{
    const char *at = memrchr(text, '@', (size_t)(end - text));
    if (!at || at + label_bare_size(at, NULL) != end)
        return end;
    label_bare_size(at, number);
    return at;
}

/* The size of an `@3` that is not the start of more, as in `@3rd`, `@3.50` and `@163.com`. */
static size_t whole_size(const char *at, int64_t *number)
{
    size_t size = label_bare_size(at, number);
    const char *next = at + size;
    bool goes_on = is_word_byte(*next) || (*next == '.' && islower((unsigned char)next[1])) ||
                   (ispunct((unsigned char)*next) && isdigit((unsigned char)next[1]));
    return goes_on ? 0 : size;
}

/* `Cy@3` has a label, since Cy is that person's name or was. `pkg@3` is a version. */
static bool follows_name(const char *text, const char *at, size_t size, const char *name,
                         const char *heads)
{
    const char *start = at;
    while (start > text && is_word_byte(start[-1]))
        start--;
    char *word = ndfc_format("%.*s", (int)(at - start), start);
    char *labelled = ndfc_format("%s%.*s", word, (int)size, at);
    bool follows =
        holds_word(name, word, is_word_byte) || holds_word(heads, labelled, is_word_byte);
    free(labelled);
    free(word);
    return follows;
}

/* Models write a label by itself too. But `@3 pm` is nobody. */
static size_t lone_size(const char *at, int64_t *number)
{
    size_t size = whole_size(at, number);
    size_t hour = starts_with_any(at + size, (const char *[]){" am", " pm", NULL});
    return hour && !is_word_byte(at[size + hour]) ? 0 : size;
}

static bool ends_with(const ndfc_buffer *kept, size_t size, const char *end)
{
    return size >= strlen(end) && memcmp(kept->data + size - strlen(end), end, strlen(end)) == 0;
}

/* Takes back the space or the bracket that led up to a label, as in `Ann ([@3])`. Returns where the
 * text goes on, or NULL if the name does not stand before them. */
static const char *after_name(ndfc_buffer *kept, const char *name, const char *next)
{
    size_t closer = starts_with_any(next, (const char *[]){")", "）", NULL});
    const char *opener = *next == ')' ? "(" : "（";
    closer = closer && ends_with(kept, kept->size, opener) ? closer : 0;
    size_t size = kept->size - (closer ? strlen(opener) : 0);
    size -= ends_with(kept, size, " ");
    if (!size || (*name && !ends_with(kept, size, name)))
        return NULL;
    kept->size = size;
    kept->data[size] = '\0';
    return next + closer;
}

/* Deals with the label that ends at `next`, and returns where the text goes on. */
static const char *put_name(ndfc_buffer *kept, const char *name, const char *next)
{
    const char *word = after_blanks(next);
    size_t size = starts_with(word, name);
    if (size && !(is_word_byte(word[size]) && is_word_byte(word[size - 1])))
        return word;
    const char *rest = after_name(kept, name, next);
    if (!rest)
        ndfc_buffer_add_text(kept, name);
    return rest ? rest : next;
}

char *labels_to_names(const char *text, const char *heads, label_namer *name_of,
                      const void *context)
{
    ndfc_buffer kept = {0};
    const char *code_end = text;
    for (const char *at = text; *at;) {
        int64_t number = 0;
        if (*at == '`' && at >= code_end)
            code_end = at + quoted_size(text, at);
        size_t bracketed = label_size(at, &number);
        bool is_joined = *at == '@' && at > text && is_word_byte(at[-1]);
        size_t size = is_joined ? whole_size(at, &number) : bracketed;
        size = size || at < code_end ? size : lone_size(at, &number);
        char *name = size ? name_of(context, number) : NULL;
        if (name && is_joined && follows_name(text, at, size, name, heads))
            at += size;
        else if (bracketed || (name && !is_joined))
            at = put_name(&kept, name ? name : "", at + size);
        else
            ndfc_buffer_add(&kept, at++, 1);
        free(name);
    }
    char *named = ndfc_text_trim(kept.size ? kept.data : "");
    free(kept.data);
    return named;
}
