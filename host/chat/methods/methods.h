/* The protocol's methods that change something. Each ends its request, now or later. */
#ifndef HOST_CHAT_METHODS_METHODS_H
#define HOST_CHAT_METHODS_METHODS_H

#include "chat/methods/request.h"

/* No mute is longer than a century. A platform's mute with no end is stored as one that long. */
#define LONGEST_MUTE_MS ((int64_t)100 * 365 * DAY_MS)

typedef void chat_method(request *request, const ndfc_value *params);

chat_method method_post, method_recall, method_edit;    /* post.c */
chat_method method_send, method_resume, method_trigger; /* jobs.c */
chat_method method_answer_again, method_dismiss;        /* unanswered.c */
chat_method method_schedule, method_cancel_job;         /* timers.c */
chat_method method_try_recall;                          /* try_recall.c */
chat_method method_notify;                              /* notices.c */
chat_method method_platform_call;                       /* platform.c */
chat_method method_complete;                            /* complete.c */
chat_method method_embed;                               /* embed.c */
chat_method method_erase;                               /* erase.c */
chat_method method_count;                               /* counter.c */
chat_method method_load, method_save;                   /* saved.c */
chat_method method_save_document;                       /* documents.c */

/* controls.c */
chat_method method_reset, method_mute, method_unmute, method_set_persona, method_controls;
chat_method method_commands;

/* Answers those who asked `settle`, or refuses them if the conversation is `interrupted`. */
void methods_answer_settlers(conversation *conversation, bool interrupted);

/* The other folders reach these through chat_callbacks. They are in erase.c and complete.c. */
void methods_answer_erasers(chat *chat, int64_t erasure, const ndfc_value *removed,
                            const char *error);
void methods_forget_completions(conversation *conversation);
void methods_overtake_gate(run *turn, const ndfc_value *message);

#endif
