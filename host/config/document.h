/* An ini file as sections of keys, each with its line and its place in the text. Section names
 * match in any letter case. Keys do too, and with or without `_` and `-`, so that `silentChance` is
 * `silent_chance`. */
#ifndef HOST_CONFIG_DOCUMENT_H
#define HOST_CONFIG_DOCUMENT_H

#include <uthash.h>

#include "config/literal.h"

enum {
    DOCUMENT_MAX_SIZE = 1 << 20,
    DOCUMENT_MAX_NAME = 200,
    DOCUMENT_MAX_HEADING = 600, /* It may hold a whole stream id. */
};

/* Whole lines of the text, with their last line ending. */
typedef struct ini_place {
    int line;
    size_t start;
    size_t end;
} ini_place;

typedef struct ini_entry {
    char *key; /* in lower case */
    char *id;
    size_t index; /* among the keys of its section */
    literal value;
    size_t value_start;
    ini_place place;
    UT_hash_handle hh; /* hh.next is the next in the file */
} ini_entry;

typedef struct ini_section {
    char *name; /* as written; "" for the keys above the first heading */
    char *id;   /* in lower case */
    const char *file;
    ini_place *places; /* of its headings, which may be several, and its keys, in order */
    size_t place_count;
    ini_entry *entries;
    UT_hash_handle hh;
} ini_section;

typedef struct ini_document {
    char *file;
    ini_section *sections;
} ini_document;

/* The text of a file that is UTF-8 and within the size limit. */
char *document_read_text(const char *file, ndfc_error *error);

/* Where the line after the one at `offset` starts. */
size_t document_line_end(const char *text, size_t offset);

/* The size of the heading's name that starts here: up to the first ] that closes no [ of the
 * name's own, or else to the end of the text. */
size_t document_name_size(const char *name);

ini_document *document_parse(const char *text, const char *file, ndfc_error *error);
void document_free(ini_document *document);

/* Each gives NULL where there is none. `section` may be NULL. */
const ini_section *document_section(const ini_document *document, const char *name);
const ini_entry *document_entry(const ini_section *section, const char *key);

/* For [PARENT.NAME], NAME as written; NULL for any other section. */
const char *document_name_below(const ini_section *section, const char *parent);

#endif
