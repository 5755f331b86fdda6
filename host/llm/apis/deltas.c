#include "llm/apis/deltas.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/items.h"

enum {
    MAX_FIELDS = 64,
    MAX_ITEMS = 1024,
};

static bool is_label(const char *key)
{
    static const char *const keys[] = {"role", "id", "type", "format"};
    return is_among_texts(key, keys, NDFC_COUNT(keys));
}

static bool ends_object(const ndfc_value *text)
{
    return ndfc_size(text) && ndfc_as_text(text)[ndfc_size(text) - 1] == '}';
}

/* A name may come again in every piece. Arguments may come again whole, or after an empty {}. */
static ndfc_value *join_texts(const char *key, const ndfc_value *pieces)
{
    bool is_name = strcmp(key, "name") == 0;
    bool is_json = strcmp(key, "arguments") == 0 || strcmp(key, "partial_json") == 0;
    ndfc_buffer text = {0};
    for (size_t i = 0; i < ndfc_count(pieces) && !(text.size && is_label(key)); i++) {
        const char *piece = ndfc_as_text(ndfc_at(pieces, i));
        bool may_repeat = is_name || (is_json && ends_object(ndfc_at(pieces, i)));
        if (text.size && ((may_repeat && strcmp(text.data, piece) == 0) ||
                          (is_json && *piece == '{' && strcmp(text.data, "{}") == 0)))
            free(ndfc_buffer_finish(&text));
        ndfc_buffer_add_text(&text, piece);
    }
    return ndfc_text_take(ndfc_buffer_finish(&text));
}

static ndfc_value *join_lists(const ndfc_value *lists)
{
    ndfc_value *pieces = ndfc_list();
    for (size_t i = 0; i < ndfc_count(lists); i++)
        for (size_t j = 0; j < ndfc_count(ndfc_at(lists, i)); j++)
            ndfc_push(pieces, ndfc_at(ndfc_at(lists, i), j));
    ndfc_replace_take(&pieces, deltas_join_items(pieces));
    return pieces;
}

/* Its type is that of its first piece that is not empty. */
static ndfc_value *join_field(const char *key, const ndfc_value *pieces)
{
    size_t first = 0;
    while (first + 1 < ndfc_count(pieces) && !ndfc_size(ndfc_at(pieces, first)) &&
           !ndfc_count(ndfc_at(pieces, first)))
        first++;
    ndfc_type type = ndfc_type_of(ndfc_at(pieces, first));
    if (type == NDFC_TYPE_LIST && ndfc_count(pieces) > 1)
        return join_lists(pieces);
    if (type == NDFC_TYPE_MAP && ndfc_count(pieces) > 1)
        return deltas_join(pieces);
    return type == NDFC_TYPE_TEXT ? join_texts(key, pieces) : ndfc_share(ndfc_at(pieces, first));
}

static bool sort_fields(ndfc_value *fields, const ndfc_value *piece)
{
    for (size_t i = 0; ndfc_type_of(piece) == NDFC_TYPE_MAP && i < ndfc_count(piece); i++) {
        const char *key = ndfc_key_at(piece, i);
        if (!ndfc_at(piece, i))
            continue;
        if (!ndfc_has(fields, key))
            ndfc_set_take(fields, key, ndfc_list());
        ndfc_push((ndfc_value *)ndfc_get(fields, key), ndfc_at(piece, i));
        if (ndfc_count(fields) > MAX_FIELDS)
            return false;
    }
    return true;
}

ndfc_value *deltas_join(const ndfc_value *pieces)
{
    ndfc_value *fields = ndfc_map();
    bool fits = true;
    for (size_t i = 0; i < ndfc_count(pieces) && fits; i++)
        fits = sort_fields(fields, ndfc_at(pieces, i));
    ndfc_value *joined = ndfc_map();
    for (size_t i = 0; i < ndfc_count(fields) && fits; i++) {
        ndfc_value *field = join_field(ndfc_key_at(fields, i), ndfc_at(fields, i));
        fits = field != NULL;
        ndfc_set_take(joined, ndfc_key_at(fields, i), field);
    }
    if (!fits)
        ndfc_replace_take(&joined, NULL);
    ndfc_free(fields);
    return joined;
}

