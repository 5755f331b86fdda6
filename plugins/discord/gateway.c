/* One connection to the gateway: hello, identify or resume, heartbeats and events, and what follows
 * when it ends. A refusal that would only come again is followed by nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/paths.h"
#include "plugins/kit/clock.h"

enum {
    OP_DISPATCH = 0,
    OP_HEARTBEAT = 1,
    OP_IDENTIFY = 2,
    OP_RESUME = 6,
    OP_RECONNECT = 7,
    OP_INVALID_SESSION = 9,
    OP_HELLO = 10,
    OP_HEARTBEAT_ACK = 11,
};

enum {
    CLOSE_TO_RESUME = 4000, /* 1000 and 1001 would end the session */
    CLOSE_BAD_TOKEN = 4004,
    CLOSE_BAD_SEQUENCE = 4007,
    CLOSE_TIMED_OUT = 4009,
    CLOSE_BAD_SHARD = 4010,
    CLOSE_NEEDS_SHARDS = 4011,
    CLOSE_INTENT_REFUSED = 4014,
};

enum {
    /* Servers, and messages and reactions both there and in private. */
    USUAL_INTENTS = 1 << 0 | 1 << 9 | 1 << 10 | 1 << 12 | 1 << 13,
    HELLO_TIMEOUT_MS = 30 * 1000,
    MAX_INTERVAL_MS = 3600 * 1000,
};

static const kit_rate connection_rate = {.interval_ms = 5000, .burst = 20};

static bool is_on(const discord *bot, const char *option)
{
    return ndfc_get_bool(ndfc_config(bot->plugin), option);
}

static int64_t wanted_intents(const discord *bot)
{
    return USUAL_INTENTS | (is_on(bot, "server_members") ? INTENT_MEMBERS : 0) |
           (is_on(bot, "message_content") ? INTENT_CONTENT : 0);
}

static int64_t intents_of(const discord *bot)
{
    return wanted_intents(bot) & ~bot->refused_intents;
}

/* Ending */

void gateway_close(discord *bot)
{
    kit_websocket_close(bot->connection.socket, CLOSE_TO_RESUME);
    ndfc_timer_cancel(bot->connection.heartbeat);
    bot->connection = (connection){0};
}

/* Discord drops a healthy connection now and then, so only a failure to get one is an outage. */
static void reconnect(discord *bot, const char *why)
{
    ndfc_error detail;
    ndfc_fail(&detail, "the connection to Discord's gateway ended: %s", why);
    if (bot->connection.is_ready)
        ndfc_log("%s", detail.text);
    else
        kit_rounds_report(&bot->rounds, KIT_DOWN, detail.text);
    bot->asks_for_gateway = !bot->connection.is_ready && !bot->asks_for_gateway;
    gateway_close(bot);
    kit_rounds_fail(&bot->rounds,
                    kit_pace_wait(&bot->connections, connection_rate, kit_now(bot->plugin)));
}

static void forget_session(discord *bot, const char *why)
{
    if (bot->session)
        ndfc_log("%s, so the latest conversations are caught up from their history", why);
    ndfc_replace_take(&bot->session, NULL);
}

void gateway_check_session(discord *bot)
{
    if (!ndfc_is(bot->session, "api_url", bot->api_url) ||
        ndfc_get_int(bot->session, "intents") != intents_of(bot))
        forget_session(bot, "the new settings need a new session");
}

static void start_session(discord *bot, const char *why)
{
    forget_session(bot, why);
    kit_rounds_report(&bot->rounds, KIT_STARTING, "starting a new session");
    gateway_close(bot);
    kit_rounds_fail(&bot->rounds, 0);
}

static void start_afresh(discord *bot)
{
    if (bot->session)
        start_session(bot, "Discord has ended the session");
    else
        reconnect(bot, "Discord would not start a session");
}

/* Discord does not say which one it refuses, so the one that matters less goes first. */
static void drop_intent(discord *bot)
{
    bot->refused_intents |= intents_of(bot) & INTENT_MEMBERS ? INTENT_MEMBERS : INTENT_CONTENT;
    start_session(bot, "Discord refuses an intent");
}

