/* Discord's messages and slash commands as the host's messages. Pure.
 *
 * `extra` has `username` and `mentioned`, and where they are true `bot` (another bot or a webhook
 * wrote it), `webhook`, and `starter` (a thread was made from it, and it is repeated there). */
#ifndef PLUGINS_DISCORD_MESSAGE_H
#define PLUGINS_DISCORD_MESSAGE_H

#include "plugins/discord/words.h"

/* Marks what the adapter sends, so that it knows Discord's echo of it. */
#define DISCORD_NONCE_PREFIX "ndfc"

/* NULL for a system message, an empty one, or the echo of a reply. */
ndfc_value *discord_message(const discord_scene *scene, const ndfc_value *event);

/* The words after an edit, or NULL if the update is something else, such as a link's preview. */
ndfc_value *discord_edited_text(const discord_scene *scene, const ndfc_value *event);

/* A slash command as if it were typed after `prefix`, or NULL for any other interaction. */
ndfc_value *discord_command(const discord_scene *scene, const ndfc_value *event,
                            const char *prefix);

#endif
