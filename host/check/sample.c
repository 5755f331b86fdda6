#include "check/sample.h"

#include <string.h>

#include <ndfc/json.h>

#include "hook/frame.h"
#include "proto/items.h"

/* By field name, for where any value of the right type would not make sense. */
static const char LIKELY[] =
    "{\"id\": \"m1\", \"sender_id\": \"u7\", \"sender_name\": \"Ada\", \"persona\": \"default\","
    " \"text\": \"Hello, 世界! How are you?\", \"now\": 1700000000.0, \"time\": 1699999995.0,"
    " \"roll\": 0.5, \"probability\": 0.5, \"time_format\": \"%H:%M\", \"task_name\": \"actor\","
    " \"name\": \"get_time\", \"call_name\": \"get_time\", \"type\": \"image/png\", \"part\": 0,"
    " \"continue\": true, \"enabled\": true, \"reason\": \"\", \"mutations\": \"\","
    " \"has_tools\": true, \"due\": 1700000000.0,"
    " \"reply_to\": \"m0\", \"at\": \"u7\", \"template\": \"{history}\\n{unreads}\\n{extra}\","
    " \"parameters\": {\"type\": \"object\", \"properties\": {}},"
    " \"values\": {\"history\": \"\", \"unreads\": \"Ada: Hello\", \"resume\": \"\", \"extra\": "
    "\"\"},"
    " \"payloads\": [{\"role\": \"system\", \"content\": \"Be kind.\"},"
    "                {\"role\": \"user\", \"content\": \"Hello\"}],"
    " \"tools\": [{\"type\": \"function\", \"function\": {\"name\": \"get_time\","
    "   \"description\": \"Tells the time.\", \"parameters\": {\"type\": \"object\"}}}]}";

/* Fields that only a handler, or a rare turn of events, fills in. */
static const char *const UNFILLED[] = {
    "deny",  "error", "force_stop_minutes", "message_id", "retry_after_ms", "senders", "status",
    "reply", "focus", "ask_again_seconds",  "recalled",
};

#define CONTROLS "{\"persona\": \"default\", \"mute\": null, \"answering\": false}"

/* By method; the rest are answered with an empty map. */
static const char ANSWERS[] =
    "{\"post\": {\"duplicate\": false}, \"recall\": {\"found\": true}, \"load\": null,"
    " \"schedule\": {\"due\": 1700000060.0}, \"jobs\": [],"
    " \"save_document\": {\"name\": \"1\"}, \"documents\": [], \"search\": [],"
    " \"controls\": " CONTROLS ", \"mute\": " CONTROLS ", \"set_persona\": " CONTROLS ","
    " \"unmute\": {\"was_muted\": false}, \"notify\": {\"duplicate\": false},"
    " \"erase\": {\"conversations\": 0, \"messages\": 0, \"quotes\": 0, \"files\": 0,"
    "   \"replies\": 0, \"states\": 0, \"jobs\": 0, \"notes\": 0, \"traces\": 0},"
    " \"count\": {\"allowed\": true, \"total\": 1},"
    " \"troubles\": [], \"private_chat\": {\"stream_id\": \"sample:1\"},"
    " \"complete\": {\"text\": \"A sample answer.\", \"tool_calls\": [], \"model\": \"sample\","
    "   \"usage\": {\"prompt_tokens\": 1, \"completion_tokens\": 1, \"total_tokens\": 2,"
    "               \"cached_tokens\": 0}},"
    " \"status\": {\"ready\": true, \"plugins\": [], \"models\": [], \"chat\": {}},"
    " \"costs\": {\"total\": {\"calls\": 0, \"tokens\": 0}, \"days\": [], \"tasks\": [],"
    "   \"conversations\": []},"
    " \"conversations\": {\"total\": 0, \"items\": []}, \"messages\": [], \"traces\": [],"
    " \"commands\": [], \"activity\": [], \"records\": [], \"replies\": [], \"state\": []}";

