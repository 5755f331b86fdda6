#include "chat/inbox/limits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "proto/codec.h"
#include "proto/cron.h"

enum {
    MAX_NAME_SIZE = 512, /* of a stream, a message id, a sender, a file */
    MAX_EXTRA_DEPTH = 16,
    MAX_FILES = 32, /* pictures, and as many attachments */
    MAX_MENTIONS = 256,
    MAX_TIMER_DATA_SIZE = 16 * 1024, /* so that the longest listing fits a frame */
    MAX_PAGE_SIZE = 2 * 1024 * 1024,

    /* A document is indexed in one callback. */
    MAX_PARTS = 64,
    MAX_PART_SIZE = 4096,
    MAX_DOCUMENT_SIZE = 64 * 1024,
    MAX_NOTE_SIZE = 2048,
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

/* `path` names the map in an error. */
static bool check_names(const ndfc_value *map, const char *path, const char *const *keys,
                        ndfc_error *error)
{
    for (; *keys; keys++)
        if (ndfc_size(ndfc_get(map, *keys)) > MAX_NAME_SIZE)
            return ndfc_fail(error, "%s.%s is over the limit of %d bytes", path, *keys,
                             MAX_NAME_SIZE);
    return true;
}

bool limits_check_text(const config *config, size_t size, const char *what, ndfc_error *error)
{
    if (size > (size_t)config->limits.message_bytes)
        return ndfc_fail(error,
                         "%s is over the limit of %" PRId64 " bytes ([limits] message_bytes)", what,
                         config->limits.message_bytes);
    return true;
}

static bool check_data(const config *config, const ndfc_value *data, const char *what,
                       ndfc_error *error)
{
    if (ndfc_size(data) > (size_t)config->limits.image_bytes)
        return ndfc_fail(error, "%s is over the limit of %" PRId64 " bytes ([limits] image_bytes)",
                         what, config->limits.image_bytes);
    return true;
}

static bool check_image(const config *config, const ndfc_value *image, ndfc_error *error)
{
    return check_data(config, ndfc_get(image, FIELD_DATA), "an image", error) &&
           check_names(image, "image", (const char *[]){FIELD_TYPE, NULL}, error) &&
           limits_check_text(config, strlen(image_description(image)), "image.description", error);
}

static bool check_attachment(const config *config, const ndfc_value *attachment, ndfc_error *error)
{
    return check_data(config, attachment_data(attachment), "an attachment", error) &&
           check_names(attachment, "attachment", (const char *[]){FIELD_NAME, NULL}, error) &&
           limits_check_text(config, strlen(attachment_text(attachment)), "attachment.text", error);
}

/* What a message and a quote both have. */
static bool check_content(const config *config, const ndfc_value *holder, const char *path,
                          ndfc_error *error)
{
    static const char *const names[] = {FIELD_ID, FIELD_SENDER_ID, FIELD_SENDER_NAME,
                                        FIELD_REPLY_TO, NULL};
    const ndfc_value *images = ndfc_get(holder, FIELD_IMAGES);
    const ndfc_value *attachments = ndfc_get(holder, FIELD_ATTACHMENTS);
    if (ndfc_count(images) > MAX_FILES || ndfc_count(attachments) > MAX_FILES)
        return ndfc_fail(error, "%s.%s is over the limit of %d", path,
                         ndfc_count(images) > MAX_FILES ? FIELD_IMAGES : FIELD_ATTACHMENTS,
                         MAX_FILES);
    for (size_t i = 0; i < ndfc_count(images); i++)
        if (!check_image(config, ndfc_at(images, i), error))
            return false;
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        if (!check_attachment(config, ndfc_at(attachments, i), error))
            return false;
    return check_names(holder, path, names, error);
}

static bool check_mentions(const ndfc_value *mentions, ndfc_error *error)
{
    static const char *const names[] = {FIELD_ID, FIELD_NAME, NULL};
    if (ndfc_count(mentions) > MAX_MENTIONS)
        return ndfc_fail(error, "message.mentions is over the limit of %d", MAX_MENTIONS);
    for (size_t i = 0; i < ndfc_count(mentions); i++)
        if (!check_names(ndfc_at(mentions, i), "mention", names, error))
            return false;
    return true;
}

bool limits_check_post(const config *config, const ndfc_value *params, ndfc_error *error)
{
    const ndfc_value *message = ndfc_get(params, FIELD_MESSAGE);
    const ndfc_value *extra = message_extra(message);
    if (!*message_id(message))
        return ndfc_fail(error, "message.id is empty");
    if (codec_depth(extra) > MAX_EXTRA_DEPTH)
        return ndfc_fail(error, "message.extra is nested over %d deep", MAX_EXTRA_DEPTH);
    if (!isfinite(message_time(message)))
        return ndfc_fail(error, "message.time is not a number of seconds");
    if (packed_size(ndfc_get(params, FIELD_PAGE)) > MAX_PAGE_SIZE)
        return ndfc_fail(error, "page is over the limit of %d bytes", MAX_PAGE_SIZE);
    return limits_check_stream(ndfc_get_text(params, FIELD_STREAM_ID), error) &&
           limits_check_text(config, strlen(message_text(message)), "message.text", error) &&
           limits_check_text(config, packed_size(extra), "message.extra", error) &&
           check_content(config, message, "message", error) &&
           check_content(config, message_quoted(message), "message.quoted", error) &&
           check_mentions(message_mentions(message), error);
}

bool limits_check_send(const ndfc_value *params, ndfc_error *error)
{
    return limits_check_stream(ndfc_get_text(params, FIELD_STREAM_ID), error) &&
           check_names(params, "send", (const char *[]){FIELD_ONCE, NULL}, error);
}

static bool check_due(const ndfc_value *params, ndfc_error *error)
{
    static const double year_10000 = 253402300800;
    const char *expression = ndfc_get_text(params, FIELD_CRON);
    double at = ndfc_get_float(params, FIELD_AT);
    ndfc_error cause;
    if (ndfc_get(params, FIELD_AT) && ndfc_get(params, FIELD_CRON))
        return ndfc_fail(error, "a job has either at or cron, not both");
    if (ndfc_get(params, FIELD_CRON) && !cron_parse(expression, &(cron){0}, &cause))
        return ndfc_fail(error, "cron \"%.100s\": %s", expression, cause.text);
    if (isnan(at) || at < 0 || at >= year_10000)
        return ndfc_fail(error, "at is %g, which is not a time in Unix seconds%s", at,
                         at > 0 ? "; is it in milliseconds?" : "");
    return true;
}

bool limits_check_schedule(const ndfc_value *params, ndfc_error *error)
{
    static const char *const names[] = {FIELD_NAME, FIELD_KEY, FIELD_SENDER_ID, NULL};
    const ndfc_value *data = ndfc_get(params, FIELD_DATA);
    const char *stream = optional_text(params, FIELD_STREAM_ID);
    if (!optional_text(params, FIELD_NAME) || !optional_text(params, FIELD_KEY))
        return ndfc_fail(error, "a job's name and key must not be empty");
    if (strchr(ndfc_get_text(params, FIELD_NAME), '/'))
        return ndfc_fail(error, "schedule.name must be a plugin's name, which has no slash");
    if (codec_depth(data) > MAX_EXTRA_DEPTH)
        return ndfc_fail(error, "schedule.data is nested over %d deep", MAX_EXTRA_DEPTH);
    if (packed_size(data) > MAX_TIMER_DATA_SIZE)
        return ndfc_fail(error, "schedule.data is over the limit of %d bytes", MAX_TIMER_DATA_SIZE);
    return check_names(params, "schedule", names, error) &&
           (!stream || limits_check_stream(stream, error)) && check_due(params, error);
}

static bool check_parts(const ndfc_value *parts, bool is_note, ndfc_error *error)
{
    int most = is_note ? MAX_NOTE_SIZE : MAX_DOCUMENT_SIZE;
    size_t total = 0;
    if (ndfc_count(parts) > MAX_PARTS)
        return ndfc_fail(error, "a document has at most %d parts", MAX_PARTS);
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        size_t size = ndfc_size(ndfc_at(parts, i));
        total += size;
        if (total > (size_t)most)
            return ndfc_fail(error, "the %s is over the limit of %d bytes",
                             is_note ? "note" : "document", most);
        if (!size || size > MAX_PART_SIZE)
            return ndfc_fail(error, "save_document.parts[%zu] must have 1 to %d bytes", i,
                             MAX_PART_SIZE);
    }
    return true;
}

