/* The protocol's methods that change something. Each ends its request, now or later. */
#ifndef HOST_CHAT_METHODS_H
#define HOST_CHAT_METHODS_H

#include "chat/request.h"

typedef void chat_method(request *request, const ndfc_value *params);

chat_method method_post, method_recall;                       /* inbox.c */
chat_method method_complete;                                  /* complete.c */
chat_method method_count;                                     /* counter.c */
chat_method method_edit_draft, method_approve, method_reject; /* drafts.c */

/* From inbox.c */
/* Marks a message as recalled, and makes a turn that is still preparing with it begin again. */
void inbox_recall(conversation *conversation, const ndfc_value *row);

#endif
