/* Every setting with its value, for an operator to look at. */
#include "base/secret.h"
#include "config/edit.h"
#include "config/source.h"
#include "config/variables.h"

/* Guesses from its name whether a key that no option declares holds a secret. */
static bool looks_secret(const char *key)
{
    static const char *const words[] = {"key", "token", "secret", "pass", "auth", "header", "env"};
    for (size_t i = 0; !option_names_variable(key) && i < NDFC_COUNT(words); i++)
        if (strstr(key, words[i]))
            return true;
    return false;
}

static ndfc_value *describe_option(const config *config, const ndfc_value *option, bool declared,
                                   const ini_section *section)
{
    const ini_entry *entry = option_entry(option, section);
    ndfc_value *shown = ndfc_copy(option);
    ndfc_set_take(shown, "is_set", ndfc_bool(entry));
    if (ndfc_get_bool(option, "secret") ||
        (!declared && looks_secret(ndfc_get_text(option, "name")))) {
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
    return NDFC_MAP({"name", ndfc_text(name)}, {"options", shown});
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
            ndfc_push_take(templates, NDFC_MAP({"name", ndfc_text(kind->pattern)},
                                               {"options", ndfc_share(options)}));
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
