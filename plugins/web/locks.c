#include "plugins/web/locks.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc.h>

/* By section and key. */
static const char *const locked_settings[][2] = {
    {"*", "command"},      {"*", "promptfile"}, {"host", "plugins"},
    {"plugin.mcp.*", "*"}, {"plugin.web", "*"},
};

/* The config reader takes a name in any case and width, and with or without these characters. */
static char *plain_name(const char *name)
{
    char *folded = ndfc_text_fold(name);
    char *end = folded;
    for (const char *at = folded; *at; at++)
        if (!strchr("_- \"", *at))
            *end++ = *at;
    *end = '\0';
    return folded;
}

/* With no key, a change would remove the whole section. */
static bool is_locked(const char *section, const char *key)
{
    char *plain_section = plain_name(section);
    char *plain_key = plain_name(key);
    bool locked = !*plain_key;
    for (size_t i = 0; !locked && i < NDFC_COUNT(locked_settings); i++)
        locked = fnmatch(locked_settings[i][0], plain_section, 0) == 0 &&
                 fnmatch(locked_settings[i][1], plain_key, 0) == 0;
    free(plain_section);
    free(plain_key);
    return locked;
}

const ndfc_value *locks_first(const ndfc_value *changes)
{
    for (size_t i = 0; i < ndfc_count(changes); i++) {
        const ndfc_value *change = ndfc_at(changes, i);
        if (is_locked(ndfc_get_text(change, "section"), ndfc_get_text(change, "key")))
            return change;
    }
    return NULL;
}

static ndfc_value *mark_section(const ndfc_value *section)
{
    const ndfc_value *options = ndfc_get(section, "options");
    ndfc_value *marked = ndfc_list();
    for (size_t i = 0; i < ndfc_count(options); i++) {
        ndfc_value *option = ndfc_copy(ndfc_at(options, i));
        bool locked = is_locked(ndfc_get_text(section, "name"), ndfc_get_text(option, "name"));
        ndfc_set_take(option, "locked", ndfc_bool(locked));
        ndfc_push_take(marked, option);
    }
    ndfc_value *copy = ndfc_copy(section);
    ndfc_set_take(copy, "options", marked);
    return copy;
}

ndfc_value *locks_mark(const ndfc_value *settings)
{
    ndfc_value *copy = ndfc_copy(settings);
    ndfc_set_take(copy, "sections", ndfc_transform(ndfc_get(settings, "sections"), mark_section));
    return copy;
}
