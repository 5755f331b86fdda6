/* One call of the server's HTTP API, and what its answer means. */
#include <stdlib.h>
#include <string.h>

#include "plugins/satori/satori.h"

enum {
    MAX_QUOTED_BYTES = 200,
};

typedef struct open_call {
    const satori *bot;
    api_answered *answered;
    void *context;
} open_call;

/* The first line of a refusal, unless it is a page or holds the token. */
static char *words_of(const satori *bot, const http_response *response)
{
    char *words = ndfc_text_repair(response->size ? response->body : "", response->size);
    if (*words == '<' || (bot->token && strstr(words, bot->token)))
        *words = '\0';
    words[strcspn(words, "\r\n")] = '\0';
    words[ndfc_text_fit(words, MAX_QUOTED_BYTES)] = '\0';
    return words;
}

static void read_failure(api_answer *answer, const satori *bot, const http_response *response)
{
    int status = response->status;
    char *words = words_of(bot, response);
    /* Koishi's 403 may be about the token or the account, and not about what was asked. */
    bool is_about_login =
        strcmp(words, "invalid token") == 0 || strcmp(words, "login not found") == 0;
    answer->is_temporary =
        response->never_sent || status == 401 || status == 429 || (status == 403 && is_about_login);
    answer->status = (status >= 300 && status < 500) || status == 501 ? status : 0;
    answer->retry_after_ms = response->retry_after_ms;
    if (status)
        ndfc_fail(&answer->problem, "HTTP %d from %s: %s", status, bot->url,
                  *words ? words : "not an answer of the Satori API");
    else
        ndfc_fail(&answer->problem, "no answer from %s: %s", bot->url, response->error);
    free(words);
}

static void responded(void *context, const http_response *response)
{
    open_call *call = context;
    ndfc_value *result = NULL;
    api_answer answer = {0};
    answer.is_done =
        response->status >= 200 && response->status < 300 &&
        (response->size == 0 || ndfc_json_read(response->body, response->size, &result, NULL));
    answer.result = result;
    if (!answer.is_done)
        read_failure(&answer, call->bot, response);
    call->answered(call->context, &answer);
    ndfc_free(result);
    free(call);
}

static void dropped(void *context)
{
    open_call *call = context;
    call->answered(call->context, NULL);
    free(call);
}

void api_call_take(satori *bot, const ndfc_value *account, const char *method,
                   ndfc_value *arguments, api_answered *answered, void *context)
{
    open_call *call = ndfc_alloc(sizeof *call);
    *call = (open_call){bot, answered, context};
    bool is_form = strcmp(method, "upload.create") == 0;
    char *url = ndfc_format("%s%s", bot->api, method);
    ndfc_value *headers = NDFC_MAP({"Satori-Platform", ndfc_share(ndfc_get(account, "platform"))},
                                   {"Satori-User-ID", ndfc_share(ndfc_get(account, "id"))});
    http_request request = {
        .url = url,
        .bearer = bot->token,
        .headers = headers,
        .json = is_form ? NULL : arguments,
        .form = is_form ? arguments : NULL,
        .timeout_ms = ndfc_get_int(ndfc_config(bot->plugin), "send_timeout_ms"),
        .dropped = dropped,
    };
    http_send(bot->http, &request, responded, call);
    ndfc_free(headers);
    ndfc_free(arguments);
    free(url);
}
