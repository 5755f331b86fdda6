/* The tables generated from schema.toml, and the checks that they drive. */
#ifndef PROTO_SCHEMA_H
#define PROTO_SCHEMA_H

#include <ndfc/value.h>

#include "proto/schema_ids.h"

typedef enum schema_kind {
    SCHEMA_ANY,
    SCHEMA_BOOL,
    SCHEMA_INT,
    SCHEMA_FLOAT,
    SCHEMA_TEXT,
    SCHEMA_BYTES,
    SCHEMA_MAP,
    SCHEMA_ENUM,
    SCHEMA_RECORD,
} schema_kind;

typedef struct schema_field {
    const char *name;
    schema_kind kind; /* of the items, for a list */
    const char *const *choices;
    const struct schema_shape *record;
    bool list;
    bool writable;
    bool optional;
} schema_field;

/* A record, an event or a method. */
typedef struct schema_shape {
    const char *name;       /* as on the wire */
    const char *short_name; /* without the prefix */
    const schema_field *fields;
    size_t count;
    bool effects; /* a call that may have arrived is never repeated */
    bool direct;  /* goes to one plugin, which need not subscribe */
} schema_shape;

/* Each table ends with a NULL name. */
extern const schema_shape schema_events[];  /* by event_id */
extern const schema_shape schema_records[]; /* by record_id */
extern const schema_shape schema_methods[];
extern const schema_shape schema_common; /* the fields that every event has */

event_id schema_event(const char *name); /* with or without its prefix; else EVENT_NONE */
const schema_shape *schema_method(const char *name);
const schema_field *schema_field_of(const schema_shape *shape, const char *name);
ndfc_value *schema_field_names(const schema_shape *shape); /* a list */

/* Calls `found` for each key of `value`, and of the records within it, that is not a field of its
 * shape. `value` need not have passed schema_check. */
typedef void schema_unknown_key(void *context, const schema_shape *shape, const char *key);
void schema_find_unknown_keys(const schema_shape *shape, const ndfc_value *value,
                              schema_unknown_key *found, void *context);

/* In these checks `error` must not be NULL. */

/* Checks a record or a method's params. Unknown keys are ignored. */
bool schema_check(const schema_shape *shape, const ndfc_value *value, ndfc_error *error);

/* Checks a handler's `set`: every key must be a writable field, with a value of its type. */
bool schema_check_set(event_id event, const ndfc_value *set, ndfc_error *error);

/* Checks a whole reply to an event, its `set` included. A reply of {"error"} is well formed. */
bool schema_check_reply(event_id event, const ndfc_value *reply, ndfc_error *error);

bool schema_is_tool_name(const char *name);
bool schema_is_action(const char *name); /* one of the host's own, which no plugin may offer */

#endif
