/* The pictures, sounds and files that the bot sends to a terminal. */
#ifndef HOST_CLI_CHAT_RECEIVED_H
#define HOST_CLI_CHAT_RECEIVED_H

#include <ndfc/value.h>

/* Saves them in chat-files of the state folder, and gives a copy in which each has its `path`.
 * The same file always gets the same path, and no other file gets that. NULL if one fails. */
ndfc_value *received_save(const char *state_dir, const ndfc_value *attachments, ndfc_error *error);

/* Prints a line for each, and draws the pictures if the terminal can. */
void received_print(const ndfc_value *saved);

#endif
