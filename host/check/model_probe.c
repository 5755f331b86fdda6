#include "check/model_probe.h"

#include <stdlib.h>

#include <ndfc/text.h>
#include <uv.h>

#include "chat/conversation/bill.h"
#include "llm/client.h"

/* The client sends any other task's request again without a picture that is refused, which would
 * hide the refusal. */
static const char task[] = "vision";

struct model_probe {
    uv_loop_t loop;
    host_clock *clock;
    config config; /* a shallow copy, with `settings` as its only model */
    model_config settings;
    model *client;

    ndfc_value *noted; /* of the request that is awaited, or NULL */
    probe_answer answer;
    ndfc_value *bill;
};

static void clear_answer(probe_answer *answer)
{
    free(answer->text);
    ndfc_free(answer->calls);
    ndfc_free(answer->message);
    ndfc_free(answer->usage);
    ndfc_free(answer->vectors);
    *answer = (probe_answer){0};
}

model_probe *probe_new(const config *config)
{
    model_probe *probe = ndfc_alloc(sizeof *probe);
    uv_loop_init(&probe->loop);
    probe->clock = loop_clock_new(&probe->loop);
    probe->config = *config;
    probe->config.models = &probe->settings;
    probe->config.model_count = 1;
    probe->config.chatter.actor_task_name = task;
    probe->bill = ndfc_list();
    return probe;
}

void probe_free(model_probe *probe)
{
    if (!probe)
        return;
    model_client_free(probe->client);
    loop_clock_free(probe->clock);
    uv_run(&probe->loop, UV_RUN_DEFAULT);
    uv_loop_close(&probe->loop);
    clear_answer(&probe->answer);
    ndfc_free(probe->bill);
    free(probe);
}

void probe_aim(model_probe *probe, const model_config *settings)
{
    probe->settings = *settings;
    probe->settings.task = task;
    probe->settings.fallback = "";
    model_client_free(probe->client);
    probe->client = model_client_new(&probe->loop, probe->clock, &probe->config);
}

static void answered(void *context, const model_answer *answer)
{
    model_probe *probe = context;
    probe->answer = (probe_answer){
        .outcome = answer->outcome,
        .fault = *answer->fault,
        .text = ndfc_strdup(answer->text),
        .calls = ndfc_share(answer->calls),
        .message = model_assistant_message(answer->text, answer->calls, answer->vendor),
        .usage = ndfc_share(answer->usage),
        .vectors = ndfc_share(answer->vectors),
    };
    ndfc_value *bill = bill_of(&probe->config, probe->noted, answer);
    for (size_t i = 0; i < ndfc_count(bill); i++)
        ndfc_push(probe->bill, ndfc_at(bill, i));
    ndfc_free(bill);
    ndfc_replace_take(&probe->noted, NULL);
    uv_stop(&probe->loop);
}

static const probe_answer *await_answer(model_probe *probe, model_request request)
{
    int64_t began_us = clock_ticks_us(probe->clock);
    clear_answer(&probe->answer);
    probe->noted = bill_note_request(&request);
    probe->client->ask(probe->client, &request, answered, probe);
    while (probe->noted)
        uv_run(&probe->loop, UV_RUN_ONCE);
    probe->answer.seconds = (double)(clock_ticks_us(probe->clock) - began_us) / 1e6;
    return &probe->answer;
}

const probe_answer *probe_ask(model_probe *probe, const ndfc_value *messages,
                              const ndfc_value *tools)
{
    return await_answer(probe,
                        (model_request){task, "check-model", .messages = messages, .tools = tools});
}

const probe_answer *probe_transcribe(model_probe *probe, const ndfc_value *audio)
{
    return await_answer(probe, (model_request){task, "check-model", .audio = audio});
}

const probe_answer *probe_embed(model_probe *probe, const ndfc_value *texts)
{
    return await_answer(probe, (model_request){task, "check-model", .texts = texts});
}

ndfc_value *probe_status(const model_probe *probe)
{
    ndfc_value *all = model_client_status(probe->client);
    ndfc_value *status = ndfc_share(ndfc_at(all, 0));
    ndfc_free(all);
    return status;
}

const ndfc_value *probe_bill(const model_probe *probe)
{
    return probe->bill;
}
