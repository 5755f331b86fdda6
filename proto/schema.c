#include "proto/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/codec.h"

enum {
    TOOL_NAME_MAX = 64,
    /* What a plugin gives is stored and sent on inside other maps, and must still fit the wire. */
    FREE_FORM_MAX_DEPTH = CODEC_MAX_DEPTH - 12,
};

event_id schema_event(const char *name)
{
    for (int event = EVENT_NONE + 1; event < EVENT_LIMIT; event++) {
        const schema_shape *shape = &schema_events[event];
        if (strcmp(shape->name, name) == 0 || strcmp(shape->short_name, name) == 0)
            return (event_id)event;
    }
    return EVENT_NONE;
}

const schema_shape *schema_method(const char *name)
{
    for (const schema_shape *method = schema_methods; method->name; method++)
        if (strcmp(method->name, name) == 0)
            return method;
    return NULL;
}

const schema_field *schema_field_of(const schema_shape *shape, const char *name)
{
    for (size_t i = 0; i < shape->count; i++)
        if (strcmp(shape->fields[i].name, name) == 0)
            return &shape->fields[i];
    return NULL;
}

ndfc_value *schema_field_names(const schema_shape *shape)
{
    ndfc_value *names = ndfc_list();
    for (size_t i = 0; i < shape->count; i++)
        ndfc_push_take(names, ndfc_text(shape->fields[i].name));
    return names;
}

void schema_find_unknown_keys(const schema_shape *shape, const ndfc_value *value,
                              schema_unknown_key *found, void *context)
{
    for (size_t i = 0; ndfc_type_of(value) == NDFC_TYPE_MAP && i < ndfc_count(value); i++) {
        const schema_field *field = schema_field_of(shape, ndfc_key_at(value, i));
        const ndfc_value *inner = ndfc_at(value, i);
        if (!field)
            found(context, shape, ndfc_key_at(value, i));
        else if (field->record && !field->list)
            schema_find_unknown_keys(field->record, inner, found, context);
        else if (field->record)
            for (size_t j = 0; j < ndfc_count(inner); j++)
                schema_find_unknown_keys(field->record, ndfc_at(inner, j), found, context);
    }
}

static bool expect(const ndfc_value *value, ndfc_type type, ndfc_error *error)
{
    return ndfc_type_of(value) == type ||
           ndfc_fail(error, " must be %s, not %s", ndfc_type_name(type),
                     ndfc_type_name(ndfc_type_of(value)));
}

static bool check_depth(const ndfc_value *value, ndfc_error *error)
{
    return codec_depth(value) <= FREE_FORM_MAX_DEPTH ||
           ndfc_fail(error, " is nested over %d deep", FREE_FORM_MAX_DEPTH);
}

static bool check_choice(const schema_field *field, const ndfc_value *value, ndfc_error *error)
{
    for (const char *const *choice = field->choices; *choice; choice++)
        if (strcmp(*choice, ndfc_as_text(value)) == 0)
            return true;
    ndfc_buffer allowed = {0};
    for (const char *const *choice = field->choices; *choice; choice++)
        ndfc_buffer_join(&allowed, ", ", *choice);
    ndfc_fail(error, " must be one of %s", allowed.data);
    free(allowed.data);
    return false;
}

static bool check_fields(const schema_shape *shape, const ndfc_value *value, ndfc_error *error);

