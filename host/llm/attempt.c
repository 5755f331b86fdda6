#include "llm/attempt.h"

#include <stdlib.h>
#include <strings.h>

#include "llm/audio.h"
#include "llm/embedding.h"
#include "llm/message.h"
#include "llm/request.h"
#include "proto/secret.h"

enum {
    MAX_RESPONSE_BYTES = 8 << 20,
    MAX_STREAM_BYTES = 32 << 20, /* an event takes some 250 bytes for each token */
    MAX_VECTOR_BYTES = 32 << 20, /* 256 lists of 4,096 numbers */
    MAX_PAUSES = 4,
    MAX_REFUSED_TOOLS = 16,
};

/* What every request to the endpoint has in common. `url_key` names one of its address's URLs. */
static http_request post_to(const endpoint *endpoint, const char *url_key, size_t max_bytes)
{
    const char *key = ndfc_get_text(endpoint->address, "key");
    return (http_request){
        .url = ndfc_get_text(endpoint->address, url_key),
        .bearer = *key ? key : NULL,
        .timeout_ms = HTTP_NO_TIMEOUT, /* call.c enforces it, on the host's clock. */
        .max_bytes = max_bytes,
        .repeatable = true,
    };
}

/* Requests for a transcript or for vectors have OpenAI's form, whatever the task's `api` is. */
static http_transfer *send_audio(const endpoint *endpoint, const ndfc_value *audio,
                                 http_client *http, http_responded *responded, void *context)
{
    ndfc_value *form = audio_form(audio, ndfc_get_text(endpoint->address, "model"), endpoint->body);
    http_request post = post_to(endpoint, "audio_url", MAX_RESPONSE_BYTES);
    post.form = form;
    http_transfer *transfer = http_send(http, &post, responded, context);
    ndfc_free(form);
    return transfer;
}

static http_transfer *send_texts(const endpoint *endpoint, const ndfc_value *texts, unsigned quirks,
                                 http_client *http, http_responded *responded, void *context)
{
    ndfc_value *body = embedding_request(texts, ndfc_get_text(endpoint->address, "model"),
                                         endpoint->body, quirks & QUIRK_NO_BASE64);
    http_request post = post_to(endpoint, "embedding_url", MAX_VECTOR_BYTES);
    post.json = body;
    http_transfer *transfer = http_send(http, &post, responded, context);
    ndfc_free(body);
    return transfer;
}

http_transfer *attempt_send(attempt *attempt, endpoint *endpoint, const model_request *request,
                            http_client *http, http_responded *responded, void *context)
{
    if (request->audio)
        return send_audio(endpoint, request->audio, http, responded, context);
    attempt->quirks |= (endpoint->quirks & ~(unsigned)QUIRKS_PASSING);
    if (request->texts)
        return send_texts(endpoint, request->texts, attempt->quirks, http, responded, context);
    request_target target = {
        .api = endpoint->api,
        .model = ndfc_get_text(endpoint->address, "model"),
        .origin = ndfc_get_text(endpoint->address, "origin"),
        .body = endpoint->body,
        .paused = attempt->paused,
        .quirks = attempt->quirks | endpoint->configured_quirks,
    };
    ndfc_replace_take(&attempt->tools,
                      toolbox_fit(&endpoint->toolbox, request->tools, target.quirks));
    model_request fitted = *request;
    fitted.tools = attempt->tools;
    request_body body = {0};
    request_write_body(&body, &fitted, &target);
    http_request post = post_to(
        endpoint, "url", target.quirks & QUIRK_STREAM ? MAX_STREAM_BYTES : MAX_RESPONSE_BYTES);
    post.headers = ndfc_get(endpoint->address, "headers");
    if (post.headers)
        post.bearer = NULL; /* The key is in one of those headers. */
    post.json_text = &body.text;
    post.json_parts = body.parts;
    http_transfer *transfer = http_send(http, &post, responded, context);
    ndfc_free(body.parts);
    return transfer;
}

/* Only a request with a picture can be refused over one. If such a request has too many bytes, the
 * picture is the cause, and trimming its history would not help. */
static void weigh_pictures(fault *fault, int status, const ndfc_value *messages)
{
    if (status == 413 && message_any_picture(messages)) {
        fault->kind = FAULT_OTHER;
        fault->refusal = MODEL_REFUSAL_PICTURE;
    } else if (fault->refusal == MODEL_REFUSAL_PICTURE && !message_any_picture(messages)) {
        fault->refusal = MODEL_REFUSAL_UNCLEAR;
    }
}

response attempt_read(const attempt *attempt, const model_request *request,
                      const ndfc_value *address, const http_response *result, uint64_t seed)
{
    response read = {.fault.kind = FAULT_OTHER};
    if (!result->status) {
        char *safe = secret_redact(result->detail);
        ndfc_fail(&read.fault.reason, "%s: %s", ndfc_get_text(address, "shown_url"), safe);
        free(safe);
        return read;
    }
    if (request->audio)
        return response_of_transcript(result->status, result->body, result->size);
    if (request->texts)
        return response_of_vectors(result->status, result->body, result->size,
                                   ndfc_count(request->texts));
    read = response_read(attempt->paused, result->status, result->body, result->size,
                         ndfc_get_text(address, "origin"), seed);
    weigh_pictures(&read.fault, result->status, request->messages);
    return read;
}

/* Those of the fault's quirks that could help this request. */
static unsigned worth_trying(const attempt *attempt, const endpoint *endpoint,
                             const model_request *request, const fault *fault)
{
    unsigned quirks = fault->quirks;
    quirks &= request->texts ? QUIRK_NO_BASE64 : ~(unsigned)QUIRK_NO_BASE64;
    /* Endpoints refuse a schema in too many ways to list. */
    if (!quirks && fault->kind == FAULT_OTHER && fault->refusal == MODEL_REFUSAL_UNCLEAR)
        quirks = QUIRK_NO_FORMAT;
    if (!ndfc_get(request->options, "response_format") &&
        !ndfc_get(endpoint->body, "response_format"))
        quirks &= ~(unsigned)QUIRKS_OF_FORMAT;
    if (!attempt->tools)
        quirks &= ~(unsigned)QUIRKS_OF_TOOLS;
    /* The vision task must fail rather than describe an image that it was not sent. */
    if (strcasecmp(endpoint->task, "vision") == 0)
        quirks &= ~(unsigned)QUIRK_NO_IMAGES;
    return quirks & ~attempt->quirks & ~endpoint->configured_quirks;
}

bool attempt_adapt(attempt *attempt, endpoint *endpoint, const model_request *request,
                   const response *read)
{
    if (request->audio)
        return false;
    if (read->paused) {
        ndfc_replace_take(&attempt->paused, ndfc_share(read->paused));
        return attempt->pauses++ < MAX_PAUSES;
    }
    if (read->fault.quirks & QUIRKS_OF_TOOLS && attempt->refused_tools++ < MAX_REFUSED_TOOLS &&
        toolbox_blame(&endpoint->toolbox, attempt->tools, read->fault.reason.text, endpoint->task))
        return true;
    unsigned quirks = worth_trying(attempt, endpoint, request, &read->fault);
    attempt->quirks |= quirks & -quirks; /* This keeps only the lowest bit. */
    return quirks != 0;
}

void attempt_clear(attempt *attempt)
{
    ndfc_free(attempt->tools);
    ndfc_free(attempt->paused);
    *attempt = (struct attempt){0};
}
