/* The host's commands as Discord's slash commands. Pure. */
#ifndef PLUGINS_DISCORD_SLASH_H
#define PLUGINS_DISCORD_SLASH_H

#include <ndfc/value.h>

/* `commands` is the host's list. Each takes its arguments as one optional text. A name that Discord
 * does not allow is left out, and so is any past the hundredth. */
ndfc_value *slash_declarations(const ndfc_value *commands);

/* How to get from the commands that the application has to those `declared`: {names, steps, taken}.
 * A step is {id} to delete one, or {body} to make or change one. Another program's are never
 * touched, so `names` lacks ours whose name is `taken`, or for which there is no room. */
ndfc_value *slash_plan(const ndfc_value *declared, const ndfc_value *existing);

/* Whether an interaction is the use of one of these `names`, and not of another program's command.
 */
bool slash_is_ours(const ndfc_value *names, const ndfc_value *interaction);

#endif
