#include "chat/inbox/limits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "proto/codec.h"

enum {
    MAX_NAME_SIZE = 512, /* of a stream, a message id, a sender */
    MAX_EXTRA_DEPTH = 16,
    MAX_IMAGES = 32,
    MAX_PAGE_SIZE = 2 * 1024 * 1024,
};

bool limits_check_stream(const char *stream, ndfc_error *error)
{
    if (strlen(stream) > MAX_NAME_SIZE)
        return ndfc_fail(error, "stream_id is over the limit of %d bytes", MAX_NAME_SIZE);
    if (*stream == ':' || !strchr(stream, ':'))
        return ndfc_fail(error, "stream_id \"%s\" must start with a platform and a colon", stream);
    return true;
}

static size_t packed_size(const ndfc_value *value)
{
    ndfc_buffer packed = {0};
    if (value)
        codec_encode(value, &packed);
    free(packed.data);
    return packed.size;
}

static bool check_images(const config *config, const ndfc_value *images, ndfc_error *error)
{
    if (ndfc_count(images) > MAX_IMAGES)
        return ndfc_fail(error, "message.images is over the limit of %d", MAX_IMAGES);
    for (size_t i = 0; i < ndfc_count(images); i++) {
        const ndfc_value *image = ndfc_at(images, i);
        if (ndfc_size(ndfc_get(image, FIELD_DATA)) > (size_t)config->limits.image_bytes)
            return ndfc_fail(
                error, "an image is over the limit of %" PRId64 " bytes ([limits] image_bytes)",
                config->limits.image_bytes);
        if (ndfc_size(ndfc_get(image, FIELD_DESCRIPTION)) > (size_t)config->limits.message_bytes ||
            ndfc_size(ndfc_get(image, FIELD_TYPE)) > MAX_NAME_SIZE)
            return ndfc_fail(error, "an image's description or type is too long");
    }
    return true;
}

bool limits_check_post(const config *config, const ndfc_value *params, ndfc_error *error)
{
    static const char *const names[] = {FIELD_ID, FIELD_SENDER_ID, FIELD_SENDER_NAME,
                                        FIELD_REPLY_TO};
    const ndfc_value *message = ndfc_get(params, FIELD_MESSAGE);
    const ndfc_value *extra = message_extra(message);
    size_t limit = (size_t)config->limits.message_bytes;
    if (!*message_id(message))
        return ndfc_fail(error, "message.id is empty");
    for (size_t i = 0; i < NDFC_COUNT(names); i++)
        if (ndfc_size(ndfc_get(message, names[i])) > MAX_NAME_SIZE)
            return ndfc_fail(error, "message.%s is over the limit of %d bytes", names[i],
                             MAX_NAME_SIZE);
    if (ndfc_size(ndfc_get(message, FIELD_TEXT)) > limit || packed_size(extra) > limit)
        return ndfc_fail(error,
                         "message.%s is over the limit of %zu bytes ([limits] message_bytes)",
                         packed_size(extra) > limit ? "extra" : "text", limit);
    if (codec_depth(extra) > MAX_EXTRA_DEPTH)
        return ndfc_fail(error, "message.extra is nested over %d deep", MAX_EXTRA_DEPTH);
    if (!isfinite(message_time(message)))
        return ndfc_fail(error, "message.time is not a number of seconds");
    if (packed_size(ndfc_get(params, FIELD_PAGE)) > MAX_PAGE_SIZE)
        return ndfc_fail(error, "page is over the limit of %d bytes", MAX_PAGE_SIZE);
    return limits_check_stream(ndfc_get_text(params, FIELD_STREAM_ID), error) &&
           check_images(config, message_images(message), error);
}

bool limits_has_room(conversation *conversation, int64_t now_ms, ndfc_error *error)
{
    const config *config = conversation->chat->config;
    if (conversation->rate_second != now_ms / SECOND_MS) {
        conversation->rate_second = now_ms / SECOND_MS;
        conversation->rate_posts = 0;
    }
    if (conversation_backlog(conversation) >= config->limits.backlog)
        return ndfc_fail(error, "%" PRId64 " messages are waiting ([limits] backlog)",
                         conversation_backlog(conversation));
    if (config->limits.posts_per_second &&
        ++conversation->rate_posts > config->limits.posts_per_second)
        return ndfc_fail(error, "over %" PRId64 " posts a second ([limits] posts_per_second)",
                         config->limits.posts_per_second);
    return true;
}