static bool differ(const ndfc_value *first, const ndfc_value *piece, const char *key)
{
    const char *name = ndfc_get_text(piece, key);
    return *name && *ndfc_get_text(first, key) && !ndfc_is(first, key, name);
}

static const ndfc_value *of_function(const ndfc_value *piece, const char *key)
{
    return ndfc_get(ndfc_get(piece, "function"), key);
}

/* Endpoints may give every call the same index or none, and repeat, change or leave out its id. So
 * a call starts with a name, and with the start of its arguments if it has any. */
static bool starts_another_call(const ndfc_value *earlier, const ndfc_value *piece)
{
    const ndfc_value *first = ndfc_at(earlier, 0);
    const ndfc_value *before = of_function(ndfc_last(earlier), "arguments");
    const char *arguments = ndfc_as_text(of_function(piece, "arguments"));
    char start = arguments[strspn(arguments, " \n")];
    bool is_open = ndfc_size(before) && !ends_object(before);
    if (!ndfc_size(of_function(piece, "name")) || (is_open && start && start != '{'))
        return false;
    bool is_renamed = differ(ndfc_get(first, "function"), ndfc_get(piece, "function"), "name");
    if (*ndfc_get_text(piece, "id"))
        return differ(first, piece, "id") || is_renamed;
    if (*ndfc_get_text(first, "id")) /* Before any arguments, it is the name that goes on. */
        return is_renamed && ndfc_size(before);
    return is_renamed || !ndfc_get(piece, "index") || (ends_object(before) && start == '{');
}

static bool starts_another(const ndfc_value *earlier, const ndfc_value *piece)
{
    if (ndfc_get(piece, "function"))
        return starts_another_call(earlier, piece);
    return ndfc_type_of(piece) != NDFC_TYPE_MAP || differ(ndfc_at(earlier, 0), piece, "type") ||
           differ(ndfc_at(earlier, 0), piece, "id");
}

static bool is_only_arguments(const ndfc_value *piece)
{
    return ndfc_size(of_function(piece, "arguments")) && !ndfc_size(of_function(piece, "name")) &&
           !*ndfc_get_text(piece, "id");
}

ndfc_value *deltas_join_items(const ndfc_value *pieces)
{
    ndfc_value *items = ndfc_list();                              /* the pieces of each */
    ndfc_value **latest = ndfc_alloc(MAX_ITEMS * sizeof *latest); /* of each index */
    for (size_t i = 0; i < ndfc_count(pieces) && ndfc_count(items) <= MAX_ITEMS; i++) {
        const ndfc_value *piece = ndfc_at(pieces, i);
        ndfc_value **slot = &latest[(uint64_t)ndfc_get_int(piece, "index") % MAX_ITEMS];
        bool is_adrift = is_only_arguments(piece) && (!*slot || !ndfc_get(piece, "index"));
        ndfc_value *item = is_adrift ? (ndfc_value *)ndfc_last(items) : *slot;
        if (!item || starts_another(item, piece)) {
            item = *slot = ndfc_list();
            ndfc_push_take(items, item);
        }
        ndfc_push(item, piece);
    }
    ndfc_value *joined = ndfc_count(items) <= MAX_ITEMS ? ndfc_list() : NULL;
    for (size_t i = 0; i < ndfc_count(items) && joined; i++) {
        ndfc_value *item = join_field("", ndfc_at(items, i));
        ndfc_push_take(joined, item);
        if (!item)
            ndfc_replace_take(&joined, NULL);
    }
    free(latest);
    ndfc_free(items);
    return joined;
}
