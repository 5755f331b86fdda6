/* A secret is only ever stored under a name of the host's own. The systemd unit exports the whole
 * env file, so a name that a client chose could be LD_PRELOAD. The name is also one that the
 * environment lacks, since the environment's value would win. */
#include "config/secret_changes.h"

#include <ctype.h>

#include <ndfc/text.h>

#include "config/env_file.h"
#include "config/source.h"
#include "config/variables.h"
#include "proto/prefix.h"

#define OWN_PREFIX "NDFC_SECRET_"

enum {
    MAX_SECRET_SIZE = 8192,
    MAX_NAME_SIZE = 80,
};

static bool is_own(const char *name)
{
    return has_prefix(name, OWN_PREFIX);
}

/* NDFC_SECRET_ACTOR_API_KEY, for api_key_env of [model.actor]. */
static char *usual_name(const char *section, const char *key)
{
    const char *dot = strchr(section, '.');
    char *words = ndfc_format("%s_%.*s", dot ? dot + 1 : section, (int)strlen(key) - 3, key);
    ndfc_buffer name = {0};
    ndfc_buffer_add_text(&name, OWN_PREFIX);
    for (const char *at = words; *at && name.size < MAX_NAME_SIZE; at++)
        if (isascii(*at) && isalnum((unsigned char)*at))
            ndfc_buffer_printf(&name, "%c", toupper((unsigned char)*at));
        else if (name.data[name.size - 1] != '_')
            ndfc_buffer_add_text(&name, "_");
    if (name.data[name.size - 1] == '_')
        name.data[--name.size] = '\0';
    free(words);
    return ndfc_buffer_finish(&name);
}

static size_t count_text(const ndfc_value *list, const char *text)
{
    size_t count = 0;
    for (size_t i = 0; i < ndfc_count(list); i++)
        count += strcmp(ndfc_as_text(ndfc_at(list, i)), text) == 0;
    return count;
}

/* Whether the variable `current` can take the new secret. `named` has a variable once for each key
 * that names it. The env file is written before the config, so the old settings must not find a
 * new key there that came with a new address. */
static bool can_keep_name(const char *current, const char *secret, bool is_only_change,
                          const ndfc_value *named, const ndfc_value *stored)
{
    return is_own(current) && ndfc_has(stored, current) && count_text(named, current) == 1 &&
           !getenv(current) && (is_only_change || ndfc_is(stored, current, secret));
}

static char *unused_name(const ndfc_value *change, const ndfc_value *named,
                         const ndfc_value *stored)
{
    char *usual = usual_name(ndfc_get_text(change, "section"), ndfc_get_text(change, "key"));
    char *name = ndfc_strdup(usual);
    for (int number = 2; getenv(name) || ndfc_has(stored, name) || ndfc_holds_text(named, name);
         number++) {
        free(name);
        name = ndfc_format("%s_%d", usual, number);
    }
    free(usual);
    return name;
}

/* A password may hold anything, but a key or a token goes into a header or an address as it is. */
static bool has_more_than_key(const char *key, const char *secret)
{
    bool has_more = *secret && strchr("\"'`", *secret);
    for (const char *at = secret; *at; at++)
        has_more = has_more || *at == ' ' || !isascii(*at);
    return has_more && (strcasestr(key, "key") || strcasestr(key, "token"));
}

