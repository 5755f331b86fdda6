#include "llm/tool_schema.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/items.h"

enum {
    MAX_DEPTH = 24, /* in levels of JSON, which leaves room for the request around it */
    MAX_PLAIN_TEXTS = 256,
};

typedef enum holding {
    HOLDS_DATA,
    HOLDS_SCHEMA,
    HOLDS_SCHEMAS,
} holding;

/* A keyword with a value of another type is dropped. */
static const struct keyword {
    const char *name;
    holding holds;
    ndfc_type type;
} keywords[] = {
    {"properties", HOLDS_SCHEMAS, NDFC_TYPE_MAP},
    {"patternProperties", HOLDS_SCHEMAS, NDFC_TYPE_MAP},
    {"dependentSchemas", HOLDS_SCHEMAS, NDFC_TYPE_MAP},
    {"$defs", HOLDS_SCHEMAS, NDFC_TYPE_MAP},
    {"definitions", HOLDS_SCHEMAS, NDFC_TYPE_MAP},
    {"anyOf", HOLDS_SCHEMAS, NDFC_TYPE_LIST},
    {"oneOf", HOLDS_SCHEMAS, NDFC_TYPE_LIST},
    {"allOf", HOLDS_SCHEMAS, NDFC_TYPE_LIST},
    {"items", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"contains", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"propertyNames", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"not", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"if", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"then", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"else", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"additionalProperties", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"unevaluatedProperties", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"unevaluatedItems", HOLDS_SCHEMA, NDFC_TYPE_MAP},
    {"required", HOLDS_DATA, NDFC_TYPE_LIST},
    {"enum", HOLDS_DATA, NDFC_TYPE_LIST},
    {"description", HOLDS_DATA, NDFC_TYPE_TEXT},
    {"title", HOLDS_DATA, NDFC_TYPE_TEXT},
};

static const char *const choices[] = {"anyOf", "oneOf", "allOf"};

static ndfc_value *mended(const ndfc_value *given, int depth, bool closed);

static bool is_of_type(const ndfc_value *schema, const char *type)
{
    return ndfc_is(schema, "type", type) || ndfc_holds_text(ndfc_get(schema, "type"), type);
}

/* A tuple becomes an array of any of its members. Their order moves to the description. */
static void flatten_tuple(ndfc_value *schema)
{
    bool is_old_form = ndfc_type_of(ndfc_get(schema, "items")) == NDFC_TYPE_LIST;
    const ndfc_value *places = ndfc_get(schema, is_old_form ? "items" : "prefixItems");
    const ndfc_value *rest = ndfc_get(schema, is_old_form ? "additionalItems" : "items");
    if (ndfc_type_of(places) == NDFC_TYPE_LIST && ndfc_count(places)) {
        ndfc_value *members = ndfc_list();
        ndfc_buffer order = {0};
        for (size_t i = 0; i < ndfc_count(places); i++) {
            const ndfc_value *place = ndfc_at(places, i);
            const char *type = ndfc_get_text(place, "type");
            ndfc_buffer_join(&order, ", ", *type ? type : "any");
            if (!i || !ndfc_equal(place, ndfc_last(members)))
                ndfc_push(members, place);
        }
        if (ndfc_count(rest) && !ndfc_equal(rest, ndfc_last(members)))
            ndfc_push(members, rest);
        const char *said = ndfc_get_text(schema, "description");
        ndfc_set_take(schema, "description",
                      ndfc_textf("%s%s[%s%s]", said, *said ? " " : "", order.data,
                                 ndfc_count(rest) ? ", ..." : ""));
        ndfc_set_take(schema, "items",
                      ndfc_count(members) == 1 ? ndfc_share(ndfc_at(members, 0))
                                               : NDFC_MAP({"anyOf", ndfc_share(members)}));
        ndfc_free(members);
        free(order.data);
    }
    ndfc_unset(schema, "prefixItems");
    ndfc_unset(schema, "additionalItems");
}

static ndfc_value *each_mended(const ndfc_value *schemas, int depth, bool closed)
{
    ndfc_value *all = ndfc_type_of(schemas) == NDFC_TYPE_LIST ? ndfc_list() : ndfc_map();
    for (size_t i = 0; i < ndfc_count(schemas); i++)
        items_add_like_take(all, schemas, i, mended(ndfc_at(schemas, i), depth + 1, closed));
    return all;
}

static void mend_keyword(ndfc_value *schema, const struct keyword *keyword, int depth, bool closed)
{
    const ndfc_value *value = ndfc_get(schema, keyword->name);
    if (ndfc_type_of(value) == NDFC_TYPE_BOOL && strstr(keyword->name, "Properties") &&
        keyword->holds == HOLDS_SCHEMA)
        return;
    if (ndfc_type_of(value) != keyword->type)
        ndfc_unset(schema, keyword->name);
    else if (keyword->holds == HOLDS_SCHEMA)
        ndfc_set_take(schema, keyword->name, mended(value, depth + 1, closed));
    else if (keyword->holds == HOLDS_SCHEMAS)
        ndfc_set_take(schema, keyword->name, each_mended(value, depth + 1, closed));
}

