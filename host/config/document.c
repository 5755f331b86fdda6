/* inih classifies each line as a key, a comment or a heading. It would truncate long section names
 * and values, so those are read from the text itself. A value may span several lines. */
#include "config/document.h"

#include <errno.h>
#include <stdio.h>

#include <ini.h>
#include <ndfc/text.h>

#include "proto/prefix.h"

typedef struct reader {
    ini_document *document;
    ini_section *section;
    const char *text;
    ini_place place;    /* of what inih is looking at */
    int next_line;      /* the number of the line at place.end */
    size_t indent;      /* what precedes the part of the line that inih was given */
    const char *buffer; /* inih's copy of that part */
    ndfc_error problem;
} reader;

static int count_newlines(const char *text, size_t size)
{
    int count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return count;
}

size_t document_line_end(const char *text, size_t offset)
{
    offset += strcspn(text + offset, "\r\n");
    offset += text[offset] == '\r';
    return offset + (text[offset] == '\n');
}

static char *without(const char *text, const char *unwanted)
{
    char *kept = ndfc_strdup(text);
    size_t size = 0;
    for (; *text; text++)
        if (!strchr(unwanted, *text))
            kept[size++] = *text;
    kept[size] = '\0';
    char *trimmed = ndfc_text_trim(kept);
    free(kept);
    return trimmed;
}

static char *folded_without(const char *text, const char *unwanted)
{
    char *folded = ndfc_text_fold(text);
    char *kept = without(folded, unwanted);
    free(folded);
    return kept;
}

static ini_section *find_section(const ini_document *document, const char *name)
{
    char *id = ndfc_text_fold(name);
    ini_section *section = NULL;
    HASH_FIND_STR(document->sections, id, section);
    free(id);
    return section;
}

const ini_section *document_section(const ini_document *document, const char *name)
{
    return find_section(document, name);
}

const ini_entry *document_entry(const ini_section *section, const char *key)
{
    char *id = folded_without(key, "_-");
    ini_entry *entry = NULL;
    if (section)
        HASH_FIND_STR(section->entries, id, entry);
    free(id);
    return entry;
}

const char *document_name_below(const ini_section *section, const char *parent)
{
    size_t size = strlen(parent);
    if (strncasecmp(section->name, parent, size) != 0 || section->name[size] != '.')
        return NULL;
    return section->name[size + 1] ? section->name + size + 1 : NULL;
}

static void enter_section(reader *reader, const char *name)
{
    reader->section = find_section(reader->document, name);
    if (reader->section)
        return;
    ini_section *section = ndfc_alloc(sizeof *section);
    *section = (ini_section){
        .name = ndfc_strdup(name), .id = ndfc_text_fold(name), .file = reader->document->file};
    HASH_ADD_STR(reader->document->sections, id, section);
    reader->section = section;
}

static void claim_place(reader *reader)
{
    ini_section *section = reader->section;
    size_t count = section->place_count++;
    if ((count & (count + 1)) == 0) /* full at 0, 1, 3, 7... */
        section->places = ndfc_resize(section->places, 2 * count + 1, sizeof(ini_place));
    section->places[count] = reader->place;
}

size_t document_name_size(const char *name)
{
    size_t size = 0;
    for (int depth = 0; name[size] && (name[size] != ']' || depth > 0); size++)
        depth += (name[size] == '[') - (name[size] == ']');
    return size;
}

static bool read_heading(reader *reader, const char *line)
{
    size_t size = 1 + document_name_size(line + 1);
    if (!line[size]) /* A [ in the name need not be closed. */
        size = strcspn(line, "]");
    if (!line[size] || !literal_line_ends(line + size + 1))
        return ndfc_fail(&reader->problem, "a heading is [name], alone on its line");
    if (size > DOCUMENT_MAX_HEADING)
        return ndfc_fail(&reader->problem, "a heading may have %d bytes", DOCUMENT_MAX_HEADING);
    char *spelling = ndfc_must(strndup(line + 1, size - 1));
    char *name = without(spelling, "\"");
    enter_section(reader, name);
    claim_place(reader);
    free(name);
    free(spelling);
    return true;
}

