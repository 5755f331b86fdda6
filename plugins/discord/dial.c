/* When and where to connect. Each connection is one round of the kit's:
 *
 *     who am I? -> which intents may I have? -> load the saved state, and then either
 *         where is the gateway? -> gateway.c identifies, or
 *         the session's address -> gateway.c resumes
 *
 * Discord resets the token of a bot that identifies 1,000 times in a day. So identifies are paced,
 * and each is counted and saved before it is sent. */
#include "plugins/discord/discord.h"
#include "plugins/kit/clock.h"

enum {
    IDENTIFY_GAP_MS = 5250, /* Discord allows one in 5 s */
    SPARE_IDENTIFIES = 5,   /* of the day's, which are never used */

    /* An application's flags: one for a bot in 100 servers or more, and one for any other. */
    MAY_SEE_MEMBERS = 1 << 14 | 1 << 15,
    MAY_SEE_CONTENT = 1 << 18 | 1 << 19,
};

static const kit_rate identify_rate = {.interval_ms = 120 * 1000, .burst = 10};

void dial_keep_gap(discord *bot)
{
    kit_pace_hold(&bot->saved.identifies, kit_unix_ms() + IDENTIFY_GAP_MS);
}

void dial_count_identify(discord *bot)
{
    kit_pace_spend(&bot->saved.identifies, identify_rate, kit_unix_ms());
    dial_keep_gap(bot);
}

static void fail_round(discord *bot, const api_answer *answer)
{
    if (answer->status == 401) {
        gateway_refuse_token(bot);
        return;
    }
    kit_rounds_report(&bot->rounds, KIT_DOWN,
                      answer->is_ok ? "base_url does not answer as Discord's API does"
                                    : answer->problem.text);
    bot->asks_for_gateway = false;
    kit_rounds_fail(&bot->rounds, answer->retry_after_ms);
}

static void wait_to_identify(discord *bot, int64_t wait_ms)
{
    if (wait_ms > IDENTIFY_GAP_MS)
        kit_rounds_announce(
            &bot->rounds, KIT_CONFLICT,
            "waiting before it starts another session, since Discord resets the token of "
            "a bot that starts 1,000 in a day");
    ndfc_after(bot->plugin, wait_ms, dial_begin, bot);
}

static void on_gateway(void *context, const api_answer *answer)
{
    discord *bot = context;
    const ndfc_value *limit = ndfc_get(answer->result, "session_start_limit");
    bool is_spent = limit && ndfc_get_int(limit, "remaining") <= SPARE_IDENTIFIES;
    int64_t reset_ms = kit_retry_after(ndfc_get_int(limit, "reset_after"));
    if (!ndfc_get(answer->result, "url"))
        fail_round(bot, answer);
    else if (!bot->session && is_spent)
        wait_to_identify(bot, reset_ms + IDENTIFY_GAP_MS);
    else
        gateway_open(bot, ndfc_get_text(answer->result, "url"));
}

static void get(discord *bot, const char *path, void (*answered)(void *, const api_answer *))
{
    api_call_take(
        bot, (api_call){
                 .method = "GET", .path = ndfc_strdup(path), .answered = answered, .context = bot});
}

/* If this cannot be learned, the gateway refuses what is not permitted. */
static void on_application(void *context, const api_answer *answer)
{
    discord *bot = context;
    const ndfc_value *flags = ndfc_get(answer->result, "flags");
    if (flags)
        bot->refused_intents = (ndfc_as_int(flags) & MAY_SEE_MEMBERS ? 0 : INTENT_MEMBERS) |
                               (ndfc_as_int(flags) & MAY_SEE_CONTENT ? 0 : INTENT_CONTENT);
    saved_load(bot);
}

static void on_me(void *context, const api_answer *answer)
{
    discord *bot = context;
    if (!*discord_id_in(answer->result, "id")) {
        fail_round(bot, answer);
        return;
    }
    ndfc_replace_take(&bot->me, ndfc_share(answer->result));
    get(bot, "/applications/@me", on_application);
}

/* A clock that was set back must not make the wait any longer than it can rightly be. */
static int64_t identify_wait(discord *bot)
{
    kit_pace *pace = &bot->saved.identifies;
    int64_t now = kit_unix_ms();
    int64_t latest_refill = now + identify_rate.burst * identify_rate.interval_ms;
    if (pace->refilled_at > latest_refill)
        pace->refilled_at = latest_refill;
    if (pace->held_until > now + IDENTIFY_GAP_MS)
        pace->held_until = now + IDENTIFY_GAP_MS;
    return kit_pace_wait(pace, identify_rate, now);
}

void dial_begin(void *context)
{
    discord *bot = context;
    if (!bot->http || bot->rounds.health == KIT_UNAUTHORIZED)
        return;
    gateway_check_session(bot);
    int64_t wait_ms = bot->session ? 0 : identify_wait(bot);
    if (!bot->directory)
        get(bot, "/users/@me", on_me);
    else if (bot->session && !bot->asks_for_gateway)
        gateway_open(bot, ndfc_get_text(bot->session, "url"));
    else if (wait_ms > 0)
        wait_to_identify(bot, wait_ms);
    else
        get(bot, "/gateway/bot", on_gateway);
}
