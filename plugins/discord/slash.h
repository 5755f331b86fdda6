/* The host's commands as Discord's slash commands. Pure. */
#ifndef PLUGINS_DISCORD_SLASH_H
#define PLUGINS_DISCORD_SLASH_H

#include <ndfc/value.h>

/* `commands` is the host's list. Each takes its arguments as one optional text. A name that Discord
 * does not allow is left out, and so is any past the hundredth. */
ndfc_value *slash_declarations(const ndfc_value *commands);

#endif
