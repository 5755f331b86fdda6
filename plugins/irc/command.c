#include "plugins/irc/command.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/irc/line.h"

enum {
    MAX_LINE_BYTES = 510,
};

static bool add_word(ndfc_buffer *line, const char *word, bool is_last, ndfc_error *error)
{
    for (const char *at = word; *at; at++)
        if (iscntrl((unsigned char)*at))
            return ndfc_fail(error, "a parameter holds a line break or another control character");
    bool is_plain = *word && *word != ':' && !strchr(word, ' ');
    if (!is_plain && !is_last)
        return ndfc_fail(error, "only the last of args may be empty, hold a space or start with :");
    ndfc_buffer_printf(line, " %s%s", is_plain ? "" : ":", word);
    return true;
}

static bool add_args(ndfc_buffer *line, const ndfc_value *args, ndfc_error *error)
{
    if ((args && ndfc_type_of(args) != NDFC_TYPE_LIST) || ndfc_count(args) >= IRC_MAX_PARAMS)
        return ndfc_fail(error, "args is a list of at most %d items", IRC_MAX_PARAMS - 1);
    for (size_t i = 0; i < ndfc_count(args); i++) {
        const ndfc_value *arg = ndfc_at(args, i);
        if (ndfc_type_of(arg) == NDFC_TYPE_INT)
            ndfc_buffer_printf(line, " %" PRId64, ndfc_as_int(arg));
        else if (ndfc_type_of(arg) != NDFC_TYPE_TEXT)
            return ndfc_fail(error, "each of args is a text or an integer");
        else if (!add_word(line, ndfc_as_text(arg), i + 1 == ndfc_count(args), error))
            return false;
    }
    return true;
}

static bool write_line(ndfc_buffer *line, const char *action, const ndfc_value *params,
                       const char *target, ndfc_error *error)
{
    for (const char *at = action; *at || at == action; at++)
        if (!isalpha((unsigned char)*at))
            return ndfc_fail(error, "the action is one IRC command, such as KICK");
    if (ndfc_count(params) > (size_t)ndfc_has(params, "target") + ndfc_has(params, "args"))
        return ndfc_fail(error, "the params of an IRC command are target and args");
    if (ndfc_get(params, "target")) {
        if (ndfc_type_of(ndfc_get(params, "target")) != NDFC_TYPE_TEXT)
            return ndfc_fail(error, "target is a text");
        target = ndfc_get_text(params, "target");
    }

    ndfc_buffer_add_text(line, action);
    if ((*target && !add_word(line, target, false, error)) ||
        !add_args(line, ndfc_get(params, "args"), error))
        return false;
    return line->size <= MAX_LINE_BYTES ||
           ndfc_fail(error, "the command is longer than %d bytes", MAX_LINE_BYTES);
}

char *command_line(const char *action, const ndfc_value *params, const char *target,
                   ndfc_error *error)
{
    ndfc_buffer line = {0};
    if (write_line(&line, action, params, target, error))
        return ndfc_buffer_finish(&line);
    free(line.data);
    return NULL;
}