static ndfc_value *mended(const ndfc_value *given, int depth, bool closed)
{
    if (ndfc_type_of(given) != NDFC_TYPE_MAP || depth > MAX_DEPTH)
        return ndfc_map();
    ndfc_value *schema = ndfc_copy(given);
    flatten_tuple(schema);
    for (size_t i = 0; i < NDFC_COUNT(keywords); i++)
        mend_keyword(schema, &keywords[i], depth, closed);
    if (is_of_type(schema, "array") && !ndfc_has(schema, "items"))
        ndfc_set_take(schema, "items", ndfc_map());
    if (closed && is_of_type(schema, "object") && !ndfc_has(schema, "additionalProperties"))
        ndfc_set_take(schema, "additionalProperties", ndfc_bool(false));
    return schema;
}

ndfc_value *tool_schema_closed(const ndfc_value *schema)
{
    return mended(schema, 0, true);
}

static void add_properties(ndfc_value *all, const ndfc_value *schema)
{
    const ndfc_value *properties = ndfc_get(schema, "properties");
    for (size_t i = 0; i < ndfc_count(properties); i++)
        items_add_like_take(all, properties, i, ndfc_share(ndfc_at(properties, i)));
}

/* Providers allow no anyOf, oneOf or allOf at the top, so the top gets the properties of every
 * branch. */
ndfc_value *tool_schema_mended(const ndfc_value *schema)
{
    ndfc_value *top = mended(schema, 0, false);
    ndfc_value *properties = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(choices); i++) {
        for (size_t j = 0; j < ndfc_count(ndfc_get(top, choices[i])); j++)
            add_properties(properties, ndfc_at(ndfc_get(top, choices[i]), j));
        ndfc_unset(top, choices[i]);
    }
    add_properties(properties, top);
    ndfc_unset(top, "enum");
    ndfc_unset(top, "not");
    ndfc_set_take(top, "type", ndfc_text("object"));
    ndfc_set_take(top, "properties", properties);
    return top;
}

/* Plain schemas */

static const char *plain_type(const ndfc_value *schema)
{
    static const char *const types[] = {"object", "array",   "string",
                                        "number", "integer", "boolean"};
    for (size_t i = 0; i < NDFC_COUNT(types); i++)
        if (is_of_type(schema, types[i]))
            return types[i];
    return ndfc_has(schema, "properties") || ndfc_has(schema, "$ref") ? "object" : "string";
}

static const ndfc_value *first_branch(const ndfc_value *schema)
{
    for (size_t i = 0; i < NDFC_COUNT(choices) && !ndfc_has(schema, "type"); i++) {
        const ndfc_value *branches = ndfc_get(schema, choices[i]);
        for (size_t j = 0; j < ndfc_count(branches); j++)
            if (!ndfc_is(ndfc_at(branches, j), "type", "null"))
                return first_branch(ndfc_at(branches, j));
    }
    return schema;
}

/* The texts in a list; only those that are keys of `map`, unless that is NULL. */
static void set_texts(ndfc_value *plain, const char *key, const ndfc_value *list,
                      const ndfc_value *map)
{
    ndfc_value *texts = ndfc_list();
    for (size_t i = 0; i < ndfc_count(list) && i < MAX_PLAIN_TEXTS; i++)
        if (ndfc_size(ndfc_at(list, i)) && (!map || ndfc_has(map, ndfc_as_text(ndfc_at(list, i)))))
            ndfc_push(texts, ndfc_at(list, i));
    if (ndfc_count(texts))
        ndfc_set(plain, key, texts);
    ndfc_free(texts);
}

ndfc_value *tool_schema_plain(const ndfc_value *schema)
{
    const ndfc_value *branch = first_branch(schema);
    ndfc_value *plain = NDFC_MAP({"type", ndfc_text(plain_type(branch))});
    if (ndfc_get(schema, "description"))
        ndfc_set(plain, "description", ndfc_get(schema, "description"));
    if (ndfc_is(plain, "type", "string"))
        set_texts(plain, "enum", ndfc_get(branch, "enum"), NULL);
    if (ndfc_is(plain, "type", "array"))
        ndfc_set_take(plain, "items", tool_schema_plain(ndfc_get(branch, "items")));
    if (ndfc_is(plain, "type", "object")) {
        ndfc_value *properties = ndfc_transform(ndfc_get(branch, "properties"), tool_schema_plain);
        ndfc_set_take(plain, "properties", properties ? properties : ndfc_map());
        set_texts(plain, "required", ndfc_get(branch, "required"), ndfc_get(plain, "properties"));
    }
    return plain;
}
