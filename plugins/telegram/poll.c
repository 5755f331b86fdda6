/* Long polling. Telegram forgets an update when a poll carries a higher offset, so the offset moves
 * last:
 *
 *     getUpdates -> post each message -> all stored -> save the offset -> getUpdates
 *
 * If the adapter is killed at any of these steps, it is given the updates again, and the host
 * recognises duplicates by their ids. */
#include <inttypes.h>
#include <stdlib.h>

#include "plugins/telegram/message.h"
#include "plugins/telegram/telegram.h"

enum {
    IDLE_PAUSE_MS = 200,   /* for a server that answers an empty poll at once */
    POLL_MARGIN_MS = 2000, /* a poll times out after 1.5 times its length, plus this */
};

/* A message that waits for the address of its photo. */
typedef struct photo {
    telegram *bot;
    kit_place *place;
    ndfc_value *post;
} photo;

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
    char *detail = ndfc_format("polling as @%s", ndfc_get_text(bot->me, "username"));
    kit_rounds_report(&bot->rounds, KIT_OK, detail);
    free(detail);
}

/* Taking in a message */

static void photo_free(void *context)
{
    photo *photo = context;
    ndfc_free(photo->post);
    free(photo);
}

static void post_image_take(const telegram *bot, kit_place *place, ndfc_value *post,
                            ndfc_value *image)
{
    ndfc_value *message = ndfc_copy(ndfc_get(post, "message"));
    ndfc_set_take(message, "images", NDFC_LIST(image));
    ndfc_set_take(post, "message", message);
    kit_media_post_take(bot->media, place, post);
}

static void on_file(void *context, const api_answer *answer)
{
    photo *photo = context;
    const telegram *bot = photo->bot;
    const char *path = ndfc_get_text(answer->result, "file_path");
    if (path[0]) {
        ndfc_value *url = ndfc_textf("%s/file/bot%s/%s", bot->base_url, bot->token, path);
        post_image_take(bot, photo->place, photo->post, NDFC_MAP({"url", url}));
    } else {
        ndfc_log("left out a picture in %s: %s", ndfc_get_text(photo->post, "stream_id"),
                 answer->result ? "Telegram has no file for it" : answer->problem.text);
        post_image_take(bot, photo->place, photo->post, ndfc_map());
    }
    free(photo);
}

static void post_with_photo_take(telegram *bot, ndfc_value *post, const ndfc_value *message)
{
    kit_place *place = kit_poster_reserve(bot->poster, ndfc_get_text(post, "stream_id"));
    const char *file_id =
        message_photo(message, 1024 * ndfc_get_int(ndfc_config(bot->plugin), "media_max_kb"));
    if (!file_id) {
        post_image_take(bot, place, post, ndfc_map());
        return;
    }

    photo *photo = ndfc_alloc(sizeof *photo);
    *photo = (struct photo){bot, place, post};
    api_call_take(bot, (api_call){
                           .method = "getFile",
                           .arguments = NDFC_MAP({"file_id", ndfc_text(file_id)}),
                           .repeatable = true,
                           .answered = on_file,
                           .dropped = photo_free,
                           .context = photo,
                       });
}

static bool admit(telegram *bot, int64_t chat)
{
    const ndfc_value *allowed = ndfc_get(ndfc_config(bot->plugin), "allowed_chats");
    char *id = ndfc_format("%" PRId64, chat);
    bool is_allowed = ndfc_count(allowed) == 0 || ndfc_holds_text(allowed, id);
    if (!is_allowed && chat != bot->last_refused_chat) {
        ndfc_log("ignoring chat %s, which is not in allowed_chats", id);
        bot->last_refused_chat = chat;
    }
    free(id);
    return is_allowed;
}

static void take_in(telegram *bot, const ndfc_value *message)
{
    ndfc_value *post = message_to_post(message, bot->me);
    if (!post || !admit(bot, ndfc_get_int(ndfc_get(message, "chat"), "id")))
        ndfc_free(post);
    else if (ndfc_get(message, "photo"))
        post_with_photo_take(bot, post, message);
    else
        kit_post_take(bot->poster, "post", post);
}

