#include "llm/repair.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/dice.h"
#include "llm/message.h"
#include "proto/schema.h"

static ndfc_value *open_all(const ndfc_value *items)
{
    ndfc_value *messages = ndfc_list();
    for (size_t i = 0; i < ndfc_count(items); i++) {
        ndfc_value *message = message_open(ndfc_at(items, i));
        if (message)
            ndfc_push_take(messages, message);
    }
    return messages;
}

static ndfc_value *change_each(const ndfc_value *items, ndfc_value *(*change)(const ndfc_value *))
{
    ndfc_value *messages = open_all(items);
    ndfc_replace_take(&messages, ndfc_transform(messages, change));
    return messages;
}

static ndfc_value *changed_take(const ndfc_value *map, const char *key, ndfc_value *item)
{
    ndfc_value *copy = ndfc_type_of(map) == NDFC_TYPE_MAP ? ndfc_copy(map) : ndfc_map();
    ndfc_set_take(copy, key, item);
    return copy;
}

static bool has_content(const ndfc_value *message)
{
    const ndfc_value *content = ndfc_get(message, "content");
    return ndfc_size(content) || ndfc_count(content);
}

static bool has_calls(const ndfc_value *message)
{
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    return ndfc_is(message, "role", "assistant") && ndfc_type_of(calls) == NDFC_TYPE_LIST &&
           ndfc_count(calls);
}

/* Pairs */

static ndfc_value *repaired_call(const ndfc_value *call, const ndfc_value *earlier, uint64_t seed)
{
    const ndfc_value *given = ndfc_get(call, "function");
    ndfc_value *args = message_arguments(ndfc_get(given, "arguments"), NULL);
    ndfc_value *arguments =
        args ? ndfc_text_take(ndfc_json_write(args, NDFC_JSON_COMPACT)) : ndfc_text("{}");
    ndfc_free(args);
    ndfc_value *function = NDFC_MAP({"name", message_tool_name(ndfc_get_text(given, "name"))},
                                    {"arguments", arguments});
    ndfc_value *repaired = changed_take(call, "function", function);
    ndfc_set_take(repaired, "type", ndfc_text("function"));
    const char *id = ndfc_get_text(call, "id");
    if (!*id || ndfc_find(earlier, "id", id))
        ndfc_set_take(repaired, "id", ndfc_text_take(model_call_id(seed)));
    return repaired;
}

/* Other messages may stand between a call and its result, but no assistant message may. */
static ndfc_value *result_of(const char *id, const ndfc_value *messages, size_t from)
{
    for (size_t i = from; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        if (ndfc_is(message, "role", "assistant"))
            break;
        if (ndfc_is(message, "role", "tool") && ndfc_is(message, "tool_call_id", id))
            return has_content(message) ? ndfc_share(message)
                                        : changed_take(message, "content", ndfc_text(""));
    }
    return NDFC_MAP({"role", ndfc_text("tool")}, {"tool_call_id", ndfc_text(id)},
                    {"content", ndfc_text("(no result)")});
}

static void add_group(ndfc_value *out, const ndfc_value *messages, size_t index)
{
    const ndfc_value *message = ndfc_at(messages, index);
    const ndfc_value *given = ndfc_get(message, "tool_calls");
    ndfc_value *calls = ndfc_list();
    for (size_t i = 0; i < ndfc_count(given); i++)
        ndfc_push_take(calls, repaired_call(ndfc_at(given, i), calls, dice_mix(index, i)));
    ndfc_value *caller = changed_take(message, "tool_calls", calls);
    if (!has_content(message))
        ndfc_set(caller, "content", NULL);
    ndfc_push_take(out, caller);
    for (size_t i = 0; i < ndfc_count(calls); i++)
        ndfc_push_take(out, result_of(ndfc_get_text(ndfc_at(calls, i), "id"), messages, index + 1));
}

ndfc_value *repair_pairs(const ndfc_value *items)
{
    ndfc_value *messages = open_all(items);
    ndfc_value *out = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        if (has_calls(message)) {
            add_group(out, messages, i);
        } else if (has_content(message) && !ndfc_is(message, "role", "tool")) {
            ndfc_value *plain = ndfc_copy(message);
            ndfc_unset(plain, "tool_calls");
            ndfc_push_take(out, plain);
        }
    }
    ndfc_free(messages);
    return out;
}

/* Tools */

static void add_said_take(ndfc_value *out, const char *role, char *text)
{
    if (*text)
        ndfc_push_take(out, NDFC_MAP({"role", ndfc_text(role)}, {"content", ndfc_text(text)}));
    free(text);
}

static char *sent_text(const ndfc_value *calls)
{
    ndfc_buffer said = {0};
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const ndfc_value *function = ndfc_get(ndfc_at(calls, i), "function");
        if (!ndfc_is(function, "name", "send_text"))
            continue;
        ndfc_value *args = message_arguments(ndfc_get(function, "arguments"), NULL);
        ndfc_buffer_join(&said, "\n", ndfc_get_text(args, "content"));
        ndfc_free(args);
    }
    return ndfc_buffer_finish(&said);
}

static char *result_text(const ndfc_value *message, const ndfc_value *calls)
{
    const ndfc_value *call = ndfc_find(calls, "id", ndfc_get_text(message, "tool_call_id"));
    const char *name = ndfc_get_text(ndfc_get(call, "function"), "name");
    if (schema_is_action(name))
        return ndfc_strdup("");
    char *result = message_content_text(ndfc_get(message, "content"));
    char *text = ndfc_format("[%s] %s", name, result);
    free(result);
    return text;
}

