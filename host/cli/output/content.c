#include "cli/output/content.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "cli/output/display.h"

enum {
    QUOTE_COLUMNS = 40,
    NAME_COLUMNS = 40,
    TEXT_COLUMNS = 60,
};

static void join_take(ndfc_buffer *words, const char *separator, char *text)
{
    ndfc_buffer_join(words, separator, text);
    free(text);
}

char *content_attachment(const ndfc_value *attachment)
{
    const char *text = ndfc_get_text(attachment, "text");
    ndfc_buffer words = {0};
    ndfc_buffer_printf(&words, "[%s", ndfc_get_text(attachment, "kind"));
    join_take(&words, " ", display_excerpt(ndfc_get_text(attachment, "name"), NAME_COLUMNS));
    if (!ndfc_is(attachment, "name", text))
        join_take(&words, ": ", display_excerpt(text, TEXT_COLUMNS));
    ndfc_buffer_add_text(&words, "]");
    return ndfc_buffer_finish(&words);
}

static void add_body(ndfc_buffer *words, const ndfc_value *message)
{
    const ndfc_value *attachments = ndfc_get(message, "attachments");
    for (size_t i = 0; i < ndfc_count(ndfc_get(message, "images")); i++)
        ndfc_buffer_join(words, " ", "[image]");
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        join_take(words, " ", content_attachment(ndfc_at(attachments, i)));
    ndfc_buffer_join(words, " ", ndfc_get_text(message, "text"));
}

static void add_quote(ndfc_buffer *words, const ndfc_value *quoted)
{
    ndfc_buffer body = {0};
    add_body(&body, quoted);
    char *name = display_excerpt(display_sender(quoted), NAME_COLUMNS);
    char *start = display_excerpt(body.size ? body.data : "", QUOTE_COLUMNS);
    ndfc_buffer_printf(words, "(to %s%s\"%s\")", name, *name ? ": " : "", start);
    free(start);
    free(name);
    free(body.data);
}

char *content_words(const ndfc_value *message)
{
    ndfc_buffer words = {0};
    if (ndfc_get(message, "quoted"))
        add_quote(&words, ndfc_get(message, "quoted"));
    add_body(&words, message);
    return ndfc_buffer_finish(&words);
}
