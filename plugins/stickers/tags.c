#include "plugins/stickers/tags.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>
#include <uthash.h>

#include "plugins/stickers/meanings.h"

struct tags {
    char *path; /* folded */
    ndfc_value *meanings;
    bool is_used;
    UT_hash_handle hh;
};

static void add_file(tags **all, const char *path, const char *words)
{
    char *key = ndfc_text_fold(path);
    tags *file = NULL;
    HASH_FIND_STR(*all, key, file);
    if (!file) {
        file = ndfc_alloc(sizeof *file);
        *file = (tags){ndfc_strdup(key), ndfc_list()};
        HASH_ADD_STR(*all, path, file);
    }
    meanings_add_words(file->meanings, words);
    free(key);
}

/* The line is folded, so a full-width colon is a plain one and a byte order mark is gone. */
static bool add_line(tags **all, const char *folder, char *line)
{
    char *words = line;
    char *name = ndfc_text_trim(strsep(&words, ":=\t"));
    bool is_remark = *name == '#' || (!*name && !words);
    if (!is_remark && words && *name) {
        for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\'))
            *slash = '/';
        char *path = ndfc_format("%s%s", folder, name);
        add_file(all, path, words);
        free(path);
    }
    bool is_sound = is_remark || (words && *name);
    free(name);
    return is_sound;
}

size_t tags_add(tags **all, const char *folder, const char *text, size_t size)
{
    size_t first_bad = 0;
    const char *end = text + size;
    for (size_t number = 1; text < end; number++) {
        size_t line_size = 0;
        while (text + line_size < end && text[line_size] != '\n' && text[line_size] != '\r')
            line_size++;
        char *line = ndfc_text_repair(text, line_size);
        char *folded = ndfc_text_fold(line);
        char *trimmed = ndfc_text_trim(folded);
        bool is_text = ndfc_text_valid_size(text, line_size) == line_size;
        if (!(is_text && add_line(all, folder, trimmed)) && !first_bad)
            first_bad = number;
        free(trimmed);
        free(folded);
        free(line);
        text += line_size;
        text += text < end && *text == '\r';
        text += text < end && *text == '\n';
    }
    return first_bad;
}

const ndfc_value *tags_find(tags *all, const char *path)
{
    char *key = ndfc_text_fold(path);
    const char *ending = strrchr(key, '.');
    tags *file = NULL;
    HASH_FIND_STR(all, key, file);
    if (!file && ending)
        HASH_FIND(hh, all, key, (size_t)(ending - key), file);
    free(key);
    if (!file)
        return NULL;
    file->is_used = true;
    return file->meanings;
}

ndfc_value *tags_finish_take(tags *all)
{
    ndfc_value *unused = ndfc_list();
    tags *next = all;
    HASH_CLEAR(hh, all);
    while (next) {
        tags *file = next;
        if (!file->is_used)
            ndfc_push_take(unused, ndfc_text(file->path));
        next = file->hh.next;
        ndfc_free(file->meanings);
        free(file->path);
        free(file);
    }
    return unused;
}
