#include "chat/outbox/parcel.h"

#include <stdlib.h>

#include "chat/outbox/attachments.h"
#include "store/values.h"

static bool refuse_gone(const ndfc_value *attachment, ndfc_error *error)
{
    return ndfc_fail(error, "its attachment %s is no longer in the store",
                     outgoing_attachment_name(attachment));
}

static void name_in_text(reply *reply, const ndfc_value *attachments)
{
    char *names = attachments_names(attachments);
    char *text = ndfc_format("%s%s%s", reply->text, *reply->text && *names ? "\n" : "", names);
    free(reply->text);
    reply->text = text;
    free(names);
}

bool parcel_fit(const chat *chat, reply *reply, const ndfc_value *adapter, ndfc_error *error)
{
    const ndfc_value *all = reply->attachments;
    if (!all)
        return true;
    for (size_t i = 0; i < ndfc_count(all); i++)
        if (!store_file_head(chat->store, outgoing_attachment_ref(ndfc_at(all, i))).size)
            return refuse_gone(ndfc_at(all, i), error);
    ndfc_value *accepted = ndfc_list();
    ndfc_value *others = ndfc_list();
    for (size_t i = 0; i < ndfc_count(all); i++) {
        const char *kind = ndfc_get_text(ndfc_at(all, i), FIELD_KIND);
        bool is_accepted = ndfc_holds_text(ndfc_get(adapter, FIELD_ACCEPTS), kind);
        ndfc_push(is_accepted ? accepted : others, ndfc_at(all, i));
    }
    name_in_text(reply, others);
    ndfc_replace_take(&reply->attachments, ndfc_count(accepted) ? ndfc_share(accepted) : NULL);
    ndfc_free(accepted);
    ndfc_free(others);
    return true;
}

bool parcel_load(const chat *chat, const reply *reply, ndfc_value **loaded, ndfc_error *error)
{
    *loaded = reply->attachments ? ndfc_list() : NULL;
    for (size_t i = 0; i < ndfc_count(reply->attachments); i++) {
        const ndfc_value *attachment = ndfc_at(reply->attachments, i);
        ndfc_value *data = store_blob(chat->store, outgoing_attachment_ref(attachment));
        if (!data) {
            ndfc_replace_take(loaded, NULL);
            return refuse_gone(attachment, error);
        }
        ndfc_value *filled = ndfc_copy(attachment);
        ndfc_set_take(filled, FIELD_DATA, data);
        ndfc_push_take(*loaded, filled);
    }
    return true;
}
