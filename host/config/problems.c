/* Finds the section and the key that an error is about. */
#include "config/problems.h"

#include <ctype.h>

#include "config/source.h"
#include "proto/secret.h"

ndfc_value *problem_new(const char *code, const char *section, const char *key, const char *text)
{
    return NDFC_MAP({"code", ndfc_text(code)}, {"section", ndfc_text(section)},
                    {"key", ndfc_text(key)}, {"text", ndfc_text_take(secret_redact(text))},
                    {"conflict", ndfc_bool(strcmp(code, "conflict") == 0)});
}

static ndfc_value *problem_at(const char *code, const ndfc_value *change, const char *text)
{
    return problem_new(code, ndfc_get_text(change, "section"), ndfc_get_text(change, "key"), text);
}

static const ndfc_value *only_one(const ndfc_value *changes)
{
    return ndfc_count(changes) == 1 ? ndfc_at(changes, 0) : NULL;
}

/* The host's errors */

/* The line of section_fail's "FILE:LINE: ", which *text is moved past; or 0. */
static long read_line_number(const char **text, const char *file)
{
    size_t size = strlen(file);
    if (strncmp(*text, file, size) != 0 || (*text)[size] != ':')
        return 0;
    char *end = NULL;
    long line = strtol(*text + size + 1, &end, 10);
    if (line <= 0 || strncmp(end, ": ", 2) != 0)
        return 0;
    *text = end + 2;
    return line;
}

static const ini_section *section_at(const ini_document *document, long line)
{
    for (const ini_section *section = document ? document->sections : NULL; section;
         section = section->hh.next)
        for (size_t i = 0; i < section->place_count; i++)
            if (section->places[i].line == line)
                return section;
    return NULL;
}

/* A file may spell a name otherwise than the client does, so a change's spelling comes first. */
static ndfc_value *problem_at_line(const ini_document *document, const ini_section *section,
                                   long line, const ndfc_value *changes, const char *text)
{
    const ini_entry *entry = section->entries;
    while (entry && entry->place.line != line)
        entry = entry->hh.next;
    for (size_t i = 0; entry && i < ndfc_count(changes); i++) {
        const ndfc_value *change = ndfc_at(changes, i);
        if (document_section(document, ndfc_get_text(change, "section")) == section &&
            document_entry(section, ndfc_get_text(change, "key")) == entry)
            return problem_at("invalid", change, text);
    }
    return problem_new("invalid", section->name, entry ? entry->key : "", text);
}

ndfc_value *problem_of_error(const config_candidate *candidate, const ndfc_value *changes,
                             const char *text)
{
    if (candidate->refused)
        return problem_at("invalid", candidate->refused, text);
    if (!candidate->old_text)
        return problem_new("file", "", "", text);
    const char *rest = text;
    long line = read_line_number(&rest, candidate->file);
    if (!line)
        return problem_at("invalid", only_one(changes), text);
    ini_document *document =
        candidate->text ? document_parse(candidate->text, candidate->file, NULL) : NULL;
    const ini_section *section = section_at(document, line);
    ndfc_value *problem = section ? problem_at_line(document, section, line, changes, rest)
                                  : problem_new("file", "", "", text);
    document_free(document);
    return problem;
}

/* The plugins' refusals */

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Where `text` first has this as a whole word, or SIZE_MAX. */
static size_t find_word(const char *text, const char *word)
{
    for (const char *at = *word ? strstr(text, word) : NULL; at; at = strstr(at + 1, word))
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return (size_t)(at - text);
    return SIZE_MAX;
}

/* Of these {section, key}, the one that `text` names first, or NULL. */
static const ndfc_value *first_named(const ndfc_value *places, const char *text)
{
    const ndfc_value *first = NULL;
    size_t earliest = SIZE_MAX;
    for (size_t i = 0; i < ndfc_count(places); i++) {
        const char *key = ndfc_get_text(ndfc_at(places, i), "key");
        size_t at = find_word(text, strchr(key, '.') ? strchr(key, '.') + 1 : key);
        if (at < earliest) {
            earliest = at;
            first = ndfc_at(places, i);
        }
    }
    return first;
}

static bool is_or_is_below(const char *name, const char *parent)
{
    size_t size = strlen(parent);
    return strncasecmp(name, parent, size) == 0 && (!name[size] || name[size] == '.');
}

/* The changes to the plugin's own settings, and to the sections that its words name. */
static ndfc_value *suspects_among(const ndfc_value *changes, const ndfc_value *failure,
                                  const char *own_section)
{
    ndfc_value *suspects = ndfc_list();
    for (size_t i = 0; i < ndfc_count(changes); i++) {
        const ndfc_value *change = ndfc_at(changes, i);
        const char *section = ndfc_get_text(change, "section");
        char *heading = ndfc_format("[%s]", section);
        if (is_or_is_below(section, own_section) ||
            is_or_is_below(ndfc_get_text(change, "key"), ndfc_get_text(failure, "plugin")) ||
            strcasestr(ndfc_get_text(failure, "cause"), heading))
            ndfc_push(suspects, change);
        free(heading);
    }
    return suspects;
}

static ndfc_value *places_of_options(const ndfc_value *options, const char *section)
{
    ndfc_value *places = ndfc_list();
    for (size_t i = 0; i < ndfc_count(options); i++)
        ndfc_push_take(places,
                       NDFC_MAP({"section", ndfc_text(section)},
                                {"key", ndfc_share(ndfc_get(ndfc_at(options, i), "name"))}));
    return places;
}

ndfc_value *problem_of_plugin(const ndfc_value *failure, const ndfc_value *changes)
{
    const ndfc_value *manifest = ndfc_get(failure, "manifest");
    const char *cause = ndfc_get_text(failure, "cause");
    const char *text = ndfc_get_text(failure, "text");
    char *section = manifest ? plugin_section_name(manifest)
                             : ndfc_format("plugin.%s", ndfc_get_text(failure, "plugin"));
    ndfc_value *suspects = suspects_among(changes, failure, section);
    ndfc_value *options = places_of_options(ndfc_get(manifest, "options"), section);
    const ndfc_value *place = first_named(suspects, cause);
    if (!place)
        place = first_named(options, cause);
    if (!place)
        place = only_one(suspects);
    ndfc_value *problem =
        place ? problem_at("plugin", place, text) : problem_new("plugin", section, "", text);
    ndfc_set(problem, "plugin", ndfc_get(failure, "plugin"));
    ndfc_free(options);
    ndfc_free(suspects);
    free(section);
    return problem;
}
