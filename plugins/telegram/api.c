/* One call of the Bot API, and what its answer means. */
#include <stdlib.h>
#include <string.h>

#include "plugins/telegram/telegram.h"

enum {
    MAX_RETRY_AFTER_SECONDS = 24 * 3600,
};

typedef struct open_call {
    telegram *bot;
    api_call call;
} open_call;

bool api_is_secret(const telegram *bot, const char *text)
{
    const char *colon = strrchr(bot->token, ':');
    return strstr(text, colon ? colon + 1 : bot->token) != NULL;
}

bool api_address(const telegram *bot, const char *stream_id, chat_address *address,
                 ndfc_error *error)
{
    if (!chat_read(&bot->account, stream_id, address))
        return ndfc_fail(error, "a stream is telegram:BOT:CHAT, telegram:BOT:CHAT:TOPIC or "
                                "telegram:BOT:CHAT:dm:USER");
    if (bot->account.me && address->bot != ndfc_get_int(bot->account.me, "id"))
        return ndfc_fail(error, "the conversation belongs to a bot with another token");
    return true;
}

static void explain(api_answer *answer, const telegram *bot, const http_response *response,
                    const ndfc_value *body)
{
    /* A proxy's error may quote the path, which holds the token. */
    const char *description = ndfc_get_text(body, "description");
    if (!description[0] || api_is_secret(bot, description))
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

    int64_t group = ndfc_get_int(open->call.arguments, "chat_id");
    int64_t supergroup = ndfc_get_int(ndfc_get(body, "parameters"), "migrate_to_chat_id");
    answer.has_moved = group < 0 && supergroup < 0;
    if (chat_note_move(&open->bot->account, group, supergroup))
        poll_save(open->bot, NULL);

    if (open->call.answered)
        open->call.answered(open->call.context, &answer);
    ndfc_free(body);
    ndfc_free(open->call.arguments);
    free(open);
}

static void dropped(void *context)
{
    open_call *open = context;
    if (open->call.dropped)
        open->call.dropped(open->call.context);
    ndfc_free(open->call.arguments);
    free(open);
}

static bool has_file(const ndfc_value *arguments)
{
    for (size_t i = 0; i < ndfc_count(arguments); i++)
        if (ndfc_type_of(ndfc_get(ndfc_at(arguments, i), "data")) == NDFC_TYPE_BYTES)
            return true;
    return false;
}

void api_call_take(telegram *bot, api_call call)
{
    open_call *open = ndfc_alloc(sizeof *open);
    *open = (open_call){bot, call};

    char *url = ndfc_format("%s/bot%s/%s", bot->base_url, bot->token, call.method);
    http_request request = {
        .url = url,
        .json = has_file(call.arguments) ? NULL : call.arguments,
        .form = has_file(call.arguments) ? call.arguments : NULL,
        .timeout_ms = call.timeout_ms,
        .repeatable = call.repeatable,
        .dropped = dropped,
    };
    http_send(bot->http, &request, responded, open);
    free(url);
}
