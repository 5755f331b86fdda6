#include "chat/outbox/attachments.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "chat/outbox/file_name.h"
#include "store/values.h"

static size_t size_of(const chat *chat, const ndfc_value *attachment)
{
    const ndfc_value *data = ndfc_get(attachment, FIELD_DATA);
    return data ? ndfc_size(data)
                : store_file_head(chat->store, outgoing_attachment_ref(attachment)).size;
}

size_t attachments_size(const chat *chat, const ndfc_value *attachments)
{
    size_t size = 0;
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        size += size_of(chat, ndfc_at(attachments, i));
    return size;
}

static bool refuse_empty(const ndfc_value *attachment, size_t index, ndfc_error *error)
{
    if (ndfc_get(attachment, FIELD_DATA))
        return ndfc_fail(error, "attachments[%zu].data is empty", index);
    if (!ndfc_get(attachment, FIELD_REF))
        return ndfc_fail(error, "attachments[%zu] has neither data nor a ref", index);
    return ndfc_fail(error, "attachments[%zu].ref is %" PRId64 ", and no such file is stored",
                     index, outgoing_attachment_ref(attachment));
}

bool attachments_check(const chat *chat, const ndfc_value *given, ndfc_error *error)
{
    if (ndfc_count(given) > ATTACHMENTS_MAX_COUNT)
        return ndfc_fail(error, "%zu attachments are over the limit of %d for one reply",
                         ndfc_count(given), ATTACHMENTS_MAX_COUNT);
    size_t total = 0;
    for (size_t i = 0; i < ndfc_count(given); i++) {
        size_t size = size_of(chat, ndfc_at(given, i));
        if (!size)
            return refuse_empty(ndfc_at(given, i), i, error);
        total += size;
    }
    if (total > ATTACHMENTS_MAX_BYTES)
        return ndfc_fail(error, "attachments of %zu bytes are over the limit of %d for one reply",
                         total, ATTACHMENTS_MAX_BYTES);
    return true;
}

static ndfc_value *stash(chat *chat, const ndfc_value *given)
{
    const ndfc_value *data = ndfc_get(given, FIELD_DATA);
    int64_t ref = data ? store_add_blob(chat->store, data) : outgoing_attachment_ref(given);
    file_head head = store_file_head(chat->store, ref);
    char *name =
        file_name_for(outgoing_attachment_name(given), ndfc_get_text(given, FIELD_KIND), &head);
    return NDFC_MAP({FIELD_KIND, ndfc_share(ndfc_get(given, FIELD_KIND))},
                    {FIELD_NAME, ndfc_text_take(name)}, {FIELD_REF, ndfc_int(ref)});
}

bool attachments_stash(chat *chat, const ndfc_value *given, ndfc_value **stashed, ndfc_error *error)
{
    if (!attachments_check(chat, given, error))
        return false;
    ndfc_value *list = ndfc_count(given) ? ndfc_list() : NULL;
    for (size_t i = 0; i < ndfc_count(given); i++)
        ndfc_push_take(list, stash(chat, ndfc_at(given, i)));
    ndfc_replace_take(stashed, list);
    return true;
}

char *attachments_names(const ndfc_value *attachments)
{
    ndfc_buffer names = {0};
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        ndfc_buffer_printf(&names, "%s[%s]", i ? " " : "",
                           outgoing_attachment_name(ndfc_at(attachments, i)));
    return ndfc_buffer_finish(&names);
}
