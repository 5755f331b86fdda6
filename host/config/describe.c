/* Every setting with its value, for an operator to look at. */
#include "config/edit.h"
#include "config/source.h"
#include "config/stamp.h"
#include "config/variables.h"
#include "proto/secret.h"

/* Guesses whether a key that no option declares holds a secret. `entry` may be NULL. */
static bool looks_secret(const char *key, const ini_entry *entry)
{
    static const char *const words[] = {"key", "token", "secret", "pass", "auth", "header", "env"};
    for (size_t i = 0; !option_names_variable(key) && i < NDFC_COUNT(words); i++)
        if (strstr(key, words[i]))
            return true;
    ndfc_value *keys = secret_keys_in_url(entry ? entry->value.text : "");
    bool has_key = ndfc_count(keys) > 0;
    ndfc_free(keys);
    return has_key;
}

/* A stamp also changes with the secret behind a *_env key. */
static ndfc_value *with_secret_take(const config *config, const char *key, ndfc_value *value)
{
    if (!variable_is_named_by(key))
        return value;
    return NDFC_LIST(value, ndfc_text(variable_value(config, ndfc_as_text(value))));
}

static ndfc_value *option_stamp(const config *config, const ndfc_value *option,
                                const ini_entry *entry)
{
    ndfc_value *value =
        entry ? option_read(option, entry->value.text) : ndfc_share(ndfc_get(option, "default"));
    if (entry && !value)
        value = ndfc_text(entry->value.text);
    return stamp_of_take(with_secret_take(config, ndfc_get_text(option, "name"), value));
}

ndfc_value *describe_section_stamp(const config *config, const char *name)
{
    const ini_section *section = document_section(config->source->document, name);
    ndfc_value *values = section ? ndfc_map() : NULL;
    for (const ini_entry *entry = section ? section->entries : NULL; entry; entry = entry->hh.next)
        ndfc_append_take(values, entry->id, strlen(entry->id),
                         with_secret_take(config, entry->key, ndfc_text(entry->value.text)));
    return stamp_of_take(values);
}

static ndfc_value *describe_option(const config *config, const ndfc_value *option, bool declared,
                                   const ini_section *section)
{
    const ini_entry *entry = option_entry(option, section);
    ndfc_value *shown = ndfc_copy(option);
    ndfc_set_take(shown, "is_set", ndfc_bool(entry));
    ndfc_set_take(shown, "stamp", option_stamp(config, option, entry));
    if (ndfc_get_bool(option, "secret") ||
        (!declared && looks_secret(ndfc_get_text(option, "name"), entry))) {
        ndfc_set_take(shown, "secret", ndfc_bool(true));
        ndfc_unset(shown, "default");
        return shown;
    }
    ndfc_value *value =
        entry ? option_read(option, entry->value.text) : ndfc_share(ndfc_get(option, "default"));
    ndfc_set_take(shown, "value", secret_redact_value(value));
    variable_describe(config, shown);
    ndfc_free(value);
    return shown;
}

static ndfc_value *describe_section(const config *config, const char *name,
                                    const ndfc_value *declared)
{
    const ini_section *section = document_section(config->source->document, name);
    ndfc_value *options = plugin_section_options(declared, section);
    ndfc_value *shown = ndfc_list();
    for (size_t i = 0; i < ndfc_count(options); i++)
        ndfc_push_take(shown,
                       describe_option(config, ndfc_at(options, i), ndfc_count(declared), section));
    ndfc_free(options);
    return NDFC_MAP({"name", ndfc_text(name)}, {"in_file", ndfc_bool(section)},
                    {"stamp", describe_section_stamp(config, name)}, {"options", shown});
}

static ndfc_value *describe_template(const config *config, const section_kind *kind,
                                     const ndfc_value *options)
{
    ndfc_value *shown = ndfc_list();
    for (size_t i = 0; i < ndfc_count(options); i++) {
        ndfc_value *option = ndfc_copy(ndfc_at(options, i));
        ndfc_set_take(option, "stamp", option_stamp(config, option, NULL));
        ndfc_push_take(shown, option);
    }
    return NDFC_MAP({"name", ndfc_text(kind->pattern)}, {"options", shown});
}

