/* Reads and checks the [chat.PATTERN] sections. Whether a key such as bypass.enabled is good is
 * known only once that plugin has given its manifest. */
#include <ndfc/text.h>

#include "base/nearest.h"
#include "config/chats.h"
#include "config/source.h"

static int by_line(const void *left, const void *right)
{
    return (int)(ndfc_get_int(*(const ndfc_value *const *)left, "line") -
                 ndfc_get_int(*(const ndfc_value *const *)right, "line"));
}

/* A heading may stand twice, so the order of the sections is not that of their lines. */
static ndfc_value *in_order_take(ndfc_value *rules)
{
    size_t count = ndfc_count(rules);
    const ndfc_value **items = ndfc_alloc((count + 1) * sizeof(ndfc_value *));
    for (size_t i = 0; i < count; i++)
        items[i] = ndfc_at(rules, i);
    qsort(items, count, sizeof(ndfc_value *), by_line);
    ndfc_value *sorted = ndfc_list();
    for (size_t i = 0; i < count; i++)
        ndfc_push(sorted, items[i]);
    free(items);
    ndfc_free(rules);
    return sorted;
}

/* Adds a rule for each of `options` that the section sets. `prefix` is left out of its key. */
static bool add_rules(ndfc_value *rules, const ini_section *section, const ndfc_value *options,
                      size_t prefix, ndfc_value *warnings, ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(options); i++) {
        const ndfc_value *option = ndfc_at(options, i);
        const ini_entry *entry = option_entry(option, section);
        if (!entry)
            continue;
        ndfc_value *value = option_check(option, section, entry, warnings, error);
        if (!value)
            return false;
        ndfc_push_take(rules, NDFC_MAP({"pattern", ndfc_text(document_name_below(section, "chat"))},
                                       {"key", ndfc_text(ndfc_get_text(option, "name") + prefix)},
                                       {"value", value}, {"line", ndfc_int(entry->place.line)}));
    }
    return true;
}

static bool sets_one_of(const ini_section *section, const ini_entry *entry,
                        const ndfc_value *options)
{
    for (size_t i = 0; i < ndfc_count(options); i++)
        if (option_entry(ndfc_at(options, i), section) == entry)
            return true;
    return false;
}

static ndfc_value *name_of(const ndfc_value *named)
{
    return ndfc_share(ndfc_get(named, "name"));
}

/* The host's keys */

static bool refuse_name(const ini_section *section, const char *key, const char *allowed,
                        const ndfc_value *names, ndfc_error *error)
{
    const ini_entry *entry = document_entry(section, key);
    const char *nearest = nearest_name(entry->value.text, names);
    char *all = ndfc_text_join(names, ", ");
    section_fail(section, entry, error, "%s must be the %s, not \"%s\"; %s %s", key, allowed,
                 entry->value.text, nearest ? "the nearest is" : "known are",
                 nearest ? nearest : all);
    free(all);
    return false;
}

/* Each of these two also gives the rule the name as its own section spells it. */
static bool check_persona(const config *config, const ini_section *section, ndfc_value *rule,
                          ndfc_error *error)
{
    const persona_config *persona = config_persona(config, ndfc_get_text(rule, "value"));
    if (persona) {
        ndfc_set_take(rule, "value", ndfc_text(persona->id));
        return true;
    }
    ndfc_value *names = ndfc_list();
    for (size_t i = 0; i < config->persona_count; i++)
        ndfc_push_take(names, ndfc_text(config->personas[i].id));
    refuse_name(section, "persona", "NAME of a [persona.NAME]", names, error);
    ndfc_free(names);
    return false;
}

static bool check_model(const config *config, const ini_section *section, ndfc_value *rule,
                        ndfc_error *error)
{
    const model_config *model = config_model(config, ndfc_get_text(rule, "value"));
    if (model) {
        ndfc_set_take(rule, "value", ndfc_text(model->task));
        return true;
    }
    ndfc_value *names = ndfc_list();
    for (size_t i = 0; i < config->model_count; i++)
        ndfc_push_take(names, ndfc_text(config->models[i].task));
    refuse_name(section, "model", "TASK of a [model.TASK]", names, error);
    ndfc_free(names);
    return false;
}

static bool check_quiet_hours(const ini_section *section, const ndfc_value *spans,
                              ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(spans); i++) {
        const char *span = ndfc_as_text(ndfc_at(spans, i));
        int from = 0;
        int until = 0;
        if (!quiet_span_read(span, &from, &until))
            return section_fail(section, document_entry(section, "quiet_hours"), error,
                                "quiet_hours must be two different times, as in 23:00-07:00, not "
                                "\"%s\"; the whole day is 00:00-24:00",
                                span);
    }
    return true;
}

static bool check_tools(const ini_section *section, const ndfc_value *tools, ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(tools); i++) {
        const char *tool = ndfc_as_text(ndfc_at(tools, i));
        if (strpbrk(tool, " \t") || !strcmp(tool, "!") || *tool == '-')
            return section_fail(section, document_entry(section, "tools"), error,
                                "tools must be names or patterns with commas between, and a ! "
                                "straight before one to leave out, not \"%s\"",
                                tool);
    }
    return true;
}

