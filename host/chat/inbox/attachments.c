#include "chat/inbox/attachments.h"

#include <string.h>

#include <ndfc/text.h>

#include "store/holds.h"
#include "store/values.h"

enum {
    MAX_TEXT_FILE_SIZE = 32 * 1024,
};

static size_t count_quoted(const ndfc_value *message)
{
    return ndfc_count(quote_attachments(message_quoted(message)));
}

const ndfc_value *attachments_at(const ndfc_value *message, size_t index)
{
    size_t quoted = count_quoted(message);
    return index < quoted ? ndfc_at(quote_attachments(message_quoted(message)), index)
                          : ndfc_at(message_attachments(message), index - quoted);
}

/* `holder` is a message or a quote. */
static ndfc_value *with_text(const ndfc_value *holder, size_t index, const char *text)
{
    const ndfc_value *attachments = ndfc_get(holder, FIELD_ATTACHMENTS);
    ndfc_value *changed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(attachments); i++) {
        ndfc_value *attachment = ndfc_copy(ndfc_at(attachments, i));
        if (i == index)
            ndfc_set_take(attachment, FIELD_TEXT, ndfc_text(text));
        ndfc_push_take(changed, attachment);
    }
    ndfc_value *copy = ndfc_copy(holder);
    ndfc_set_take(copy, FIELD_ATTACHMENTS, changed);
    return copy;
}

ndfc_value *attachments_with_text(const ndfc_value *message, size_t index, const char *text)
{
    if (index >= count_quoted(message))
        return with_text(message, index - count_quoted(message), text);
    ndfc_value *copy = ndfc_copy(message);
    ndfc_set_take(copy, FIELD_QUOTED, with_text(message_quoted(message), index, text));
    return copy;
}

static ndfc_value *as_typed(const char *saved)
{
    static const char mark[] = "\xef\xbb\xbf";
    ndfc_buffer text = {0};
    for (const char *at = strncmp(saved, mark, strlen(mark)) ? saved : saved + strlen(mark); *at;
         at++)
        if (at[0] != '\r' || at[1] != '\n')
            ndfc_buffer_add(&text, at, 1);
    return ndfc_text_take(ndfc_buffer_finish(&text));
}

ndfc_value *attachments_read(const chat *chat, int64_t ref, ndfc_error *error)
{
    size_t size = store_file_head(chat->store, ref).size;
    if (!size) {
        ndfc_fail(error, "it is empty or no longer stored");
        return NULL;
    }
    if (size > MAX_TEXT_FILE_SIZE) {
        ndfc_fail(error, "it is over %d KiB", MAX_TEXT_FILE_SIZE / 1024);
        return NULL;
    }
    ndfc_value *data = store_blob(chat->store, ref);
    const char *bytes = ndfc_as_bytes(data);
    bool is_text = ndfc_text_valid_size(bytes, ndfc_size(data)) == ndfc_size(data);
    ndfc_value *text = is_text ? as_typed(bytes) : NULL;
    if (!is_text)
        ndfc_fail(error, "it is not text in UTF-8");
    ndfc_free(data);
    return text;
}
