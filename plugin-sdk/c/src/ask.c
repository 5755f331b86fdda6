/* Requests to the host. They are collected during a pass of the loop and sent before it sleeps. */
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugin.h"
#include "proto/codec.h"

/* Together these keep a shared frame well inside the wire's bounds. */
enum {
    MOST_SHARED = 256,
    LARGEST_SHARED = 16 * 1024,
};

enum {
    HEAVY_SIZE = 1024 * 1024
};

typedef struct ask {
    ndfc_value *request;
    ndfc_asked *asked;
    void *context;
    struct ask *prev, *next;
} ask;

/* The requests of one frame. */
typedef struct sent_frame {
    ndfc_plugin *plugin;
    ask *asks;
    bool is_heavy;
    struct sent_frame *prev, *next;
} sent_frame;

static void finish_first(ndfc_plugin *plugin, ask **asks, const ndfc_value *answer,
                         const char *error, const char *code)
{
    ask *first = *asks;
    DL_DELETE(*asks, first);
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

/* The list is emptied first, since a callback may add a new request to it. */
static void fail_all(ndfc_plugin *plugin, ask **asks, const char *error, const char *code)
{
    ask *failed = *asks;
    *asks = NULL;
    while (failed)
        finish_first(plugin, &failed, NULL, error, code);
}

static void send_unsent(uv_idle_t *sender);

static void on_answer(void *context, wire_outcome outcome, const ndfc_value *frame,
                      const char *problem)
{
    sent_frame *sent = context;
    DL_DELETE(sent->plugin->sent_frames, sent);
    if (sent->is_heavy && sent->plugin->control && sent->plugin->unsent)
        uv_idle_start(&sent->plugin->sender, send_unsent);
    if (outcome != WIRE_ANSWERED)
        fail_all(sent->plugin, &sent->asks, problem, outcome == WIRE_LOST ? NDFC_CODE_AGAIN : NULL);
    for (size_t i = 0; sent->asks; i++) {
        const ndfc_value *answer =
            ndfc_type_of(frame) == NDFC_TYPE_LIST ? ndfc_at(frame, i) : frame;
        const char *error = ndfc_has(answer, "ok") ? NULL : ndfc_get_text(answer, "error");
        finish_first(sent->plugin, &sent->asks, ndfc_get(answer, "ok"), error,
                     ndfc_get_text(answer, "code"));
    }
    free(sent);
}

static size_t estimate_size(const ndfc_value *value, size_t enough)
{
    size_t size = 8 + ndfc_size(value);
    for (size_t i = 0; i < ndfc_count(value) && size <= enough; i++)
        size += ndfc_key_size_at(value, i) + estimate_size(ndfc_at(value, i), enough);
    return size;
}

/* A frame is answered only when all its requests are. So a request shares a frame only if it waits
 * for nothing but the store and has a short answer. */
static bool may_share(const ask *ask)
{
    static const char *const quick[] = {"post", "count", "save", "recall", "report"};
    for (size_t i = 0; ask && i < NDFC_COUNT(quick); i++)
        if (ndfc_is(ask->request, "method", quick[i]))
            return estimate_size(ask->request, LARGEST_SHARED) <= LARGEST_SHARED &&
                   codec_depth(ask->request) < CODEC_MAX_DEPTH;
    return false;
}

static bool is_heavy(const ask *ask)
{
    return ndfc_is(ask->request, "method", "post") &&
           estimate_size(ask->request, HEAVY_SIZE) > HEAVY_SIZE;
}

/* The host stores one large post at a time. A second would only wait, copied on both sides. */
static bool must_wait(const ndfc_plugin *plugin)
{
    sent_frame *heavy = NULL;
    if (is_heavy(plugin->unsent))
        DL_SEARCH_SCALAR(plugin->sent_frames, heavy, is_heavy, true);
    return heavy != NULL;
}

static void send_frame(ndfc_plugin *plugin)
{
    sent_frame *sent = ndfc_alloc(sizeof *sent);
    sent->plugin = plugin;
    sent->is_heavy = is_heavy(plugin->unsent);
    DL_APPEND(plugin->sent_frames, sent);

    ndfc_value *requests = ndfc_list();
    bool shared = may_share(plugin->unsent);
    do {
        ask *first = plugin->unsent;
        DL_DELETE(plugin->unsent, first);
        DL_APPEND(sent->asks, first);
        ndfc_push(requests, first->request);
    } while (shared && ndfc_count(requests) < MOST_SHARED && may_share(plugin->unsent));
    const ndfc_value *frame = ndfc_count(requests) > 1 ? requests : ndfc_at(requests, 0);
    wire_send(plugin->control, frame, on_answer, sent);
    ndfc_free(requests);
    for (ask *each = sent->asks; each; each = each->next)
        ndfc_unset(each->request, "params"); /* They may hold pictures. */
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
    while (plugin->control && plugin->unsent && !must_wait(plugin))
        send_frame(plugin);
}

void ndfc_ask_take(ndfc_plugin *plugin, const char *method, ndfc_value *params, ndfc_asked *asked,
                   void *context)
{
    ask *ask = ndfc_alloc(sizeof *ask);
    ask->request =
        NDFC_MAP({"method", ndfc_text(method)}, {"params", params ? params : ndfc_map()});
    ask->asked = asked;
    ask->context = context;
    DL_APPEND(plugin->unsent, ask);
    if (!plugin->stopping)
        uv_idle_start(&plugin->sender, send_unsent);
}

void ndfc_schedule_take(ndfc_plugin *plugin, ndfc_value *job, ndfc_asked *asked, void *context)
{
    ndfc_value *params = NDFC_MAP({"name", ndfc_share(ndfc_get(plugin->manifest, "name"))});
    ndfc_set_all(params, job);
    ndfc_free(job);
    ndfc_ask_take(plugin, "schedule", params, asked, context);
}

void asks_fail(ndfc_plugin *plugin)
{
    static const char reason[] = "try again: the plugin is stopping";
    uv_idle_stop(&plugin->sender);
    wire_close(plugin->control);
    plugin->control = NULL;
    sent_frame *each, *next;
    DL_FOREACH_SAFE (plugin->sent_frames, each, next)
        on_answer(each, WIRE_LOST, NULL, reason);
    while (plugin->unsent)
        fail_all(plugin, &plugin->unsent, reason, NDFC_CODE_AGAIN);
}

/* A report that failed is forgotten, so that the same one can be sent again. */
static void on_reported(void *context, const ndfc_value *answer, const char *error)
{
    (void)answer;
    ndfc_plugin *plugin = context;
    if (error)
        ndfc_replace_take(&plugin->last_report, NULL);
    if (error && !plugin->stopping)
        ndfc_log("report: %s", error);
}

static void report_take(ndfc_plugin *plugin, ndfc_value *private_chats, const char *health,
                        char *detail)
{
    ndfc_value *report =
        NDFC_MAP({"name", ndfc_share(ndfc_get(plugin->manifest, "name"))},
                 {"health", ndfc_text(health)}, {"detail", ndfc_text_take(detail)});
    if (private_chats)
        ndfc_set_take(report, "private_chats", private_chats);
    if (!ndfc_equal(report, plugin->last_report))
        ndfc_ask_take(plugin, "report", ndfc_share(report), on_reported, plugin);
    ndfc_replace_take(&plugin->last_report, report);
}

void ndfc_report(ndfc_plugin *plugin, const char *health, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_take(plugin, NULL, health, ndfc_vformat(format, arguments));
    va_end(arguments);
}

void ndfc_report_chats_take(ndfc_plugin *plugin, ndfc_value *private_chats, const char *health,
                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_take(plugin, private_chats, health, ndfc_vformat(format, arguments));
    va_end(arguments);
}
