/* What a plugin is told of the config: its own section and nothing of any other's. */
#include <libgen.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "config/chats.h"
#include "config/source.h"
#include "config/variables.h"
#include "proto/items.h"

char *plugin_section_name(const ndfc_value *manifest)
{
    const char *section = ndfc_get_text(manifest, "section");
    return *section ? ndfc_strdup(section)
                    : ndfc_format("plugin.%s", ndfc_get_text(manifest, "name"));
}

ndfc_value *plugin_section_options(const ndfc_value *declared, const ini_section *section)
{
    if (ndfc_count(declared))
        return ndfc_share(declared);
    ndfc_value *options = ndfc_list();
    for (const ini_entry *entry = section ? section->entries : NULL; entry; entry = entry->hh.next)
        ndfc_push_take(options,
                       NDFC_MAP({"name", ndfc_text(entry->key)}, {"type", ndfc_text("text")}));
    return options;
}

/* `prefix` is "" for the plugin's own section and "NAME." for one below it. A plugin with a dry run
 * judges those below by itself, so that it may go on without one that names no variable. */
static bool add_secrets(const config *config, const ndfc_value *manifest, ndfc_value *secrets,
                        const char *prefix, const ndfc_value *values, const ini_section *section,
                        ndfc_value *warnings, ndfc_error *error)
{
    bool is_left_to_plugin = *prefix && ndfc_get_bool(manifest, "dry_init");
    for (size_t i = 0; i < ndfc_count(values); i++) {
        const char *key = ndfc_key_at(values, i);
        const char *variable = ndfc_as_text(ndfc_at(values, i));
        if (!option_names_variable(key) || !*variable)
            continue;
        ndfc_error problem;
        ndfc_value *secret = variable_secret(config, section, key, variable, warnings, &problem);
        if (!secret && !is_left_to_plugin)
            return ndfc_fail(error, "%s", problem.text);
        if (!secret) {
            section_warn(NULL, NULL, warnings, "%s", problem.text);
            secret = ndfc_text("");
        }
        char *name = ndfc_format("%s%.*s", prefix, (int)(strlen(key) - strlen("_env")), key);
        ndfc_set_take(secrets, name, secret);
        free(name);
    }
    return true;
}

static ndfc_value *read_section(const config *config, const ndfc_value *manifest,
                                const ini_section *section, const char *prefix, ndfc_value *secrets,
                                ndfc_value *warnings, ndfc_error *error)
{
    const ndfc_value *declared = *prefix ? NULL : ndfc_get(manifest, "options");
    ndfc_value *options = plugin_section_options(declared, section);
    ndfc_value *values = options_check(options, section, warnings, error);
    ndfc_free(options);
    if (!add_secrets(config, manifest, secrets, prefix, values, section, warnings, error))
        ndfc_replace_take(&values, NULL);
    return values;
}

static ndfc_value *read_sections_below(const config *config, const ndfc_value *manifest,
                                       const char *parent, ndfc_value *secrets,
                                       ndfc_value *warnings, ndfc_error *error)
{
    ndfc_value *sections = ndfc_map();
    for (const ini_section *section = config->source->document->sections; section;
         section = section->hh.next) {
        const char *name = document_name_below(section, parent);
        if (!name || table_kind(section->name))
            continue;
        char *prefix = ndfc_format("%s.", name);
        ndfc_value *values =
            read_section(config, manifest, section, prefix, secrets, warnings, error);
        free(prefix);
        if (!values) {
            ndfc_free(sections);
            return NULL;
        }
        ndfc_set_take(sections, name, values);
    }
    return sections;
}

static ndfc_value *read_languages(const config *config, const char *plugin, ndfc_value *warnings,
                                  ndfc_error *error)
{
    ndfc_value *english = phrases_read(config, "en", plugin, warnings, error);
    ndfc_value *chinese = english ? phrases_read(config, "zh", plugin, warnings, error) : NULL;
    if (chinese)
        return NDFC_MAP({"en", english}, {"zh", chinese});
    ndfc_free(english);
    return NULL;
}

static ndfc_value *describe_personas(const config *config)
{
    ndfc_value *personas = ndfc_list();
    for (size_t i = 0; i < config->persona_count; i++) {
        const persona_config *persona = &config->personas[i];
        ndfc_push_take(personas,
                       NDFC_MAP({"id", ndfc_text(persona->id)}, {"name", ndfc_text(persona->name)},
                                {"wake_word", ndfc_text(persona->wake_word)}));
    }
    return personas;
}

