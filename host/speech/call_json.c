#include "speech/call_json.h"

#include <string.h>

#include <ndfc/json.h>

#include "speech/scan.h"

static const char *first_key(const ndfc_value *map, const char *const *keys, ndfc_type type)
{
    while (*keys && !(ndfc_has(map, *keys) &&
                      (type == NDFC_TYPE_NIL || ndfc_type_of(ndfc_get(map, *keys)) == type)))
        keys++;
    return *keys;
}

ndfc_value *call_new(const char *name, const ndfc_value *args)
{
    ndfc_value *map = ndfc_size(args) ? ndfc_json(ndfc_as_text(args)) : ndfc_copy(args);
    if (ndfc_type_of(map) != NDFC_TYPE_MAP)
        ndfc_replace_take(&map, ndfc_map());
    return NDFC_MAP({"name", ndfc_text(name)}, {"args", map});
}

static ndfc_value *call_of_map(const ndfc_value *map, const speech_setting *setting)
{
    static const char *const name_keys[] = {"name",     "tool",   "tool_name",
                                            "function", "action", NULL};
    static const char *const args_keys[] = {"arguments", "parameters",   "args", "params",
                                            "input",     "action_input", NULL};
    const char *name_key = first_key(map, name_keys, NDFC_TYPE_TEXT);
    const char *args_key = first_key(map, args_keys, NDFC_TYPE_NIL);
    if (!name_key) {
        bool is_keyed = ndfc_count(map) == 1 && ndfc_type_of(ndfc_at(map, 0)) == NDFC_TYPE_MAP &&
                        ndfc_find(setting->tools, "name", ndfc_key_at(map, 0));
        return is_keyed ? call_new(ndfc_key_at(map, 0), ndfc_at(map, 0)) : NULL;
    }
    const char *name = ndfc_get_text(map, name_key);
    name += starts_with(name, "functions.");
    bool is_known = ndfc_find(setting->tools, "name", name) && !ndfc_has(map, "description");
    if (args_key)
        return is_known || ndfc_type_of(ndfc_get(map, "arguments")) == NDFC_TYPE_MAP
                   ? call_new(name, ndfc_get(map, args_key))
                   : NULL;
    /* With its arguments beside it, only a name that is no ordinary word makes a call. */
    if (!is_known || !strchr(name, '_'))
        return NULL;
    ndfc_value *args = ndfc_copy(map);
    ndfc_unset(args, name_key);
    ndfc_value *call = call_new(name, args);
    ndfc_free(args);
    return call;
}

bool call_json_read(ndfc_value *calls, const ndfc_value *json, const speech_setting *setting)
{
    static const char *const wrappers[] = {"tool_calls", "tool_call", "function_call", "function"};
    if (ndfc_type_of(json) == NDFC_TYPE_LIST) {
        bool found = false;
        for (size_t i = 0; i < ndfc_count(json) && ndfc_count(calls) < MAX_WRITTEN_CALLS; i++)
            found |= call_json_read(calls, ndfc_at(json, i), setting);
        return found;
    }
    for (size_t i = 0; i < NDFC_COUNT(wrappers); i++)
        if (ndfc_count(ndfc_get(json, wrappers[i])))
            return call_json_read(calls, ndfc_get(json, wrappers[i]), setting);
    ndfc_value *call = call_of_map(json, setting);
    if (call)
        ndfc_push_take(calls, call);
    return call != NULL;
}