static void give_up(discord *bot, int code)
{
    ndfc_error detail;
    if (code == CLOSE_BAD_TOKEN)
        ndfc_fail(&detail, "Discord refuses the token in %s",
                  ndfc_get_text(ndfc_config(bot->plugin), "token_env"));
    else if (code == CLOSE_NEEDS_SHARDS)
        ndfc_fail(&detail, "the bot is in too many servers for one connection (4011)");
    else
        ndfc_fail(&detail, "Discord's gateway does not accept this adapter (%d)", code);
    gateway_close(bot);
    kit_rounds_announce(&bot->rounds, code == CLOSE_BAD_TOKEN ? KIT_UNAUTHORIZED : KIT_CONFLICT,
                        detail.text);
}

void gateway_refuse_token(discord *bot)
{
    give_up(bot, CLOSE_BAD_TOKEN);
}

static void on_ended(void *context, const kit_websocket_end *end)
{
    discord *bot = context;
    int code = end->code;
    bot->connection.socket = NULL;
    if (code == CLOSE_INTENT_REFUSED && intents_of(bot) != USUAL_INTENTS) {
        drop_intent(bot);
    } else if (code == CLOSE_BAD_TOKEN ||
               (code >= CLOSE_BAD_SHARD && code <= CLOSE_INTENT_REFUSED)) {
        give_up(bot, code);
    } else if (code == CLOSE_BAD_SEQUENCE || code == CLOSE_TIMED_OUT) {
        start_afresh(bot);
    } else {
        ndfc_error why;
        ndfc_fail(&why, code || end->status ? "%s (%d)" : "%s", end->why,
                  code ? code : end->status);
        reconnect(bot, why.text);
    }
}

/* Sending */

static void send_take(const discord *bot, int op, ndfc_value *data)
{
    kit_websocket_send_take(bot->connection.socket, NDFC_MAP({"op", ndfc_int(op)}, {"d", data}));
}

static void send_heartbeat(const discord *bot)
{
    send_take(bot, OP_HEARTBEAT, bot->session ? ndfc_int(bot->sequence) : NULL);
}

/* While the socket is paused, an answer may be waiting unread. */
static void on_beat(void *context)
{
    discord *bot = context;
    connection *connection = &bot->connection;
    connection->heartbeat = NULL;
    if (!connection->interval_ms) {
        reconnect(bot, "it did not say hello");
    } else if (connection->awaits_ack) {
        reconnect(bot, "it did not answer a heartbeat");
    } else {
        connection->awaits_ack = !bot->is_paused;
        send_heartbeat(bot);
        connection->heartbeat = ndfc_after(bot->plugin, connection->interval_ms, on_beat, bot);
    }
}

void gateway_pause(void *context, bool is_paused)
{
    discord *bot = context;
    bot->is_paused = is_paused;
    bot->connection.awaits_ack = false;
    if (bot->connection.socket)
        kit_websocket_pause(bot->connection.socket, is_paused);
}

static void identify(void *context, const ndfc_value *answer, const char *error)
{
    discord *bot = context;
    (void)answer;
    if (!bot->connection.awaits_save)
        return;
    if (error) {
        reconnect(bot, "the host cannot store the session");
        return;
    }
    bot->connection.awaits_save = false;
    dial_keep_gap(bot);
    ndfc_value *properties =
        NDFC_MAP({"os", ndfc_text("linux")}, {"browser", ndfc_text("ndfc-host")},
                 {"device", ndfc_text("ndfc-host")});
    send_take(bot, OP_IDENTIFY,
              NDFC_MAP({"token", ndfc_text(bot->token)}, {"intents", ndfc_int(intents_of(bot))},
                       {"properties", properties}));
}

/* Receiving */

static void on_hello(discord *bot, int64_t interval_ms)
{
    connection *connection = &bot->connection;
    if (connection->interval_ms || interval_ms <= 0 || interval_ms > MAX_INTERVAL_MS)
        return;
    connection->interval_ms = interval_ms;
    ndfc_timer_cancel(connection->heartbeat);
    int64_t jitter_ms = (int64_t)(uv_hrtime() % (uint64_t)interval_ms);
    connection->heartbeat = ndfc_after(bot->plugin, jitter_ms, on_beat, bot);

    if (bot->session) {
        send_take(bot, OP_RESUME,
                  NDFC_MAP({"token", ndfc_text(bot->token)},
                           {"session_id", ndfc_share(ndfc_get(bot->session, "id"))},
                           {"seq", ndfc_int(bot->sequence)}));
        return;
    }
    dial_count_identify(bot);
    connection->awaits_save = true;
    saved_store(bot, identify);
}

