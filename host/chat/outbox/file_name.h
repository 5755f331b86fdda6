/* The name under which an attachment goes out. */
#ifndef HOST_CHAT_OUTBOX_FILE_NAME_H
#define HOST_CHAT_OUTBOX_FILE_NAME_H

#include "store/values.h"

/* What was `given`, made fit to save a file under: one short line, with no folder and no secret.
 * If that leaves nothing, it is the kind with the ending that the bytes call for. */
char *file_name_for(const char *given, const char *kind, const file_head *head);

#endif
