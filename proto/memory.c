#include <ndfc/memory.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

void *ndfc_must(void *pointer)
{
    if (!pointer) {
        fputs("ndfc: out of memory\n", stderr);
        abort();
    }
    return pointer;
}

void *ndfc_alloc(size_t size)
{
    return ndfc_must(calloc(1, size ? size : 1));
}

void *ndfc_resize(void *array, size_t count, size_t item_size)
{
    return ndfc_must(reallocarray(array, count ? count : 1, item_size));
}

char *ndfc_strdup(const char *text)
{
    return text ? ndfc_must(strdup(text)) : NULL;
}

char *ndfc_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return ndfc_must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *ndfc_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void ndfc_assign(char **slot, const char *text)
{
    char *copy = ndfc_strdup(text);
    free(*slot);
    *slot = copy;
}

bool ndfc_fail(ndfc_error *error, const char *format, ...)
{
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    size_t size = ndfc_text_fit(text, sizeof error->text - 1);
    memcpy(error->text, text, size);
    error->text[size] = '\0';
    free(text);
    return false;
}
