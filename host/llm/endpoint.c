#include "llm/endpoint.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/dice.h"
#include "llm/audio.h"
#include "llm/embedding.h"
#include "llm/rehearsal.h"
#include "llm/request.h"
#include "proto/secret.h"

enum {
    RATE_LIMIT_PAUSE_SECONDS = 1,
    QUOTA_PAUSE_SECONDS = 60,
    MAX_PAUSE_SECONDS = 3600,
};

endpoint *endpoint_new(const char *task)
{
    endpoint *endpoint = ndfc_alloc(sizeof *endpoint);
    endpoint->task = ndfc_strdup(task);
    return endpoint;
}

void endpoint_free(endpoint *endpoint)
{
    if (!endpoint)
        return;
    free(endpoint->task);
    ndfc_free(endpoint->address);
    ndfc_free(endpoint->body);
    toolbox_clear(&endpoint->toolbox);
    free(endpoint->fallback);
    free(endpoint->last_error);
    free(endpoint->pause_reason);
    free(endpoint);
}

static ndfc_value *address_of(const model_config *config, const api *api)
{
    char *url = api_url(api, config->base_url);
    char *key = ndfc_text_trim(config->api_key);
    secret_add(key);
    ndfc_value *headers = api->headers ? api->headers(key) : NULL;
    /* The origin is stored with the conversation. A hash survives a restart and hides the URL. */
    uint64_t origin = dice_mix_text(dice_mix_text(0, url), config->model);
    ndfc_value *shown_url = ndfc_text_take(request_public_url(config->base_url));
    ndfc_replace_take(&shown_url, secret_redact_value(shown_url));
    return NDFC_MAP({"url", ndfc_text_take(url)},
                    {"audio_url", ndfc_text_take(audio_url(config->base_url))},
                    {"embedding_url", ndfc_text_take(embedding_url(config->base_url))},
                    {"shown_url", shown_url}, {"headers", headers},
                    {"model", ndfc_text(*config->base_url ? config->model : REHEARSAL_MODEL)},
                    {"origin", ndfc_textf("%016" PRIx64, origin)}, {"key", ndfc_text_take(key)});
}

bool endpoint_configure(endpoint *endpoint, const model_config *config)
{
    endpoint->api = api_named(config->api);
    ndfc_value *address = address_of(config, endpoint->api);
    unsigned quirks = (config->tools ? 0 : QUIRK_NO_TOOLS) | (config->stream ? QUIRK_STREAM : 0);
    int64_t timeout_ms = (int64_t)(config->timeout_seconds * 1000);
    bool is_same = ndfc_equal(address, endpoint->address) &&
                   ndfc_equal(config->body, endpoint->body) &&
                   quirks == endpoint->configured_quirks && timeout_ms == endpoint->timeout_ms;
    if (!ndfc_equal(address, endpoint->address)) {
        ndfc_replace_take(&endpoint->address, ndfc_share(address));
        endpoint->quirks = 0;
        endpoint->slowest_us = 0;
        toolbox_clear(&endpoint->toolbox);
        endpoint->paused_until_us = 0;
    }
    ndfc_free(address);
    endpoint->retired = false;
    endpoint->rehearsal = !*config->base_url;
    endpoint->has_price = model_config_has_price(config);
    endpoint->configured_quirks = quirks;
    ndfc_replace_take(&endpoint->body, ndfc_share(config->body));
    ndfc_assign(&endpoint->fallback, config->fallback);
    endpoint->timeout_ms = timeout_ms;
    endpoint->max_in_flight = config->max_in_flight > 0 ? (size_t)config->max_in_flight : 1;
    return !is_same;
}

void endpoint_forget_failures(endpoint *endpoint)
{
    endpoint->failures_in_a_row = 0;
    ndfc_assign(&endpoint->last_error, NULL);
}

void endpoint_learn(endpoint *endpoint, unsigned quirks)
{
    unsigned fresh = quirks & ~endpoint->quirks;
    for (unsigned one = 1; one <= fresh; one <<= 1)
        if (fresh & one)
            log_warning("[model.%s] %s", endpoint->task, quirk_workaround(one));
    endpoint->quirks |= quirks;
}