/* These leave the end of a sentence in `error`; each caller puts its part of the path in front. */
static bool check_item(const schema_field *field, const ndfc_value *value, ndfc_error *error)
{
    switch (field->kind) {
    case SCHEMA_ANY:
        break;
    case SCHEMA_BOOL:
        return expect(value, NDFC_TYPE_BOOL, error);
    case SCHEMA_INT:
        return expect(value, NDFC_TYPE_INT, error);
    case SCHEMA_FLOAT:
        if (!isfinite(ndfc_as_float(value)))
            return ndfc_fail(error, " must be a finite number");
        return ndfc_type_of(value) == NDFC_TYPE_INT || expect(value, NDFC_TYPE_FLOAT, error);
    case SCHEMA_TEXT:
        return expect(value, NDFC_TYPE_TEXT, error);
    case SCHEMA_BYTES:
        return expect(value, NDFC_TYPE_BYTES, error);
    case SCHEMA_MAP:
        return expect(value, NDFC_TYPE_MAP, error) && check_depth(value, error);
    case SCHEMA_ENUM:
        return check_choice(field, value, error);
    case SCHEMA_RECORD:
        return expect(value, NDFC_TYPE_MAP, error) && check_depth(value, error) &&
               (check_fields(field->record, value, error) || ndfc_fail(error, ".%s", error->text));
    }
    return check_depth(value, error);
}

static bool check_field(const schema_field *field, const ndfc_value *value, ndfc_error *error)
{
    if (!value && field->optional)
        return true;
    if (!(field->list ? expect(value, NDFC_TYPE_LIST, error) : check_item(field, value, error)))
        return ndfc_fail(error, "%s%s", field->name, error->text);
    for (size_t i = 0; field->list && i < ndfc_count(value); i++)
        if (!check_item(field, ndfc_at(value, i), error))
            return ndfc_fail(error, "%s[%zu]%s", field->name, i, error->text);
    return true;
}

static bool check_fields(const schema_shape *shape, const ndfc_value *value, ndfc_error *error)
{
    for (size_t i = 0; i < shape->count; i++) {
        const schema_field *field = &shape->fields[i];
        if (!field->optional && !ndfc_has(value, field->name))
            return ndfc_fail(error, "%s is missing", field->name);
        if (!check_field(field, ndfc_get(value, field->name), error))
            return false;
    }
    return true;
}

bool schema_check(const schema_shape *shape, const ndfc_value *value, ndfc_error *error)
{
    if (value && !expect(value, NDFC_TYPE_MAP, error))
        return ndfc_fail(error, "%s%s", shape->name, error->text);
    return check_fields(shape, value, error);
}

bool schema_check_set(event_id event, const ndfc_value *set, ndfc_error *error)
{
    if (set && !expect(set, NDFC_TYPE_MAP, error))
        return ndfc_fail(error, "set%s", error->text);
    for (size_t i = 0; i < ndfc_count(set); i++) {
        const char *name = ndfc_key_at(set, i);
        const schema_field *field = schema_field_of(&schema_events[event], name);
        if (!field && !schema_field_of(&schema_common, name))
            return ndfc_fail(error, "%s is not a field of this event", name);
        if (!field || !field->writable)
            return ndfc_fail(error, "%s is read-only", name);
        if (!check_field(field, ndfc_at(set, i), error))
            return false;
    }
    return true;
}

bool schema_check_reply(event_id event, const ndfc_value *reply, ndfc_error *error)
{
    static const char *const decisions[] = {"pass", "success", "stop", NULL};
    static const schema_field fields[] = {
        {"decision", SCHEMA_ENUM, .choices = decisions},
        {"state", SCHEMA_ANY, .optional = true},
        {"sender_state", SCHEMA_ANY, .optional = true},
    };
    static const schema_shape shape = {"a reply", "reply", fields, .count = NDFC_COUNT(fields)};
    if (ndfc_get(reply, "error"))
        return true;
    return schema_check(&shape, reply, error) &&
           (ndfc_is(reply, "decision", "pass") ||
            schema_check_set(event, ndfc_get(reply, "set"), error));
}

bool schema_is_tool_name(const char *name)
{
    size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return size >= 1 && size <= TOOL_NAME_MAX && !name[size] && !strchr("0123456789-", name[0]);
}

bool schema_is_action(const char *name)
{
    return strcmp(name, "send_text") == 0 || strcmp(name, "pass_and_wait") == 0 ||
           strcmp(name, "stop_conversation") == 0;
}
