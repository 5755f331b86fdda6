/* The host's `status` in Prometheus's text format. */
#include <string.h>

#include "plugins/web/web.h"

/* One number of the status, or of each item of a list in it. */
typedef struct metric {
    const char *name; /* a counter if it ends in _total */
    const char *help;
    const char *key;
    double divisor; /* 0 for none */
} metric;

static const metric of_chat[] = {
    {"active_conversations", "Conversations that are at work.", "active"},
    {"waiting_messages", "Messages that are unread.", "waiting"},
    {"tokens_total", "Tokens used by all model calls.", "tokens"},
    {0},
};

static const metric of_plugin[] = {
    {"plugin_up", "Whether the plugin serves.", "up"},
    {"plugin_healthy", "Whether it serves and reports no trouble with its link.", "healthy"},
    {"plugin_restarts_total", "Times that its process was replaced.", "restarts"},
    {"plugin_calls_total", "Calls to the plugin.", "calls"},
    {"plugin_failures_total", "Calls to the plugin that failed.", "failures"},
    {"plugin_latency_seconds", "The mean time of a call to the plugin.", "latency_ms", 1000},
    {0},
};

static const metric of_model[] = {
    {"model_calls_total", "Requests to the model.", "calls"},
    {"model_failures_total", "Requests to the model that failed.", "failures"},
    {"model_prompt_tokens_total", "Tokens that the model read.", "prompt_tokens"},
    {"model_completion_tokens_total", "Tokens that the model wrote.", "completion_tokens"},
    {"model_cached_tokens_total", "Tokens read from the provider's cache.", "cached_tokens"},
    {"model_requests_in_flight", "Requests that the model is answering.", "in_flight"},
    {"model_requests_waiting", "Requests that wait their turn.", "waiting"},
    {0},
};

static void add_heading(ndfc_buffer *page, const char *name, const char *help)
{
    ndfc_buffer_printf(page, "# HELP ndfc_%s %s\n# TYPE ndfc_%s %s\n", name, help, name,
                       strstr(name, "_total") ? "counter" : "gauge");
}

static void add_sample(ndfc_buffer *page, const char *name, const char *label, const char *text,
                       double number)
{
    ndfc_buffer_printf(page, "ndfc_%s", name);
    if (label) {
        ndfc_buffer_printf(page, "{%s=\"", label);
        for (; *text; text++) {
            if (strchr("\\\"\n", *text))
                ndfc_buffer_add_text(page, "\\");
            ndfc_buffer_add(page, *text == '\n' ? "n" : text, 1);
        }
        ndfc_buffer_add_text(page, "\"}");
    }
    ndfc_buffer_printf(page, " %.15g\n", number);
}

static void add_single(ndfc_buffer *page, const char *name, const char *help, double number)
{
    add_heading(page, name, help);
    add_sample(page, name, NULL, NULL, number);
}

static void add_items(ndfc_buffer *page, const metric *metrics, const ndfc_value *items,
                      const char *label, const char *label_key)
{
    for (const metric *metric = metrics; metric->name; metric++) {
        add_heading(page, metric->name, metric->help);
        for (size_t i = 0; i < ndfc_count(items); i++) {
            const ndfc_value *item = ndfc_at(items, i);
            add_sample(page, metric->name, label, ndfc_get_text(item, label_key),
                       ndfc_get_float(item, metric->key) / (metric->divisor ? metric->divisor : 1));
        }
    }
}

/* The `usual` keys stand even at 0, since an alert cannot see a series rise from nothing. */
static void add_tally(ndfc_buffer *page, const metric *metric, const ndfc_value *counts,
                      const char *const *usual)
{
    add_heading(page, metric->name, metric->help);
    for (size_t i = 0; i < ndfc_count(counts); i++)
        add_sample(page, metric->name, metric->key, ndfc_key_at(counts, i),
                   ndfc_as_float(ndfc_at(counts, i)));
    for (; *usual; usual++)
        if (!ndfc_has(counts, *usual))
            add_sample(page, metric->name, metric->key, *usual, 0);
}

