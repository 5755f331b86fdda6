#include "chat/outbox/file_name.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/media.h>
#include <ndfc/text.h>
#include <utf8proc.h>

#include "proto/secret.h"

enum {
    MAX_STEM_SIZE = 120,
    MAX_ENDING_SIZE = 8,
};

/* A character that turns the writing around could make "gnp.exe" read as a picture's name. */
static bool is_unsafe(int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
           (point < 0x80 && strchr(":*?\"<>|", point));
}

static char *last_component(const char *given)
{
    char *path = secret_redact(given);
    const char *next = path + strlen(path);
    while (next > path && !strchr("/\\", next[-1]))
        next--;
    ndfc_buffer safe = {0};
    while (*next) {
        int32_t point = 0;
        size_t size = (size_t)utf8proc_iterate((const uint8_t *)next, -1, &point);
        ndfc_buffer_add(&safe, is_unsafe(point) ? "_" : next, is_unsafe(point) ? 1 : size);
        next += size;
    }
    char *name = ndfc_text_trim(safe.size ? safe.data : "");
    free(safe.data);
    free(path);
    return name;
}

static char *shortened(const char *name)
{
    const char *ending = strrchr(name, '.');
    if (!ending || strlen(ending) > MAX_ENDING_SIZE)
        ending = name + strlen(name);
    size_t stem = (size_t)(ending - name);
    stem = ndfc_text_fit(name, stem < MAX_STEM_SIZE ? stem : MAX_STEM_SIZE);
    return ndfc_format("%.*s%s", (int)stem, name, ending);
}

char *file_name_for(const char *given, const char *kind, const file_head *head)
{
    char *name = last_component(given);
    bool is_blank = !name[strspn(name, ". ")];
    char *fit =
        is_blank ? ndfc_format("%s%s", kind, ndfc_media_of(head->bytes, sizeof head->bytes).ending)
                 : shortened(name);
    free(name);
    return fit;
}
