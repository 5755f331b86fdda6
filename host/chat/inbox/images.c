#include "chat/inbox/images.h"

#include <ndfc/media.h>

#include "base/log.h"
#include "store/values.h"

static void stash(chat *chat, ndfc_value *item, const ndfc_value *data, bool is_picture)
{
    bool fits = ndfc_size(data) <= (size_t)chat->config->limits.image_bytes;
    if (!fits) {
        log_warning("%s of %zu bytes is over [limits] image_bytes; the model gets its placeholder",
                    is_picture ? "an image" : "an attachment", ndfc_size(data));
        return;
    }
    ndfc_set_take(item, FIELD_REF, ndfc_int(store_add_blob(chat->store, data)));
    if (!is_picture)
        return;
    ndfc_media media = ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data));
    ndfc_set_take(item, FIELD_TYPE, media.is_picture ? ndfc_text(media.type) : NULL);
    if (!media.is_picture)
        log_warning("an image of %zu bytes is not PNG, JPEG, GIF or WebP; the model gets its "
                    "placeholder",
                    ndfc_size(data));
}

/* `holder` is a message or a quote. Its data is in `source`, unless that is NULL. With no `chat`,
 * the data is not kept. */
static void stash_list(chat *chat, ndfc_value *holder, const char *key, store *source)
{
    static const char *const image_fields[] = {FIELD_REF, FIELD_TYPE, FIELD_DESCRIPTION, NULL};
    static const char *const attachment_fields[] = {FIELD_KIND, FIELD_NAME, FIELD_TEXT, FIELD_REF,
                                                    NULL};
    bool are_pictures = strcmp(key, FIELD_IMAGES) == 0;
    const ndfc_value *items = ndfc_get(holder, key);
    if (!ndfc_count(items))
        return;
    ndfc_value *stashed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(items); i++) {
        const ndfc_value *given = ndfc_at(items, i);
        ndfc_value *item = only_fields(given, are_pictures ? image_fields : attachment_fields);
        ndfc_value *data = source ? store_blob(source, ndfc_get_int(given, FIELD_REF))
                                  : ndfc_share(ndfc_get(given, FIELD_DATA));
        if (source)
            ndfc_unset(item, FIELD_REF);
        if (data && chat)
            stash(chat, item, data, are_pictures);
        ndfc_free(data);
        ndfc_push_take(stashed, item);
    }
    ndfc_set_take(holder, key, stashed);
}

void images_import(chat *chat, ndfc_value *message, store *source)
{
    stash_list(chat, message, FIELD_IMAGES, source);
    stash_list(chat, message, FIELD_ATTACHMENTS, source);
    if (!message_quoted(message))
        return;
    ndfc_value *quote = ndfc_copy(message_quoted(message));
    stash_list(chat, quote, FIELD_IMAGES, source);
    stash_list(chat, quote, FIELD_ATTACHMENTS, source);
    ndfc_set_take(message, FIELD_QUOTED, quote);
}

void images_stash(chat *chat, ndfc_value *message)
{
    images_import(chat, message, NULL);
}

void images_drop(ndfc_value *message)
{
    images_import(NULL, message, NULL);
}

ndfc_value *images_part(const chat *chat, int64_t ref)
{
    ndfc_value *data = store_blob(chat->store, ref);
    ndfc_value *part = ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data)).is_picture
                           ? model_image_part(ndfc_as_bytes(data), ndfc_size(data))
                           : NULL;
    ndfc_free(data);
    return part;
}
