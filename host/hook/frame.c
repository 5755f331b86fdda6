#include "hook/frame.h"

#include <stdlib.h>
#include <string.h>

#include "base/dice.h"
#include "config/chats.h"
#include "proto/codec.h"

enum {
    MAX_TIMEOUT_MS = 3600 * 1000,
    /* What a reply holds is stored, and must be small enough to be read again. */
    MAX_STATE_SIZE = 256 * 1024,
    MAX_SET_SIZE = 1024 * 1024,
};

static const ndfc_value *param(const seam *seam, const char *name)
{
    seam_scope *scope = seam->scope;
    if (ndfc_has(seam->params, name))
        return ndfc_get(seam->params, name);
    if (!scope->supply || !schema_field_of(&schema_events[seam->event], name))
        return ndfc_get(scope->common, name);
    ndfc_set_take(seam->params, name, scope->supply(scope, name));
    return ndfc_get(seam->params, name);
}

ndfc_value *frame_all_params(const seam *seam)
{
    const schema_shape *shape = &schema_events[seam->event];
    ndfc_value *params = ndfc_copy(seam->scope->common);
    for (size_t i = 0; i < shape->count; i++) {
        const char *name = shape->fields[i].name;
        const ndfc_value *value = param(seam, name);
        /* A plugin that knows of no attachments is not shown an empty place for them. */
        if (value || strcmp(name, "attachments") != 0)
            ndfc_set(params, name, value);
    }
    return params;
}

bool frame_is_wanted(const seam *seam, const ndfc_value *subscription)
{
    const ndfc_value *when = ndfc_get(subscription, "when");
    for (size_t i = 0; i < ndfc_count(when); i++)
        if (!ndfc_equal(ndfc_at(when, i), param(seam, ndfc_key_at(when, i))))
            return false;
    return true;
}

static ndfc_value *roll(const seam *seam, const handler *handler)
{
    uint64_t seed = dice_mix_text(seam->scope->seed, schema_events[seam->event].short_name);
    seed = dice_mix(seed, seam->scope->opened[seam->event]);
    return ndfc_float(dice_roll(dice_mix_text(seed, handler->member->name)));
}

static ndfc_value *build_params(const seam *seam, const handler *handler)
{
    const ndfc_value *fields = ndfc_get(handler->subscription, "fields");
    if (!fields) {
        ndfc_value *params = frame_all_params(seam);
        ndfc_set_take(params, "roll", roll(seam, handler));
        return params;
    }
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_share(param(seam, "stream_id"))});
    for (size_t i = 0; i < ndfc_count(fields); i++) {
        const char *name = ndfc_as_text(ndfc_at(fields, i));
        ndfc_set_take(params, name,
                      strcmp(name, "roll") ? ndfc_share(param(seam, name)) : roll(seam, handler));
    }
    return params;
}

static const ndfc_value *state_version(const seam *seam, const handler *handler)
{
    return seam->scope->load_state ? ndfc_get(handler->member->manifest, "state_version") : NULL;
}

bool frame_carries_state(const seam *seam, const handler *handler)
{
    return state_version(seam, handler) != NULL;
}

ndfc_value *frame_build(const seam *seam, const handler *handler)
{
    ndfc_value *frame = NDFC_MAP({"event", ndfc_text(schema_events[seam->event].name)},
                                 {"params", build_params(seam, handler)});
    if (handler->subscription)
        ndfc_set_take(frame, "subscription", ndfc_int((int64_t)handler->index));
    const char *stream = ndfc_get_text(seam->scope->common, "stream_id");
    ndfc_value *values = chat_rules_apply(handler->member->chat_rules, stream);
    if (values)
        ndfc_set_take(frame, "config", values);
    const ndfc_value *version = state_version(seam, handler);
    if (version)
        seam->scope->load_state(seam->scope, seam->event, handler->member->name,
                                ndfc_as_int(version), frame);
    return frame;
}

int64_t frame_timeout_ms(const seam *seam, const handler *handler)
{
    const ndfc_value *tool = NULL;
    if (seam->event == EVENT_CALL_TOOL)
        hooks_tool_owner(seam->scope->hooks, ndfc_get_text(seam->params, "name"), &tool);
    const int64_t wishes[] = {
        handler->member->settings.timeout_ms,
        ndfc_get_int(tool, "timeout_ms"),
        ndfc_get_int(seam->scope->command, "timeout_ms"),
        ndfc_get_int(handler->subscription, "timeout_ms"),
        seam->event == EVENT_DELIVER ? ndfc_get_int(handler->member->manifest, "deliver_timeout_ms")
                                     : 0,
    };
    for (size_t i = 0; i < NDFC_COUNT(wishes); i++)
        if (wishes[i] > 0)
            return wishes[i] < MAX_TIMEOUT_MS ? wishes[i] : MAX_TIMEOUT_MS;
    return schema_events[seam->event].direct ? FRAME_DIRECT_TIMEOUT_MS : FRAME_DEFAULT_TIMEOUT_MS;
}

