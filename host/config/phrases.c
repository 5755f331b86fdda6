/* Prompts and word lists: the shipped file is read first, and the operator's overrides it key by
 * key. */
#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "config/source.h"

static void add_phrases(ndfc_value *phrases, const ini_section *section, ndfc_value *warnings)
{
    ndfc_value *shipped = ndfc_list();
    for (size_t i = 0; i < ndfc_count(phrases); i++)
        ndfc_push_take(shipped, ndfc_text(ndfc_key_at(phrases, i)));
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next) {
        if (!ndfc_count(shipped))
            ndfc_append_take(phrases, entry->key, strlen(entry->key), ndfc_text(entry->value.text));
        else if (ndfc_has(phrases, entry->key))
            ndfc_set_take(phrases, entry->key, ndfc_text(entry->value.text));
        else
            section_warn_unknown(section, entry, shipped, warnings);
    }
    ndfc_free(shipped);
}

static bool add_file(ndfc_value *phrases, const char *file, ndfc_value *warnings, ndfc_error *error)
{
    if (access(file, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return true;
    char *text = document_read_text(file, error);
    ini_document *document = text ? document_parse(text, file, error) : NULL;
    free(text);
    if (!document)
        return false;
    for (const ini_section *section = document->sections; section; section = section->hh.next) {
        if (*section->name)
            section_warn(section, NULL, warnings, "phrases have no headings, so [%s] is ignored",
                         section->name);
        else
            add_phrases(phrases, section, warnings);
    }
    document_free(document);
    return true;
}

ndfc_value *phrases_read(const config *config, const char *language, const char *name,
                         ndfc_value *warnings, ndfc_error *error)
{
    char *config_file = ndfc_strdup(config->file);
    const char *folders[] = {config->source->data_dir, *config_file ? dirname(config_file) : ""};
    ndfc_value *phrases = ndfc_map();
    for (size_t i = 0; phrases && i < NDFC_COUNT(folders); i++) {
        char *file = ndfc_format("%s/prompts/%s/%s.ini", folders[i], language, name);
        if (*folders[i] && !add_file(phrases, file, warnings, error))
            ndfc_replace_take(&phrases, NULL);
        free(file);
    }
    free(config_file);
    return phrases;
}
