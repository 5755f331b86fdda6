#include "check/check.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/nearest.h"
#include "check/sample.h"
#include "check/stage.h"
#include "hook/frame.h"

enum {
    SHOWN_SIZE = 120 /* of a reply's changes */
};

static const char *const STATES[] = {"state", "sender_state"};

typedef struct checker {
    const char *spec;
    const config *config;
    stage *stage;
    check_found *found;
    void *context;
    ndfc_value *manifest;
    ndfc_value *states; /* as the host would keep them from call to call */
} checker;

static void tell(const checker *checker, check_result result, const char *subject,
                 const char *format, ...) NDFC_PRINTF(4, 5);
static void tell(const checker *checker, check_result result, const char *subject,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *detail = ndfc_vformat(format, arguments);
    va_end(arguments);
    checker->found(checker->context, result, subject, detail);
    free(detail);
}

/* What the host passes over in silence */

static void warn_of_key(const checker *checker, const char *subject, const char *key,
                        const ndfc_value *known)
{
    const char *near = nearest_name(key, known);
    if (near)
        tell(checker, CHECK_WARNING, subject, "the key \"%s\" is ignored; did you mean \"%s\"?",
             key, near);
    else
        tell(checker, CHECK_WARNING, subject, "the key \"%s\" is ignored", key);
}

static void on_unknown_key(void *checker, const schema_shape *shape, const char *key)
{
    ndfc_value *known = schema_field_names(shape);
    warn_of_key(checker, shape->name, key, known);
    ndfc_free(known);
}

static void warn_of_reply(const checker *checker, const char *subject, const ndfc_value *reply)
{
    ndfc_value *known = NDFC_LIST(ndfc_text("decision"), ndfc_text("set"), ndfc_text("note"),
                                  ndfc_text("error"), ndfc_text(STATES[0]), ndfc_text(STATES[1]));
    for (size_t i = 0; ndfc_type_of(reply) == NDFC_TYPE_MAP && i < ndfc_count(reply); i++)
        if (!ndfc_holds_text(known, ndfc_key_at(reply, i)))
            warn_of_key(checker, subject, ndfc_key_at(reply, i), known);
    ndfc_free(known);
    if (ndfc_is(reply, "decision", "pass") && ndfc_count(ndfc_get(reply, "set")))
        tell(checker, CHECK_WARNING, subject, "\"set\" is ignored with pass; answer success");
    for (size_t i = 0; i < NDFC_COUNT(STATES); i++)
        if (ndfc_get(reply, STATES[i]) && !ndfc_get(checker->manifest, "state_version"))
            tell(checker, CHECK_WARNING, subject,
                 "\"%s\" is not kept, since the manifest has no state_version", STATES[i]);
}

/* The handshake */

static bool shake_hands(checker *checker)
{
    ndfc_error error;
    if (!stage_hello(checker->stage, checker->spec, &error)) {
        tell(checker, CHECK_FAILED, "hello", "%s", error.text);
        return false;
    }
    checker->manifest = ndfc_share(stage_manifest(checker->stage));
    tell(checker, CHECK_OK, "hello", "its name is %s", ndfc_get_text(checker->manifest, "name"));

    ndfc_value *warnings = ndfc_list();
    bool started = stage_init(checker->stage, warnings, &error);
    for (size_t i = 0; i < ndfc_count(warnings); i++)
        tell(checker, CHECK_WARNING, "settings", "%s", ndfc_as_text(ndfc_at(warnings, i)));
    ndfc_free(warnings);
    ndfc_replace_take(&checker->manifest, ndfc_share(stage_manifest(checker->stage)));
    schema_find_unknown_keys(&schema_records[RECORD_MANIFEST], checker->manifest, on_unknown_key,
                             checker);

    const char *file = checker->config->file;
    const char *settings = *file ? file : "its defaults and no secrets; --config gives it both";
    if (started)
        tell(checker, CHECK_OK, "init", "started with %s", *file ? file : "its defaults");
    else
        tell(checker, CHECK_FAILED, "init", "%s. It was run with %s", error.text, settings);
    return started;
}

/* After a call that ended it, so that one fault does not hide the next. */
static bool revive(const checker *checker)
{
    ndfc_error error;
    if (stage_is_running(checker->stage) || (stage_hello(checker->stage, checker->spec, &error) &&
                                             stage_init(checker->stage, NULL, &error)))
        return true;
    tell(checker, CHECK_FAILED, "restart", "%s", error.text);
    return false;
}

/* Sample calls */

static event_id event_of(const ndfc_value *frame)
{
    return schema_event(ndfc_get_text(frame, "event"));
}

static int64_t timeout_ms(const checker *checker, const ndfc_value *sample)
{
    const process_config *own =
        config_process(checker->config, ndfc_get_text(checker->manifest, "name"));
    return own && own->timeout_ms ? own->timeout_ms : ndfc_get_int(sample, "timeout_ms");
}

static ndfc_value *with_states(const checker *checker, const ndfc_value *frame)
{
    ndfc_value *whole = ndfc_copy(frame);
    for (size_t i = 0; ndfc_get(checker->manifest, "state_version") && i < NDFC_COUNT(STATES); i++)
        ndfc_set(whole, STATES[i], ndfc_get(checker->states, STATES[i]));
    return whole;
}

static bool check_reply(const ndfc_value *frame, const ndfc_value *reply, ndfc_error *error)
{
    ndfc_value *completed = frame_complete(event_of(frame), ndfc_get(frame, "params"), reply);
    bool sound = frame_check(event_of(frame), completed, error);
    ndfc_free(completed);
    return sound;
}

