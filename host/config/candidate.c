#include "config/candidate.h"

#include <stdlib.h>
#include <string.h>

#include "config/edit.h"
#include "config/env_file.h"
#include "config/secret_changes.h"
#include "config/variables.h"

bool candidate_make(config_candidate *candidate, const char *file, const char *data_dir,
                    const ndfc_value *changes, ndfc_value *warnings, ndfc_error *error)
{
    char *path = env_file_path(file);
    *candidate = (config_candidate){.file = ndfc_strdup(file),
                                    .old_text = document_read_text(file, error),
                                    .old_env_text = env_file_read(path, NULL, NULL),
                                    .given_up = ndfc_list()};
    free(path);
    candidate->env_text = ndfc_strdup(candidate->old_env_text);
    if (ndfc_count(changes) > CONFIG_MAX_CHANGES)
        return ndfc_fail(error, "at most %d settings can be changed at once", CONFIG_MAX_CHANGES);
    ini_document *document =
        candidate->old_text ? document_parse(candidate->old_text, file, error) : NULL;
    ndfc_value *plain = document ? secret_changes_store(candidate, document, changes, error) : NULL;
    candidate->text = plain ? config_edit_text(candidate->old_text, file, plain, error) : NULL;
    ndfc_free(plain);
    document_free(document);
    if (candidate->text)
        candidate->config =
            config_parse_with_env(candidate->text, candidate->env_text ? candidate->env_text : "",
                                  file, data_dir, warnings, error);
    if (candidate->config)
        secret_changes_settle(candidate);
    return candidate->config != NULL;
}

static bool differs_take(char *text, const char *old)
{
    bool differs = text && old ? strcmp(text, old) != 0 : text != old;
    free(text);
    return differs;
}

static bool save_env(const config_candidate *candidate, const char *text, ndfc_error *error)
{
    char *path = env_file_path(candidate->file);
    bool saved = !text || !differs_take(env_file_read(path, NULL, NULL), text) ||
                 env_file_save(path, text, error);
    free(path);
    return saved;
}

static bool save_env_without_given_up(const config_candidate *candidate, ndfc_error *error)
{
    char *text = ndfc_strdup(candidate->env_text);
    for (size_t i = 0; text && i < ndfc_count(candidate->given_up); i++) {
        char *edited = env_file_edit(text, ndfc_as_text(ndfc_at(candidate->given_up, i)), NULL);
        free(text);
        text = edited;
    }
    bool saved = save_env(candidate, text, error);
    free(text);
    return saved;
}

static bool config_file_holds(const config_candidate *candidate, const char *text)
{
    return !differs_take(document_read_text(candidate->file, NULL), text);
}

static bool replace_config(const config_candidate *candidate, const char *old, const char *text,
                           ndfc_error *error)
{
    return strcmp(old, text) == 0 || config_save(candidate->file, text, error);
}

/* In this order, the config finds its own keys wherever a crash may interrupt. */
bool candidate_save(const config_candidate *candidate, ndfc_error *error)
{
    if (save_env(candidate, candidate->env_text, error) &&
        replace_config(candidate, candidate->old_text, candidate->text, error) &&
        save_env_without_given_up(candidate, error))
        return true;
    if (candidate_undo(candidate, NULL))
        save_env(candidate, candidate->old_env_text, NULL);
    return false;
}

bool candidate_undo(const config_candidate *candidate, ndfc_error *error)
{
    return !config_file_holds(candidate, candidate->text) ||
           replace_config(candidate, candidate->text, candidate->old_text, error);
}

void candidate_retire_variables(config_candidate *candidate)
{
    for (size_t i = 0; i < ndfc_count(candidate->given_up); i++)
        variable_retire(candidate->config, ndfc_as_text(ndfc_at(candidate->given_up, i)));
}

bool candidate_is_outdated(const config_candidate *candidate)
{
    char *path = env_file_path(candidate->file);
    bool is_outdated = !config_file_holds(candidate, candidate->old_text) ||
                       differs_take(env_file_read(path, NULL, NULL), candidate->old_env_text);
    free(path);
    return is_outdated;
}

void candidate_clear(config_candidate *candidate)
{
    config_free(candidate->config);
    free(candidate->file);
    free(candidate->text);
    free(candidate->old_text);
    free(candidate->env_text);
    free(candidate->old_env_text);
    ndfc_free(candidate->given_up);
    *candidate = (config_candidate){0};
}
