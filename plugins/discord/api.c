/* One call of Discord's HTTP API: its wait for the rate limits, and what its answer means. */
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "plugins/discord/discord.h"
#include "plugins/kit/clock.h"

enum {
    MAX_WAIT_MS = 3000,
    MAX_LIMIT_SECONDS = 24 * 3600,
    TOO_MANY_REQUESTS = 429,
    CODE_OPENING_TOO_FAST = 40003, /* private channels */
};

typedef struct open_call {
    discord *bot;
    api_call call;
    discord_id user; /* whose private channel is being opened for it */
    int64_t latest_start;
    ndfc_timer *timer;
    struct open_call *prev, *next;
} open_call;

bool api_chat(const discord *bot, const char *stream_id, discord_chat *chat, ndfc_error *error)
{
    if (!discord_chat_read(stream_id, chat))
        return ndfc_fail(error,
                         "a stream is discord:BOT:SERVER:CHANNEL[:THREAD] or discord:BOT:dm:USER");
    if (bot->me && !ndfc_is(bot->me, "id", chat->bot))
        return ndfc_fail(error, "the conversation belongs to a bot with another token");
    return true;
}

static open_call *open_call_new(discord *bot, api_call call)
{
    open_call *open = ndfc_alloc(sizeof *open);
    *open = (open_call){bot, call};
    DL_APPEND(bot->calls, open);
    return open;
}

static void open_call_free(discord *bot, open_call *open)
{
    DL_DELETE(bot->calls, open);
    ndfc_timer_cancel(open->timer);
    free(open->call.path);
    ndfc_free(open->call.body);
    ndfc_free(open->call.files);
    free(open);
}

static void finish(open_call *open, const api_answer *answer)
{
    if (open->call.answered)
        open->call.answered(open->call.context, answer);
    open_call_free(open->bot, open);
}

void api_hang_up(discord *bot)
{
    http_free(bot->http);
    bot->http = NULL;
    while (bot->calls) {
        if (bot->calls->call.dropped)
            bot->calls->call.dropped(bot->calls->call.context);
        open_call_free(bot, bot->calls);
    }
}

/* The answer */

bool api_is_final(const api_answer *answer)
{
    int status = answer->status;
    return status == 501 || (status / 100 == 4 && status != 401 && status != 408 &&
                             status != TOO_MANY_REQUESTS && answer->code != CODE_OPENING_TOO_FAST);
}

static int64_t milliseconds(double seconds)
{
    return seconds > 0 && seconds <= MAX_LIMIT_SECONDS ? (int64_t)(1000 * seconds) + 1 : 0;
}

static void learn_limits(const open_call *open, const http_response *response,
                         const ndfc_value *body, api_answer *answer)
{
    bucket_news news = {0};
    if (response->status == TOO_MANY_REQUESTS) {
        int64_t exact_ms = milliseconds(ndfc_get_float(body, "retry_after"));
        answer->retry_after_ms = exact_ms ? exact_ms : kit_retry_after(response->retry_after_ms);
        news.retry_after_ms = answer->retry_after_ms;
        /* A refusal that is not Discord's own comes from the firewall in front of all of it. */
        news.is_global = ndfc_get_bool(body, "global") || !body;
    }
    news.remaining = strtoll(http_response_header(response, "X-RateLimit-Remaining"), NULL, 10);
    news.reset_after_ms =
        milliseconds(strtod(http_response_header(response, "X-RateLimit-Reset-After"), NULL));
    news.name = http_response_header(response, "X-RateLimit-Bucket");
    buckets_learn(&open->bot->buckets, open->call.method, open->call.path, news,
                  kit_now(open->bot->plugin));
}

static void explain(api_answer *answer, const discord *bot, const http_response *response,
                    const ndfc_value *body)
{
    const char *message = ndfc_get_text(body, "message");
    if (!*message || strstr(message, bot->token))
        message = "not an answer of Discord's API";

    if (!response->status)
        ndfc_fail(&answer->problem, "no answer from %s: %s", bot->api_url, response->error);
    else if (response->status == 401)
        ndfc_fail(&answer->problem, "Discord refuses the token in %s",
                  ndfc_get_text(ndfc_config(bot->plugin), "token_env"));
    else
        ndfc_fail(&answer->problem, "HTTP %d from %s: %s", response->status, bot->api_url, message);
}

