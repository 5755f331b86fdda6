#include "check/check.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/nearest.h"
#include "check/mock_host.h"
#include "check/sample.h"
#include "hook/frame.h"

enum {
    SHOWN_SIZE = 120 /* of a reply's changes */
};

static const char *const STATES[] = {"state", "sender_state"};

typedef struct checker {
    const char *spec;
    const config *config;
    mock_host *host;
    check_found *found;
    void *context;
    ndfc_value *manifest;
    ndfc_value *states; /* as the host would keep them from call to call */
} checker;

static void report(const checker *checker, check_result result, const char *subject,
                   const char *format, ...) NDFC_PRINTF(4, 5);
static void report(const checker *checker, check_result result, const char *subject,
                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *detail = ndfc_vformat(format, arguments);
    va_end(arguments);
    checker->found(checker->context, result, subject, detail);
    free(detail);
}

/* Keys that the host would ignore */

static void warn_of_key(const checker *checker, const char *subject, const char *key,
                        const ndfc_value *known)
{
    const char *near = nearest_name(key, known);
    if (near)
        report(checker, CHECK_WARNING, subject, "the key \"%s\" is ignored; did you mean \"%s\"?",
               key, near);
    else
        report(checker, CHECK_WARNING, subject, "the key \"%s\" is ignored", key);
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
        report(checker, CHECK_WARNING, subject, "\"set\" is ignored with pass; answer success");
    for (size_t i = 0; i < NDFC_COUNT(STATES); i++)
        if (ndfc_get(reply, STATES[i]) && !ndfc_get(checker->manifest, "state_version"))
            report(checker, CHECK_WARNING, subject,
                   "\"%s\" is not kept, since the manifest has no state_version", STATES[i]);
}

/* The handshake */

static bool check_handshake(checker *checker)
{
    ndfc_error error;
    if (!mock_host_hello(checker->host, checker->spec, &error)) {
        report(checker, CHECK_FAILED, "hello", "%s", error.text);
        return false;
    }
    checker->manifest = ndfc_share(mock_host_manifest(checker->host));
    report(checker, CHECK_OK, "hello", "its name is %s", ndfc_get_text(checker->manifest, "name"));

    ndfc_value *warnings = ndfc_list();
    bool started = mock_host_init(checker->host, warnings, &error);
    for (size_t i = 0; i < ndfc_count(warnings); i++)
        report(checker, CHECK_WARNING, "settings", "%s", ndfc_as_text(ndfc_at(warnings, i)));
    ndfc_free(warnings);
    ndfc_replace_take(&checker->manifest, ndfc_share(mock_host_manifest(checker->host)));
    schema_find_unknown_keys(&schema_records[RECORD_MANIFEST], checker->manifest, on_unknown_key,
                             checker);

    const char *file = checker->config->file;
    const char *settings = *file ? file : "its defaults and no secrets; --config gives it both";
    if (started)
        report(checker, CHECK_OK, "init", "started with %s", *file ? file : "its defaults");
    else
        report(checker, CHECK_FAILED, "init", "%s. It was run with %s", error.text, settings);
    return started;
}

/* Restarts the plugin after a call that ended it, so that one fault does not hide the next. */
static bool ensure_running(const checker *checker)
{
    ndfc_error error;
    if (mock_host_is_running(checker->host) ||
        (mock_host_hello(checker->host, checker->spec, &error) &&
         mock_host_init(checker->host, NULL, &error)))
        return true;
    report(checker, CHECK_FAILED, "restart", "%s", error.text);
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
    bool valid = frame_check(event_of(frame), completed, error);
    ndfc_free(completed);
    return valid;
}

/* False where the host would count a failure. There may be a reply all the same. */
static bool try_call(checker *checker, const ndfc_value *sample, const ndfc_value *frame,
                     ndfc_value **reply, ndfc_error *error)
{
    ndfc_value *whole = with_states(checker, frame);
    bool valid = mock_host_call(checker->host, whole, timeout_ms(checker, sample), reply, error) &&
                 check_reply(frame, *reply, error);
    ndfc_free(whole);
    for (size_t i = 0; valid && i < NDFC_COUNT(STATES); i++)
        if (ndfc_has(*reply, STATES[i]))
            ndfc_set(checker->states, STATES[i], ndfc_get(*reply, STATES[i]));
    return valid;
}

static void report_reply(const checker *checker, const char *subject, const ndfc_value *reply)
{
    const ndfc_value *set = ndfc_get(reply, "set");
    char *changes = ndfc_count(set) ? ndfc_json_write(set, NDFC_JSON_COMPACT) : ndfc_strdup("");
    size_t shown = ndfc_text_fit(changes, SHOWN_SIZE);
    report(checker, CHECK_OK, subject, "%s%s%.*s%s", ndfc_get_text(reply, "decision"),
           shown ? " " : "", (int)shown, changes, changes[shown] ? "…" : "");
    free(changes);
    warn_of_reply(checker, subject, reply);
}