static void add_chat(ndfc_buffer *page, const ndfc_value *chat)
{
    for (const metric *metric = of_chat; metric->name; metric++)
        add_single(page, metric->name, metric->help, ndfc_get_float(chat, metric->key));
    add_single(page, "store_failing", "Whether the store cannot be written.",
               *ndfc_get_text(chat, "store_error") != 0);
    add_tally(page, &(metric){"turns_total", "Turns, by what came of them.", "outcome"},
              ndfc_get(chat, "turns"), (const char *[]){"replied", "retry", "failed", NULL});
    add_tally(page, &(metric){"replies", "Replies in the outbox that were not sent.", "state"},
              ndfc_get(chat, "replies"),
              (const char *[]){"draft", "queued", "unknown", "failed", "expired", NULL});
    add_tally(page, &(metric){"records", "Attempts to answer that have not passed.", "status"},
              ndfc_get(chat, "records"), (const char *[]){"PENDING", "FAIL", NULL});
}

/* What has no price has no sample, since 0 would say that it was free. */
static void add_costs(ndfc_buffer *page, const ndfc_value *costs)
{
    static const struct {
        metric metric;
        const char *label;
    } kinds[] = {
        {{"cost_total", "Money spent on model calls.", "tasks"}, "task"},
        {{"day_cost", "Money spent on each of the last seven days.", "days"}, "day"},
        {{"conversation_cost_today", "Money spent today on the dearest ten.", "conversations"},
         "stream_id"},
    };
    if (!ndfc_get(ndfc_get(costs, "total"), "cost"))
        return;
    for (size_t kind = 0; kind < NDFC_COUNT(kinds); kind++) {
        const metric *metric = &kinds[kind].metric;
        const char *label = kinds[kind].label;
        const ndfc_value *sums = ndfc_get(costs, metric->key);
        add_heading(page, metric->name, metric->help);
        for (size_t i = 0; i < ndfc_count(sums); i++)
            if (ndfc_get(ndfc_at(sums, i), "cost"))
                add_sample(page, metric->name, label, ndfc_get_text(ndfc_at(sums, i), label),
                           ndfc_get_float(ndfc_at(sums, i), "cost"));
    }
    const ndfc_value *today = ndfc_get(costs, "today");
    if (ndfc_get(today, "cost") || !ndfc_get_int(today, "calls"))
        add_single(page, "cost_today", "Money spent since local midnight.",
                   ndfc_get_float(today, "cost"));
}

static ndfc_value *with_flags(const ndfc_value *plugin)
{
    bool up = ndfc_is(plugin, "state", "ready");
    bool untroubled = !*ndfc_get_text(plugin, "health") || ndfc_is(plugin, "health", "ok");
    ndfc_value *flagged = ndfc_copy(plugin);
    ndfc_set_take(flagged, "up", ndfc_int(up));
    ndfc_set_take(flagged, "healthy", ndfc_int(up && untroubled));
    return flagged;
}

static void on_status(void *context, const ndfc_value *status, const char *error)
{
    if (error) {
        const web *web = request_context(context);
        respond_refusal(context, ndfc_error_code(web->plugin), error);
        return;
    }
    ndfc_buffer page = {0};
    add_heading(&page, "build_info", "The host's version.");
    add_sample(&page, "build_info", "version", ndfc_get_text(status, "version"), 1);
    add_single(&page, "uptime_seconds", "Time since the host started.",
               ndfc_get_float(status, "uptime_seconds"));
    add_chat(&page, ndfc_get(status, "chat"));
    add_costs(&page, ndfc_get(ndfc_get(status, "chat"), "costs"));
    ndfc_value *plugins = ndfc_transform(ndfc_get(status, "plugins"), with_flags);
    add_items(&page, of_plugin, plugins, "plugin", "name");
    ndfc_free(plugins);
    add_items(&page, of_model, ndfc_get(status, "models"), "task", "task");
    respond_text_take(context, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                      ndfc_buffer_finish(&page));
}

void metrics_serve(web *web, request *request)
{
    ndfc_ask_take(web->plugin, "status", NULL, on_status, request);
}
