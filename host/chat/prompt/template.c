#include "chat/prompt/template.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

ndfc_value *template_params_take(const run *run, const char *name, bool has_tools,
                                 ndfc_value *values)
{
    return NDFC_MAP({FIELD_NAME, ndfc_text(name)}, {FIELD_PERSONA, ndfc_text(run->subject.persona)},
                    {FIELD_HAS_TOOLS, ndfc_bool(has_tools)},
                    {FIELD_TEMPLATE, ndfc_text(chat_phrase(run->chat, name))},
                    {FIELD_VALUES, values});
}

char *template_as_notes(const chat *chat, const char *text)
{
    const char *mark = chat_phrase(chat, "note_mark");
    ndfc_buffer notes = {0};
    for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
        size_t size = strcspn(text, "\r\n");
        ndfc_buffer_printf(&notes, "%s%s%s%.*s", notes.size ? "\n" : "", mark, *mark ? " " : "",
                           (int)size, text);
        text += size;
    }
    return ndfc_buffer_finish(&notes);
}

/* Closes the gaps that empty values leave. */
static char *tidied(const char *text)
{
    ndfc_buffer out = {0};
    text += strspn(text, "\n");
    for (const char *gap = strstr(text, "\n\n\n"); gap; gap = strstr(text, "\n\n\n")) {
        ndfc_buffer_add(&out, text, (size_t)(gap - text) + 2);
        text = gap + strspn(gap, "\n");
    }
    ndfc_buffer_add_text(&out, text);
    while (out.size && out.data[out.size - 1] == '\n')
        out.data[--out.size] = '\0';
    return ndfc_buffer_finish(&out);
}

char *template_render(const seam *seam, const ndfc_value *values)
{
    char *text = ndfc_render(ndfc_get_text(seam->params, FIELD_TEMPLATE), values);
    char *tidy = tidied(text);
    free(text);
    return tidy;
}

char *template_without(const char *text, const char *piece)
{
    const char *found = *piece ? strstr(text, piece) : NULL;
    if (!found)
        return ndfc_strdup(text);
    char *rest = ndfc_format("%.*s%s", (int)(found - text), text, found + strlen(piece));
    char *tidy = tidied(rest);
    free(rest);
    return tidy;
}
