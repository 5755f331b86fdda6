/* Who is who. In a group or a comment thread, each person who writes, is quoted or is mentioned
 * gets the next number and keeps it. The model reads that number as a label: `Cy@3`. */
#ifndef HOST_CHAT_CONVERSATION_PEOPLE_H
#define HOST_CHAT_CONVERSATION_PEOPLE_H

#include "chat/conversation/conversation.h"

bool people_have_labels(const conversation *conversation);

/* The person's number, or 0 where there are no labels. `name` is kept if none is known yet. */
int64_t people_number(const conversation *conversation, const char *id, const char *name);

/* Notes everyone whom a stored message names, and the name that its sender now writes under. */
void people_note(conversation *conversation, const ndfc_value *message);

/* After an erasure, so that whoever writes next is stored anew. */
void people_forget_writers(conversation *conversation);

/* Both give NULL for an unknown person. people_name_of also does if only the name is unknown. */
char *people_id_of(const conversation *conversation, int64_t number);
char *people_name_of(const conversation *conversation, const char *id);

#endif
