/* The [model.TASK] sections, and the environment variables that can replace the actor's section. */
#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/nearest.h"
#include "config/source.h"
#include "config/variables.h"

static bool is_http_url(const char *url)
{
    return (!strncasecmp(url, "http://", 7) && url[7]) ||
           (!strncasecmp(url, "https://", 8) && url[8]);
}

static const char *variable(config *config, const char *name)
{
    const char *value = variable_value(config, name);
    return ndfc_as_text(
        source_keep_take(config, ndfc_text_take(ndfc_text_trim(value ? value : ""))));
}

/* As in OpenAI's own clients, a key with no base URL is used with OpenAI's URL. */
static bool take_from_environment(config *config, model_config *model, bool has_key,
                                  ndfc_value *warnings, ndfc_error *error)
{
    model->base_url = variable(config, "OPENAI_BASE_URL");
    if (!*model->model)
        model->model = variable(config, "NDFC_MODEL");
    if (*model->base_url && !is_http_url(model->base_url))
        return ndfc_fail(error, "OPENAI_BASE_URL must start with http:// or https://");
    if (has_key)
        return true;
    config->source->uses_default_key = true;
    model->api_key = ndfc_as_text(source_keep_take(
        config, variable_secret(config, NULL, "", DEFAULT_KEY_VARIABLE, warnings, error)));
    if (!*model->base_url && *model->api_key && *model->model)
        model->base_url = "https://api.openai.com/v1";
    else if (!*model->base_url && *model->api_key)
        section_warn(NULL, NULL, warnings,
                     "OPENAI_API_KEY is set but NDFC_MODEL is not, so no model is used");
    return true;
}

static ndfc_value *read_body(const ndfc_value *values, const ini_section *section,
                             ndfc_error *error)
{
    const char *json = ndfc_get_text(values, "extra_body");
    ndfc_value *body = *json ? ndfc_json(json) : ndfc_map();
    if (ndfc_type_of(body) != NDFC_TYPE_MAP) {
        section_fail(section, document_entry(section, "extra_body"), error,
                     "extra_body must be a JSON object, such as {\"top_p\": 0.9}");
        ndfc_free(body);
        return NULL;
    }
    const char *const keys[] = {"temperature", "max_tokens"};
    for (size_t i = 0; i < NDFC_COUNT(keys); i++)
        if (ndfc_get(values, keys[i]))
            ndfc_set(body, keys[i], ndfc_get(values, keys[i]));
    return body;
}

static const char *without_url(const char *task)
{
    if (strcasecmp(task, "speech") == 0)
        return "voice messages are not transcribed";
    if (strcasecmp(task, CONFIG_EMBEDDING_TASK) == 0)
        return "search goes by words alone";
    return "the offline rehearsal answers for it";
}

static bool add_model(config *config, const char *task, const ini_section *section,
                      ndfc_value *warnings, ndfc_error *error)
{
    model_config *model = &config->source->models[config->model_count++];
    model->task = task;
    const ndfc_value *values =
        source_read(config, table_kind("model.TASK"), section, model, warnings, error);
    if (!values)
        return false;
    if (!ndfc_get(values, "price_cached"))
        model->price_cached = model->price_in;
    if (!ndfc_get(values, "price_cache_write"))
        model->price_cache_write = model->price_in;
    const char *key_variable = ndfc_get_text(values, "api_key_env");
    const ndfc_value *key = source_keep_take(
        config, variable_secret(config, section, "api_key_env", key_variable, warnings, error));
    model->api_key = ndfc_as_text(key);
    model->body = key ? source_keep_take(config, read_body(values, section, error)) : NULL;
    if (!model->body)
        return false;

    const ini_entry *url = document_entry(section, "base_url");
    if (url)
        return !*model->base_url || is_http_url(model->base_url) ||
               section_fail(section, url, error, "base_url must start with http:// or https://");
    if (model == config_model(config, config->chatter.actor_task_name) &&
        !take_from_environment(config, model, *key_variable, warnings, error))
        return false;
    if (!*model->base_url && (*model->model || *key_variable))
        section_warn(section, NULL, warnings, "the task %s has no base_url, so %s", task,
                     without_url(task));
    return true;
}

static bool check_fallback(const config *config, const model_config *model,
                           const ini_section *section, ndfc_error *error)
{
    if (!*model->fallback)
        return true;
    const model_config *fallback = config_model(config, model->fallback);
    return (fallback && fallback != model) ||
           section_fail(section, document_entry(section, "fallback"), error,
                        "fallback must be the TASK of another [model.TASK], not \"%s\"",
                        model->fallback);
}

