#include "chat/inbox/images.h"

#include "base/log.h"
#include "store/values.h"

static ndfc_value *stash(chat *chat, const ndfc_value *image)
{
    static const char *const kept[] = {FIELD_REF, FIELD_TYPE, FIELD_DESCRIPTION};
    ndfc_value *stashed = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(kept); i++)
        if (ndfc_get(image, kept[i]))
            ndfc_set(stashed, kept[i], ndfc_get(image, kept[i]));

    const ndfc_value *data = ndfc_get(image, FIELD_DATA);
    const char *type = data ? model_image_type(ndfc_as_bytes(data), ndfc_size(data)) : NULL;
    bool fits = ndfc_size(data) <= (size_t)chat->config->limits.image_bytes;
    if (data && fits) {
        ndfc_set_take(stashed, FIELD_REF, ndfc_int(store_add_blob(chat->store, data)));
        ndfc_set_take(stashed, FIELD_TYPE, type ? ndfc_text(type) : NULL);
    }
    if (data && !(fits && type)) {
        log_warning("an image of %zu bytes is %s; the model gets its placeholder", ndfc_size(data),
                    fits ? "not PNG, JPEG, GIF or WebP" : "over [limits] image_bytes");
    }
    return stashed;
}

void images_stash(chat *chat, ndfc_value *message)
{
    const ndfc_value *images = message_images(message);
    if (!ndfc_count(images))
        return;
    ndfc_value *stashed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(images); i++)
        ndfc_push_take(stashed, stash(chat, ndfc_at(images, i)));
    ndfc_set_take(message, FIELD_IMAGES, stashed);
}

ndfc_value *images_with_description(const ndfc_value *message, size_t index,
                                    const char *description)
{
    const ndfc_value *images = message_images(message);
    ndfc_value *described = ndfc_list();
    for (size_t i = 0; i < ndfc_count(images); i++) {
        ndfc_value *image = ndfc_copy(ndfc_at(images, i));
        if (i == index)
            ndfc_set_take(image, FIELD_DESCRIPTION, ndfc_text(description));
        ndfc_push_take(described, image);
    }
    ndfc_value *copy = ndfc_copy(message);
    ndfc_set_take(copy, FIELD_IMAGES, described);
    return copy;
}

ndfc_value *images_part(const chat *chat, int64_t ref)
{
    ndfc_value *data = store_blob(chat->store, ref);
    ndfc_value *part = model_image_type(ndfc_as_bytes(data), ndfc_size(data))
                           ? model_image_part(ndfc_as_bytes(data), ndfc_size(data))
                           : NULL;
    ndfc_free(data);
    return part;
}
