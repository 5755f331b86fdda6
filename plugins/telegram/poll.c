/* Long polling. Telegram forgets an update when a poll carries a higher offset, so the offset moves
 * last:
 *
 *     getUpdates -> a job for each -> all stored -> save the offset -> getUpdates
 *
 * A job that waits for Telegram, as for a download or the rest of an album, would hold up every
 * other chat. So after a moment the round goes on, and such jobs are saved together with the
 * offset, in one value.
 *
 * If the adapter is killed at any of these steps, it finds each update either in that value or at
 * Telegram, and the host recognises duplicates by their ids. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugins/telegram/telegram.h"

enum {
    IDLE_PAUSE_MS = 200,   /* for a server that answers an empty poll at once */
    POLL_MARGIN_MS = 2000, /* a poll times out after 1.5 times its length, plus this */
    GRACE_MS = 1000,
    MAX_JOBS = 400, /* with more, further updates are left with Telegram */
};

static void fail_round(telegram *bot, const api_answer *answer)
{
    if (answer->status == 401)
        kit_rounds_report(&bot->rounds, KIT_UNAUTHORIZED, answer->problem.text);
    else if (answer->status == 409)
        kit_rounds_report(&bot->rounds, KIT_CONFLICT, answer->problem.text);
    else if (answer->status != 429)
        kit_rounds_report(&bot->rounds, KIT_DOWN, answer->problem.text);
    kit_rounds_fail(&bot->rounds, answer->retry_after_ms);
}

static void report_ok(telegram *bot)
{
    char *detail = ndfc_format("polling as @%s", ndfc_get_text(bot->account.me, "username"));
    snprintf(bot->rounds.private_chat, sizeof bot->rounds.private_chat, "telegram:%" PRId64 ":{id}",
             ndfc_get_int(bot->account.me, "id"));
    kit_rounds_report(&bot->rounds, KIT_OK, detail);
    free(detail);
}

/* The saved state */

static ndfc_value *state_key(const ndfc_value *me)
{
    return ndfc_textf("telegram.offset.%" PRId64, ndfc_get_int(me, "id"));
}

static void put_unless_empty_take(ndfc_value *state, const char *key, ndfc_value *value)
{
    if (ndfc_count(value) > 0)
        ndfc_set(state, key, value);
    ndfc_free(value);
}

void poll_save(telegram *bot, ndfc_asked *saved)
{
    ndfc_value *state = NDFC_MAP({"offset", ndfc_int(bot->offset)});
    put_unless_empty_take(state, "jobs", jobs_to_save(bot));
    put_unless_empty_take(state, "moves", ndfc_copy(bot->account.moves));
    put_unless_empty_take(state, "passages", ndfc_copy(bot->recent_joins));
    put_unless_empty_take(state, "mutes", ndfc_copy(bot->mutes));
    bot->has_saved_jobs = ndfc_has(state, "jobs");
    ndfc_ask_take(bot->plugin, "save",
                  NDFC_MAP({"key", state_key(bot->account.me)}, {"value", state}), saved, bot);
}

static ndfc_value *map_in(const ndfc_value *state, const char *key)
{
    const ndfc_value *map = ndfc_get(state, key);
    return ndfc_type_of(map) == NDFC_TYPE_MAP ? ndfc_copy(map) : ndfc_map();
}

static void on_loaded(void *context, const ndfc_value *state, const char *error)
{
    telegram *bot = context;
    if (error) {
        kit_rounds_fail(&bot->rounds, 0);
        return;
    }
    /* The first release saved the bare offset. */
    bot->offset = ndfc_as_int(ndfc_has(state, "offset") ? ndfc_get(state, "offset") : state);
    bot->account = (account){ndfc_share(bot->loading_me), map_in(state, "moves"), ndfc_map()};
    bot->recent_joins = map_in(state, "passages");
    bot->mutes = map_in(state, "mutes");
    bot->has_saved_jobs = ndfc_has(state, "jobs");
    jobs_restore(bot, ndfc_get(state, "jobs"));
    kit_rounds_next(&bot->rounds, 0);
}

/* A round */

static void on_saved(void *context, const ndfc_value *answer, const char *error)
{
    telegram *bot = context;
    (void)answer;
    if (error) {
        kit_rounds_fail(&bot->rounds, 0);
        return;
    }
    bot->is_unsaved = false;
    jobs_saved(bot);
    kit_rounds_next(&bot->rounds, 0);
}

static void on_grace_over(void *context);

