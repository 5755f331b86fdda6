/* Filling in a prompt's template. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "chat/steps.h"

ndfc_value *prompt_params_take(const turn *turn, const char *name, ndfc_value *values)
{
    return NDFC_MAP({"name", ndfc_text(name)}, {"persona", ndfc_text(turn->persona)},
                    {"template", ndfc_text(chat_phrase(turn->chat, name))}, {"values", values});
}

/* Closes the gaps that empty values leave. */
char *prompt_tidy(const char *text)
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

char *prompt_render(const seam *seam)
{
    char *text =
        ndfc_render(ndfc_get_text(seam->params, "template"), ndfc_get(seam->params, "values"));
    char *tidy = prompt_tidy(text);
    free(text);
    return tidy;
}

char *prompt_without(const char *text, const char *piece)
{
    const char *found = *piece ? strstr(text, piece) : NULL;
    if (!found)
        return ndfc_strdup(text);
    char *rest = ndfc_format("%.*s%s", (int)(found - text), text, found + strlen(piece));
    char *tidy = prompt_tidy(rest);
    free(rest);
    return tidy;
}