static void describe_below(const config *config, const char *parent, const ndfc_value *declared,
                           ndfc_value *sections)
{
    for (const ini_section *section = config->source->document->sections; section;
         section = section->hh.next)
        if (document_name_below(section, parent))
            ndfc_push_take(sections, describe_section(config, section->name, declared));
}

/* A chat's value has no default: where it is not set, another section's holds. */
static ndfc_value *chat_options_of_all(const ndfc_value *manifests)
{
    ndfc_value *all = ndfc_list();
    for (size_t i = 0; i < ndfc_count(manifests); i++) {
        ndfc_value *options = chat_options_of(ndfc_at(manifests, i), true);
        for (size_t j = 0; j < ndfc_count(options); j++) {
            ndfc_value *option = ndfc_copy(ndfc_at(options, j));
            ndfc_unset(option, "default");
            ndfc_set_take(option, "section",
                          ndfc_text_take(plugin_section_name(ndfc_at(manifests, i))));
            ndfc_push_take(all, option);
        }
        ndfc_free(options);
    }
    return all;
}

/* Of the plugins' options, a section shows those that it sets. All are added to `options`, for the
 * template. */
static void describe_chats(const config *config, const ndfc_value *manifests, ndfc_value *options,
                           ndfc_value *sections)
{
    ndfc_value *others = chat_options_of_all(manifests);
    for (const ini_section *section = config->source->document->sections; section;
         section = section->hh.next) {
        if (!document_name_below(section, "chat"))
            continue;
        ndfc_value *shown = ndfc_copy(options);
        for (size_t i = 0; i < ndfc_count(others); i++)
            if (option_entry(ndfc_at(others, i), section))
                ndfc_push(shown, ndfc_at(others, i));
        ndfc_push_take(sections, describe_section(config, section->name, shown));
        ndfc_free(shown);
    }
    for (size_t i = 0; i < ndfc_count(others); i++)
        ndfc_push(options, ndfc_at(others, i));
    ndfc_free(others);
}

/* The actor's model and the bot's persona exist even where the file has no section for them. */
static void describe_implied(const config *config, const section_kind *kind,
                             const ndfc_value *options, ndfc_value *sections)
{
    const char *own = !strcmp(kind->name, "model")     ? config->chatter.actor_task_name
                      : !strcmp(kind->name, "persona") ? config->bot.persona
                                                       : NULL;
    char *name = own ? ndfc_format("%s.%s", kind->name, own) : NULL;
    if (name && !document_section(config->source->document, name))
        ndfc_push_take(sections, describe_section(config, name, options));
    free(name);
}

ndfc_value *config_describe(const config *config, const ndfc_value *manifests)
{
    ndfc_value *sections = ndfc_list();
    ndfc_value *templates = ndfc_list();
    for (const section_kind *kind = section_kinds; kind->name; kind++) {
        ndfc_value *options = table_options(kind);
        if (kind->pattern) {
            describe_implied(config, kind, options, sections);
            if (!strcmp(kind->name, "chat"))
                describe_chats(config, manifests, options, sections);
            else
                describe_below(config, kind->name, options, sections);
            ndfc_push_take(templates, describe_template(config, kind, options));
        } else {
            ndfc_push_take(sections, describe_section(config, kind->name, options));
        }
        ndfc_free(options);
    }
    for (size_t i = 0; i < ndfc_count(manifests); i++) {
        const ndfc_value *manifest = ndfc_at(manifests, i);
        char *name = plugin_section_name(manifest);
        ndfc_value *section = describe_section(config, name, ndfc_get(manifest, "options"));
        ndfc_set(section, "plugin", ndfc_get(manifest, "name"));
        ndfc_push_take(sections, section);
        describe_below(config, name, NULL, sections);
        free(name);
    }
    return NDFC_MAP({"file", ndfc_text(config->file)}, {"sections", sections},
                    {"templates", templates});
}

