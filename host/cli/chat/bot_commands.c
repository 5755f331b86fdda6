#include "cli/chat/bot_commands.h"

#include <stdlib.h>
#include <string.h>

#include "cli/client/remote.h"
#include "proto/prefix.h"

static void add_name(ndfc_value *names, const char *name)
{
    char *folded = ndfc_text_fold(name);
    ndfc_push_take(names, ndfc_textf("/%s", folded));
    free(folded);
}

ndfc_value *bot_commands_names(session *session)
{
    ndfc_value *commands = remote_try_take(session->call, "commands", NULL, NULL);
    ndfc_value *names = ndfc_list();
    for (size_t i = 0; i < ndfc_count(commands); i++) {
        const ndfc_value *aliases = ndfc_get(ndfc_at(commands, i), "aliases");
        add_name(names, ndfc_get_text(ndfc_at(commands, i), "name"));
        for (size_t j = 0; j < ndfc_count(aliases); j++)
            add_name(names, ndfc_as_text(ndfc_at(aliases, j)));
    }
    ndfc_free(commands);
    return names;
}

bool bot_commands_may_be(const session *session, const char *text)
{
    char *folded = ndfc_text_fold(text);
    char *prefix = ndfc_text_fold(session->prefix);
    const char *after_mention = *folded == '@' ? strchr(folded, ' ') : NULL;
    const char *start = after_mention ? after_mention + 1 : folded;
    bool found = *prefix && has_prefix(start, prefix);
    free(prefix);
    free(folded);
    return found;
}

void bot_commands_print(session *session, const ndfc_value *own, int column)
{
    ndfc_value *commands = remote_try_take(session->call, "commands", NULL, NULL);
    if (ndfc_count(commands))
        display_print(stderr, STYLE_FAINT,
                      "  The bot's own. You count as an admin, and \"Ada: ...\" as a member:\n");
    for (size_t i = 0; i < ndfc_count(commands); i++) {
        const ndfc_value *command = ndfc_at(commands, i);
        char *typed = ndfc_format("%s%s", session->prefix, ndfc_get_text(command, "name"));
        char *shown = ndfc_format("  %s%s ", ndfc_holds_text(own, typed) ? "/" : "", typed);
        int width = (int)display_width(shown);
        display_print(stderr, STYLE_STRONG, "%s%*s", shown, width < column ? column - width : 0,
                      "");
        display_paragraph(stderr, STYLE_PLAIN, (size_t)(width < column ? column : width),
                          ndfc_get_text(command, "help"));
        free(shown);
        free(typed);
    }
    ndfc_free(commands);
}
