#include "config/variables.h"

#include <ctype.h>
#include <fnmatch.h>

#include <ndfc/text.h>

#include "config/env_file.h"
#include "config/source.h"
#include "proto/secret.h"

enum {
    LONGEST_WORD = 15 /* in a name; keys and tokens have longer ones */
};

/* The variables that bundled plugins read by default. The host must know them in advance: by the
 * time that a manifest names one, other plugins have started and would have inherited it. */
static const struct {
    const char *section;
    const char *key;
    const char *name;
} defaults[] = {
    {"plugin.telegram", "token_env", "TELEGRAM_BOT_TOKEN"},
    {"plugin.discord", "token_env", "DISCORD_BOT_TOKEN"},
    {"plugin.halo", "token_env", "HALO_TOKEN"},
};

static ndfc_value *retired;

const char *variable_value(const config *config, const char *name)
{
    const char *value = getenv(name);
    const ndfc_value *stored = ndfc_get(config->source->stored_variables, name);
    return value || !stored ? value : ndfc_as_text(stored);
}

static bool looks_like_name(const char *name)
{
    size_t word = 0;
    for (const char *at = name; *at; at++) {
        word = *at == '_' ? 0 : word + 1;
        if (word > LONGEST_WORD || !(*at == '_' || isupper((unsigned char)*at) ||
                                     (at > name && isdigit((unsigned char)*at))))
            return false;
    }
    return true;
}

bool variable_may_be_pasted(const config *config, const char *name)
{
    return !looks_like_name(name) && !variable_value(config, name);
}

static char *name_in(const ini_entry *entry)
{
    return ndfc_format("%.*s", (int)strcspn(entry->value.text, " \t"), entry->value.text);
}

bool variable_is_named_by(const char *key)
{
    /* The dashes of a key are optional, but a plugin's `venv` names no variable. */
    static const char *const patterns[] = {"?*[_-]env", "*keyenv", "*tokenenv", "*passwordenv"};
    char *folded = ndfc_text_fold(key);
    bool matches = false;
    for (size_t i = 0; !matches && i < NDFC_COUNT(patterns); i++)
        matches = fnmatch(patterns[i], folded, 0) == 0;
    free(folded);
    return matches;
}

char *variable_of_key(const ini_document *document, const char *section, const char *key)
{
    const ini_entry *entry = document_entry(document_section(document, section), key);
    if (entry)
        return name_in(entry);
    for (size_t i = 0; i < NDFC_COUNT(defaults); i++)
        if (!strcasecmp(section, defaults[i].section) && !strcasecmp(key, defaults[i].key))
            return ndfc_strdup(defaults[i].name);
    return ndfc_strdup("");
}

ndfc_value *variables_named(const ini_document *document)
{
    ndfc_value *names = ndfc_list();
    for (const ini_section *section = document->sections; section; section = section->hh.next)
        for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next)
            /* This compares the normalised id, since `tokenEnv` sets the option token_env too. */
            if (fnmatch("?*env", entry->id, 0) == 0 && *entry->value.text)
                ndfc_push_take(names, ndfc_text_take(name_in(entry)));
    for (size_t i = 0; i < NDFC_COUNT(defaults); i++)
        if (!document_entry(document_section(document, defaults[i].section), defaults[i].key))
            ndfc_push_take(names, ndfc_text(defaults[i].name));
    return names;
}

static void keep_from_plugins(config *config, const char *name)
{
    secret_add(variable_value(config, name));
    if (!ndfc_holds_text(config->source->secret_variables, name))
        ndfc_push_take(config->source->secret_variables, ndfc_text(name));
}

static void keep_all_from_plugins(config *config, const ndfc_value *names)
{
    for (size_t i = 0; i < ndfc_count(names); i++)
        keep_from_plugins(config, ndfc_as_text(ndfc_at(names, i)));
}

/* A plugin may quote the name in its complaint that there is no token. */
static void blank_pasted_secrets(const config *config)
{
    for (const ini_section *section = config->source->document->sections; section;
         section = section->hh.next)
        for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next) {
            char *name = name_in(entry);
            if (variable_is_named_by(entry->key) && variable_may_be_pasted(config, name))
                secret_add(name);
            free(name);
        }
}

/* A file that cannot be read is no error: it may be root's, for a system unit to pass on. */
static ndfc_value *read_stored(const char *config_file, const char *env_text, ndfc_value *warnings)
{
    char *path = env_file_path(config_file);
    ndfc_error error;
    char *text = env_text ? ndfc_strdup(env_text) : env_file_read(path, warnings, &error);
    if (!text)
        section_warn(NULL, NULL, warnings, "%s", error.text);
    ndfc_value *stored = text ? env_file_parse(text, path, warnings) : NULL;
    free(text);
    free(path);
    return stored;
}

void variables_read(config *config, const char *env_text, ndfc_value *warnings)
{
    if (*config->file)
        config->source->stored_variables =
            source_keep_take(config, read_stored(config->file, env_text, warnings));
    keep_from_plugins(config, DEFAULT_KEY_VARIABLE);
    for (size_t i = 0; i < NDFC_COUNT(defaults); i++)
        keep_from_plugins(config, defaults[i].name);
    ndfc_value *named = variables_named(config->source->document);
    keep_all_from_plugins(config, named);
    ndfc_free(named);
    keep_all_from_plugins(config, retired);
    blank_pasted_secrets(config);
}

void variable_retire(config *config, const char *name)
{
    if (!getenv(name) || ndfc_holds_text(retired, name))
        return;
    if (!retired)
        retired = ndfc_list();
    ndfc_push_take(retired, ndfc_text(name));
    keep_from_plugins(config, name);
}

ndfc_value *variable_secret(const config *config, const ini_section *section, const char *key,
                            const char *name, ndfc_value *warnings, ndfc_error *error)
{
    const ini_entry *entry = document_entry(section, key);
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_') {
            section_fail(section, entry, error,
                         "%s must be the name of an environment variable (letters, digits and _), "
                         "not the secret itself",
                         key);
            return NULL;
        }
    const char *found = *name ? variable_value(config, name) : "";
    bool is_shown = looks_like_name(name);
    if (!found && entry)
        section_warn(section, entry, warnings,
                     "the environment variable %s%sthat %s names is not set", is_shown ? name : "",
                     is_shown ? " " : "", key);
    char *secret = ndfc_text_trim(found ? found : "");
    secret_add(secret);
    const ndfc_value *stored = ndfc_get(config->source->stored_variables, name);
    if (stored && strcmp(ndfc_as_text(stored), secret) != 0)
        section_warn(NULL, NULL, warnings,
                     "%s is taken from the environment, and not from the env file, which gives it "
                     "another value; under systemd, restart the host to use the file's",
                     name);
    return ndfc_text_take(secret);
}

void variable_describe(const config *config, ndfc_value *option)
{
    if (!option_names_variable(ndfc_get_text(option, "name")))
        return;
    const char *name = ndfc_get_text(option, "value");
    const char *secret = variable_value(config, name);
    ndfc_set_take(option, "has_value", ndfc_bool(secret && *secret));
    if (variable_may_be_pasted(config, name))
        ndfc_set_take(option, "value", ndfc_text("[secret]"));
}
