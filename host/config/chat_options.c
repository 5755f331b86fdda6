/* Reads and checks each PLUGIN.KEY in the [chat.PATTERN] sections, once that plugin has given its
 * manifest. */
#include "base/nearest.h"
#include "config/chat_rules.h"
#include "config/chats.h"

/* A secret is handed to its plugin once, in `init`, so it is the same in every chat. */
static bool is_by_chat(const ndfc_value *option)
{
    return ndfc_get_bool(option, "by_chat") && !ndfc_get_bool(option, "secret") &&
           !option_names_variable(ndfc_get_text(option, "name"));
}

ndfc_value *chat_options_of(const ndfc_value *manifest, bool by_chat)
{
    const char *plugin = ndfc_get_text(manifest, "name");
    const ndfc_value *declared = ndfc_get(manifest, "options");
    ndfc_value *options = ndfc_list();
    for (size_t i = 0; i < ndfc_count(declared); i++) {
        if (is_by_chat(ndfc_at(declared, i)) != by_chat)
            continue;
        ndfc_value *option = ndfc_copy(ndfc_at(declared, i));
        const ndfc_value *others = ndfc_get(option, "aliases");
        ndfc_value *aliases = ndfc_list();
        for (size_t j = 0; j < ndfc_count(others); j++)
            ndfc_push_take(aliases, ndfc_textf("%s.%s", plugin, ndfc_as_text(ndfc_at(others, j))));
        ndfc_set_take(option, "aliases", aliases);
        ndfc_set_take(option, "name", ndfc_textf("%s.%s", plugin, ndfc_get_text(option, "name")));
        ndfc_push_take(options, option);
    }
    return options;
}

/* Whether the entry's key is PLUGIN.KEY for this plugin. */
static bool is_for(const ini_section *section, const ini_entry *entry, const char *plugin)
{
    const char *dot = strchr(entry->key, '.');
    char *key = dot ? ndfc_format("%s%s", plugin, dot) : NULL;
    bool same = key && document_entry(section, key) == entry;
    free(key);
    return same;
}

/* Looking up every option in a thousand sections would hold up a reload. */
static bool concerns(const ini_section *section, const char *plugin)
{
    const ini_entry *entry = document_name_below(section, "chat") ? section->entries : NULL;
    while (entry && !is_for(section, entry, plugin))
        entry = entry->hh.next;
    return entry != NULL;
}

static bool check_plugin_keys(const ini_section *section, const ndfc_value *manifest,
                              const ndfc_value *allowed, const ndfc_value *others,
                              ndfc_value *warnings, ndfc_error *error)
{
    const char *plugin = ndfc_get_text(manifest, "name");
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next) {
        if (!is_for(section, entry, plugin) || rules_cover(section, entry, allowed))
            continue;
        if (rules_cover(section, entry, others) || !ndfc_count(allowed)) {
            char *own = plugin_section_name(manifest);
            section_fail(section, entry, error,
                         "%s cannot be set for a chat; what [%s] sets holds in all of them",
                         entry->key, own);
            free(own);
            return false;
        }
        ndfc_value *names = rules_names(allowed);
        section_warn_unknown(section, entry, names, warnings);
        ndfc_free(names);
    }
    return true;
}

ndfc_value *config_chat_rules(const config *config, const ndfc_value *manifest,
                              ndfc_value *warnings, ndfc_error *error)
{
    ndfc_value *rules = ndfc_list();
    if (!ndfc_count(config->source->chat_sections))
        return rules;
    ndfc_value *allowed = chat_options_of(manifest, true);
    ndfc_value *others = chat_options_of(manifest, false);
    const char *plugin = ndfc_get_text(manifest, "name");
    size_t prefix = strlen(plugin) + 1;
    for (const ini_section *section = config->source->document->sections; rules && section;
         section = section->hh.next)
        if (concerns(section, plugin) &&
            !(check_plugin_keys(section, manifest, allowed, others, warnings, error) &&
              rules_add(rules, section, allowed, prefix, warnings, error)))
            ndfc_replace_take(&rules, NULL);
    ndfc_free(allowed);
    ndfc_free(others);
    return rules ? rules_finish_take(config, rules, warnings) : NULL;
}

/* The name of the plugin whose settings are in [plugin.WRITTEN], or NULL. */
static const char *owner_of_section(const ndfc_value *manifests, const char *written)
{
    char *section = ndfc_format("plugin.%s", written);
    const char *owner = NULL;
    for (size_t i = 0; !owner && i < ndfc_count(manifests); i++) {
        char *own = plugin_section_name(ndfc_at(manifests, i));
        if (!strcasecmp(own, section))
            owner = ndfc_get_text(ndfc_at(manifests, i), "name");
        free(own);
    }
    free(section);
    return owner;
}

static void check_plugin_name(const ini_section *section, const ini_entry *entry,
                              const ndfc_value *manifests, const ndfc_value *names,
                              ndfc_value *warnings)
{
    for (size_t i = 0; i < ndfc_count(names); i++)
        if (is_for(section, entry, ndfc_as_text(ndfc_at(names, i))))
            return;
    char *plugin = ndfc_format("%.*s", (int)strcspn(entry->key, "."), entry->key);
    const char *owner = owner_of_section(manifests, plugin);
    const char *nearest = owner ? owner : nearest_name(plugin, names);
    section_warn(section, entry, warnings, "%s is ignored while no plugin is named %s%s%s",
                 entry->key, plugin, nearest ? "; the nearest is " : "", nearest ? nearest : "");
    free(plugin);
}

void chat_check_plugin_names(const ini_section *section, const ndfc_value *manifests,
                             ndfc_value *warnings)
{
    ndfc_value *names = rules_names(manifests);
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next)
        if (strchr(entry->key, '.'))
            check_plugin_name(section, entry, manifests, names, warnings);
    ndfc_free(names);
}
