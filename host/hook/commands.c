#include "hook/commands.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "base/log.h"
#include "base/sorted.h"
#include "hook/members.h"

/* Its name, and then its aliases. */
static ndfc_value *names_of(const ndfc_value *command)
{
    const ndfc_value *aliases = ndfc_get(command, "aliases");
    ndfc_value *names = NDFC_LIST(ndfc_share(ndfc_get(command, "name")));
    for (size_t i = 0; i < ndfc_count(aliases); i++)
        ndfc_push(names, ndfc_at(aliases, i));
    return names;
}

/* Checking */

static bool check_name(const ndfc_value *command, const char *name, ndfc_value *seen,
                       ndfc_error *error)
{
    char *folded = ndfc_text_fold(name);
    bool is_word =
        *folded && strlen(name) <= COMMAND_NAME_MAX_SIZE && !strpbrk(folded, " \t\r\n@/");
    bool is_taken = ndfc_has(seen, folded) && ndfc_get(seen, folded) != command;
    ndfc_set(seen, folded, command);
    free(folded);
    if (!is_word)
        return ndfc_fail(error,
                         "the command name \"%.100s\" must be one word of 1 to %d bytes, with no "
                         "/ or @",
                         name, COMMAND_NAME_MAX_SIZE);
    return !is_taken || ndfc_fail(error, "two commands are named %s", name);
}

bool commands_check(const ndfc_value *commands, ndfc_error *error)
{
    ndfc_value *seen = ndfc_map();
    bool sound = true;
    for (size_t i = 0; sound && i < ndfc_count(commands); i++) {
        const ndfc_value *command = ndfc_at(commands, i);
        ndfc_value *names = names_of(command);
        for (size_t j = 0; sound && j < ndfc_count(names); j++)
            sound = check_name(command, ndfc_as_text(ndfc_at(names, j)), seen, error);
        ndfc_free(names);
    }
    ndfc_free(seen);
    return sound;
}

/* The index */

static void claim(ndfc_value *index, const char *name, const ndfc_value *entry, const char *joined)
{
    char *folded = ndfc_text_fold(name);
    const ndfc_value *rival = ndfc_get(index, folded);
    bool wins = !rival || ndfc_get_float(entry, "weight") > ndfc_get_float(rival, "weight");
    const char *winner = ndfc_get_text(wins ? entry : rival, "plugin");
    const char *loser = ndfc_get_text(wins ? rival : entry, "plugin");
    if (rival && rival != entry && joined && (!strcmp(winner, joined) || !strcmp(loser, joined)))
        log_warning("the plugins %s and %s both have the command %s; it goes to %s, by weight and "
                    "then by name",
                    winner, loser, name, winner);
    if (wins)
        ndfc_set(index, folded, entry);
    free(folded);
}

void commands_index(hooks *hooks, const char *joined)
{
    ndfc_replace_take(&hooks->commands, ndfc_map());
    for (const member *member = hooks->members; member; member = member->next) {
        const ndfc_value *commands = ndfc_get(member->manifest, "commands");
        for (size_t i = 0; i < ndfc_count(commands); i++) {
            ndfc_value *entry = ndfc_copy(ndfc_at(commands, i));
            ndfc_value *names = names_of(entry);
            ndfc_set_take(entry, "plugin", ndfc_text(member->name));
            for (size_t j = 0; j < ndfc_count(names); j++)
                claim(hooks->commands, ndfc_as_text(ndfc_at(names, j)), entry, joined);
            ndfc_free(names);
            ndfc_free(entry);
        }
    }
}

const ndfc_value *hooks_command_names(const hooks *hooks)
{
    return hooks->commands;
}

/* The listing */

/* Describes an entry of the index. If another plugin has won its name, it goes by an alias. */
static ndfc_value *describe(const hooks *hooks, const ndfc_value *entry)
{
    ndfc_value *names = names_of(entry);
    ndfc_value *aliases = ndfc_list();
    ndfc_value *shown = NULL;
    for (size_t i = 0; i < ndfc_count(names); i++) {
        char *folded = ndfc_text_fold(ndfc_as_text(ndfc_at(names, i)));
        bool is_its_own = ndfc_get(hooks->commands, folded) == entry;
        if (is_its_own && shown)
            ndfc_push(aliases, ndfc_at(names, i));
        else if (is_its_own)
            shown = NDFC_MAP({"name", ndfc_share(ndfc_at(names, i))});
        free(folded);
    }
    const char *role = ndfc_get_text(entry, "role");
    ndfc_set_take(shown, "help", ndfc_text(ndfc_get_text(entry, "help")));
    ndfc_set_take(shown, "role", ndfc_text(*role ? role : "anyone"));
    ndfc_set_take(shown, "aliases", aliases);
    ndfc_set(shown, "plugin", ndfc_get(entry, "plugin"));
    ndfc_free(names);
    return shown;
}

static int by_name(const ndfc_value *left, const ndfc_value *right)
{
    return strcmp(ndfc_get_text(left, "name"), ndfc_get_text(right, "name"));
}

ndfc_value *hooks_commands(const hooks *hooks)
{
    ndfc_value *all = ndfc_list();
    for (size_t i = 0; i < ndfc_count(hooks->commands); i++)
        ndfc_push_take(all, describe(hooks, ndfc_at(hooks->commands, i)));
    all = sorted_take(all, by_name);
    /* The index has a command once for each of its names. */
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(all); i++)
        if (!ndfc_equal(ndfc_at(all, i), ndfc_last(list)))
            ndfc_push(list, ndfc_at(all, i));
    ndfc_free(all);
    return list;
}