/* For each option that some chat sets, the different values that it is given. */
static ndfc_value *values_by_key(const ndfc_value *rules)
{
    ndfc_value *by_key = ndfc_map();
    for (size_t i = 0; i < ndfc_count(rules); i++) {
        const char *key = ndfc_get_text(ndfc_at(rules, i), "key");
        const ndfc_value *value = ndfc_get(ndfc_at(rules, i), "value");
        if (!items_hold(ndfc_get(by_key, key), value))
            items_push_under_take(by_key, key, ndfc_share(value));
    }
    return by_key;
}

/* It is absolute, since a plugin may run in another folder than the host. */
static ndfc_value *config_folder(const config *config)
{
    char *file = ndfc_strdup(config->file);
    char *folder = realpath(dirname(file), NULL);
    free(file);
    return folder ? ndfc_text_take(folder) : NULL;
}

ndfc_value *config_for_plugin(const config *config, const ndfc_value *manifest,
                              ndfc_value *warnings, ndfc_error *error)
{
    const ini_document *document = config->source->document;
    const char *plugin = ndfc_get_text(manifest, "name");
    char *name = plugin_section_name(manifest);
    ndfc_value *secrets = ndfc_map();
    ndfc_value *values = NULL;
    if (table_kind(name))
        ndfc_fail(error, "the plugin %s asks for the section [%s], which is the host's", plugin,
                  name);
    else
        values = read_section(config, manifest, document_section(document, name), "", secrets,
                              warnings, error);
    ndfc_value *sections =
        values ? read_sections_below(config, manifest, name, secrets, warnings, error) : NULL;
    ndfc_value *phrases = sections ? read_languages(config, plugin, warnings, error) : NULL;
    ndfc_value *rules = phrases ? config_chat_rules(config, manifest, warnings, error) : NULL;
    free(name);

    ndfc_value *params =
        NDFC_MAP({"config", values}, {"sections", sections}, {"secrets", secrets},
                 {"bot", bot_describe(config)}, {"personas", describe_personas(config)},
                 {"phrases", phrases}, {"data_dir", ndfc_text(config->source->data_dir)});
    if (*config->file)
        ndfc_set_take(params, "config_dir", config_folder(config));
    if (ndfc_count(rules))
        ndfc_set_take(params, "chat_values", values_by_key(rules));
    if (rules && warnings)
        meanings_check(config, manifest, params, warnings);
    if (!rules)
        ndfc_replace_take(&params, NULL);
    ndfc_free(rules);
    return params;
}

/* Whether [plugin.`name`] may be a typo of this plugin's section. */
static bool resembles(const char *name, const ndfc_value *manifest, const char *own_section)
{
    const char *dot = strchr(own_section, '.');
    ndfc_value *names =
        NDFC_LIST(ndfc_share(ndfc_get(manifest, "name")), ndfc_text(dot ? dot + 1 : own_section));
    bool near = nearest_name(name, names);
    ndfc_free(names);
    return near;
}

static void check_section(const ini_section *section, const ndfc_value *manifests,
                          ndfc_value *warnings)
{
    char *meant = NULL;
    bool known = false;
    for (size_t i = 0; i < ndfc_count(manifests); i++) {
        char *name = plugin_section_name(ndfc_at(manifests, i));
        known = known || !strcasecmp(section->name, name) || document_name_below(section, name);
        if (resembles(document_name_below(section, "plugin"), ndfc_at(manifests, i), name))
            ndfc_assign(&meant, name);
        free(name);
    }
    if (meant && !known)
        section_warn(section, NULL, warnings, "no plugin reads [%s]; the nearest is %s",
                     section->name, meant);
    free(meant);
}

void config_check_sections(const config *config, const ndfc_value *manifests, ndfc_value *warnings)
{
    for (const ini_section *section = config->source->document->sections; section;
         section = section->hh.next)
        if (document_name_below(section, "plugin") && !table_kind(section->name))
            check_section(section, manifests, warnings);
        else if (document_name_below(section, "chat"))
            chat_check_plugin_names(section, manifests, warnings);
}

ndfc_value *config_plugin_names(const config *config)
{
    ndfc_value *names = ndfc_list();
    for (const ini_section *section = config->source->document->sections; section;
         section = section->hh.next) {
        if (!document_name_below(section, "plugin") || table_kind(section->name) ||
            !section->entries)
            continue;
        const char *below = section->id + strlen("plugin.");
        ndfc_value *name = ndfc_text_sized(below, strcspn(below, "."));
        if (!ndfc_holds_text(names, ndfc_as_text(name)))
            ndfc_push(names, name);
        ndfc_free(name);
    }
    return names;
}
