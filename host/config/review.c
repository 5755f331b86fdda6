/* Compares the files before and after some changes. It finds the settings that somebody else has
 * changed meanwhile, and those that name a persona or a model that is no longer there. */
#include "config/env_file.h"
#include "config/problems.h"
#include "config/source.h"

/* As much of a config as describe.c reads for one key. */
typedef struct sketch {
    config config;
    struct config_source source;
    ndfc_value *variables;
} sketch;

static bool sketch_read(sketch *sketch, const char *text, const char *env_text, const char *file)
{
    sketch->variables = env_file_parse(env_text ? env_text : "", "", NULL);
    sketch->source = (struct config_source){.document = document_parse(text, file, NULL),
                                            .stored_variables = sketch->variables};
    sketch->config = (config){.source = &sketch->source};
    return sketch->source.document != NULL;
}

static void sketch_clear(sketch *sketch)
{
    document_free(sketch->source.document);
    ndfc_free(sketch->variables);
}

/* Conflicts */

static ndfc_value *describe_target(const config *config, const ndfc_value *change,
                                   const ndfc_value *manifests)
{
    const char *section = ndfc_get_text(change, "section");
    if (ndfc_get(change, "key"))
        return describe_key(config, manifests, section, ndfc_get_text(change, "key"));
    return NDFC_MAP({"stamp", describe_section_stamp(config, section)});
}

static ndfc_value *conflict_new(const ndfc_value *change, const ndfc_value *present)
{
    static const char *const shown[] = {"stamp", "value", "is_set", "has_value"};
    const char *section = ndfc_get_text(change, "section");
    const char *key = ndfc_get_text(change, "key");
    char *text =
        ndfc_format("[%s] %s%shas been changed since it was read", section, key, *key ? " " : "");
    ndfc_value *problem = problem_new("conflict", section, key, text);
    for (size_t i = 0; i < NDFC_COUNT(shown); i++)
        if (ndfc_has(present, shown[i]))
            ndfc_set(problem, shown[i], ndfc_get(present, shown[i]));
    free(text);
    return problem;
}

static void add_conflict(ndfc_value *problems, const config *before, const config *after,
                         const ndfc_value *change, const ndfc_value *manifests)
{
    ndfc_value *present = describe_target(before, change, manifests);
    ndfc_value *wanted = describe_target(after, change, manifests);
    const char *stamp = ndfc_get_text(present, "stamp");
    if (!ndfc_is(change, "if_stamp", stamp) && !ndfc_is(wanted, "stamp", stamp))
        ndfc_push_take(problems, conflict_new(change, present));
    ndfc_free(wanted);
    ndfc_free(present);
}

/* References */

/* "model" or "persona" if this option names a section of that kind, and else NULL. */
static const char *kind_named_by(const char *section, const ndfc_value *option)
{
    static const struct {
        const char *section_kind;
        const char *key;
        const char *names;
    } own[] = {
        {"bot", "persona", "persona"},
        {"chat", "persona", "persona"},
        {"chat", "model", "model"},
        {"model", "fallback", "model"},
        {"plugin", "actor_task_name", "model"},
    };
    const section_kind *kind = table_kind(section);
    for (size_t i = 0; kind && i < NDFC_COUNT(own); i++)
        if (!strcmp(kind->name, own[i].section_kind) && ndfc_is(option, "name", own[i].key))
            return own[i].names;
    return ndfc_is(option, "means", "task") ? "model" : NULL;
}

static const char *name_in(const config *config, const char *section, const ndfc_value *option)
{
    const ini_entry *entry =
        option_entry(option, document_section(config->source->document, section));
    return entry ? entry->value.text : ndfc_get_text(option, "default");
}

/* The persona "default" and the task "actor" exist with no section. */
static void check_reference(ndfc_value *problems, const config *before, const config *after,
                            const char *section, const ndfc_value *option)
{
    const char *kind = kind_named_by(section, option);
    const char *name = kind ? name_in(after, section, option) : "";
    if (!*name)
        return;
    const char *key = ndfc_get_text(option, "name");
    char *target = ndfc_format("%s.%s", kind, name);
    bool is_missing = !document_section(after->source->document, target) &&
                      strcasecmp(target, "persona.default") != 0 &&
                      strcasecmp(target, "model.actor") != 0;
    bool was_removed = is_missing && document_section(before->source->document, target);
    bool is_new = strcmp(name, name_in(before, section, option)) != 0;
    /* Reading the config finds the other missing names, and suggests the nearest. */
    bool is_unchecked = ndfc_get(option, "means") || !strcmp(key, "actor_task_name");
    ndfc_error error;
    if (was_removed) {
        ndfc_fail(&error, "[%s] cannot be removed while [%s] %s names it", target, section, key);
        ndfc_push_take(problems, problem_new("in_use", section, key, error.text));
    } else if (is_missing && is_new && is_unchecked) {
        ndfc_fail(&error, "%s must be the TASK of a [model.TASK], not \"%s\"", key, name);
        ndfc_push_take(problems, problem_new("invalid", section, key, error.text));
    }
    free(target);
}

static void check_references_of(ndfc_value *problems, const config *before, const config *after,
                                const char *section, const ndfc_value *manifests)
{
    ndfc_value *options = describe_declared_options(section, manifests);
    for (size_t i = 0; i < ndfc_count(options); i++)
        check_reference(problems, before, after, section, ndfc_at(options, i));
    ndfc_free(options);
}

static void check_references(ndfc_value *problems, const config *before, const config *after,
                             const ndfc_value *manifests)
{
    const ini_document *document = after->source->document;
    if (!document_section(document, "plugin"))
        check_references_of(problems, before, after, "plugin", manifests);
    for (const ini_section *section = document->sections; section; section = section->hh.next)
        check_references_of(problems, before, after, section->name, manifests);
}

ndfc_value *problems_of_changes(const config_candidate *candidate, const ndfc_value *changes,
                                const ndfc_value *manifests)
{
    ndfc_value *problems = ndfc_list();
    sketch before = {0};
    sketch after = {0};
    if (candidate->text &&
        sketch_read(&before, candidate->old_text, candidate->old_env_text, candidate->file) &&
        sketch_read(&after, candidate->text, candidate->env_text, candidate->file)) {
        for (size_t i = 0; i < ndfc_count(changes); i++)
            if (ndfc_get(ndfc_at(changes, i), "if_stamp"))
                add_conflict(problems, &before.config, &after.config, ndfc_at(changes, i),
                             manifests);
        if (!ndfc_count(problems))
            check_references(problems, &before.config, &after.config, manifests);
    }
    sketch_clear(&before);
    sketch_clear(&after);
    return problems;
}