/* Saves, or waits another moment for the jobs. While only the host is slow, nothing more is taken
 * from Telegram. */
static void end_round(telegram *bot, bool is_grace_over)
{
    jobs_summary jobs = jobs_summarize(bot);
    bool is_waiting = jobs.has_fresh && !jobs.has_album && !(is_grace_over && jobs.has_slow);
    if (is_waiting && !bot->grace)
        bot->grace = ndfc_after(bot->plugin, GRACE_MS, on_grace_over, bot);
    if (is_waiting)
        return;
    ndfc_timer_cancel(bot->grace);
    bot->grace = NULL;
    poll_save(bot, on_saved);
}

static void on_grace_over(void *context)
{
    telegram *bot = context;
    bot->grace = NULL;
    end_round(bot, true);
}

void poll_job_done(telegram *bot)
{
    if (bot->grace)
        end_round(bot, false);
    else if (bot->has_saved_jobs && !bot->jobs)
        poll_save(bot, NULL);
}

static void on_updates(void *context, const api_answer *answer)
{
    telegram *bot = context;
    if (!answer->result) {
        fail_round(bot, answer);
        return;
    }
    report_ok(bot);

    /* An offset is dropped once it has been acknowledged. After a quiet week Telegram numbers
     * updates afresh, and an old offset could acknowledge an update that we have not seen. */
    int64_t last = ndfc_get_int(ndfc_last(answer->result), "update_id");
    int64_t offset = last > 0 && last < INT64_MAX ? last + 1 : 0;
    intake_updates(bot, answer->result);
    bool has_closed_album = jobs_close_albums(bot);
    bot->is_unsaved = offset != 0 || bot->offset != 0 || has_closed_album;
    bot->offset = offset;
    if (bot->is_unsaved)
        end_round(bot, false);
    else
        kit_rounds_next(&bot->rounds, IDLE_PAUSE_MS);
}

static void get_updates(telegram *bot)
{
    /* A short poll shows at once that Telegram answers, but not that another poller has stopped. */
    bool is_long = bot->rounds.health == KIT_OK || bot->rounds.health == KIT_CONFLICT;
    int64_t seconds = is_long ? ndfc_get_int(ndfc_config(bot->plugin), "poll_seconds") : 0;
    int64_t timeout_ms = is_long ? 1500 * seconds + POLL_MARGIN_MS : 0;
    if (seconds > ALBUM_SECONDS && jobs_summarize(bot).has_album)
        seconds = ALBUM_SECONDS;

    ndfc_value *kinds = NDFC_LIST(ndfc_text("message"), ndfc_text("edited_message"),
                                  ndfc_text("message_reaction"), ndfc_text("chat_member"),
                                  ndfc_text("my_chat_member"), ndfc_text("chat_join_request"));
    api_call_take(
        bot, (api_call){
                 .method = "getUpdates",
                 .arguments = NDFC_MAP({"offset", ndfc_int(bot->offset)},
                                       {"timeout", ndfc_int(seconds)}, {"allowed_updates", kinds}),
                 .timeout_ms = timeout_ms,
                 .repeatable = true,
                 .answered = on_updates,
                 .context = bot,
             });
}

static void on_me(void *context, const api_answer *answer)
{
    telegram *bot = context;
    if (!answer->result) {
        fail_round(bot, answer);
        return;
    }
    ndfc_replace_take(&bot->loading_me, ndfc_share(answer->result));
    if (!ndfc_get_bool(answer->result, "can_read_all_group_messages"))
        ndfc_log("privacy mode is on, so in groups the bot gets little but commands and replies to "
                 "it: send /setprivacy to @BotFather, or make the bot an admin");
    ndfc_ask_take(bot->plugin, "load", NDFC_MAP({"key", state_key(answer->result)}), on_loaded,
                  bot);
}

/* Albums must still close, since the jobs may be waiting behind one. */
static void skip_poll(telegram *bot)
{
    bot->is_unsaved = jobs_close_albums(bot);
    kit_rounds_next(&bot->rounds, IDLE_PAUSE_MS);
}

void poll_begin(void *context)
{
    telegram *bot = context;
    if (bot->is_unsaved)
        poll_save(bot, on_saved);
    else if (jobs_summarize(bot).count > MAX_JOBS)
        skip_poll(bot);
    else if (bot->account.me)
        get_updates(bot);
    else
        api_call_take(bot, (api_call){
                               .method = "getMe",
                               .arguments = ndfc_map(),
                               .repeatable = true,
                               .answered = on_me,
                               .context = bot,
                           });
}
