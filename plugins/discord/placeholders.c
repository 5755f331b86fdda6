/* A slash command that is used. It is posted as if it had been typed. Discord wants an answer
 * within 3 s, so it is told to show a placeholder, and the first piece of the host's reply fills
 * that. */
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "plugins/discord/discord.h"
#include "plugins/kit/url.h"

enum {
    ANSWER_LATER = 5,
    ACKNOWLEDGE_TIMEOUT_MS = 15 * 1000,
    PLACEHOLDER_MS = 35 * 1000, /* a little more than the host gives a command */
};

typedef struct placeholder {
    discord *bot;
    discord_id id;
    char *path;
    kit_place *place;
    ndfc_value *params;
    ndfc_timer *timer;
    struct placeholder *prev, *next;
} placeholder;

static void placeholder_free(discord *bot, placeholder *placeholder)
{
    DL_DELETE(bot->placeholders, placeholder);
    ndfc_timer_cancel(placeholder->timer);
    free(placeholder->path);
    free(placeholder);
}

/* The host has no reply to a command in a chat that is switched off, or to a flood of them. */
static void on_unanswered(void *context)
{
    placeholder *placeholder = context;
    discord *bot = placeholder->bot;
    placeholder->timer = NULL;
    api_call_take(bot, (api_call){.method = "DELETE", .path = ndfc_strdup(placeholder->path)});
    placeholder_free(bot, placeholder);
}

/* The reply then goes as an ordinary message. */
static void post_without_placeholder(void *context)
{
    placeholder *placeholder = context;
    kit_place_fill_take(placeholder->place, "post", placeholder->params);
    placeholder_free(placeholder->bot, placeholder);
}

static void on_acknowledged(void *context, const api_answer *answer)
{
    placeholder *placeholder = context;
    if (!answer->is_ok) {
        post_without_placeholder(placeholder);
        return;
    }
    placeholder->timer =
        ndfc_after(placeholder->bot->plugin, PLACEHOLDER_MS, on_unanswered, placeholder);
    kit_place_fill_take(placeholder->place, "post", placeholder->params);
}

void placeholders_post_take(discord *bot, const ndfc_value *event, kit_place *place,
                            ndfc_value *params)
{
    if (!bot->http) {
        kit_place_fill_take(place, "post", params);
        return;
    }
    char *token = kit_url_escape(ndfc_get_text(event, "token"));
    placeholder *placeholder = ndfc_alloc(sizeof *placeholder);
    *placeholder = (struct placeholder){
        .bot = bot,
        .path = ndfc_format("/webhooks/%s/%s/messages/@original",
                            discord_id_in(event, "application_id"), token),
        .place = place,
        .params = params,
    };
    discord_id_read(discord_id_in(event, "id"), placeholder->id);
    DL_APPEND(bot->placeholders, placeholder);
    api_call_take(bot,
                  (api_call){
                      .method = "POST",
                      .path = ndfc_format("/interactions/%s/%s/callback", placeholder->id, token),
                      .body = NDFC_MAP({"type", ndfc_int(ANSWER_LATER)}),
                      .timeout_ms = ACKNOWLEDGE_TIMEOUT_MS,
                      .repeatable = true,
                      .answered = on_acknowledged,
                      .dropped = post_without_placeholder,
                      .context = placeholder,
                  });
    free(token);
}

char *placeholders_claim(discord *bot, const char *message_id)
{
    for (placeholder *each = bot->placeholders; each; each = each->next) {
        if (!each->timer || strcmp(each->id, message_id) != 0)
            continue;
        char *path = ndfc_strdup(each->path);
        placeholder_free(bot, each);
        return path;
    }
    return NULL;
}

void placeholders_free_all(discord *bot)
{
    while (bot->placeholders)
        placeholder_free(bot, bot->placeholders);
}