/* Makes the call, repeats it with the state that it gave, then without its optional fields. */
static bool check_sample(checker *checker, const ndfc_value *sample)
{
    const char *subject = ndfc_get_text(sample, "subject");
    const ndfc_value *frame = ndfc_get(sample, "frame");
    /* What a job is given is made up, like a tool's arguments. */
    bool effects = schema_events[event_of(frame)].effects || event_of(frame) == EVENT_ON_TIMER;
    ndfc_value *first = NULL;
    ndfc_value *again = NULL;
    ndfc_value *sparse = sample_sparse(frame);
    ndfc_error error;

    bool valid = try_call(checker, sample, frame, &first, &error);
    if (!valid) {
        /* Made-up arguments are a fair reason for a tool or an adapter to say no. */
        bool tolerated = effects && ndfc_get(first, "error");
        report(checker, tolerated ? CHECK_WARNING : CHECK_FAILED, subject, "%s", error.text);
    } else if (!effects && !try_call(checker, sample, frame, &again, &error)) {
        valid = false;
        report(checker, CHECK_FAILED, subject, "on a second call, %s", error.text);
    } else {
        report_reply(checker, subject, first);
        if (event_of(frame) == EVENT_ON_TIMER && ndfc_get(ndfc_get(first, "set"), "reply") &&
            !*ndfc_get_text(ndfc_get(frame, "params"), "stream_id"))
            report(checker, CHECK_WARNING, subject, "its reply goes nowhere: it has no stream_id");
    }
    ndfc_replace_take(&again, NULL);
    if (valid && !effects && sparse && !try_call(checker, sample, sparse, &again, &error))
        report(checker, CHECK_WARNING, subject, "without the fields that may be absent, %s",
               error.text);
    ndfc_free(sparse);
    ndfc_free(again);
    ndfc_free(first);
    return valid && !effects;
}

static void check_batch(const checker *checker, const ndfc_value *sample)
{
    const ndfc_value *frame = ndfc_get(sample, "frame");
    ndfc_value *batch = NDFC_LIST(with_states(checker, frame), with_states(checker, frame));
    ndfc_value *replies = NULL;
    ndfc_error error;
    bool valid =
        mock_host_call(checker->host, batch, timeout_ms(checker, sample), &replies, &error);
    if (valid && (ndfc_type_of(replies) != NDFC_TYPE_LIST || ndfc_count(replies) != 2))
        valid = ndfc_fail(&error, "a list of 2 calls must be answered by a list of 2 replies");
    for (size_t i = 0; valid && i < ndfc_count(replies); i++)
        valid = check_reply(frame, ndfc_at(replies, i), &error);
    report(checker, valid ? CHECK_OK : CHECK_FAILED, "batch", "%s",
           valid ? "answers two calls in one frame" : error.text);
    ndfc_free(replies);
    ndfc_free(batch);
}

static void check_calls(checker *checker)
{
    ndfc_value *samples = sample_calls(checker->manifest);
    bool batch_due = ndfc_get_bool(checker->manifest, "batch");
    for (size_t i = 0; i < ndfc_count(samples) && ensure_running(checker); i++) {
        bool repeatable = check_sample(checker, ndfc_at(samples, i));
        if (batch_due && repeatable && mock_host_is_running(checker->host)) {
            check_batch(checker, ndfc_at(samples, i));
            batch_due = false;
        }
    }
    ndfc_free(samples);
}

/* The copy keeps a handler that sets its job again from being called for ever. */
static void check_jobs(checker *checker)
{
    ndfc_value *jobs = ndfc_copy(mock_host_jobs(checker->host));
    for (size_t i = 0; i < ndfc_count(jobs) && ensure_running(checker); i++) {
        ndfc_value *sample = sample_job_call(checker->manifest, ndfc_at(jobs, i));
        check_sample(checker, sample);
        ndfc_free(sample);
    }
    ndfc_free(jobs);
}

static void check_end(const checker *checker)
{
    ndfc_error error;
    if (mock_host_is_running(checker->host)) {
        bool clean = mock_host_stop(checker->host, &error);
        report(checker, clean ? CHECK_OK : CHECK_FAILED, "exit", "%s",
               clean ? "leaves when the host lets go" : error.text);
    }
    const ndfc_value *requests = mock_host_bad_requests(checker->host);
    for (size_t i = 0; i < ndfc_count(requests); i++)
        report(checker, CHECK_FAILED, "request", "%s", ndfc_as_text(ndfc_at(requests, i)));
}

ndfc_value *check_plugin(const char *spec, const config *config, check_found *found, void *context)
{
    ndfc_error error;
    checker checker = {spec, config,    mock_host_new(config, &error), found, context,
                       NULL, ndfc_map()};
    if (!checker.host) {
        report(&checker, CHECK_FAILED, "setup", "%s", error.text);
    } else if (check_handshake(&checker)) {
        check_calls(&checker);
        check_jobs(&checker);
        check_end(&checker);
    }
    mock_host_free(checker.host);
    ndfc_free(checker.states);
    return checker.manifest;
}