static bool check_secret(const ndfc_value *change, const char *secret, ndfc_error *error)
{
    if (!variable_is_named_by(ndfc_get_text(change, "key")))
        return ndfc_fail(error, "a secret can only be given for a key that ends in _env");
    if (ndfc_type_of(ndfc_get(change, "secret")) != NDFC_TYPE_TEXT || ndfc_get(change, "value"))
        return ndfc_fail(error, "a secret must be a text, and stands in place of the value");
    if (strlen(secret) > MAX_SECRET_SIZE)
        return ndfc_fail(error, "a key or token may have %d bytes", MAX_SECRET_SIZE);
    for (const char *at = secret; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            return ndfc_fail(error, "a key or token must be one line, with no control character");
    if (has_more_than_key(ndfc_get_text(change, "key"), secret))
        return ndfc_fail(
            error,
            "give the key or token alone: no Bearer, quotes or spaces, and only ASCII characters");
    return true;
}

static ndfc_value *stored_in(const config_candidate *candidate)
{
    return env_file_parse(candidate->env_text ? candidate->env_text : "", "", NULL);
}

static bool store(config_candidate *candidate, const char *name, const char *secret,
                  ndfc_error *error)
{
    char *path = env_file_path(candidate->file);
    char *edited = candidate->env_text ? env_file_edit(candidate->env_text, name, secret) : NULL;
    ndfc_value *stored = edited ? env_file_parse(edited, path, NULL) : NULL;
    bool reads_back = ndfc_is(stored, name, secret);
    if (!edited)
        free(env_file_read(path, NULL, error));
    else if (!reads_back)
        ndfc_fail(error, "%s has a quote that is not closed, or ends in a backslash", path);
    free(candidate->env_text);
    candidate->env_text = edited;
    ndfc_free(stored);
    free(path);
    return reads_back;
}

/* Stores the change's secret, and gives the change that names its variable. */
static ndfc_value *take_secret(config_candidate *candidate, const ini_document *document,
                               const ndfc_value *change, bool is_only_change,
                               const ndfc_value *named, ndfc_error *error)
{
    char *secret = ndfc_text_trim(ndfc_get_text(change, "secret"));
    char *current =
        variable_of_key(document, ndfc_get_text(change, "section"), ndfc_get_text(change, "key"));
    ndfc_value *stored = stored_in(candidate);
    ndfc_value *plain = NULL;
    if (check_secret(change, secret, error)) {
        char *name = !*secret ? ndfc_strdup("")
                     : can_keep_name(current, secret, is_only_change, named, stored)
                         ? ndfc_strdup(current)
                         : unused_name(change, named, stored);
        if (!*secret || store(candidate, name, secret, error)) {
            plain = ndfc_copy(change);
            ndfc_set_take(plain, "value", ndfc_text(name));
            ndfc_push_take(candidate->given_up, ndfc_text(current));
            /* A later change may leave the new one unnamed too. */
            ndfc_push_take(candidate->given_up, ndfc_text(name));
        }
        free(name);
    }
    ndfc_free(stored);
    free(current);
    free(secret);
    return plain;
}

/* What is not the name of a variable is most likely the secret itself, so it is not quoted. */
static bool check_name(const config_candidate *candidate, const ini_document *document,
                       const ndfc_value *change, ndfc_error *error)
{
    const char *key = ndfc_get_text(change, "key");
    const ndfc_value *value = ndfc_get(change, "value");
    if (!value || !variable_is_named_by(key))
        return true;
    const char *name = ndfc_as_text(value);
    ndfc_value *stored = stored_in(candidate);
    const char *found = getenv(name) ? getenv(name) : ndfc_get_text(stored, name);
    char *current = variable_of_key(document, ndfc_get_text(change, "section"), key);
    bool is_usable = ndfc_type_of(value) == NDFC_TYPE_TEXT &&
                     (!*name || (found && *found) || strcmp(name, current) == 0);
    free(current);
    ndfc_free(stored);
    return is_usable ||
           ndfc_fail(error,
                     "%s must name a variable that is set, in the host's environment or its env "
                     "file; give a key or token itself as a secret",
                     key);
}

ndfc_value *secret_changes_store(config_candidate *candidate, const ini_document *document,
                                 const ndfc_value *changes, ndfc_error *error)
{
    ndfc_value *named = variables_named(document);
    ndfc_value *plain = ndfc_list();
    for (size_t i = 0; i < ndfc_count(changes); i++)
        if (variable_is_named_by(ndfc_get_text(ndfc_at(changes, i), "key")))
            ndfc_push(named, ndfc_get(ndfc_at(changes, i), "value"));
    for (size_t i = 0; plain && i < ndfc_count(changes); i++) {
        const ndfc_value *change = ndfc_at(changes, i);
        ndfc_value *made = NULL;
        if (ndfc_get(change, "secret"))
            made = take_secret(candidate, document, change, ndfc_count(changes) == 1, named, error);
        else if (check_name(candidate, document, change, error))
            made = ndfc_share(change);
        if (made) {
            ndfc_push_take(plain, made);
        } else {
            candidate->refused = change;
            ndfc_replace_take(&plain, NULL);
        }
    }
    for (size_t i = 0; i < ndfc_count(named); i++)
        if (is_own(ndfc_as_text(ndfc_at(named, i))))
            ndfc_push(candidate->given_up, ndfc_at(named, i));
    ndfc_free(named);
    return plain;
}

/* So far `given_up` has each variable whose secret was replaced, and each of the host's own. One
 * that the operator wrote and merely stops naming is theirs to keep. */
void secret_changes_settle(config_candidate *candidate)
{
    const struct config_source *source = candidate->config->source;
    ndfc_value *named = variables_named(source->document);
    if (source->uses_default_key)
        ndfc_push_take(named, ndfc_text(DEFAULT_KEY_VARIABLE));
    ndfc_value *unnamed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(candidate->given_up); i++) {
        const char *name = ndfc_as_text(ndfc_at(candidate->given_up, i));
        if (*name && !ndfc_holds_text(named, name))
            ndfc_push_take(unnamed, ndfc_text(name));
    }
    ndfc_replace_take(&candidate->given_up, unnamed);
    ndfc_free(named);
}
