#include "plugins/telegram/message.h"

#include <ndfc/text.h>

#include "plugins/kit/incoming.h"
#include "plugins/telegram/contents.h"
#include "plugins/telegram/people.h"
#include "plugins/telegram/words.h"
#include "proto/items.h"

enum {
    MAX_LIST_ITEMS = 256, /* the host takes no more mentions */
};

/* Telegram also forwards each post of a channel to its discussion group, as the channel's own. */
static bool is_forward(const ndfc_value *message)
{
    return ndfc_get(message, "forward_origin") && !ndfc_get_bool(message, "is_automatic_forward");
}

/* What a message and a quote have in common. Forwarded words are not the sender's. */
static ndfc_value *body_of(const ndfc_value *message, int64_t max_bytes)
{
    const ndfc_value *sender = people_sender(message);
    ndfc_value *body =
        NDFC_MAP({"sender_id", people_id(sender)}, {"sender_name", people_name(sender)},
                 {"text", is_forward(message) ? ndfc_text("") : words_of(message)});
    if (is_forward(message)) {
        ndfc_value *author = people_author_name(ndfc_get(message, "forward_origin"));
        items_push_under_take(body, "attachments",
                              NDFC_MAP({"kind", ndfc_text("forward")}, {"name", author},
                                       {"text", words_of(message)}));
    }
    contents_add(body, message, max_bytes);
    return body;
}

/* Of a message in another chat or topic, the words come only in `quote`. */
static ndfc_value *external_quote(const ndfc_value *external, int64_t max_bytes)
{
    const ndfc_value *origin = ndfc_get(external, "origin");
    ndfc_value *quote = NDFC_MAP({"sender_name", people_author_name(origin)});
    if (people_author(origin))
        ndfc_set_take(quote, "sender_id", people_id(people_author(origin)));
    contents_add(quote, external, max_bytes);
    return quote;
}

static void add_quote(ndfc_value *post, const account *account, const ndfc_value *message,
                      int64_t max_bytes)
{
    const ndfc_value *replied = ndfc_get(message, "reply_to_message");
    const ndfc_value *external = ndfc_get(message, "external_reply");
    ndfc_value *quote = NULL;
    /* In a topic, a message that quotes nothing there "replies" to the topic's creation. */
    if (replied && !ndfc_get(replied, "forum_topic_created")) {
        bool is_mine = people_is_me(account, people_sender(replied)) ||
                       people_is_me(account, ndfc_get(replied, "from"));
        ndfc_set_take(post, "reply_to", chat_host_id(chat_of(account, message), replied));
        ndfc_set_take(post, "reply_to_bot", ndfc_bool(is_mine));
        quote = body_of(replied, max_bytes);
    } else if (external) {
        quote = external_quote(external, max_bytes);
    }

    if (quote && ndfc_get(message, "quote"))
        ndfc_set_take(quote, "text", words_of(ndfc_get(message, "quote")));
    if (!kit_incoming_is_empty(quote))
        ndfc_set(post, "quoted", quote);
    ndfc_free(quote);
}

ndfc_value *message_to_post(const account *account, const ndfc_value *message, int64_t max_bytes)
{
    ndfc_value *post = body_of(message, max_bytes);
    if (kit_incoming_is_empty(post)) {
        ndfc_free(post);
        return NULL;
    }

    /* In its direct messages the bot speaks as the channel, and so do the channel's admins. */
    chat_address address = chat_of(account, message);
    const ndfc_value *as_chat = ndfc_get(message, "sender_chat");
    bool is_ours = people_is_me(account, people_sender(message)) || (address.subscriber && as_chat);
    ndfc_set_take(post, "id", chat_host_id(address, message));
    ndfc_set_take(post, "time", ndfc_float(ndfc_get_float(message, "date")));
    ndfc_set_take(post, "from_bot", ndfc_bool(is_ours));

    /* Only an admin can write as the group itself. */
    if (as_chat && chat_is_group(address))
        ndfc_set_take(post, "sender_role",
                      ndfc_text(ndfc_get_int(as_chat, "id") == address.chat ? "admin" : "member"));
    people_add_mentions(account, message, is_forward(message) ? NULL : words_entities(message),
                        post);
    add_quote(post, account, message, max_bytes);

    ndfc_value *params = chat_params(address);
    ndfc_set_take(params, "message", post);
    return params;
}

ndfc_value *message_to_edit(const account *account, const ndfc_value *message)
{
    /* A live location is edited every few seconds. */
    if (ndfc_get(message, "location") || is_forward(message))
        return NULL;

    chat_address address = chat_of(account, message);
    ndfc_value *params = chat_params(address);
    ndfc_unset(params, "chat_type");
    ndfc_set_take(params, "message_id", chat_host_id(address, message));
    ndfc_set_take(params, "text", words_of(message));
    return params;
}

ndfc_value *message_with_take(const ndfc_value *params, const char *field, ndfc_value *value)
{
    ndfc_value *message = ndfc_copy(ndfc_get(params, "message"));
    ndfc_set_take(message, field, value);
    ndfc_value *changed = ndfc_copy(params);
    ndfc_set_take(changed, "message", message);
    return changed;
}

/* Albums */

/* Each part of a forwarded album names the author again. */
static bool is_repeated(const ndfc_value *list, const ndfc_value *item)
{
    if (ndfc_is(item, "kind", "forward"))
        return ndfc_find(list, "kind", "forward") && !ndfc_get_text(item, "text")[0];
    return ndfc_get(item, "id") && ndfc_find(list, "id", ndfc_get_text(item, "id"));
}

static void join_lists(ndfc_value *joined, const ndfc_value *part, const char *key)
{
    const ndfc_value *items = ndfc_get(part, key);
    for (size_t i = 0; i < ndfc_count(items); i++)
        if (ndfc_count(ndfc_get(joined, key)) < MAX_LIST_ITEMS &&
            !is_repeated(ndfc_get(joined, key), ndfc_at(items, i)))
            items_push_under_take(joined, key, ndfc_share(ndfc_at(items, i)));
}

ndfc_value *message_join(const ndfc_value *album, const ndfc_value *part)
{
    const ndfc_value *earlier = ndfc_get(album, "message");
    const ndfc_value *next = ndfc_get(part, "message");
    ndfc_value *joined = ndfc_copy(earlier);

    /* The first part with a caption gives the id, so that an edit of the caption finds it. */
    if (!ndfc_get_text(earlier, "text")[0] && ndfc_get_text(next, "text")[0]) {
        ndfc_set(joined, "id", ndfc_get(next, "id"));
        ndfc_set(joined, "extra", ndfc_get(next, "extra"));
    }
    if (ndfc_get_bool(next, "mentions_bot"))
        ndfc_set_take(joined, "mentions_bot", ndfc_bool(true));

    ndfc_buffer text = {0};
    ndfc_buffer_join(&text, "\n", ndfc_get_text(earlier, "text"));
    ndfc_buffer_join(&text, "\n", ndfc_get_text(next, "text"));
    ndfc_set_take(joined, "text", ndfc_text_take(ndfc_buffer_finish(&text)));
    join_lists(joined, next, "images");
    join_lists(joined, next, "attachments");
    join_lists(joined, next, "mentions");

    ndfc_value *params = ndfc_copy(album);
    ndfc_set_take(params, "message", joined);
    return params;
}
