#include "plugins/discord/contents.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/files.h"
#include "plugins/kit/incoming.h"
#include "proto/prefix.h"

enum {
    MAX_ITEMS = 32, /* the host takes no more pictures, or attachments */
};

typedef struct contents {
    const discord_scene *scene;
    ndfc_value *images;
    ndfc_value *attachments;
} contents;

static void push_take(ndfc_value *list, ndfc_value *item)
{
    if (ndfc_count(list) < MAX_ITEMS)
        ndfc_push(list, item);
    ndfc_free(item);
}

/* Files */

static ndfc_value *with_url_take(ndfc_value *item, const char *url, int64_t size, int64_t max_bytes)
{
    if (*url && max_bytes > 0 && size <= max_bytes) {
        ndfc_set_take(item, "url", ndfc_text(url));
        ndfc_set_take(item, "max_bytes", ndfc_int(max_bytes));
    }
    return item;
}

/* Any small file is fetched, and the host sees whether it is text. */
static void add_file(contents *found, const ndfc_value *file)
{
    const char *name = ndfc_get_text(file, "filename");
    int64_t max_bytes = found->scene->max_bytes;
    const char *type = ndfc_get_text(file, "content_type");
    ndfc_value *item;
    if (kit_incoming_is_picture(type)) {
        item = ndfc_map();
    } else if (has_prefix(type, "audio/")) {
        item = kit_incoming_attachment("audio", name);
    } else if (has_prefix(type, "video/")) {
        item = kit_incoming_attachment("video", name);
        max_bytes = 0;
    } else {
        item = kit_incoming_attachment("file", name);
        max_bytes = max_bytes < KIT_SMALL_FILE_BYTES ? max_bytes : KIT_SMALL_FILE_BYTES;
    }
    ndfc_value *list = ndfc_has(item, "kind") ? found->attachments : found->images;
    push_take(list, with_url_take(item, ndfc_get_text(file, "url"), ndfc_get_int(file, "size"),
                                  max_bytes));
}

/* Cards */

/* Empties `lines`. */
static void add_card(contents *found, const char *name, ndfc_buffer *lines,
                     const ndfc_value *message)
{
    char *text = ndfc_buffer_finish(lines);
    ndfc_value *card = kit_incoming_attachment("card", name);
    if (*text)
        ndfc_set_take(card, "text",
                      discord_words_text(found->scene, text, ndfc_get(message, "mentions")));
    if (*text || *name)
        push_take(found->attachments, ndfc_share(card));
    ndfc_free(card);
    free(text);
}

/* An embed's own addresses are a stranger's, so its picture comes from Discord's copy. */
static void add_embed(contents *found, const ndfc_value *embed, const ndfc_value *message)
{
    bool is_picture = ndfc_is(embed, "type", "image");
    const char *copy =
        ndfc_get_text(ndfc_get(embed, is_picture ? "thumbnail" : "image"), "proxy_url");
    if (*copy)
        push_take(found->images, with_url_take(ndfc_map(), copy, 0, found->scene->max_bytes));

    ndfc_buffer lines = {0};
    ndfc_buffer_join(&lines, "\n", ndfc_get_text(ndfc_get(embed, "author"), "name"));
    ndfc_buffer_join(&lines, "\n", ndfc_get_text(embed, "description"));
    const ndfc_value *fields = ndfc_get(embed, "fields");
    for (size_t i = 0; i < ndfc_count(fields); i++) {
        ndfc_buffer_join(&lines, "\n", ndfc_get_text(ndfc_at(fields, i), "name"));
        ndfc_buffer_join(&lines, ": ", ndfc_get_text(ndfc_at(fields, i), "value"));
    }
    ndfc_buffer_join(&lines, "\n", ndfc_get_text(ndfc_get(embed, "footer"), "text"));
    if (!strstr(ndfc_get_text(message, "content"), ndfc_get_text(embed, "url")))
        ndfc_buffer_join(&lines, "\n", ndfc_get_text(embed, "url"));
    add_card(found, ndfc_get_text(embed, "title"), &lines, message);
}

static void add_poll(contents *found, const ndfc_value *message)
{
    const ndfc_value *poll = ndfc_get(message, "poll");
    const ndfc_value *answers = ndfc_get(poll, "answers");
    ndfc_buffer line = {0};
    ndfc_buffer_add_text(&line, ndfc_get_text(ndfc_get(poll, "question"), "text"));
    for (size_t i = 0; i < ndfc_count(answers); i++)
        ndfc_buffer_join(&line, i ? " / " : " ",
                         ndfc_get_text(ndfc_get(ndfc_at(answers, i), "poll_media"), "text"));
    add_card(found, "poll", &line, message);
}

/* Other bots may lay out all their words as components. The JSON reader has bounded their depth. */
static void add_component_words(ndfc_buffer *lines, const ndfc_value *holder)
{
    const ndfc_value *components = ndfc_get(holder, "components");
    for (size_t i = 0; i < ndfc_count(components); i++) {
        ndfc_buffer_join(lines, "\n", ndfc_get_text(ndfc_at(components, i), "content"));
        add_component_words(lines, ndfc_at(components, i));
    }
}

/* Messages */

static void add_all(contents *found, const ndfc_value *message)
{
    const ndfc_value *files = ndfc_get(message, "attachments");
    for (size_t i = 0; i < ndfc_count(files); i++)
        add_file(found, ndfc_at(files, i));

    const ndfc_value *stickers = ndfc_get(message, "sticker_items");
    for (size_t i = 0; i < ndfc_count(stickers); i++)
        push_take(found->attachments,
                  kit_incoming_attachment("sticker", ndfc_get_text(ndfc_at(stickers, i), "name")));

    const ndfc_value *embeds = ndfc_get(message, "embeds");
    for (size_t i = 0; i < ndfc_count(embeds); i++)
        add_embed(found, ndfc_at(embeds, i), message);

    if (ndfc_get(message, "poll"))
        add_poll(found, message);
    ndfc_buffer lines = {0};
    add_component_words(&lines, message);
    add_card(found, "", &lines, message);
}

/* Discord does not say who wrote it. Its words are not the sender's, and call nobody. */
static void add_forward(contents *found, const ndfc_value *original)
{
    ndfc_value *text = discord_words_text(found->scene, ndfc_get_text(original, "content"),
                                          ndfc_get(original, "mentions"));
    push_take(found->attachments, NDFC_MAP({"kind", ndfc_text("forward")}, {"text", text}));
    add_all(found, original);
}

void discord_contents_add(ndfc_value *body, const discord_scene *scene, const ndfc_value *message)
{
    contents found = {scene, ndfc_list(), ndfc_list()};
    const ndfc_value *snapshots = ndfc_get(message, "message_snapshots");
    for (size_t i = 0; i < ndfc_count(snapshots); i++)
        add_forward(&found, ndfc_get(ndfc_at(snapshots, i), "message"));
    add_all(&found, message);

    if (ndfc_count(found.images) > 0)
        ndfc_set(body, "images", found.images);
    if (ndfc_count(found.attachments) > 0)
        ndfc_set(body, "attachments", found.attachments);
    ndfc_free(found.images);
    ndfc_free(found.attachments);
}