bool limits_check_document(const ndfc_value *params, ndfc_error *error)
{
    static const char *const names[] = {FIELD_SHELF, FIELD_NAME, FIELD_SENDER_ID, NULL};
    const ndfc_value *parts = ndfc_get(params, FIELD_PARTS);
    bool is_note = optional_text(params, FIELD_STREAM_ID) != NULL;
    if (is_note == (optional_text(params, FIELD_SHELF) != NULL))
        return ndfc_fail(error, "save_document needs either a stream_id or a shelf");
    if (!is_note && optional_text(params, FIELD_SENDER_ID))
        return ndfc_fail(error, "a sender_id needs a stream_id, since erasure reaches no shelf");
    if (!ndfc_count(parts) && !optional_text(params, FIELD_NAME))
        return ndfc_fail(error, "save_document needs parts to store, or a name to delete");
    return check_names(params, "save_document", names, error) && check_parts(parts, is_note, error);
}

bool limits_check_notice(const config *config, const ndfc_value *params, ndfc_error *error)
{
    const ndfc_value *data = ndfc_get(params, FIELD_DATA);
    if (codec_depth(data) > MAX_EXTRA_DEPTH)
        return ndfc_fail(error, "notify.data is nested over %d deep", MAX_EXTRA_DEPTH);
    return limits_check_stream(ndfc_get_text(params, FIELD_STREAM_ID), error) &&
           check_names(params, "notify", (const char *[]){FIELD_ID, FIELD_SENDER_ID, NULL},
                       error) &&
           limits_check_text(config, packed_size(data), "notify.data", error);
}

bool limits_has_room(conversation *conversation, int64_t now_ms, ndfc_error *error)
{
    const config *config = conversation->chat->config;
    if (conversation->chat->stopped) /* An adapter that is leaving cannot try again later. */
        return true;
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