/* A round */

static ndfc_value *offset_key(const telegram *bot)
{
    return ndfc_textf("telegram.offset.%" PRId64, ndfc_get_int(bot->me, "id"));
}

static void on_saved(void *context, const ndfc_value *answer, const char *error)
{
    telegram *bot = context;
    (void)answer;
    if (error) {
        kit_rounds_fail(&bot->rounds, 0);
        return;
    }
    bot->offset = bot->next_offset;
    kit_rounds_next(&bot->rounds, 0);
}

static void save_offset(void *context)
{
    telegram *bot = context;
    ndfc_ask_take(bot->plugin, "save",
                  NDFC_MAP({"key", offset_key(bot)}, {"value", ndfc_int(bot->next_offset)}),
                  on_saved, bot);
}

static void on_updates(void *context, const api_answer *answer)
{
    telegram *bot = context;
    if (!answer->result) {
        fail_round(bot, answer);
        return;
    }
    report_ok(bot);

    const ndfc_value *updates = answer->result;
    for (size_t i = 0; i < ndfc_count(updates); i++)
        take_in(bot, ndfc_get(ndfc_at(updates, i), "message"));

    /* An offset is dropped once it has been acknowledged. After a quiet week Telegram numbers
     * updates afresh, and an old offset could acknowledge an update that we have not seen. */
    int64_t last = ndfc_get_int(ndfc_last(updates), "update_id");
    bot->next_offset = last > 0 && last < INT64_MAX ? last + 1 : 0;
    if (bot->next_offset == 0 && bot->offset == 0)
        kit_rounds_next(&bot->rounds, IDLE_PAUSE_MS);
    else
        kit_poster_when_drained(bot->poster, save_offset, bot);
}

static void get_updates(telegram *bot)
{
    /* A short poll shows at once that Telegram answers, but not that another poller has stopped. */
    bool is_long = bot->rounds.health == KIT_OK || bot->rounds.health == KIT_CONFLICT;
    int64_t seconds = is_long ? ndfc_get_int(ndfc_config(bot->plugin), "poll_seconds") : 0;
    api_call_take(bot, (api_call){
                           .method = "getUpdates",
                           .arguments = NDFC_MAP({"offset", ndfc_int(bot->offset)},
                                                 {"timeout", ndfc_int(seconds)},
                                                 {"allowed_updates", ndfc_json("[\"message\"]")}),
                           .timeout_ms = is_long ? 1500 * seconds + POLL_MARGIN_MS : 0,
                           .repeatable = true,
                           .answered = on_updates,
                           .context = bot,
                       });
}

/* With no offset Telegram starts at what is unacknowledged, so a failed load loses nothing. */
static void on_loaded(void *context, const ndfc_value *answer, const char *error)
{
    telegram *bot = context;
    (void)error;
    bot->offset = ndfc_as_int(answer);
    kit_rounds_next(&bot->rounds, 0);
}

static void on_me(void *context, const api_answer *answer)
{
    telegram *bot = context;
    if (!answer->result) {
        fail_round(bot, answer);
        return;
    }
    bot->me = ndfc_share(answer->result);
    if (!ndfc_get_bool(bot->me, "can_read_all_group_messages"))
        ndfc_log("privacy mode is on, so in groups the bot gets little but commands and replies to "
                 "it: send /setprivacy to @BotFather, or make the bot an admin");
    ndfc_ask_take(bot->plugin, "load", NDFC_MAP({"key", offset_key(bot)}), on_loaded, bot);
}

void poll_begin(void *context)
{
    telegram *bot = context;
    if (bot->me) {
        get_updates(bot);
        return;
    }
    api_call_take(bot, (api_call){
                           .method = "getMe",
                           .arguments = ndfc_map(),
                           .repeatable = true,
                           .answered = on_me,
                           .context = bot,
                       });
}