/* One grey pixel. */
static const char PNG[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0:~\x9bU"
                          "\0\0\0\nIDATx\x9c"
                          "ch\0\0\0\x82\0\x81w\xcdr\xb6\0\0\0\0IEND\xae"
                          "B`\x82";

static void add_fields(ndfc_value *map, const schema_shape *shape, const ndfc_value *likely);

static ndfc_value *item_for(const schema_field *field, const ndfc_value *likely)
{
    ndfc_value *record = NULL;
    switch (field->kind) {
    case SCHEMA_BOOL:
        return ndfc_bool(false);
    case SCHEMA_INT:
        return ndfc_int(1);
    case SCHEMA_FLOAT:
        return ndfc_float(5);
    case SCHEMA_ANY:
    case SCHEMA_TEXT:
        return ndfc_text("sample");
    case SCHEMA_BYTES:
        return ndfc_bytes(PNG, sizeof PNG - 1);
    case SCHEMA_MAP:
        return ndfc_map();
    case SCHEMA_ENUM:
        return ndfc_text(field->choices[0]);
    case SCHEMA_RECORD:
        record = ndfc_map();
        add_fields(record, field->record, likely);
        break;
    }
    return record;
}

static bool is_unfilled(const schema_field *field)
{
    return field->optional && is_among_texts(field->name, UNFILLED, NDFC_COUNT(UNFILLED));
}

static void add_fields(ndfc_value *map, const schema_shape *shape, const ndfc_value *likely)
{
    for (const schema_field *field = shape->fields; field < shape->fields + shape->count; field++) {
        const schema_shape alone = {.name = "", .fields = field, .count = 1};
        if (is_unfilled(field))
            continue;
        if (ndfc_get(likely, field->name) && schema_check(&alone, likely, &(ndfc_error){""}))
            ndfc_set(map, field->name, ndfc_get(likely, field->name));
        else if (field->list)
            ndfc_set_take(map, field->name, NDFC_LIST(item_for(field, likely)));
        else
            ndfc_set_take(map, field->name, item_for(field, likely));
    }
}

/* A value that fits a tool's JSON Schema. */
static ndfc_value *argument_for(const ndfc_value *schema)
{
    const ndfc_value *given[] = {ndfc_get(schema, "default"), ndfc_get(schema, "const"),
                                 ndfc_at(ndfc_get(schema, "enum"), 0), ndfc_get(schema, "minimum")};
    for (size_t i = 0; i < NDFC_COUNT(given); i++)
        if (given[i])
            return ndfc_share(given[i]);
    if (ndfc_get(schema, "anyOf"))
        return argument_for(ndfc_at(ndfc_get(schema, "anyOf"), 0));

    const ndfc_value *types = ndfc_get(schema, "type");
    const char *type = ndfc_as_text(ndfc_count(types) ? ndfc_at(types, 0) : types);
    if (strcmp(type, "integer") == 0 || strcmp(type, "number") == 0)
        return ndfc_int(1);
    if (strcmp(type, "boolean") == 0)
        return ndfc_bool(true);
    if (strcmp(type, "array") == 0)
        return NDFC_LIST(argument_for(ndfc_get(schema, "items")));
    if (strcmp(type, "object") != 0 && !ndfc_has(schema, "properties"))
        return ndfc_text("sample");
    ndfc_value *object = ndfc_map();
    const ndfc_value *properties = ndfc_get(schema, "properties");
    for (size_t i = 0; i < ndfc_count(properties); i++)
        ndfc_set_take(object, ndfc_key_at(properties, i), argument_for(ndfc_at(properties, i)));
    return object;
}

static ndfc_value *params_for(event_id event, const char *platform)
{
    ndfc_value *likely = ndfc_json(LIKELY);
    ndfc_set_take(likely, "platform", ndfc_text(platform));
    ndfc_set_take(likely, "stream_id", ndfc_textf("%s:sample", platform));
    ndfc_value *params = ndfc_map();
    add_fields(params, &schema_common, likely);
    add_fields(params, &schema_events[event], likely);
    ndfc_free(likely);
    return params;
}

static ndfc_value *params_for_subscription(event_id event, const ndfc_value *subscription)
{
    ndfc_value *all = params_for(event, "check");
    if (event == EVENT_ON_TIMER) { /* Only its handler fills these in. */
        ndfc_unset(all, "at");
        ndfc_unset(all, "attachments");
    }
    ndfc_set_all(all, ndfc_get(subscription, "when"));
    const ndfc_value *fields = ndfc_get(subscription, "fields");
    if (!fields)
        return all;
    ndfc_value *chosen = NDFC_MAP({"stream_id", ndfc_share(ndfc_get(all, "stream_id"))});
    for (size_t i = 0; i < ndfc_count(fields); i++) {
        const char *name = ndfc_as_text(ndfc_at(fields, i));
        ndfc_set(chosen, name, ndfc_get(all, name));
    }
    ndfc_free(all);
    return chosen;
}

static ndfc_value *frame_take(event_id event, ndfc_value *params)
{
    return NDFC_MAP({"event", ndfc_text(schema_events[event].name)}, {"params", params});
}

static ndfc_value *call_take(ndfc_value *subject, ndfc_value *frame, int64_t timeout_ms)
{
    bool direct = schema_events[schema_event(ndfc_get_text(frame, "event"))].direct;
    if (timeout_ms <= 0)
        timeout_ms = direct ? FRAME_DIRECT_TIMEOUT_MS : FRAME_DEFAULT_TIMEOUT_MS;
    return NDFC_MAP({"subject", subject}, {"frame", frame}, {"timeout_ms", ndfc_int(timeout_ms)});
}

static ndfc_value *subscription_call(const ndfc_value *subscription, size_t index)
{
    event_id event = schema_event(ndfc_get_text(subscription, "event"));
    ndfc_value *frame = frame_take(event, params_for_subscription(event, subscription));
    ndfc_set_take(frame, "subscription", ndfc_int((int64_t)index));
    return call_take(ndfc_text(schema_events[event].short_name), frame,
                     ndfc_get_int(subscription, "timeout_ms"));
}

static ndfc_value *tool_call(const ndfc_value *tool)
{
    ndfc_value *args = argument_for(ndfc_get(tool, "parameters"));
    if (ndfc_type_of(args) != NDFC_TYPE_MAP)
        ndfc_replace_take(&args, ndfc_map());
    ndfc_value *params = params_for(EVENT_CALL_TOOL, "check");
    ndfc_set(params, "name", ndfc_get(tool, "name"));
    ndfc_set_take(params, "args", args);
    ndfc_unset(params, "result");
    return call_take(ndfc_textf("tool %s", ndfc_get_text(tool, "name")),
                     frame_take(EVENT_CALL_TOOL, params), ndfc_get_int(tool, "timeout_ms"));
}

static ndfc_value *command_call(const ndfc_value *command)
{
    const char *name = ndfc_get_text(command, "name");
    const char *role = ndfc_get_text(command, "role");
    ndfc_value *params = params_for(EVENT_CALL_COMMAND, "check");
    ndfc_value *message = ndfc_copy(ndfc_get(params, "message"));
    ndfc_set_take(message, "text", ndfc_textf("/%s", name));
    ndfc_set_take(params, "message", message);
    ndfc_set_take(params, "name", ndfc_text(name));
    ndfc_set_take(params, "args", ndfc_text(""));
    ndfc_set_take(params, "role", ndfc_text(*role ? role : "anyone"));
    ndfc_unset(params, "attachments");
    return call_take(ndfc_textf("command %s", name), frame_take(EVENT_CALL_COMMAND, params),
                     ndfc_get_int(command, "timeout_ms"));
}

static bool takes_job(const ndfc_value *subscription, const ndfc_value *params)
{
    const ndfc_value *when = ndfc_get(subscription, "when");
    for (size_t i = 0; i < ndfc_count(when); i++)
        if (!ndfc_equal(ndfc_at(when, i), ndfc_get(params, ndfc_key_at(when, i))))
            return false;
    return ndfc_is(subscription, "event", schema_events[EVENT_ON_TIMER].name);
}

ndfc_value *sample_job_call(const ndfc_value *manifest, const ndfc_value *job)
{
    ndfc_value *params = params_for_subscription(EVENT_ON_TIMER, NULL);
    ndfc_set(params, "key", ndfc_get(job, "key"));
    ndfc_set(params, "data", ndfc_get(job, "data"));
    ndfc_set(params, "sender_id", ndfc_get(job, "sender_id"));
    ndfc_set_take(params, "stream_id", ndfc_text(ndfc_get_text(job, "stream_id")));

    const ndfc_value *subscriptions = ndfc_get(manifest, "subscribe");
    size_t index = 0;
    while (index < ndfc_count(subscriptions) && !takes_job(ndfc_at(subscriptions, index), params))
        index++;
    ndfc_value *frame = frame_take(EVENT_ON_TIMER, params);
    if (index < ndfc_count(subscriptions))
        ndfc_set_take(frame, "subscription", ndfc_int((int64_t)index));
    return call_take(ndfc_textf("job %s", ndfc_get_text(job, "key")), frame,
                     ndfc_get_int(ndfc_at(subscriptions, index), "timeout_ms"));
}

ndfc_value *sample_calls(const ndfc_value *manifest)
{
    ndfc_value *calls = ndfc_list();
    const ndfc_value *subscriptions = ndfc_get(manifest, "subscribe");
    for (size_t i = 0; i < ndfc_count(subscriptions); i++) {
        const ndfc_value *subscription = ndfc_at(subscriptions, i);
        event_id event = schema_event(ndfc_get_text(subscription, "event"));
        if (!schema_events[event].direct || event == EVENT_ON_TIMER)
            ndfc_push_take(calls, subscription_call(subscription, i));
    }
    const ndfc_value *tools = ndfc_get(manifest, "tools");
    for (size_t i = 0; i < ndfc_count(tools); i++)
        ndfc_push_take(calls, tool_call(ndfc_at(tools, i)));
    const ndfc_value *commands = ndfc_get(manifest, "commands");
    for (size_t i = 0; i < ndfc_count(commands); i++)
        ndfc_push_take(calls, command_call(ndfc_at(commands, i)));
    const char *platform = ndfc_get_text(manifest, "platform");
    if (*platform) {
        ndfc_value *frame = frame_take(EVENT_DELIVER, params_for(EVENT_DELIVER, platform));
        ndfc_push_take(calls, call_take(ndfc_text("deliver"), frame,
                                        ndfc_get_int(manifest, "deliver_timeout_ms")));
    }
    return calls;
}

static void drop_optional(ndfc_value *params, const schema_shape *shape)
{
    for (size_t i = 0; i < shape->count; i++)
        if (shape->fields[i].optional)
            ndfc_unset(params, shape->fields[i].name);
}

ndfc_value *sample_sparse(const ndfc_value *frame)
{
    ndfc_value *params = ndfc_copy(ndfc_get(frame, "params"));
    drop_optional(params, &schema_common);
    drop_optional(params, &schema_events[schema_event(ndfc_get_text(frame, "event"))]);
    ndfc_value *sparse = ndfc_equal(params, ndfc_get(frame, "params")) ? NULL : ndfc_copy(frame);
    if (sparse)
        ndfc_set(sparse, "params", params);
    ndfc_free(params);
    return sparse;
}

static ndfc_value *vector_for(const ndfc_value *text)
{
    (void)text;
    return ndfc_json("[0.6, 0.0, -0.8]");
}

ndfc_value *sample_answer(const schema_shape *method, const ndfc_value *params)
{
    if (strcmp(method->name, "load") == 0 && ndfc_get_bool(params, "stamped"))
        return NDFC_MAP({"value", NULL}, {"stamp", ndfc_text("")});
    if (strcmp(method->name, "save") == 0 && ndfc_get(params, "if_stamp"))
        return NDFC_MAP({"stored", ndfc_bool(true)}, {"stamp", ndfc_text("sample")},
                        {"value", ndfc_share(ndfc_get(params, "value"))});
    if (strcmp(method->name, "image") == 0)
        return NDFC_MAP({"data", ndfc_bytes(PNG, sizeof PNG - 1)});
    if (strcmp(method->name, "embed") == 0)
        return ndfc_transform(ndfc_get(params, "texts"), vector_for);
    ndfc_value *answers = ndfc_json(ANSWERS);
    ndfc_value *answer =
        ndfc_has(answers, method->name) ? ndfc_share(ndfc_get(answers, method->name)) : ndfc_map();
    ndfc_free(answers);
    return answer;
}