/* No-break and ideographic spaces come with text that was pasted. */
static size_t space_size(const char *at)
{
    static const char *const spaces[] = {" ", "\t", "\u00a0", "\u3000", "\ufeff"};
    for (size_t i = 0; i < NDFC_COUNT(spaces); i++)
        if (has_prefix(at, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

static size_t skip_spaces(const char *text, size_t offset)
{
    while (space_size(text + offset))
        offset += space_size(text + offset);
    return offset;
}

/* Gives inih the next line without its indentation, so that it does not take an indented key for a
 * continuation of the line above. */
static char *give_line(char *buffer, int capacity, void *stream)
{
    reader *reader = stream;
    size_t start = reader->place.end;
    if (!reader->text[start] || *reader->problem.text)
        return NULL;
    reader->place = (ini_place){reader->next_line++, start, document_line_end(reader->text, start)};
    reader->indent = skip_spaces(reader->text, start) - start;
    reader->buffer = buffer;
    snprintf(buffer, (size_t)capacity, "%.*s", (int)(reader->place.end - start - reader->indent),
             reader->text + start + reader->indent);
    return *buffer != '[' || read_heading(reader, buffer) ? buffer : NULL;
}

static bool add_entry(reader *reader, const char *key, size_t value_start)
{
    if (!*key || strlen(key) > DOCUMENT_MAX_NAME)
        return ndfc_fail(&reader->problem, "a key has 1 to %d bytes", DOCUMENT_MAX_NAME);
    if (!reader->section)
        enter_section(reader, "");
    const ini_entry *earlier = document_entry(reader->section, key);
    if (earlier)
        return ndfc_fail(&reader->problem, "%s is set twice, here and on line %d; keep one", key,
                         earlier->place.line);
    literal value = {0};
    if (!literal_read(reader->text + value_start, &value, &reader->problem))
        return ndfc_fail(&reader->problem, "in %s, %s", key, reader->problem.text);
    reader->next_line += count_newlines(reader->text + value_start, value.size);
    reader->place.end = document_line_end(reader->text, value_start + value.size);

    ini_entry *entry = ndfc_alloc(sizeof *entry);
    *entry = (ini_entry){.key = ndfc_strdup(key),
                         .id = folded_without(key, "_-"),
                         .index = HASH_COUNT(reader->section->entries),
                         .value = value,
                         .value_start = value_start,
                         .place = reader->place};
    HASH_ADD_STR(reader->section->entries, id, entry);
    claim_place(reader);
    return true;
}

static int take_pair(void *user, const char *cut_section, const char *name, const char *cut_value)
{
    (void)cut_section;
    (void)cut_value;
    reader *reader = user;
    size_t name_start = reader->place.start + reader->indent + (size_t)(name - reader->buffer);
    size_t sign = name_start + strcspn(reader->text + name_start, "=:");
    char *key = folded_without(name, "\"");
    bool added = add_entry(reader, key, skip_spaces(reader->text, sign + 1));
    free(key);
    return added;
}

static bool check_text(const char *text, size_t size, const char *file, ndfc_error *error)
{
    if (size > DOCUMENT_MAX_SIZE)
        return ndfc_fail(error, "%s: the file is over the limit of 1 MiB", file);
    size_t valid = ndfc_text_valid_size(text, size);
    return valid == size ||
           ndfc_fail(error, "%s:%d: this is not UTF-8 text; save the file as UTF-8", file,
                     count_newlines(text, valid) + 1);
}

char *document_read_text(const char *file, ndfc_error *error)
{
    FILE *stream = fopen(file, "re");
    /* Not zeroed, so that only the pages which the file fills take memory. */
    char *text = ndfc_resize(NULL, DOCUMENT_MAX_SIZE + 2, 1);
    size_t size = stream ? fread(text, 1, DOCUMENT_MAX_SIZE + 1, stream) : 0;
    text[size] = '\0';
    bool read = stream && !ferror(stream)
                    ? check_text(text, size, file, error)
                    : ndfc_fail(error, "cannot read %s: %s", file, strerror(errno));
    if (stream)
        fclose(stream);
    if (read)
        return ndfc_resize(text, size + 1, 1);
    free(text);
    return NULL;
}

ini_document *document_parse(const char *text, const char *file, ndfc_error *error)
{
    size_t size = strlen(text);
    if (!check_text(text, size, file, error))
        return NULL;
    ini_use_stack = false;
    ini_max_line = ini_initial_alloc = (int)size + 3;
    ini_allow_inline_comments = false;
    ini_allow_multiline = false;
    ini_stop_on_first_error = true;

    ini_document *document = ndfc_alloc(sizeof *document);
    document->file = ndfc_strdup(file);
    reader reader = {.document = document, .text = text, .next_line = 1};
    if (ini_parse_stream(give_line, &reader, take_pair, &reader) && !*reader.problem.text)
        ndfc_fail(&reader.problem, "expected `key = value`, a [heading] or a # comment; a value of "
                                   "several lines goes in \"\"\"triple quotes\"\"\"");
    if (!*reader.problem.text)
        return document;
    ndfc_fail(error, "%s:%d: %s", file, reader.place.line, reader.problem.text);
    document_free(document);
    return NULL;
}

static void section_free(ini_section *section)
{
    ini_entry *entry = section->entries;
    HASH_CLEAR(hh, section->entries);
    while (entry) {
        ini_entry *next = entry->hh.next;
        free(entry->key);
        free(entry->id);
        free(entry->value.text);
        free(entry);
        entry = next;
    }
    free(section->places);
    free(section->name);
    free(section->id);
    free(section);
}

void document_free(ini_document *document)
{
    if (!document)
        return;
    ini_section *section = document->sections;
    HASH_CLEAR(hh, document->sections);
    while (section) {
        ini_section *next = section->hh.next;
        section_free(section);
        section = next;
    }
    free(document->file);
    free(document);
}