/* Roughly its size once encoded, with each item counted as 8 bytes. Files are stored apart. */
static size_t weigh(const ndfc_value *value, bool with_bytes)
{
    size_t size = 8 + (with_bytes || ndfc_type_of(value) == NDFC_TYPE_TEXT ? ndfc_size(value) : 0);
    for (size_t i = 0; i < ndfc_count(value); i++)
        size += ndfc_key_size_at(value, i) + weigh(ndfc_at(value, i), with_bytes);
    return size;
}

static size_t weigh_set(event_id event, const ndfc_value *set)
{
    const ndfc_value *attachments = ndfc_get(set, "attachments");
    if (event == EVENT_ON_MESSAGE_RECEIVED)
        return weigh(set, false);
    return weigh(set, true) - weigh(attachments, true) + weigh(attachments, false);
}

/* A message that lacks one of the fields that every message has is read as a change to the fields
 * that it names. */
static ndfc_value *complete_message(const ndfc_value *current, const ndfc_value *given)
{
    static const char *const always[] = {"id",   "sender_id",    "sender_name",  "text",
                                         "time", "mentions_bot", "reply_to_bot", "from_bot"};
    bool whole = true;
    for (size_t i = 0; i < NDFC_COUNT(always); i++)
        whole = whole && ndfc_has(given, always[i]);
    ndfc_value *message = whole ? ndfc_map() : ndfc_copy(current);
    const schema_shape *shape = &schema_records[RECORD_MESSAGE];
    for (const schema_field *field = shape->fields; field < shape->fields + shape->count; field++)
        if (ndfc_has(given, field->name))
            ndfc_set(message, field->name, ndfc_get(given, field->name));
    ndfc_set(message, "id", ndfc_get(current, "id"));
    if (!ndfc_get(message, "time"))
        ndfc_set(message, "time", ndfc_get(current, "time"));
    return message;
}

ndfc_value *frame_complete(event_id event, const ndfc_value *params, const ndfc_value *reply)
{
    const ndfc_value *current = ndfc_get(params, "message");
    const ndfc_value *given = ndfc_get(ndfc_get(reply, "set"), "message");
    if (event != EVENT_ON_MESSAGE_RECEIVED || !current || ndfc_type_of(given) != NDFC_TYPE_MAP)
        return ndfc_share(reply);
    ndfc_value *set = ndfc_copy(ndfc_get(reply, "set"));
    ndfc_set_take(set, "message", complete_message(current, given));
    ndfc_value *completed = ndfc_copy(reply);
    ndfc_set_take(completed, "set", set);
    return completed;
}

bool frame_check(event_id event, const ndfc_value *reply, ndfc_error *error)
{
    if (!schema_check_reply(event, reply, error))
        return ndfc_fail(error, "gave a reply that is refused: %s", error->text);
    if (ndfc_get(reply, "error"))
        return ndfc_fail(error, "failed: %s", ndfc_get_text(reply, "error"));
    if (weigh(ndfc_get(reply, "state"), true) > MAX_STATE_SIZE ||
        weigh(ndfc_get(reply, "sender_state"), true) > MAX_STATE_SIZE)
        return ndfc_fail(error, "gave a reply that is refused: its state is over 256 KiB");
    /* A request and a platform's answer are not stored, and a tool's result is cut to fit, so
     * those may be large. */
    if (event != EVENT_BEFORE_LLM_REQUEST && event != EVENT_CALL_TOOL &&
        event != EVENT_CALL_PLATFORM && weigh_set(event, ndfc_get(reply, "set")) > MAX_SET_SIZE)
        return ndfc_fail(error, "gave a reply that is refused: its set is over 1 MiB");
    return true;
}

static uint32_t field_bit(event_id event, const char *name)
{
    const schema_shape *shape = &schema_events[event];
    return 1U << (schema_field_of(shape, name) - shape->fields);
}

bool seam_changed(const seam *seam, const char *field)
{
    return seam->changed && (seam->changed & field_bit(seam->event, field));
}

static void apply(seam *seam, const handler *handler, const ndfc_value *reply)
{
    const ndfc_value *version = state_version(seam, handler);
    if (version)
        seam->scope->keep_state(seam->scope, ndfc_as_int(version), reply);
    if (ndfc_is(reply, "decision", "pass"))
        return;
    const ndfc_value *set = ndfc_get(reply, "set");
    for (size_t i = 0; i < ndfc_count(set); i++)
        seam->changed |= field_bit(seam->event, ndfc_key_at(set, i));
    ndfc_set_all(seam->params, set);
    seam->acted = true;
    seam->stopped = ndfc_is(reply, "decision", "stop");
    /* At the gate, a handler that only adds to the prompt has decided nothing. */
    bool decides = seam->event == EVENT_PREPROCESS ? ndfc_has(set, "proceed") : ndfc_count(set) > 0;
    if (seam->stopped || decides)
        ndfc_assign(&seam->decided_by, handler->member->name);
}

bool frame_apply(seam *seam, const handler *handler, const ndfc_value *reply, ndfc_error *error)
{
    ndfc_value *completed = frame_complete(seam->event, seam->params, reply);
    bool sound = frame_check(seam->event, completed, error);
    if (sound)
        apply(seam, handler, completed);
    ndfc_free(completed);
    return sound;
}
