/* What check-config says of [chat.PATTERN] sections that are well formed and yet do nothing. */
#ifndef HOST_CLI_ADMIN_CHECK_CHATS_H
#define HOST_CLI_ADMIN_CHECK_CHATS_H

#include "cli/cli.h"
#include "config/config.h"

/* Adds to the lists of texts. A section that matches no stored conversation is only a note, since
 * the bot may be about to join its chat. */
void check_chats(cli_call *call, const config *config, ndfc_value *warnings, ndfc_value *notes);

#endif