void endpoint_back_off(endpoint *endpoint, const fault *fault, int64_t asked_seconds,
                       int64_t now_us)
{
    fault_kind kind = fault->kind;
    int64_t seconds = asked_seconds < MAX_PAUSE_SECONDS ? asked_seconds : MAX_PAUSE_SECONDS;
    if (seconds <= 0 && kind == FAULT_RATE_LIMIT)
        seconds = RATE_LIMIT_PAUSE_SECONDS;
    if (seconds < QUOTA_PAUSE_SECONDS && kind == FAULT_QUOTA)
        seconds = QUOTA_PAUSE_SECONDS;
    if (seconds <= 0 || now_us + seconds * 1000000 <= endpoint->paused_until_us)
        return;
    endpoint->paused_until_us = now_us + seconds * 1000000;
    endpoint->out_of_quota = kind == FAULT_QUOTA;
    free(endpoint->pause_reason);
    endpoint->pause_reason = fault_summary(fault);
}

int64_t endpoint_pause_ms(const endpoint *endpoint, int64_t now_us)
{
    bool paused = endpoint->paused_until_us && endpoint->paused_until_us > now_us;
    return paused ? (endpoint->paused_until_us - now_us + 999) / 1000 : 0;
}

void endpoint_count(endpoint *endpoint, const response *response, int64_t now_ms)
{
    endpoint->calls++;
    endpoint->prompt_tokens += ndfc_get_int(response->usage, "prompt_tokens");
    endpoint->completion_tokens += ndfc_get_int(response->usage, "completion_tokens");
    endpoint->cached_tokens += ndfc_get_int(response->usage, "cached_tokens");
    if (response->fault.kind == FAULT_NONE)
        endpoint_forget_failures(endpoint);
    if (response->fault.kind == FAULT_NONE || response->paused)
        return;
    endpoint->failures++;
    ndfc_assign(&endpoint->last_error, response->fault.reason.text);
    endpoint->last_error_ms = now_ms;
}

static ndfc_value *workarounds(const endpoint *endpoint)
{
    ndfc_value *texts = ndfc_list();
    for (unsigned one = 1; one <= endpoint->quirks; one <<= 1)
        if (endpoint->quirks & one)
            ndfc_push_take(texts, ndfc_text(quirk_workaround(one)));
    toolbox_describe(&endpoint->toolbox, texts);
    return texts;
}

ndfc_value *endpoint_status(const endpoint *endpoint, int64_t now_us)
{
    double pause = (double)endpoint_pause_ms(endpoint, now_us) / 1000;
    return NDFC_MAP(
        {"task", ndfc_text(endpoint->task)},
        {"model", ndfc_share(ndfc_get(endpoint->address, "model"))},
        {"base_url", ndfc_share(ndfc_get(endpoint->address, "shown_url"))},
        {"api", ndfc_text(endpoint->api->name)}, {"workarounds", workarounds(endpoint)},
        {"rehearsal", ndfc_bool(endpoint->rehearsal)}, {"fallback", ndfc_text(endpoint->fallback)},
        {"has_price", ndfc_bool(endpoint->has_price)},
        {"in_flight", ndfc_int((int64_t)endpoint->in_flight)},
        {"waiting", ndfc_int((int64_t)endpoint->waiting.count)},
        {"calls", ndfc_int(endpoint->calls)}, {"failures", ndfc_int(endpoint->failures)},
        {"prompt_tokens", ndfc_int(endpoint->prompt_tokens)},
        {"completion_tokens", ndfc_int(endpoint->completion_tokens)},
        {"cached_tokens", ndfc_int(endpoint->cached_tokens)}, {"paused_seconds", ndfc_float(pause)},
        {"last_error", ndfc_text(endpoint->last_error)},
        {"last_error_time",
         endpoint->last_error ? ndfc_float((double)endpoint->last_error_ms / 1000) : NULL});
}