bool config_task_serves(const config *config, const model_config *model, const char *first)
{
    const model_config *each = config_model(config, first);
    for (size_t left = config->model_count; each && each != model && left; left--)
        each = config_model(config, each->fallback);
    return each == model;
}

bool config_task_transcribes(const config *config, const model_config *model)
{
    return config_task_serves(config, model, "speech") &&
           !config_task_serves(config, model, config->chatter.actor_task_name) &&
           !config_task_serves(config, model, "vision");
}

static void check_speech(const config *config, const model_config *model,
                         const ini_section *section, ndfc_value *warnings)
{
    if (!config_task_serves(config, model, "speech"))
        return;
    if (!config_task_transcribes(config, model))
        section_warn(section, NULL, warnings,
                     "fallback has [model.%s] both transcribe speech and chat, and one model "
                     "seldom does both",
                     document_name_below(section, "model"));
    else if (strcasecmp(model->api, "chat") != 0)
        section_warn(section, document_entry(section, "api"), warnings,
                     "api has no effect on speech, which always goes to /audio/transcriptions");
}

bool config_falls_back_to_twin(const config *config, const model_config *model)
{
    const model_config *next = config_model(config, model->fallback);
    return next && *model->model && strcmp(model->model, next->model) == 0 &&
           ndfc_equal(model->body, next->body);
}

bool config_task_embeds(const config *config, const model_config *model)
{
    const model_config *each = config_model(config, CONFIG_EMBEDDING_TASK);
    for (size_t left = config->model_count; each && each != model && left; left--)
        each =
            config_falls_back_to_twin(config, each) ? config_model(config, each->fallback) : NULL;
    return each == model && !config_task_serves(config, model, config->chatter.actor_task_name);
}

static void check_embedding(const config *config, const model_config *model,
                            const ini_section *section, ndfc_value *warnings)
{
    if (!config_task_embeds(config, model))
        return;
    if (*model->fallback && !config_falls_back_to_twin(config, model))
        section_warn(section, document_entry(section, "fallback"), warnings,
                     "fallback is not used: [model.%s] must have the same model and extra_body, "
                     "or its vectors could not be compared with these",
                     model->fallback);
    if (strcasecmp(model->api, "chat") != 0)
        section_warn(section, document_entry(section, "api"), warnings,
                     "api has no effect on vectors, which always come from /embeddings");
}

/* A task may have any name, so a slip in one of these would switch its feature off unnoticed. */
static void check_spelling(const config *config, const ini_section *section, ndfc_value *warnings)
{
    const char *task = document_name_below(section, "model");
    ndfc_value *known = NDFC_LIST(ndfc_text(CONFIG_EMBEDDING_TASK), ndfc_text(CONFIG_SUMMARY_TASK));
    const char *meant = nearest_name(task, known);
    if (meant && !config_model(config, meant))
        section_warn(section, NULL, warnings,
                     "the host does not use [model.%s] by itself; did you mean [model.%s]?", task,
                     meant);
    ndfc_free(known);
}

bool models_read(config *config, ndfc_value *warnings, ndfc_error *error)
{
    const ini_section *sections = config->source->document->sections;
    for (const ini_section *section = sections; section; section = section->hh.next) {
        const char *task = document_name_below(section, "model");
        if (task && !add_model(config, task, section, warnings, error))
            return false;
    }
    const char *actor = config->chatter.actor_task_name;
    if (!config_model(config, actor)) {
        if (!add_model(config, actor, NULL, warnings, error))
            return false;
        if (config->model_count > 1 && !*config_model(config, actor)->base_url)
            section_warn(NULL, NULL, warnings,
                         "%s has [model.%s] but no [model.%s], so the offline rehearsal holds the "
                         "conversation",
                         config->file, config->models[0].task, actor);
    }
    for (const ini_section *section = sections; section; section = section->hh.next) {
        const model_config *model = config_model(config, document_name_below(section, "model"));
        if (!model)
            continue;
        if (!check_fallback(config, model, section, error))
            return false;
        check_speech(config, model, section, warnings);
        check_embedding(config, model, section, warnings);
        check_spelling(config, section, warnings);
    }
    return true;
}

bool model_config_has_price(const model_config *model)
{
    return model &&
           model->price_in + model->price_cached + model->price_cache_write + model->price_out > 0;
}
