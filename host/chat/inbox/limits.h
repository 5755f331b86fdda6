/* What is too large or too fast to accept. Each error names the limit. */
#ifndef HOST_CHAT_INBOX_LIMITS_H
#define HOST_CHAT_INBOX_LIMITS_H

#include "chat/conversation/conversation.h"

bool limits_check_stream(const char *stream, ndfc_error *error);
bool limits_check_text(const config *config, size_t size, const char *what, ndfc_error *error);
bool limits_check_post(const config *config, const ndfc_value *params, ndfc_error *error);
bool limits_check_send(const ndfc_value *params, ndfc_error *error);
bool limits_check_schedule(const ndfc_value *params, ndfc_error *error);
bool limits_check_document(const ndfc_value *params, ndfc_error *error);
bool limits_check_notice(const config *config, const ndfc_value *params, ndfc_error *error);

/* Checks the conversation's backlog, and counts a post against its rate. A post that is refused
 * here may be accepted later. */
bool limits_has_room(conversation *conversation, int64_t now_ms, ndfc_error *error);

#endif
