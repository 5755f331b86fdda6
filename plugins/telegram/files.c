/* Asks Telegram where the files of a message are, one after another under one deadline. Their
 * addresses hold the token, so only the kit is given them. */
#include <stdlib.h>

#include "plugins/kit/clock.h"
#include "plugins/telegram/telegram.h"

typedef struct lookup {
    telegram *bot;
    kit_place *place;
    ndfc_value *params;
    int64_t deadline;
} lookup;

/* The first picture or attachment in `value` that still has a "file_id", or NULL. */
static const ndfc_value *next_file(const ndfc_value *value)
{
    const ndfc_value *file = ndfc_has(value, "file_id") ? value : NULL;
    for (size_t i = 0; !file && i < ndfc_count(value); i++)
        file = next_file(ndfc_at(value, i));
    return file;
}

/* A copy of `value` in which `file` has a "url" in place of its id, or with NULL neither. */
static ndfc_value *with_url(const ndfc_value *value, const ndfc_value *file, const char *url)
{
    if (value == file) {
        ndfc_value *found = ndfc_copy(file);
        ndfc_unset(found, "file_id");
        if (url)
            ndfc_set_take(found, "url", ndfc_text(url));
        else
            ndfc_unset(found, "max_bytes");
        return found;
    }
    if (next_file(value) != file)
        return ndfc_share(value);

    bool is_map = ndfc_type_of(value) == NDFC_TYPE_MAP;
    ndfc_value *copy = is_map ? ndfc_map() : ndfc_list();
    for (size_t i = 0; i < ndfc_count(value); i++) {
        ndfc_value *item = with_url(ndfc_at(value, i), file, url);
        if (is_map)
            ndfc_set_take(copy, ndfc_key_at(value, i), item);
        else
            ndfc_push_take(copy, item);
    }
    return copy;
}

static void settle_next(lookup *lookup, const char *url)
{
    ndfc_replace_take(&lookup->params, with_url(lookup->params, next_file(lookup->params), url));
}

static void lookup_free(void *context)
{
    lookup *lookup = context;
    ndfc_free(lookup->params);
    free(lookup);
}

static void advance(lookup *lookup);

static void on_file(void *context, const api_answer *answer)
{
    lookup *lookup = context;
    const telegram *bot = lookup->bot;
    const char *path = ndfc_get_text(answer->result, "file_path");
    char *url = path[0] ? ndfc_format("%s/file/bot%s/%s", bot->base_url, bot->token, path) : NULL;
    if (!url)
        ndfc_log("left out a %s in %s: %s",
                 ndfc_has(next_file(lookup->params), "kind") ? "file" : "picture",
                 ndfc_get_text(lookup->params, "stream_id"),
                 answer->result ? "Telegram has no file for it" : answer->problem.text);
    settle_next(lookup, url);
    free(url);
    advance(lookup);
}

static void advance(lookup *lookup)
{
    int64_t left_ms = lookup->deadline - kit_now(lookup->bot->plugin);
    while (left_ms <= 0 && next_file(lookup->params))
        settle_next(lookup, NULL);

    const ndfc_value *file = next_file(lookup->params);
    if (!file) {
        kit_media_post_take(lookup->bot->media, lookup->place, lookup->params);
        free(lookup);
        return;
    }
    api_call_take(lookup->bot,
                  (api_call){
                      .method = "getFile",
                      .arguments = NDFC_MAP({"file_id", ndfc_share(ndfc_get(file, "file_id"))}),
                      .timeout_ms = left_ms,
                      .repeatable = true,
                      .answered = on_file,
                      .dropped = lookup_free,
                      .context = lookup,
                  });
}

bool files_are_wanted(const ndfc_value *params)
{
    return next_file(params) != NULL;
}

void files_post_take(telegram *bot, kit_place *place, ndfc_value *params)
{
    int64_t deadline =
        kit_now(bot->plugin) + ndfc_get_int(ndfc_config(bot->plugin), "media_timeout_ms");
    lookup *lookup = ndfc_alloc(sizeof *lookup);
    *lookup = (struct lookup){bot, place, params, deadline};
    advance(lookup);
}
