/* The private side of message.c: how an assistant message carries vendor fields.
 *
 * They stand under its last key, as {origin, fields, calls: {ID: fields}}. vendor.c takes that key
 * out of every message, and spreads its fields only for the endpoint that `origin` names. */
#ifndef HOST_LLM_MESSAGE_H
#define HOST_LLM_MESSAGE_H

#include "llm/model.h"

#define MESSAGE_VENDOR_KEY "ndfc_vendor"

/* Some servers continue a final assistant message instead of answering, and others refuse it. So a
 * user message with this text follows it. */
#define MESSAGE_CONTINUE "(continue)"

enum {
    MESSAGE_CALL_ID_SIZE = 9,
};

/* An item of a request's `messages` as a map; NULL if it is neither a map nor the JSON of one. */
ndfc_value *message_open(const ndfc_value *item);

bool message_has_role(const ndfc_value *item, const char *role);

/* A count from a usage record; 0 if it cannot be right. */
int64_t message_tokens(const ndfc_value *usage, const char *key);

/* The text of a message's `content`, which may be nil, text or a list of parts. */
char *message_content_text(const ndfc_value *content);

/* Whether any of a request's `messages` holds a picture. */
bool message_any_picture(const ndfc_value *items);

/* A call's `arguments` as a map. They may be absent, empty, JSON text or a map. NULL if
 * unreadable. */
ndfc_value *message_arguments(const ndfc_value *arguments, ndfc_error *error);

/* Whether a value from a model is shallow enough to be nested in a frame for a plugin. */
bool message_is_shallow(const ndfc_value *value);

/* Whether the id has the form that model_call_id makes. */
bool message_is_plain_id(const char *id);

/* Whether both Anthropic's Messages and OpenAI's Responses accept the id. */
bool message_is_safe_id(const char *id);

/* `name`, with the fewest changes that make it a legal tool name. */
ndfc_value *message_tool_name(const char *name);

#endif