static void responded(void *context, const http_response *response)
{
    open_call *open = context;
    ndfc_value *body = http_response_json(response);
    api_answer answer = {
        .is_ok = response->status / 100 == 2 && (body || response->size == 0),
        .status = response->status,
        .never_sent = response->never_sent,
    };
    if (answer.is_ok) {
        answer.result = body;
    } else {
        answer.code = ndfc_get_int(body, "code");
        explain(&answer, open->bot, response, body);
    }
    if (response->status)
        learn_limits(open, response, body, &answer);
    finish(open, &answer);
    ndfc_free(body);
}

/* The request */

static ndfc_value *form_of(const api_call *call)
{
    ndfc_value *form = NDFC_MAP({"payload_json", ndfc_share(call->body)});
    for (size_t i = 0; i < ndfc_count(call->files); i++) {
        char *name = ndfc_format("files[%zu]", i);
        ndfc_set(form, name, ndfc_at(call->files, i));
        free(name);
    }
    return form;
}

static void send_request(open_call *open)
{
    const discord *bot = open->bot;
    const api_call *call = &open->call;
    char *url = ndfc_format("%s%s", bot->api_url, call->path);
    ndfc_value *form = call->files ? form_of(call) : NULL;
    ndfc_value *headers =
        NDFC_MAP({"Authorization", ndfc_textf("Bot %s", bot->token)},
                 {"User-Agent", ndfc_text("DiscordBot (ndfc-host, " NDFC_VERSION ")")});
    http_request request = {
        .url = url,
        .method = strcmp(call->method, "GET") ? call->method : NULL,
        .headers = headers,
        .json = form ? NULL : call->body,
        .form = form,
        .timeout_ms = call->timeout_ms,
        .repeatable = call->repeatable,
    };
    http_send(bot->http, &request, responded, open);
    ndfc_free(headers);
    ndfc_free(form);
    free(url);
}

static void try_to_send(void *context)
{
    open_call *open = context;
    discord *bot = open->bot;
    int64_t now = kit_now(bot->plugin);
    int64_t wait = buckets_claim(&bot->buckets, open->call.method, open->call.path, now);
    open->timer = NULL;
    if (bot->rounds.health == KIT_UNAUTHORIZED)
        finish(open,
               &(api_answer){.status = 401, .never_sent = true, .problem = bot->rounds.detail});
    else if (wait == 0)
        send_request(open);
    else if (now + wait <= open->latest_start)
        open->timer = ndfc_after(bot->plugin, wait, try_to_send, open);
    else
        finish(open, &(api_answer){.status = TOO_MANY_REQUESTS,
                                   .never_sent = true,
                                   .retry_after_ms = wait,
                                   .problem = {"waiting for the platform's rate limit"}});
}

static void schedule(open_call *open)
{
    const api_call *call = &open->call;
    ndfc_plugin *plugin = open->bot->plugin;
    open->latest_start = kit_now(plugin) + call->delay_ms + (call->is_urgent ? 0 : MAX_WAIT_MS);
    open->timer = ndfc_after(plugin, call->delay_ms, try_to_send, open);
}

void api_call_take(discord *bot, api_call call)
{
    schedule(open_call_new(bot, call));
}

/* Calls in a chat */

static void schedule_in(open_call *open, const char *channel)
{
    ndfc_value *values = NDFC_MAP({"channel_id", ndfc_text(channel)});
    char *path = ndfc_render(open->call.path, values);
    free(open->call.path);
    open->call.path = path;
    ndfc_free(values);
    schedule(open);
}

static void on_opened(void *context, const api_answer *answer)
{
    open_call *open = context;
    const char *channel = discord_id_in(answer->result, "id");
    if (*channel) {
        directory_note_private(open->bot->directory, open->user, channel);
        schedule_in(open, channel);
        return;
    }
    api_answer failure = *answer;
    failure.is_ok = false;
    failure.never_sent = true;
    ndfc_fail(&failure.problem, "the private channel cannot be opened: %s", answer->problem.text);
    finish(open, &failure);
}

void api_call_in_take(discord *bot, const discord_chat *chat, api_call call)
{
    open_call *open = open_call_new(bot, call);
    const char *channel =
        chat->user[0] ? directory_private_channel(bot->directory, chat->user) : chat->channel;
    if (*channel || !strstr(call.path, "{channel_id}")) {
        schedule_in(open, channel);
        return;
    }
    discord_id_read(chat->user, open->user);
    api_call_take(bot, (api_call){
                           .method = "POST",
                           .path = ndfc_strdup("/users/@me/channels"),
                           .body = NDFC_MAP({"recipient_id", ndfc_text(chat->user)}),
                           .timeout_ms = call.timeout_ms,
                           .repeatable = true,
                           .answered = on_opened,
                           .context = open,
                       });
}