static ndfc_error describe_connection(const discord *bot)
{
    const char *name = ndfc_get_text(bot->me, "username");
    int64_t lacking = wanted_intents(bot) & bot->refused_intents;
    ndfc_error detail;
    if (lacking == (INTENT_CONTENT | INTENT_MEMBERS))
        ndfc_fail(&detail,
                  "connected as %s, but in a server it reads only what mentions it: turn "
                  "on Message Content Intent and Server Members Intent under Bot in the Developer "
                  "Portal, and reload the plugin",
                  name);
    else if (lacking == INTENT_CONTENT)
        ndfc_fail(
            &detail,
            "connected as %s, but in a server it reads only what mentions it: turn "
            "on Message Content Intent under Bot in the Developer Portal, and reload the plugin",
            name);
    else if (lacking == INTENT_MEMBERS)
        ndfc_fail(&detail,
                  "connected as %s, but it does not notice who leaves: turn on Server "
                  "Members Intent under Bot in the Developer Portal, and reload the plugin",
                  name);
    else if (!is_on(bot, "message_content"))
        ndfc_fail(&detail,
                  "connected as %s, without the Message Content intent: in a server it "
                  "reads only what mentions it",
                  name);
    else
        ndfc_fail(&detail, "connected as %s", name);
    return detail;
}

static void on_connected(discord *bot)
{
    ndfc_error detail = describe_connection(bot);
    snprintf(bot->rounds.private_chat, sizeof bot->rounds.private_chat, "discord:%s:dm:{id}",
             bot->directory->me);
    kit_rounds_report(&bot->rounds, KIT_OK, detail.text);
    kit_backoff_reset(&bot->rounds.backoff);
    bot->connection.is_ready = true;
    commands_watch(bot);
}

static ndfc_value *session_of(const discord *bot, const ndfc_value *ready)
{
    return NDFC_MAP({"id", ndfc_text(ndfc_get_text(ready, "session_id"))},
                    {"url", ndfc_text(ndfc_get_text(ready, "resume_gateway_url"))},
                    {"application", ndfc_text(discord_id_in(ndfc_get(ready, "application"), "id"))},
                    {"api_url", ndfc_text(bot->api_url)}, {"intents", ndfc_int(intents_of(bot))});
}

static void on_dispatch(discord *bot, const ndfc_value *payload)
{
    if (ndfc_is(payload, "t", "READY"))
        ndfc_replace_take(&bot->session, session_of(bot, ndfc_get(payload, "d")));
    if (ndfc_get(payload, "s"))
        bot->sequence = ndfc_get_int(payload, "s");
    intake_add(bot, ndfc_get_text(payload, "t"), ndfc_get(payload, "d"));
    if (ndfc_is(payload, "t", "READY") || ndfc_is(payload, "t", "RESUMED"))
        on_connected(bot);
}

static void on_received(void *context, const char *data, size_t size)
{
    discord *bot = context;
    ndfc_value *payload = NULL;
    ndfc_error error = {"it has no opcode"};
    ndfc_json_read(data, size, &payload, &error);
    int64_t op = ndfc_get_int(payload, "op");
    if (ndfc_type_of(ndfc_get(payload, "op")) != NDFC_TYPE_INT)
        ndfc_log("left out a message of the gateway: %s", error.text);
    else if (op == OP_DISPATCH)
        on_dispatch(bot, payload);
    else if (op == OP_HELLO)
        on_hello(bot, ndfc_get_int(ndfc_get(payload, "d"), "heartbeat_interval"));
    else if (op == OP_HEARTBEAT)
        send_heartbeat(bot);
    else if (op == OP_HEARTBEAT_ACK)
        bot->connection.awaits_ack = false;
    else if (op == OP_INVALID_SESSION && !ndfc_get_bool(payload, "d"))
        start_afresh(bot);
    else if (op == OP_INVALID_SESSION || op == OP_RECONNECT)
        reconnect(bot, "Discord asked for a new one");
    ndfc_free(payload);
}

void gateway_open(discord *bot, const char *named)
{
    static const kit_websocket_handlers handlers = {.received = on_received, .ended = on_ended};
    char *url = discord_gateway_url(bot->api_url, named);
    if (!url) {
        reconnect(bot, "its address does not start with wss://");
        return;
    }
    kit_pace_spend(&bot->connections, connection_rate, kit_now(bot->plugin));
    bot->connection.socket = kit_websocket_open(ndfc_loop(bot->plugin), url, &handlers, bot);
    bot->connection.heartbeat = ndfc_after(bot->plugin, HELLO_TIMEOUT_MS, on_beat, bot);
    gateway_pause(bot, bot->is_paused);
    free(url);
}
