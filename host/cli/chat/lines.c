/* What a line means: a message, perhaps from someone else, or a command. */
#include <stdlib.h>
#include <string.h>

#include "cli/chat/bot_commands.h"
#include "cli/chat/session.h"

enum {
    LONGEST_SENDER = 24 /* characters */
};

/* Handles "Ada: hi" and "小明：你好", in the chat types that have several senders. */
static bool speak_for_another(session *session, const char *line)
{
    const char *plain = strstr(line, ": ");
    const char *wide = strstr(line, "：");
    const char *colon = wide && (!plain || wide < plain) ? wide : plain;
    if (!colon || colon == line || strcmp(session->chat_type, "private") == 0)
        return false;
    char *name = ndfc_format("%.*s", (int)(colon - line), line);
    bool is_name =
        !strpbrk(name, " \t\n@") && !strstr(name, "，") && ndfc_text_length(name) <= LONGEST_SENDER;
    if (is_name) {
        char *text = ndfc_text_trim(colon + (colon == wide ? strlen("：") : 1));
        talk_say(session, name, text, false);
        free(text);
    }
    free(name);
    return is_name;
}

/* Sends the line if it is a command of the bot's. Where the chat has one of the same name, a second
 * slash means the bot's. */
static bool run_bots_command(session *session, const char *line)
{
    const char *typed = line + (line[1] == '/');
    char *name = ndfc_format("%.*s", (int)strcspn(typed, " \t\n@"), typed);
    char *folded = ndfc_text_fold(name);
    folded[strcspn(folded, " ")] = '\0';
    ndfc_value *own = own_commands_names();
    ndfc_value *bots =
        typed == line && ndfc_holds_text(own, name) ? NULL : bot_commands_names(session);
    bool found = ndfc_holds_text(bots, folded);
    if (found) {
        char *text = ndfc_format("%s%s", session->prefix, typed + 1);
        talk_say_as_user(session, text);
        free(text);
    }
    ndfc_free(bots);
    ndfc_free(own);
    free(folded);
    free(name);
    return found;
}

void lines_run(session *session, const char *line)
{
    if (*line != '/') {
        if ((*line || session->attached) && !speak_for_another(session, line))
            talk_say_as_user(session, line);
        return;
    }
    if (run_bots_command(session, line))
        return;
    if (console_is_terminal(session->console))
        display_print(stdout, STYLE_FAINT, "%s\n", line);
    size_t size = strcspn(line, " \t\n");
    char *name = ndfc_format("%.*s", (int)size, line);
    char *rest = ndfc_text_trim(line + size);
    own_commands_run(session, line, name, rest);
    free(rest);
    free(name);
}
