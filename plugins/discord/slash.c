#include "plugins/discord/slash.h"

#include <stdlib.h>
#include <utf8proc.h>

#include <ndfc/text.h>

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
                                  {"description", ndfc_text("What follows the command")});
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
