#include "cli/flags.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/nearest.h"
#include "proto/items.h"

static const cli_flag shared_flags[] = {
    {"json", CLI_SWITCH, NULL, "Print JSON"},
    {"config", CLI_TEXT, "FILE", "The settings ($NDFC_CONFIG, ~/.config/ndfc-host/ndfc.ini)"},
    {"state-dir", CLI_TEXT, "DIR", "The host's data ($NDFC_STATE_DIR, ~/.local/state/ndfc-host)"},
    {"help", CLI_SWITCH, NULL, "Show this help"},
};

const cli_flag *flags_at(const cli_command *command, size_t index)
{
    size_t own = 0;
    while (command->flags && command->flags[own].name)
        own++;
    if (index < own)
        return &command->flags[index];
    size_t shared = index - own + (command->json ? 0 : 1);
    return shared < NDFC_COUNT(shared_flags) ? &shared_flags[shared] : NULL;
}

bool flags_number(const char *text, int64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return isdigit((unsigned char)text[0]) && !*end && errno == 0;
}

static const cli_flag *find_flag(const cli_command *command, const char *name, ndfc_error *error)
{
    for (size_t i = 0; flags_at(command, i); i++)
        if (strcmp(flags_at(command, i)->name, name) == 0)
            return flags_at(command, i);

    ndfc_value *names = ndfc_list();
    for (size_t i = 0; flags_at(command, i); i++)
        ndfc_push_take(names, ndfc_text(flags_at(command, i)->name));
    const char *near = nearest_name(name, names);
    if (near)
        ndfc_fail(error, "there is no flag --%s; did you mean --%s?", name, near);
    else
        ndfc_fail(error, "there is no flag --%s", name);
    ndfc_free(names);
    return NULL;
}

/* The one of `choices` ("a|b") that `text` spells in any letter case, or NULL. */
static ndfc_value *choose(const char *choices, const char *text)
{
    while (*choices) {
        size_t size = strcspn(choices, "|");
        if (strlen(text) == size && strncasecmp(choices, text, size) == 0)
            return ndfc_text_sized(choices, size);
        choices += size + (choices[size] == '|');
    }
    return NULL;
}

static bool keep_flag(ndfc_value *flags, const cli_flag *flag, const char *text, ndfc_error *error)
{
    ndfc_value *value = NULL;
    int64_t number = 0;
    switch (flag->kind) {
    case CLI_SWITCH:
        if (text)
            return ndfc_fail(error, "--%s takes no value", flag->name);
        value = ndfc_bool(true);
        break;
    case CLI_TEXT:
        value = strchr(flag->placeholder, '|') ? choose(flag->placeholder, text) : ndfc_text(text);
        if (!value)
            return ndfc_fail(error, "--%s takes %s, not \"%s\"", flag->name, flag->placeholder,
                             text);
        break;
    case CLI_NUMBER:
        if (!flags_number(text, &number))
            return ndfc_fail(error, "--%s takes a whole number from 0, not \"%s\"", flag->name,
                             text);
        value = ndfc_int(number);
        break;
    case CLI_LIST:
        items_push_under_take(flags, flag->name, ndfc_text(text));
        return true;
    }
    ndfc_set_take(flags, flag->name, value);
    return true;
}

/* Reads the flag at *index, and moves *index on if the next word is its value. */
static bool read_flag(cli_call *call, const ndfc_value *words, size_t *index, ndfc_error *error)
{
    const char *word = ndfc_as_text(ndfc_at(words, *index));
    if (strcmp(word, "-h") == 0)
        word = "--help";
    if (word[1] != '-')
        return ndfc_fail(error, "there is no flag %s; put -- before text that starts with a dash",
                         word);

    const char *equals = strchr(word, '=');
    char *name = ndfc_format("%.*s", (int)strcspn(word + 2, "="), word + 2);
    const cli_flag *flag = find_flag(call->command, name, error);
    free(name);
    if (!flag)
        return false;

    const char *text = equals ? equals + 1 : NULL;
    if (flag->kind != CLI_SWITCH && !text)
        text = ndfc_as_text(ndfc_at(words, ++*index));
    if (flag->kind != CLI_SWITCH && !*text)
        return ndfc_fail(error, "--%s needs a value: %s", flag->name, flag->placeholder);
    return keep_flag(call->flags, flag, text, error);
}

static const char *given(const ndfc_value *flags, const char *name, const char *otherwise)
{
    return ndfc_has(flags, name) ? ndfc_get_text(flags, name) : otherwise;
}

bool flags_read(cli_call *call, const ndfc_value *words, ndfc_error *error)
{
    call->arguments = ndfc_list();
    call->flags = ndfc_map();
    bool flags_ended = false;
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const char *word = ndfc_as_text(ndfc_at(words, i));
        if (flags_ended || word[0] != '-' || !word[1])
            ndfc_push(call->arguments, ndfc_at(words, i));
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!read_flag(call, words, &i, error))
            return false;
    }
    call->config_file = given(call->flags, "config", call->config_file);
    call->state_dir = given(call->flags, "state-dir", call->state_dir);
    call->json = ndfc_get_bool(call->flags, "json");
    return true;
}
