/* Hands the methods that concern conversations from the control socket to the chat. */
#ifndef HOST_DAEMON_CHAT_METHODS_H
#define HOST_DAEMON_CHAT_METHODS_H

#include "chat/chat.h"
#include "plugin/control.h"

typedef struct chat_methods chat_methods;

/* The methods are refused once *chat is NULL. */
chat_methods *chat_methods_offer(control *control, chat *const *chat);
void chat_methods_free(chat_methods *methods); /* after the control socket */

/* A callback for chat_ask that passes the chat's answer or refusal on to a control_request. */
void chat_methods_relay(void *request, const ndfc_value *answer, const char *error,
                        const char *code);

#endif