/* False where the host would count a failure. There may be a reply all the same. */
static bool try_call(checker *checker, const ndfc_value *sample, const ndfc_value *frame,
                     ndfc_value **reply, ndfc_error *error)
{
    ndfc_value *whole = with_states(checker, frame);
    bool sound = stage_call(checker->stage, whole, timeout_ms(checker, sample), reply, error) &&
                 check_reply(frame, *reply, error);
    ndfc_free(whole);
    for (size_t i = 0; sound && i < NDFC_COUNT(STATES); i++)
        if (ndfc_has(*reply, STATES[i]))
            ndfc_set(checker->states, STATES[i], ndfc_get(*reply, STATES[i]));
    return sound;
}

static void tell_reply(const checker *checker, const char *subject, const ndfc_value *reply)
{
    const ndfc_value *set = ndfc_get(reply, "set");
    char *changes = ndfc_count(set) ? ndfc_json_write(set, NDFC_JSON_COMPACT) : ndfc_strdup("");
    size_t shown = ndfc_text_fit(changes, SHOWN_SIZE);
    tell(checker, CHECK_OK, subject, "%s%s%.*s%s", ndfc_get_text(reply, "decision"),
         shown ? " " : "", (int)shown, changes, changes[shown] ? "…" : "");
    free(changes);
    warn_of_reply(checker, subject, reply);
}

/* Twice, the second time with the state that the first gave, and then with less. */
static bool check_sample(checker *checker, const ndfc_value *sample)
{
    const char *subject = ndfc_get_text(sample, "subject");
    const ndfc_value *frame = ndfc_get(sample, "frame");
    bool effects = schema_events[event_of(frame)].effects;
    ndfc_value *first = NULL;
    ndfc_value *again = NULL;
    ndfc_value *sparse = sample_sparse(frame);
    ndfc_error error;

    bool sound = try_call(checker, sample, frame, &first, &error);
    if (!sound) {
        /* Made-up arguments are a fair reason for a tool or an adapter to say no. */
        bool excused = effects && ndfc_get(first, "error");
        tell(checker, excused ? CHECK_WARNING : CHECK_FAILED, subject, "%s", error.text);
    } else if (!effects && !try_call(checker, sample, frame, &again, &error)) {
        sound = false;
        tell(checker, CHECK_FAILED, subject, "on a second call, %s", error.text);
    } else {
        tell_reply(checker, subject, first);
    }
    ndfc_replace_take(&again, NULL);
    if (sound && !effects && sparse && !try_call(checker, sample, sparse, &again, &error))
        tell(checker, CHECK_WARNING, subject, "without the fields that may be absent, %s",
             error.text);
    ndfc_free(sparse);
    ndfc_free(again);
    ndfc_free(first);
    return sound && !effects;
}

static void check_batch(const checker *checker, const ndfc_value *sample)
{
    const ndfc_value *frame = ndfc_get(sample, "frame");
    ndfc_value *batch = NDFC_LIST(with_states(checker, frame), with_states(checker, frame));
    ndfc_value *replies = NULL;
    ndfc_error error;
    bool sound = stage_call(checker->stage, batch, timeout_ms(checker, sample), &replies, &error);
    if (sound && (ndfc_type_of(replies) != NDFC_TYPE_LIST || ndfc_count(replies) != 2))
        sound = ndfc_fail(&error, "a list of 2 calls must be answered by a list of 2 replies");
    for (size_t i = 0; sound && i < ndfc_count(replies); i++)
        sound = check_reply(frame, ndfc_at(replies, i), &error);
    tell(checker, sound ? CHECK_OK : CHECK_FAILED, "batch", "%s",
         sound ? "answers two calls in one frame" : error.text);
    ndfc_free(replies);
    ndfc_free(batch);
}

static void check_calls(checker *checker)
{
    ndfc_value *samples = sample_calls(checker->manifest);
    bool batch_due = ndfc_get_bool(checker->manifest, "batch");
    for (size_t i = 0; i < ndfc_count(samples) && revive(checker); i++) {
        bool repeatable = check_sample(checker, ndfc_at(samples, i));
        if (batch_due && repeatable && stage_is_running(checker->stage)) {
            check_batch(checker, ndfc_at(samples, i));
            batch_due = false;
        }
    }
    ndfc_free(samples);
}

static void check_end(const checker *checker)
{
    ndfc_error error;
    if (stage_is_running(checker->stage)) {
        bool clean = stage_stop(checker->stage, &error);
        tell(checker, clean ? CHECK_OK : CHECK_FAILED, "exit", "%s",
             clean ? "leaves when the host lets go" : error.text);
    }
    const ndfc_value *requests = stage_bad_requests(checker->stage);
    for (size_t i = 0; i < ndfc_count(requests); i++)
        tell(checker, CHECK_FAILED, "request", "%s", ndfc_as_text(ndfc_at(requests, i)));
}

ndfc_value *check_plugin(const char *spec, const config *config, check_found *found, void *context)
{
    ndfc_error error;
    checker checker = {spec, config, stage_new(config, &error), found, context, NULL, ndfc_map()};
    if (!checker.stage) {
        tell(&checker, CHECK_FAILED, "setup", "%s", error.text);
    } else if (shake_hands(&checker)) {
        check_calls(&checker);
        check_end(&checker);
    }
    stage_free(checker.stage);
    ndfc_free(checker.states);
    return checker.manifest;
}
