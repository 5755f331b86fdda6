#include <ndfc/text.h>

#include "base/nearest.h"
#include "config/source.h"
#include "config/variables.h"

enum {
    MAX_SECTIONS = 1000
};

const ndfc_value *source_keep_take(config *config, ndfc_value *value)
{
    ndfc_push_take(config->source->kept, value);
    return value;
}

const ndfc_value *source_read(config *config, const section_kind *kind, const ini_section *section,
                              void *target, ndfc_value *warnings, ndfc_error *error)
{
    ndfc_value *options = table_options(kind);
    const ndfc_value *values =
        source_keep_take(config, options_check(options, section, warnings, error));
    ndfc_free(options);
    table_store(kind, values, target);
    return values;
}

static void derive_choices(config *config, const ndfc_value *values)
{
    static const char *const levels[] = {[LOG_LEVEL_DEBUG] = "debug",
                                         [LOG_LEVEL_INFO] = "info",
                                         [LOG_LEVEL_WARNING] = "warning",
                                         [LOG_LEVEL_ERROR] = "error"};
    for (size_t level = 0; level < NDFC_COUNT(levels); level++)
        if (ndfc_is(values, "log_level", levels[level]))
            config->host.log_level = (log_level)level;
    config->host.full_durability |= ndfc_is(values, "durability", "full");
    config->reply.send_plain_text |= ndfc_is(values, "plain_text", "send");
}

static bool require(const config *config, const char *heading, const char *key, bool filled,
                    ndfc_error *error)
{
    const ini_section *section = document_section(config->source->document, heading);
    return filled || section_fail(section, document_entry(section, key), error,
                                  "[%s] %s must not be empty; remove the line to get the default%s",
                                  heading, key,
                                  strcmp(key, "command_prefix")
                                      ? ""
                                      : ", or write \"#\" in quotes if you mean that sign");
}

static bool read_single_sections(config *config, ndfc_value *warnings, ndfc_error *error)
{
    for (const section_kind *kind = section_kinds; kind->name; kind++) {
        if (kind->pattern)
            continue;
        const ini_section *section = document_section(config->source->document, kind->name);
        const ndfc_value *values = source_read(config, kind, section, config, warnings, error);
        if (!values)
            return false;
        derive_choices(config, values);
    }
    return require(config, "bot", "name", *config->bot.name, error) &&
           require(config, "bot", "command_prefix", *config->bot.command_prefix, error) &&
           bot_check(config, error) &&
           require(config, "plugin", "actor_task_name", *config->chatter.actor_task_name, error) &&
           require(config, "reply", "retry_delays", ndfc_count(config->reply.retry_delays), error);
}

static bool add_process(config *config, const char *name, const ini_section *section,
                        ndfc_value *warnings, ndfc_error *error)
{
    process_config *process = &config->source->processes[config->process_count++];
    process->name = name;
    return source_read(config, table_kind("process.NAME"), section, process, warnings, error);
}

/* The headings to suggest in place of an unknown one. */
static ndfc_value *likely_headings(const ini_section *section)
{
    const char *dot = strchr(section->name, '.');
    ndfc_value *names = ndfc_list();
    for (const section_kind *kind = section_kinds; kind->name; kind++) {
        if (kind->pattern && dot && dot[1])
            ndfc_push_take(names, ndfc_textf("%s%s", kind->name, dot));
        else
            ndfc_push_take(names, ndfc_text(kind->pattern ? kind->pattern : kind->name));
    }
    ndfc_push_take(names, ndfc_textf("plugin%s", dot && dot[1] ? dot : ".NAME"));
    return names;
}

static void warn_of_section(const ini_section *section, ndfc_value *warnings)
{
    const char *plugin = document_name_below(section, "plugin");
    ndfc_value *names = plugin ? NDFC_LIST(ndfc_text("theme_guide")) : likely_headings(section);
    /* Any other [plugin.NAME] is checked later, against the plugins' manifests. */
    if (plugin && nearest_name(plugin, names))
        section_warn(section, NULL, warnings,
                     "the host has no section [%s]; the nearest is plugin.theme_guide",
                     section->name);
    else if (!*section->name && section->entries)
        section_warn(section, section->entries, warnings,
                     "%s stands under no [heading], so it is ignored", section->entries->key);
    else if (!plugin)
        section_warn_unknown(section, NULL, names, warnings);
    ndfc_free(names);
}

static bool read_named_sections(config *config, ndfc_value *warnings, ndfc_error *error)
{
    const ini_document *document = config->source->document;
    for (const ini_section *section = document->sections; section; section = section->hh.next) {
        const char *persona = document_name_below(section, "persona");
        const char *process = document_name_below(section, "process");
        if ((persona && !personas_add(config, persona, section, warnings, error)) ||
            (process && !add_process(config, process, section, warnings, error)))
            return false;
        if (!table_kind(section->name))
            warn_of_section(section, warnings);
    }
    if (!config_persona(config, config->bot.persona) && !strcasecmp(config->bot.persona, "default"))
        personas_add(config, "default", NULL, warnings, error);
    const persona_config *persona = config_persona(config, config->bot.persona);
    const ini_section *bot = document_section(document, "bot");
    if (!persona)
        return section_fail(bot, document_entry(bot, "persona"), error,
                            "[bot] persona must be the NAME of a [persona.NAME], not \"%s\"",
                            config->bot.persona);
    config->bot.persona = persona->id;
    return true;
}

