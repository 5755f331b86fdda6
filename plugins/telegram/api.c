/* One call of the Bot API, and what its answer means. */
#include <stdlib.h>
#include <string.h>

#include "plugins/telegram/telegram.h"

enum {
    MAX_RETRY_AFTER_SECONDS = 24 * 3600,
};

typedef struct open_call {
    const telegram *bot;
    api_call call;
} open_call;

static void explain(api_answer *answer, const telegram *bot, const http_response *response,
                    const ndfc_value *body)
{
    /* A proxy's error may quote the path, which holds the token. Its secret follows the colon. */
    const char *colon = strrchr(bot->token, ':');
    const char *description = ndfc_get_text(body, "description");
    if (!description[0] || strstr(description, colon ? colon + 1 : bot->token))
        description = "not an answer of the Bot API";

    if (!response->status)
        ndfc_fail(&answer->problem, "no answer from %s: %s", bot->base_url, response->error);
    else if (response->status == 401)
        ndfc_fail(&answer->problem, "Telegram refuses the token in %s",
                  ndfc_get_text(ndfc_config(bot->plugin), "token_env"));
    else
        ndfc_fail(&answer->problem, "HTTP %d from %s: %s", response->status, bot->base_url,
                  description);
}

static void responded(void *context, const http_response *response)
{
    open_call *open = context;
    ndfc_value *body = http_response_json(response);
    api_answer answer = {
        .status = response->status,
        .never_sent = response->never_sent,
        .retry_after_ms = response->retry_after_ms,
    };

    int64_t seconds = ndfc_get_int(ndfc_get(body, "parameters"), "retry_after");
    if (seconds > 0 && seconds <= MAX_RETRY_AFTER_SECONDS)
        answer.retry_after_ms = 1000 * seconds;
    if (answer.status == 200 && ndfc_get_bool(body, "ok"))
        answer.result = ndfc_get(body, "result");
    if (!answer.result)
        explain(&answer, open->bot, response, body);
    if (!answer.result && answer.status < 300)
        answer.status = 0;

    if (open->call.answered)
        open->call.answered(open->call.context, &answer);
    ndfc_free(body);
    free(open);
}

static void dropped(void *context)
{
    open_call *open = context;
    if (open->call.dropped)
        open->call.dropped(open->call.context);
    free(open);
}

void api_call_take(telegram *bot, api_call call)
{
    open_call *open = ndfc_alloc(sizeof *open);
    *open = (open_call){bot, call};

    char *url = ndfc_format("%s/bot%s/%s", bot->base_url, bot->token, call.method);
    http_request request = {
        .url = url,
        .json = call.arguments,
        .timeout_ms = call.timeout_ms,
        .repeatable = call.repeatable,
        .dropped = dropped,
    };
    http_send(bot->http, &request, responded, open);
    free(url);
    ndfc_free(call.arguments);
}
