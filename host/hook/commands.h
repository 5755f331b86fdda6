/* Which plugin has which command. Names and aliases match in any letter case and width. Where two
 * plugins declare one, the higher weight has it, and then the plugin whose name sorts first. */
#ifndef HOST_HOOK_COMMANDS_H
#define HOST_HOOK_COMMANDS_H

#include "hook/hooks.h"

enum {
    COMMAND_NAME_MAX_SIZE = 64
};

/* A map from each folded name and alias to its command's declaration, with `plugin` added. */
const ndfc_value *hooks_command_names(const hooks *hooks);

/* Each command once, by name, as the method `commands` gives it. */
ndfc_value *hooks_commands(const hooks *hooks);

#endif