static bool read_phrases(config *config, ndfc_value *warnings, ndfc_error *error)
{
    config->phrases = source_keep_take(
        config, phrases_read(config, config->bot.language, "host", warnings, error));
    if (!config->phrases)
        return false;
    if (!ndfc_count(config->phrases) && *config->source->data_dir)
        return ndfc_fail(error, "%s/prompts/%s/host.ini is missing; install the host again",
                         config->source->data_dir, config->bot.language);
    if (strcasecmp(config->chatter.image_placeholder_template, "auto") == 0)
        config->chatter.image_placeholder_template = ndfc_get_text(config->phrases, "picture");
    if (!config->chatter.private_guide)
        config->chatter.private_guide = ndfc_get_text(config->phrases, "theme_private");
    if (!config->chatter.group_guide)
        config->chatter.group_guide = ndfc_get_text(config->phrases, "theme_group");
    if (!config->chatter.comment_guide)
        config->chatter.comment_guide = ndfc_get_text(config->phrases, "theme_comment");
    return true;
}

static config *config_new_take(ini_document *document, const char *data_dir)
{
    struct config_source *source = ndfc_alloc(sizeof *source);
    size_t room = HASH_COUNT(document->sections) + 1;
    *source = (struct config_source){
        .document = document,
        .kept = ndfc_list(),
        .secret_variables = ndfc_list(),
        .models = ndfc_alloc(room * sizeof(model_config)),
        .personas = ndfc_alloc(room * sizeof(persona_config)),
        .processes = ndfc_alloc(room * sizeof(process_config)),
    };
    config *config = ndfc_alloc(sizeof *config);
    *config = (struct config){.source = source,
                              .models = source->models,
                              .personas = source->personas,
                              .processes = source->processes};
    source->data_dir = ndfc_as_text(source_keep_take(config, ndfc_text(data_dir)));
    return config;
}

config *config_parse_with_env(const char *text, const char *env_text, const char *file,
                              const char *data_dir, ndfc_value *warnings, ndfc_error *error)
{
    ini_document *document = document_parse(text, file && *file ? file : "config", error);
    if (!document)
        return NULL;
    if (HASH_COUNT(document->sections) > MAX_SECTIONS) {
        ndfc_fail(error, "%s: a config may have %d sections", document->file, MAX_SECTIONS);
        document_free(document);
        return NULL;
    }
    config *config = config_new_take(document, data_dir);
    config->file = file && *file ? document->file : "";
    variables_read(config, env_text, warnings);
    if (read_single_sections(config, warnings, error) &&
        read_named_sections(config, warnings, error) && models_read(config, warnings, error) &&
        chats_read(config, warnings, error) && read_phrases(config, warnings, error))
        return config;
    config_free(config);
    return NULL;
}

config *config_parse(const char *text, const char *file, const char *data_dir, ndfc_value *warnings,
                     ndfc_error *error)
{
    return config_parse_with_env(text, NULL, file, data_dir, warnings, error);
}

config *config_load(const char *file, const char *data_dir, ndfc_value *warnings, ndfc_error *error)
{
    char *text = file ? document_read_text(file, error) : ndfc_strdup("");
    config *config = text ? config_parse(text, file, data_dir, warnings, error) : NULL;
    free(text);
    return config;
}

void config_free(config *config)
{
    if (!config)
        return;
    document_free(config->source->document);
    ndfc_free(config->source->kept);
    ndfc_free(config->source->secret_variables);
    free(config->source->models);
    free(config->source->personas);
    free(config->source->processes);
    free(config->source);
    free(config);
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

/* Names are looked up in every turn, so the common case allocates nothing. */
static bool same_name(const char *left, const char *right)
{
    if (!strcasecmp(left, right))
        return true;
    if (is_ascii(left) && is_ascii(right))
        return false;
    char *folded_left = ndfc_text_fold(left);
    char *folded_right = ndfc_text_fold(right);
    bool same = !strcmp(folded_left, folded_right);
    free(folded_left);
    free(folded_right);
    return same;
}

const model_config *config_model(const config *config, const char *task)
{
    for (size_t i = 0; task && i < config->model_count; i++)
        if (same_name(config->models[i].task, task))
            return &config->models[i];
    return NULL;
}

const persona_config *config_persona(const config *config, const char *id)
{
    for (size_t i = 0; id && i < config->persona_count; i++)
        if (same_name(config->personas[i].id, id))
            return &config->personas[i];
    return NULL;
}

const process_config *config_process(const config *config, const char *name)
{
    for (size_t i = 0; name && i < config->process_count; i++)
        if (same_name(config->processes[i].name, name))
            return &config->processes[i];
    return NULL;
}

const ndfc_value *config_secret_variables(const config *config)
{
    return config->source->secret_variables;
}
