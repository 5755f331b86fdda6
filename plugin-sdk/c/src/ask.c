/* Requests to the host. They are collected during a pass of the loop and sent before it sleeps. */
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugin.h"
#include "proto/codec.h"

/* Together these keep a shared frame well inside the wire's bounds. */
enum {
    MOST_SHARED = 256,
    HEAVIEST_SHARED = 16 * 1024,
};

typedef struct question {
    ndfc_value *request;
    ndfc_asked *asked;
    void *context;
    struct question *prev, *next;
} question;

/* The questions of one frame. */
typedef struct parcel {
    ndfc_plugin *plugin;
    question *questions;
    struct parcel *prev, *next;
} parcel;

static void conclude(ndfc_plugin *plugin, question **questions, const ndfc_value *answer,
                     const char *error, const char *code)
{
    question *first = *questions;
    DL_DELETE(*questions, first);
    plugin->error_code = code;
    if (first->asked)
        first->asked(first->context, error ? NULL : answer, error);
    else if (error)
        ndfc_log("%s: %s", ndfc_get_text(first->request, "method"), error);
    plugin->error_code = NULL;
    ndfc_free(first->request);
    free(first);
}

const char *ndfc_error_code(const ndfc_plugin *plugin)
{
    return plugin->error_code ? plugin->error_code : "";
}

/* Takes them all at once, since a callback may ask again. */
static void fail_all(ndfc_plugin *plugin, question **questions, const char *error, const char *code)
{
    question *failed = *questions;
    *questions = NULL;
    while (failed)
        conclude(plugin, &failed, NULL, error, code);
}

static void on_answer(void *context, wire_outcome outcome, const ndfc_value *frame,
                      const char *problem)
{
    parcel *parcel = context;
    DL_DELETE(parcel->plugin->parcels, parcel);
    if (outcome != WIRE_ANSWERED)
        fail_all(parcel->plugin, &parcel->questions, problem,
                 outcome == WIRE_LOST ? NDFC_CODE_AGAIN : NULL);
    for (size_t i = 0; parcel->questions; i++) {
        const ndfc_value *answer =
            ndfc_type_of(frame) == NDFC_TYPE_LIST ? ndfc_at(frame, i) : frame;
        const char *error = ndfc_has(answer, "ok") ? NULL : ndfc_get_text(answer, "error");
        conclude(parcel->plugin, &parcel->questions, ndfc_get(answer, "ok"), error,
                 ndfc_get_text(answer, "code"));
    }
    free(parcel);
}

static size_t weigh(const ndfc_value *value)
{
    size_t weight = 8 + ndfc_size(value);
    for (size_t i = 0; i < ndfc_count(value) && weight <= HEAVIEST_SHARED; i++)
        weight += strlen(ndfc_key_at(value, i)) + weigh(ndfc_at(value, i));
    return weight;
}

/* A frame is answered only when all its requests are, so just those share one that wait for
 * nothing but the store and have a short answer. */
static bool may_share(const question *question)
{
    static const char *const quick[] = {"post", "count", "save", "recall", "report"};
    for (size_t i = 0; question && i < NDFC_COUNT(quick); i++)
        if (ndfc_is(question->request, "method", quick[i]))
            return weigh(question->request) <= HEAVIEST_SHARED &&
                   codec_depth(question->request) < CODEC_MAX_DEPTH;
    return false;
}

static void send_parcel(ndfc_plugin *plugin)
{
    parcel *parcel = ndfc_alloc(sizeof *parcel);
    parcel->plugin = plugin;
    DL_APPEND(plugin->parcels, parcel);

    ndfc_value *requests = ndfc_list();
    bool shared = may_share(plugin->unsent);
    do {
        question *first = plugin->unsent;
        DL_DELETE(plugin->unsent, first);
        DL_APPEND(parcel->questions, first);
        ndfc_push(requests, first->request);
    } while (shared && ndfc_count(requests) < MOST_SHARED && may_share(plugin->unsent));
    const ndfc_value *frame = ndfc_count(requests) > 1 ? requests : ndfc_at(requests, 0);
    wire_send(plugin->control, frame, on_answer, parcel);
    ndfc_free(requests);
}

static void send_unsent(uv_idle_t *sender)
{
    ndfc_plugin *plugin = sender->data;
    uv_idle_stop(sender);
    ndfc_error error;
    if (!plugin->control)
        plugin->control =
            wire_dial(&plugin->loop, WIRE_REQ, plugin->control_path, NULL, NULL, &error);
    if (!plugin->control)
        fail_all(plugin, &plugin->unsent, error.text, NDFC_CODE_AGAIN);
    while (plugin->control && plugin->unsent)
        send_parcel(plugin);
}

void ndfc_ask_take(ndfc_plugin *plugin, const char *method, ndfc_value *params, ndfc_asked *asked,
                   void *context)
{
    question *question = ndfc_alloc(sizeof *question);
    question->request =
        NDFC_MAP({"method", ndfc_text(method)}, {"params", params ? params : ndfc_map()});
    question->asked = asked;
    question->context = context;
    DL_APPEND(plugin->unsent, question);
    if (!plugin->stopping)
        uv_idle_start(&plugin->sender, send_unsent);
}

void asks_fail(ndfc_plugin *plugin)
{
    static const char reason[] = "try again: the plugin is stopping";
    uv_idle_stop(&plugin->sender);
    wire_close(plugin->control);
    plugin->control = NULL;
    parcel *each, *next;
    DL_FOREACH_SAFE (plugin->parcels, each, next)
        on_answer(each, WIRE_LOST, NULL, reason);
    while (plugin->unsent)
        fail_all(plugin, &plugin->unsent, reason, NDFC_CODE_AGAIN);
}

/* What the host did not hear is no repetition. */
static void on_reported(void *context, const ndfc_value *answer, const char *error)
{
    (void)answer;
    ndfc_plugin *plugin = context;
    if (error)
        ndfc_replace_take(&plugin->last_report, NULL);
    if (error && !plugin->stopping)
        ndfc_log("report: %s", error);
}

void ndfc_report(ndfc_plugin *plugin, const char *health, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ndfc_value *report = NDFC_MAP({"name", ndfc_share(ndfc_get(plugin->manifest, "name"))},
                                  {"health", ndfc_text(health)},
                                  {"detail", ndfc_text_take(ndfc_vformat(format, arguments))});
    va_end(arguments);
    if (!ndfc_equal(report, plugin->last_report))
        ndfc_ask_take(plugin, "report", ndfc_share(report), on_reported, plugin);
    ndfc_replace_take(&plugin->last_report, report);
}
