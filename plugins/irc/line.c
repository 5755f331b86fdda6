#include "plugins/irc/line.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static char *take_word(char **rest)
{
    char *word = *rest;
    char *end = word + strcspn(word, " ");
    *rest = end + strspn(end, " ");
    *end = '\0';
    return word;
}

irc_line irc_line_read(char *text)
{
    irc_line line = {.nick = "", .last = ""};
    text += strspn(text, " ");
    if (*text == '@')
        take_word(&text);
    if (*text == ':') {
        char *source = take_word(&text) + 1;
        source[strcspn(source, "!@")] = '\0';
        line.nick = source;
    }
    line.command = take_word(&text);

    while (*text) {
        if (*text == ':' || line.count == IRC_MAX_PARAMS - 1) {
            line.last = line.params[line.count++] = text + (*text == ':');
            break;
        }
        line.last = line.params[line.count++] = take_word(&text);
    }
    for (size_t i = line.count; i < IRC_MAX_PARAMS; i++)
        line.params[i] = "";
    return line;
}

int irc_line_number(const irc_line *line)
{
    bool is_numeric = strspn(line->command, "0123456789") == 3 && !line->command[3];
    return is_numeric ? (int)strtol(line->command, NULL, 10) : 0;
}
