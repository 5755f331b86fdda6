#include "chat/command/known.h"

#include "hook/commands.h"
#include "hook/seam.h"
#include "store/values.h"

static const char stored_key[] = "host:commands";

void known_commands_load(chat *chat)
{
    chat->known_commands = store_load(chat->store, stored_key);
}

static bool may_return(const chat *chat, const ndfc_value *command)
{
    return command && hooks_may_join(chat->hooks, ndfc_get_text(command, FIELD_PLUGIN));
}

void known_commands_update(chat *chat)
{
    const ndfc_value *earlier = chat->known_commands;
    ndfc_value *known = ndfc_map();
    for (size_t i = 0; i < ndfc_count(earlier); i++)
        if (may_return(chat, ndfc_at(earlier, i)))
            ndfc_set(known, ndfc_key_at(earlier, i), ndfc_at(earlier, i));
    ndfc_set_all(known, hooks_command_names(chat->hooks));
    if (!ndfc_count(known))
        ndfc_replace_take(&known, NULL);
    if (!chat->draining && !ndfc_equal(known, earlier))
        store_save(chat->store, stored_key, known);
    ndfc_replace_take(&chat->known_commands, known);
}

bool known_commands_exist(const chat *chat)
{
    return chat->known_commands != NULL;
}

const ndfc_value *known_command(const chat *chat, const char *name)
{
    const ndfc_value *command = ndfc_get(hooks_command_names(chat->hooks), name);
    const ndfc_value *earlier = ndfc_get(chat->known_commands, name);
    if (command)
        return command;
    return may_return(chat, earlier) ? earlier : NULL;
}
