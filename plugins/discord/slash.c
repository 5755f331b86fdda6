#include "plugins/discord/slash.h"

#include <stdlib.h>
#include <utf8proc.h>

#include <ndfc/text.h>

#include "plugins/discord/chat.h"
#include "plugins/kit/cut.h"

enum {
    MAX_COMMANDS = 100,
    MAX_NAME_CHARACTERS = 32,
    MAX_HELP_CHARACTERS = 100,
    CHAT_INPUT = 1,
    OPTION_STRING = 3,
    INSTALLED_IN_SERVER = 0,
    IN_SERVERS = 0,
    IN_PRIVATE = 1,
};

/* It also marks a command as ours, so it must never change. */
static const char option_help[] = "What follows the command";

static bool is_allowed(int32_t point)
{
    const char *category = utf8proc_category_string(point);
    return point == '-' || point == '_' ||
           ((*category == 'L' || *category == 'N') && utf8proc_tolower(point) == point);
}

static bool is_name(const char *name)
{
    size_t count = 0;
    for (int32_t point; *name; count++) {
        name += utf8proc_iterate((const utf8proc_uint8_t *)name, -1, &point);
        if (!is_allowed(point))
            return false;
    }
    return count > 0 && count <= MAX_NAME_CHARACTERS;
}

static ndfc_value *declaration_of(const char *name, const char *help)
{
    ndfc_value *option = NDFC_MAP({"type", ndfc_int(OPTION_STRING)}, {"name", ndfc_text("text")},
                                  {"description", ndfc_text(option_help)});
    return NDFC_MAP(
        {"type", ndfc_int(CHAT_INPUT)}, {"name", ndfc_text(name)},
        {"description", ndfc_text_sized(help, kit_span(help, MAX_HELP_CHARACTERS, KIT_UTF16))},
        {"options", NDFC_LIST(option)},
        {"integration_types", NDFC_LIST(ndfc_int(INSTALLED_IN_SERVER))},
        {"contexts", NDFC_LIST(ndfc_int(IN_SERVERS), ndfc_int(IN_PRIVATE))});
}

ndfc_value *slash_declarations(const ndfc_value *commands)
{
    ndfc_value *declarations = ndfc_list();
    for (size_t i = 0; i < ndfc_count(commands) && ndfc_count(declarations) < MAX_COMMANDS; i++) {
        char *name = ndfc_text_fold(ndfc_get_text(ndfc_at(commands, i), "name"));
        char *help = ndfc_text_trim(ndfc_get_text(ndfc_at(commands, i), "help"));
        if (is_name(name))
            ndfc_push_take(declarations, declaration_of(name, *help ? help : name));
        free(help);
        free(name);
    }
    return declarations;
}

/* The application may have another program's commands too */

static bool is_chat_input(const ndfc_value *command)
{
    return !ndfc_get(command, "type") || ndfc_get_int(command, "type") == CHAT_INPUT;
}

static bool has_our_mark(const ndfc_value *command)
{
    const ndfc_value *options = ndfc_get(command, "options");
    return ndfc_count(options) == 1 && ndfc_is(ndfc_at(options, 0), "description", option_help);
}

/* Gives the slash commands that stay, and adds a step for each of ours that does not. */
static ndfc_value *plan_deletions(const ndfc_value *declared, const ndfc_value *existing,
                                  ndfc_value *steps)
{
    ndfc_value *kept = ndfc_list();
    for (size_t i = 0; i < ndfc_count(existing); i++) {
        const ndfc_value *command = ndfc_at(existing, i);
        const char *id = discord_id_in(command, "id");
        if (!is_chat_input(command))
            continue;
        if (*id && has_our_mark(command) &&
            !ndfc_find(declared, "name", ndfc_get_text(command, "name")))
            ndfc_push_take(steps, NDFC_MAP({"id", ndfc_text(id)}));
        else
            ndfc_push(kept, command);
    }
    return kept;
}

ndfc_value *slash_plan(const ndfc_value *declared, const ndfc_value *existing)
{
    ndfc_value *names = ndfc_list();
    ndfc_value *steps = ndfc_list();
    ndfc_value *taken = ndfc_list();
    ndfc_value *kept = plan_deletions(declared, existing, steps);
    size_t count = ndfc_count(kept);
    for (size_t i = 0; i < ndfc_count(declared); i++) {
        const ndfc_value *wanted = ndfc_at(declared, i);
        const ndfc_value *found = ndfc_find(kept, "name", ndfc_get_text(wanted, "name"));
        bool is_taken = found ? !has_our_mark(found) : count++ >= MAX_COMMANDS;
        ndfc_push(is_taken ? taken : names, ndfc_get(wanted, "name"));
        if (!is_taken && !ndfc_is(found, "description", ndfc_get_text(wanted, "description")))
            ndfc_push_take(steps, NDFC_MAP({"body", ndfc_share(wanted)}));
    }
    ndfc_free(kept);
    return NDFC_MAP({"names", names}, {"steps", steps}, {"taken", taken});
}

/* Ours are all global, and a command that is made for one server names it. */
bool slash_is_ours(const ndfc_value *names, const ndfc_value *interaction)
{
    const ndfc_value *command = ndfc_get(interaction, "data");
    return is_chat_input(command) && !ndfc_get(command, "guild_id") &&
           ndfc_holds_text(names, ndfc_get_text(command, "name"));
}
