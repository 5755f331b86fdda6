#include "llm/client.h"

#include <stdlib.h>
#include <strings.h>

#include <utlist.h>

#include "llm/call.h"
#include "llm/outage.h"

enum {
    MAX_LOGGED_TASKS = 32,
};

static const http_options connections = {
    .connect_timeout_ms = 20 * 1000,
    .idle_connections = 256,
    .spare_handles = 16,
};

static endpoint *find(const client *client, const char *task)
{
    endpoint *found = client->endpoints;
    while (found && strcasecmp(found->task, task) != 0)
        found = found->next;
    return found;
}

endpoint *client_endpoint(const client *client, const char *task)
{
    endpoint *found = find(client, task);
    return found && !found->retired ? found : NULL;
}

static endpoint *route(client *client, const char *task)
{
    if (!task || !*task)
        return client->actor;
    endpoint *found = client_endpoint(client, task);
    if (found)
        return found;
    if (ndfc_count(client->unknown_tasks) < MAX_LOGGED_TASKS &&
        !ndfc_holds_text(client->unknown_tasks, task)) {
        ndfc_push_take(client->unknown_tasks, ndfc_text(task));
        log_warning("the config has no [model.%s], so [model.%s] answers in its place", task,
                    client->actor->task);
    }
    return client->actor;
}

static model_call *ask(model *model, const model_request *request, model_answered *answered,
                       void *context)
{
    return call_begin(route((client *)model, request->task), request, answered, context);
}

static void cancel(model *model, model_call *call)
{
    (void)model;
    call_cancel(call);
}

static endpoint *configure(client *client, const model_config *config)
{
    endpoint *endpoint = find(client, config->task);
    if (!endpoint) {
        endpoint = endpoint_new(config->task);
        endpoint->client = client;
        LL_APPEND(client->endpoints, endpoint);
    }
    if (endpoint_configure(endpoint, config))
        outage_forget(endpoint);
    return endpoint;
}

static void share_out_calls(const client *client)
{
    size_t tasks = 0;
    size_t wanted = 0;
    for (const endpoint *each = client->endpoints; each; each = each->next) {
        if (each->retired || each->rehearsal)
            continue;
        tasks++;
        wanted += each->max_in_flight;
    }
    if (!tasks || wanted <= client->most_calls)
        return;
    size_t share = client->most_calls > tasks ? client->most_calls / tasks : 1;
    for (endpoint *each = client->endpoints; each; each = each->next) {
        if (each->retired || each->rehearsal || each->max_in_flight <= share)
            continue;
        each->max_in_flight = share;
        log_warning("[model.%s] max_in_flight is lowered to %zu, to fit the hard limit on open "
                    "files (ulimit -Hn)",
                    each->task, share);
    }
}

void model_client_reconfigure(model *model, const config *config)
{
    static const model_config rehearsal = {
        .task = "actor", .base_url = "", .model = "", .api_key = "", .fallback = ""};
    client *client = (struct client *)model;
    ndfc_assign(&client->language, config->bot.language);
    ndfc_replace_take(&client->unknown_tasks, ndfc_list());
    for (endpoint *each = client->endpoints; each; each = each->next) {
        each->retired = true;
        call_wake_queue(each);
    }
    for (size_t i = 0; i < config->model_count; i++)
        configure(client, &config->models[i])->has_twin =
            config_falls_back_to_twin(config, &config->models[i]);

    client->actor = client_endpoint(client, config->chatter.actor_task_name);
    if (!client->actor)
        client->actor = client_endpoint(client, rehearsal.task);
    if (!client->actor)
        client->actor = configure(client, &rehearsal);
    share_out_calls(client);
    outage_review(client);
}

void model_client_report_to(model *model, troubles *troubles)
{
    client *client = (struct client *)model;
    client->troubles = troubles;
    outage_review(client);
}

model *model_client_new(struct uv_loop_s *loop, host_clock *clock, const config *config)
{
    return model_client_new_limited(loop, clock, config, SIZE_MAX);
}

model *model_client_new_limited(struct uv_loop_s *loop, host_clock *clock, const config *config,
                                size_t most_calls)
{
    http_options options = connections;
    if (options.idle_connections > most_calls)
        options.idle_connections = most_calls;
    client *client = ndfc_alloc(sizeof *client);
    client->most_calls = most_calls;
    client->model = (model){ask, cancel};
    client->clock = clock;
    client->http = http_new(loop, options);
    client->seed = (uint64_t)clock_now_ms(clock) << 20;
    model_client_reconfigure(&client->model, config);
    return &client->model;
}

void model_client_note_working(model *model, const char *task)
{
    const client *client = (struct client *)model;
    const endpoint *tested = client_endpoint(client, task);
    for (endpoint *each = client->endpoints; tested && each; each = each->next) {
        if (!ndfc_equal(each->address, tested->address))
            continue;
        each->paused_until_us = 0;
        endpoint_forget_failures(each);
        outage_note(each, &(fault){FAULT_NONE});
        call_wake_queue(each);
    }
}

ndfc_value *model_client_status(model *model)
{
    client *client = (struct client *)model;
    ndfc_value *status = ndfc_list();
    for (const endpoint *each = client->endpoints; each; each = each->next) {
        if (each->retired)
            continue;
        ndfc_value *one = endpoint_status(each, clock_ticks_us(client->clock));
        ndfc_set_take(one, "holds_conversation", ndfc_bool(each == client->actor));
        ndfc_push_take(status, one);
    }
    return status;
}

void model_client_free(model *model)
{
    client *client = (struct client *)model;
    if (!client)
        return;
    while (client->calls)
        call_cancel(client->calls);
    while (client->endpoints) {
        endpoint *first = client->endpoints;
        client->endpoints = first->next;
        clock_cancel(client->clock, &first->wake);
        endpoint_free(first);
    }
    http_free(client->http);
    ndfc_free(client->unknown_tasks);
    free(client->language);
    free(client);
}
