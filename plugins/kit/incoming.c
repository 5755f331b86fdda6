#include "plugins/kit/incoming.h"

#include <ndfc/text.h>

#include "proto/prefix.h"

enum {
    MAX_NAME_BYTES = 512,
};

ndfc_value *kit_incoming_name(const char *name)
{
    return ndfc_text_sized(name, ndfc_text_fit(name, MAX_NAME_BYTES));
}

ndfc_value *kit_incoming_text(const char *text)
{
    return ndfc_text_sized(text, ndfc_text_fit(text, KIT_MAX_TEXT_BYTES));
}

ndfc_value *kit_incoming_attachment(const char *kind, const char *name)
{
    ndfc_value *attachment = NDFC_MAP({"kind", ndfc_text(kind)});
    if (*name)
        ndfc_set_take(attachment, "name", kit_incoming_name(name));
    return attachment;
}

bool kit_incoming_is_picture(const char *type)
{
    return has_prefix(type, "image/png") || has_prefix(type, "image/jpeg") ||
           has_prefix(type, "image/webp") || has_prefix(type, "image/gif");
}

bool kit_incoming_is_empty(const ndfc_value *message)
{
    return !*ndfc_get_text(message, "text") && !ndfc_get(message, "images") &&
           !ndfc_get(message, "attachments");
}
