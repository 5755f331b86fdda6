#include "config/edit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ndfc/text.h>

#include "config/document.h"
#include "proto/prefix.h"

static bool is_name(const char *name, size_t limit, const char *forbidden)
{
    char *trimmed = ndfc_text_trim(name);
    bool plain = *name && !strcmp(trimmed, name) && strlen(name) < limit && !strstr(name, "\ufeff");
    free(trimmed);
    for (const char *at = name; plain && *at; at++)
        plain = (unsigned char)*at >= ' ' && !strchr(forbidden, *at);
    return plain;
}

/* Brackets may stand in pairs, as they do in a pattern. */
static bool is_heading(const char *name)
{
    char *closed = ndfc_format("%s]", name);
    bool is_whole = document_name_size(closed) == strlen(name);
    free(closed);
    return is_whole && is_name(name, DOCUMENT_MAX_HEADING, "\"");
}

static bool check_change(const ndfc_value *change, ndfc_error *error)
{
    const ndfc_value *value = ndfc_get(change, "value");
    if (!is_heading(ndfc_get_text(change, "section")))
        return ndfc_fail(error, "a change needs a section: a name on one line, with no \" and no [ "
                                "or ] that lacks the other");
    if ((value || ndfc_get(change, "key")) &&
        !is_name(ndfc_get_text(change, "key"), DOCUMENT_MAX_NAME, "[]\"=:#; "))
        return ndfc_fail(error, "a change needs a key: one word, with no [ ] \" = : # or ;");
    return ndfc_type_of(value) != NDFC_TYPE_BYTES || ndfc_fail(error, "a value cannot be bytes");
}

static const char *newline_of(const char *text)
{
    text += strcspn(text, "\r\n");
    if (*text != '\r')
        return "\n";
    return text[1] == '\n' ? "\r\n" : "\r";
}

static char *replace_span(const char *text, size_t start, size_t end, const char *middle)
{
    return ndfc_format("%.*s%s%s", (int)start, text, middle, text + end);
}

static char *replace_value(const char *text, const ini_entry *entry, const char *spelling)
{
    size_t start = entry->value_start;
    size_t end = start + entry->value.size;
    /* If the old value was empty, the new one needs a space after the `=` and before a comment. */
    char *spaced = ndfc_format("%s%s%s", start == end && text[start - 1] == '=' ? " " : "",
                               spelling, text[end] == '#' || text[end] == ';' ? " " : "");
    char *edited = replace_span(text, start, end, spaced);
    free(spaced);
    return edited;
}

/* The end of a line `#key = ...` among the comments and empty lines from `at` on, or 0. */
static size_t after_sample(const char *text, size_t at, const char *key)
{
    while (text[at] && literal_line_ends(text + at)) {
        const char *word = text + at + strspn(text + at, "#; \t");
        if (*word == '[')
            break;
        at = document_line_end(text, at);
        if (after_prefix(after_prefix_in_any_case(word, key), " ="))
            return at;
    }
    return 0;
}

/* Where a new key goes: below the commented-out sample of it, or else below the section's last key,
 * or else below the heading. */
static size_t place_for(const char *text, const ini_section *section, const char *key)
{
    size_t at = section->places[0].end;
    size_t sample = after_sample(text, at, key);
    for (const ini_entry *entry = section->entries; entry && !sample; entry = entry->hh.next) {
        at = entry->place.end;
        sample = after_sample(text, at, key);
    }
    return sample ? sample : at;
}

static char *add_key(const char *text, const ini_section *section, const ndfc_value *change,
                     const char *spelling)
{
    const char *newline = newline_of(text);
    size_t at = section ? place_for(text, section, ndfc_get_text(change, "key")) : strlen(text);
    ndfc_buffer lines = {0};
    if (at && !strchr("\r\n", text[at - 1]))
        ndfc_buffer_add_text(&lines, newline);
    if (!section)
        ndfc_buffer_printf(&lines, "%s[%s]%s", at ? newline : "", ndfc_get_text(change, "section"),
                           newline);
    ndfc_buffer_printf(&lines, "%s = %s%s", ndfc_get_text(change, "key"), spelling, newline);
    char *edited = replace_span(text, at, at, lines.data);
    free(lines.data);
    return edited;
}

/* The section's comments stay, since they may be about what follows. */
static char *remove_section(const char *text, const ini_section *section)
{
    ndfc_buffer kept = {0};
    size_t at = 0;
    for (size_t i = 0; i < section->place_count; i++) {
        ndfc_buffer_add(&kept, text + at, section->places[i].start - at);
        at = section->places[i].end;
    }
    ndfc_buffer_add_text(&kept, text + at);
    return ndfc_buffer_finish(&kept);
}

static char *apply(const char *text, const ini_document *document, const ndfc_value *change)
{
    const ini_section *section = document_section(document, ndfc_get_text(change, "section"));
    const ini_entry *entry = document_entry(section, ndfc_get_text(change, "key"));
    const ndfc_value *value = ndfc_get(change, "value");
    if (section && !ndfc_get(change, "key"))
        return remove_section(text, section);
    if (!value)
        return entry ? replace_span(text, entry->place.start, entry->place.end, "")
                     : ndfc_strdup(text);
    char *spelling = literal_write(value, newline_of(text));
    char *edited =
        entry ? replace_value(text, entry, spelling) : add_key(text, section, change, spelling);
    free(spelling);
    return edited;
}

char *config_edit_text(const char *text, const char *file, const ndfc_value *changes,
                       ndfc_error *error)
{
    if (ndfc_count(changes) > CONFIG_MAX_CHANGES) {
        ndfc_fail(error, "at most %d settings can be changed at once", CONFIG_MAX_CHANGES);
        return NULL;
    }
    char *current = ndfc_strdup(text);
    for (size_t i = 0; current && i < ndfc_count(changes); i++) {
        const ndfc_value *change = ndfc_at(changes, i);
        ini_document *document =
            check_change(change, error) ? document_parse(current, file, error) : NULL;
        char *edited = document ? apply(current, document, change) : NULL;
        document_free(document);
        free(current);
        current = edited;
    }
    return current;
}

char *config_edit(const char *file, const ndfc_value *changes, ndfc_error *error)
{
    char *text = document_read_text(file, error);
    char *edited = text ? config_edit_text(text, file, changes, error) : NULL;
    free(text);
    return edited;
}

static bool write_and_close(int descriptor, const char *text, const char *like)
{
    FILE *stream = ndfc_must(fdopen(descriptor, "w"));
    struct stat old;
    bool written = (stat(like, &old) != 0 || fchmod(descriptor, old.st_mode & 0777) == 0) &&
                   fputs(text, stream) >= 0 && fflush(stream) == 0 && fsync(descriptor) == 0;
    return fclose(stream) == 0 && written;
}

bool config_save(const char *file, const char *text, ndfc_error *error)
{
    char *resolved = realpath(file, NULL);
    const char *target = resolved ? resolved : file;
    char *temporary = ndfc_format("%s.XXXXXX", target);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    bool saved =
        descriptor >= 0 && write_and_close(descriptor, text, target) && !rename(temporary, target);
    if (!saved)
        ndfc_fail(error, "cannot write %s: %s", file, strerror(errno));
    if (!saved && descriptor >= 0)
        unlink(temporary);
    free(temporary);
    free(resolved);
    return saved;
}

ndfc_value *config_change_take(const char *section, const char *key, ndfc_value *value)
{
    return NDFC_MAP({"section", ndfc_text(section)}, {"key", ndfc_text(key)}, {"value", value});
}