ndfc_value *repair_without_tools(const ndfc_value *items)
{
    ndfc_value *messages = open_all(items);
    ndfc_value *out = ndfc_list();
    const ndfc_value *calls = NULL;
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        if (has_calls(message)) {
            calls = ndfc_get(message, "tool_calls");
            add_said_take(out, "assistant", sent_text(calls));
        } else if (ndfc_is(message, "role", "tool")) {
            add_said_take(out, "user", result_text(message, calls));
        } else {
            ndfc_push(out, message);
        }
    }
    ndfc_free(messages);
    return out;
}

/* Images */

static ndfc_value *part_without_image(const ndfc_value *part)
{
    return ndfc_is(part, "type", "image_url") ? model_text_part("[an image that you cannot see]")
                                              : ndfc_share(part);
}

static ndfc_value *without_images(const ndfc_value *message)
{
    const ndfc_value *content = ndfc_get(message, "content");
    return changed_take(message, "content", ndfc_transform(content, part_without_image));
}

ndfc_value *repair_without_images(const ndfc_value *items)
{
    return change_each(items, without_images);
}

/* Ids. The new one is a hash of the old, so that a call and its result stay a pair. */

static ndfc_value *with_plain_id(const ndfc_value *map, const char *key)
{
    const char *id = ndfc_get_text(map, key);
    if (message_is_plain_id(id))
        return ndfc_share(map);
    return changed_take(map, key, ndfc_text_take(model_call_id(dice_mix_text(0, id))));
}

static ndfc_value *plain_call(const ndfc_value *call)
{
    return with_plain_id(call, "id");
}

static ndfc_value *plain_ids(const ndfc_value *message)
{
    if (ndfc_is(message, "role", "tool"))
        return with_plain_id(message, "tool_call_id");
    if (!has_calls(message))
        return ndfc_share(message);
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    return changed_take(message, "tool_calls", ndfc_transform(calls, plain_call));
}

ndfc_value *repair_plain_ids(const ndfc_value *items)
{
    return change_each(items, plain_ids);
}

static int compare_ids(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Notes in `renamed` what becomes of each id that is changed. */
static ndfc_value *unique_calls(const ndfc_value *calls, void **seen, ndfc_value *renamed,
                                uint64_t seed)
{
    ndfc_value *unique = ndfc_list();
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const ndfc_value *call = ndfc_at(calls, i);
        const char *id = ndfc_get_text(call, "id");
        if (message_is_safe_id(id) && !tfind(id, seen, compare_ids)) {
            ndfc_must(tsearch(ndfc_strdup(id), seen, compare_ids));
            ndfc_push(unique, call);
            continue;
        }
        ndfc_value *fresh = ndfc_text_take(model_call_id(dice_mix_text(seed, id)));
        ndfc_set(renamed, id, fresh);
        ndfc_push_take(unique, changed_take(call, "id", fresh));
    }
    return unique;
}

ndfc_value *repair_unique_ids(const ndfc_value *items)
{
    ndfc_value *messages = open_all(items);
    ndfc_value *out = ndfc_list();
    ndfc_value *renamed = NULL;
    void *seen = NULL;
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        const ndfc_value *id = ndfc_get(renamed, ndfc_get_text(message, "tool_call_id"));
        if (has_calls(message)) {
            ndfc_replace_take(&renamed, ndfc_map());
            ndfc_value *calls = unique_calls(ndfc_get(message, "tool_calls"), &seen, renamed, i);
            ndfc_push_take(out, changed_take(message, "tool_calls", calls));
        } else {
            ndfc_push_take(out, id ? changed_take(message, "tool_call_id", ndfc_share(id))
                                   : ndfc_share(message));
        }
    }
    tdestroy(seen, free);
    ndfc_free(renamed);
    ndfc_free(messages);
    return out;
}

/* Roles */

static bool can_join(const ndfc_value *first, const ndfc_value *next)
{
    return next && ndfc_is(next, "role", ndfc_get_text(first, "role")) &&
           !ndfc_is(next, "role", "tool") && !has_calls(first) && !has_calls(next);
}

static ndfc_value *joined_content(const ndfc_value *messages, size_t from, size_t to)
{
    ndfc_buffer text = {0};
    ndfc_value *images = ndfc_list();
    for (size_t i = from; i < to; i++) {
        const ndfc_value *content = ndfc_get(ndfc_at(messages, i), "content");
        char *said = message_content_text(content);
        ndfc_buffer_join(&text, "\n\n", said);
        free(said);
        for (size_t part = 0; part < ndfc_count(content); part++)
            if (ndfc_is(ndfc_at(content, part), "type", "image_url"))
                ndfc_push(images, ndfc_at(content, part));
    }
    if (!ndfc_count(images)) {
        ndfc_free(images);
        return ndfc_text_take(ndfc_buffer_finish(&text));
    }
    if (text.size)
        ndfc_push_take(images, model_text_part(text.data));
    free(text.data);
    return images;
}

ndfc_value *repair_alternating(const ndfc_value *items)
{
    ndfc_value *messages = open_all(items);
    ndfc_value *out = ndfc_list();
    for (size_t from = 0, to = 1; from < ndfc_count(messages); from = to++) {
        const ndfc_value *first = ndfc_at(messages, from);
        while (can_join(first, ndfc_at(messages, to)))
            to++;
        if (to == from + 1)
            ndfc_push(out, first);
        else
            ndfc_push_take(out, changed_take(first, "content", joined_content(messages, from, to)));
    }
    ndfc_free(messages);
    return out;
}
