#include "plugins/web/locks.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc.h>

#include "proto/prefix.h"

/* By section and key. */
static const char *const locked_settings[][2] = {
    {"*", "command"},
    {"*", "promptfile"},
    {"host", "plugins"},
    {"plugin.mcp.*", "*"},
    {"plugin.web", "*"},
    {"plugin.memory", "knowledge"},
    {"chat.*", "memory.knowledge"},
    {"plugin.stickers", "folder"},
};

/* The config reader takes a name in any case and width, and passes over some punctuation and
 * spaces. So only letters, digits and dots count here, which covers all of its spellings. */
static char *plain_name(const char *name)
{
    char *folded = ndfc_text_fold(name);
    char *end = folded;
    for (const char *at = folded; *at; at++)
        if (*at == '.' || (isascii(*at) && isalnum((unsigned char)*at)))
            *end++ = *at;
    *end = '\0';
    return folded;
}

static bool is_locked(const char *section, const char *key)
{
    char *plain_section = plain_name(section);
    char *plain_key = plain_name(key);
    bool locked = false;
    for (size_t i = 0; !locked && i < NDFC_COUNT(locked_settings); i++)
        locked = fnmatch(locked_settings[i][0], plain_section, 0) == 0 &&
                 fnmatch(locked_settings[i][1], plain_key, 0) == 0;
    free(plain_section);
    free(plain_key);
    return locked;
}

/* Any other section may hold a locked key, or keep a plugin required. */
static bool is_removable(const char *section)
{
    static const char *const kinds[] = {"persona.", "model.", "chat."};
    for (size_t i = 0; i < NDFC_COUNT(kinds); i++)
        if (has_prefix_in_any_case(section, kinds[i]))
            return true;
    return false;
}

bool locks_allow(const ndfc_value *params, ndfc_error *error)
{
    const ndfc_value *changes = ndfc_get(params, "changes");
    for (size_t i = 0; i < ndfc_count(changes); i++) {
        const char *section = ndfc_get_text(ndfc_at(changes, i), "section");
        const char *key = ndfc_get_text(ndfc_at(changes, i), "key");
        if (!*key && !is_removable(section))
            return ndfc_fail(error, "[%.100s] can be removed only in the config file", section);
        if (is_locked(section, key))
            return ndfc_fail(error, "[%.100s] %.100s can be changed only in the config file",
                             section, key);
    }
    const ndfc_value *switches = ndfc_get(params, "plugins");
    for (size_t i = 0; i < ndfc_count(switches); i++)
        if (strcmp(ndfc_key_at(switches, i), "web") == 0 && !ndfc_as_bool(ndfc_at(switches, i)))
            return ndfc_fail(error, "the console cannot switch itself off");
    return true;
}

static ndfc_value *with_marked_options(const ndfc_value *holder, const char *section)
{
    const ndfc_value *options = ndfc_get(holder, "options");
    ndfc_value *marked = ndfc_list();
    for (size_t i = 0; i < ndfc_count(options); i++) {
        ndfc_value *option = ndfc_copy(ndfc_at(options, i));
        bool locked = is_locked(section, ndfc_get_text(option, "name"));
        ndfc_set_take(option, "locked", ndfc_bool(locked));
        ndfc_push_take(marked, option);
    }
    ndfc_value *copy = ndfc_copy(holder);
    ndfc_set_take(copy, "options", marked);
    return copy;
}

static ndfc_value *mark_section(const ndfc_value *section)
{
    const char *name = ndfc_get_text(section, "name");
    ndfc_value *copy = with_marked_options(section, name);
    ndfc_set_take(copy, "removable",
                  ndfc_bool(ndfc_get_bool(section, "in_file") && is_removable(name)));
    return copy;
}

static ndfc_value *mark_template(const ndfc_value *template)
{
    return with_marked_options(template, ndfc_get_text(template, "name"));
}

static ndfc_value *mark_bundled(const ndfc_value *plugin)
{
    ndfc_value *copy = with_marked_options(plugin, ndfc_get_text(plugin, "section"));
    if (ndfc_is(plugin, "name", "web"))
        ndfc_set_take(copy, "fixed", ndfc_text("console"));
    return copy;
}

ndfc_value *locks_mark(const ndfc_value *settings)
{
    ndfc_value *copy = ndfc_copy(settings);
    ndfc_set_take(copy, "sections", ndfc_transform(ndfc_get(settings, "sections"), mark_section));
    ndfc_set_take(copy, "templates",
                  ndfc_transform(ndfc_get(settings, "templates"), mark_template));
    if (ndfc_has(settings, "bundled"))
        ndfc_set_take(copy, "bundled", ndfc_transform(ndfc_get(settings, "bundled"), mark_bundled));
    return copy;
}
