/* Every setting of the host, once: its name, type, default, range, help and place in a struct. */
#ifndef HOST_CONFIG_TABLE_H
#define HOST_CONFIG_TABLE_H

#include "config/document.h"

typedef enum setting_type {
    SETTING_BOOL,
    SETTING_INT,
    SETTING_FLOAT,
    SETTING_TEXT,
    SETTING_WORD, /* a text with no spaces */
    SETTING_LIST,
    SETTING_NUMBERS,
} setting_type;

typedef struct setting {
    const char *name;
    setting_type type;
    const char *fallback; /* the default, spelled as in a file; NULL for none */
    ptrdiff_t offset;     /* of its field; -1 where config.c derives the field from the value */
    const char *help;
    double least;
    double greatest;
    const char *choices;
} setting;

typedef struct section_kind {
    const char *name;
    const setting *settings; /* ends with a NULL name */
    const char *pattern;     /* "model.TASK", for a kind that a file may have many of */
} section_kind;

extern const section_kind section_kinds[]; /* ends with a NULL name */

/* The kind of the section with this name, or NULL for one that is not the host's. */
const section_kind *table_kind(const char *section);

ndfc_value *table_options(const section_kind *kind); /* as `option` records */

/* Points the fields of `target` at the checked `values`. */
void table_store(const section_kind *kind, const ndfc_value *values, void *target);

#endif
