/* The private side of message.c: how an assistant message carries vendor fields.
 *
 * They stand under one key, as {origin, fields, calls: {ID: fields}}. request.c takes that key out
 * of every message, and spreads its fields only for the endpoint that `origin` names. */
#ifndef HOST_LLM_MESSAGE_H
#define HOST_LLM_MESSAGE_H

#include "llm/model.h"

#define MESSAGE_VENDOR_KEY "ndfc_vendor"

enum {
    MESSAGE_CALL_ID_SIZE = 9,
};

/* Whether this is an id such as model_call_id makes. */
bool message_is_plain_id(const char *id);

/* `name`, changed as little as will make it a legal tool name. */
ndfc_value *message_tool_name(const char *name);

#endif