static bool check_rule(const config *config, const ini_section *section, ndfc_value *rule,
                       ndfc_error *error)
{
    if (ndfc_is(rule, "key", "persona"))
        return check_persona(config, section, rule, error);
    if (ndfc_is(rule, "key", "model"))
        return check_model(config, section, rule, error);
    if (ndfc_is(rule, "key", "quiet_hours"))
        return check_quiet_hours(section, ndfc_get(rule, "value"), error);
    return !ndfc_is(rule, "key", "tools") || check_tools(section, ndfc_get(rule, "value"), error);
}

static void warn_of_host_keys(const ini_section *section, const ndfc_value *options,
                              ndfc_value *warnings)
{
    const char *pattern = document_name_below(section, "chat");
    if (!strpbrk(pattern, ":*?["))
        section_warn(section, NULL, warnings,
                     "[%s] matches no chat, since a stream id starts with its platform and a "
                     "colon; `ndfc-host conversations` lists them",
                     section->name);
    ndfc_value *names = ndfc_transform(options, name_of);
    ndfc_push_take(names, ndfc_text("PLUGIN.KEY"));
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next)
        if (!strchr(entry->key, '.') && !sets_one_of(section, entry, options))
            section_warn_unknown(section, entry, names, warnings);
    ndfc_free(names);
}

static bool read_section(const config *config, const ini_section *section,
                         const ndfc_value *options, ndfc_value *rules, ndfc_value *warnings,
                         ndfc_error *error)
{
    warn_of_host_keys(section, options, warnings);
    ndfc_value *own = ndfc_list();
    bool valid = add_rules(own, section, options, 0, warnings, error);
    for (size_t i = 0; valid && i < ndfc_count(own); i++) {
        ndfc_value *rule = ndfc_copy(ndfc_at(own, i));
        valid = check_rule(config, section, rule, error);
        ndfc_push_take(rules, rule);
    }
    ndfc_free(own);
    return valid;
}

bool chats_read(config *config, ndfc_value *warnings, ndfc_error *error)
{
    ndfc_value *options = table_options(table_kind("chat.PATTERN"));
    ndfc_value *rules = ndfc_list();
    ndfc_value *names = ndfc_list();
    bool valid = true;
    for (const ini_section *section = config->source->document->sections; valid && section;
         section = section->hh.next) {
        if (!document_name_below(section, "chat"))
            continue;
        valid = read_section(config, section, options, rules, warnings, error);
        ndfc_push_take(names, ndfc_text(section->name));
    }
    ndfc_free(options);
    config->source->chat_rules = source_keep_take(config, in_order_take(rules));
    config->source->chat_sections = source_keep_take(config, names);
    return valid;
}

/* Plugins' keys */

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

static bool check_plugin_keys(const ini_section *section, const ndfc_value *manifest,
                              const ndfc_value *allowed, const ndfc_value *others,
                              ndfc_value *warnings, ndfc_error *error)
{
    const char *plugin = ndfc_get_text(manifest, "name");
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next) {
        if (!is_for(section, entry, plugin) || sets_one_of(section, entry, allowed))
            continue;
        if (sets_one_of(section, entry, others) || !ndfc_count(allowed)) {
            char *own = plugin_section_name(manifest);
            section_fail(section, entry, error,
                         "%s cannot be set for a chat; only [%s] sets it, for all of them",
                         entry->key, own);
            free(own);
            return false;
        }
        ndfc_value *names = ndfc_transform(allowed, name_of);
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
    size_t prefix = strlen(ndfc_get_text(manifest, "name")) + 1;
    for (const ini_section *section = config->source->document->sections; rules && section;
         section = section->hh.next)
        if (document_name_below(section, "chat") &&
            !(check_plugin_keys(section, manifest, allowed, others, warnings, error) &&
              add_rules(rules, section, allowed, prefix, warnings, error)))
            ndfc_replace_take(&rules, NULL);
    ndfc_free(allowed);
    ndfc_free(others);
    return rules ? in_order_take(rules) : NULL;
}

static void check_plugin_name(const ini_section *section, const ini_entry *entry,
                              const ndfc_value *names, ndfc_value *warnings)
{
    for (size_t i = 0; i < ndfc_count(names); i++)
        if (is_for(section, entry, ndfc_as_text(ndfc_at(names, i))))
            return;
    char *plugin = ndfc_format("%.*s", (int)strcspn(entry->key, "."), entry->key);
    const char *nearest = nearest_name(plugin, names);
    section_warn(section, entry, warnings, "%s is ignored while no plugin is named %s%s%s",
                 entry->key, plugin, nearest ? "; the nearest is " : "", nearest ? nearest : "");
    free(plugin);
}

void chat_check_plugin_names(const ini_section *section, const ndfc_value *manifests,
                             ndfc_value *warnings)
{
    ndfc_value *names = ndfc_transform(manifests, name_of);
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next)
        if (strchr(entry->key, '.'))
            check_plugin_name(section, entry, names, warnings);
    ndfc_free(names);
}
