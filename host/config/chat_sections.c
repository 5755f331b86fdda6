/* Reads and checks the host's keys in the [chat.PATTERN] sections. */
#include <ndfc/text.h>

#include "base/nearest.h"
#include "config/chat_rules.h"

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

/* These two also respell the rule's value as the persona's or the model's heading has it. */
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

static ndfc_value *folded(const ndfc_value *text)
{
    return ndfc_text_take(ndfc_text_fold(ndfc_as_text(text)));
}

/* This also narrows the full-width digits and signs of a Chinese keyboard. */
static bool check_quiet_hours(const ini_section *section, ndfc_value *rule, ndfc_error *error)
{
    ndfc_set_take(rule, "value", ndfc_transform(ndfc_get(rule, "value"), folded));
    const ndfc_value *spans = ndfc_get(rule, "value");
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
        return check_quiet_hours(section, rule, error);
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
    else if (*pattern == ' ' || (strchr(pattern, ',') && strchr(strchr(pattern, ','), ':')))
        section_warn(section, NULL, warnings,
                     "[%s] is read as one pattern, with its commas and spaces; give each chat a "
                     "section of its own, as in [chat.onebot:*:group:100]",
                     section->name);
    ndfc_value *names = rules_names(options);
    ndfc_push_take(names, ndfc_text("PLUGIN.KEY"));
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next)
        if (!strchr(entry->key, '.') && !rules_cover(section, entry, options))
            section_warn_unknown(section, entry, names, warnings);
    ndfc_free(names);
}

static bool read_section(const config *config, const ini_section *section,
                         const ndfc_value *options, ndfc_value *rules, ndfc_value *warnings,
                         ndfc_error *error)
{
    warn_of_host_keys(section, options, warnings);
    ndfc_value *own = ndfc_list();
    bool valid = rules_add(own, section, options, 0, warnings, error);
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
    config->source->chat_rules =
        source_keep_take(config, rules_finish_take(config, rules, warnings));
    config->source->chat_sections = source_keep_take(config, names);
    return valid;
}
