/* Helpers for turning a platform's message into the host's. Pure. */
#ifndef PLUGINS_KIT_INCOMING_H
#define PLUGINS_KIT_INCOMING_H

#include <ndfc/value.h>

enum {
    KIT_MAX_TEXT_BYTES = 64 * 1024, /* the host's default limit for a message's text */
};

/* A name or a text, cut to the host's limit. The host refuses a message with a longer one. */
ndfc_value *kit_incoming_name(const char *name);
ndfc_value *kit_incoming_text(const char *text);

/* An item for "attachments". It has no "name" if `name` is empty. */
ndfc_value *kit_incoming_attachment(const char *kind, const char *name);

/* Whether a file of this MIME type is a picture that the host can show to a model. */
bool kit_incoming_is_picture(const char *type);

/* Whether a message or a quote has no text, no pictures and no attachments. */
bool kit_incoming_is_empty(const ndfc_value *message);

#endif