ndfc_value *config_describe_bundled(const config *config, const ndfc_value *bundled)
{
    static const char *const texts[] = {"name", "description", "platform"};
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(bundled); i++) {
        const ndfc_value *manifest = ndfc_get(ndfc_at(bundled, i), "manifest");
        ndfc_value *shown = ndfc_copy(ndfc_at(bundled, i));
        ndfc_unset(shown, "manifest");
        for (size_t j = 0; j < NDFC_COUNT(texts); j++)
            ndfc_set_take(shown, texts[j], ndfc_text(ndfc_get_text(manifest, texts[j])));
        char *name = plugin_section_name(manifest);
        ndfc_value *section = describe_section(config, name, ndfc_get(manifest, "options"));
        ndfc_set_take(shown, "section", ndfc_text_take(name));
        ndfc_set(shown, "options", ndfc_get(section, "options"));
        ndfc_push_take(list, shown);
        ndfc_free(section);
    }
    return list;
}

/* One key */

ndfc_value *describe_declared_options(const char *section, const ndfc_value *manifests)
{
    const section_kind *kind = table_kind(section);
    ndfc_value *options = kind ? table_options(kind) : NULL;
    ndfc_value *others =
        kind && !strcmp(kind->name, "chat") ? chat_options_of_all(manifests) : NULL;
    for (size_t i = 0; i < ndfc_count(others); i++)
        ndfc_push(options, ndfc_at(others, i));
    ndfc_free(others);
    for (size_t i = 0; !options && i < ndfc_count(manifests); i++) {
        char *own = plugin_section_name(ndfc_at(manifests, i));
        if (!strcasecmp(own, section))
            options = ndfc_share(ndfc_get(ndfc_at(manifests, i), "options"));
        free(own);
    }
    return options;
}

/* A key has many spellings, so one that the file sets is known by its line. */
static const ndfc_value *option_for(const ndfc_value *options, const ini_section *section,
                                    const char *key)
{
    const ini_entry *entry = document_entry(section, key);
    for (size_t i = 0; entry && i < ndfc_count(options); i++)
        if (option_entry(ndfc_at(options, i), section) == entry)
            return ndfc_at(options, i);
    return ndfc_find(options, "name", key);
}

static bool belongs_to_one_of(const ini_section *section, const ndfc_value *manifests)
{
    bool belongs = false;
    for (size_t i = 0; section && !belongs && i < ndfc_count(manifests); i++) {
        char *own = plugin_section_name(ndfc_at(manifests, i));
        belongs = !strcasecmp(section->name, own) || document_name_below(section, own);
        free(own);
    }
    return belongs;
}

/* Any key of a plugin that is not known may be a secret. */
ndfc_value *describe_key(const config *config, const ndfc_value *manifests, const char *name,
                         const char *key)
{
    const ini_section *section = document_section(config->source->document, name);
    const ini_entry *entry = document_entry(section, key);
    ndfc_value *options = describe_declared_options(section ? section->name : name, manifests);
    const ndfc_value *declared = option_for(options, section, key);
    ndfc_value *option =
        declared
            ? ndfc_share(declared)
            : NDFC_MAP({"name", ndfc_text(entry ? entry->key : key)}, {"type", ndfc_text("text")},
                       {"secret", ndfc_bool(!belongs_to_one_of(section, manifests))});
    ndfc_value *shown = describe_option(config, option, declared, section);
    ndfc_free(option);
    ndfc_free(options);
    return shown;
}

bool config_check_key(const config *config, const ndfc_value *manifests, const char *name,
                      const char *key, ndfc_error *error)
{
    const ini_section *section = document_section(config->source->document, name);
    ndfc_value *options = describe_declared_options(section ? section->name : name, manifests);
    const ndfc_value *option = option_for(options, section, key);
    const ini_entry *entry = option ? option_entry(option, section) : NULL;
    ndfc_value *value = entry ? option_check(option, section, entry, NULL, error) : NULL;
    bool is_valid = !entry || value;
    ndfc_free(value);
    ndfc_free(options);
    return is_valid;
}
