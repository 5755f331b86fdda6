#include "plugins/mcp/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wordexp.h>

#include <ndfc/text.h>

#include "plugins/mcp/url.h"
#include "proto/prefix.h"
#include "proto/secret.h"

static const char variable_suffix[] = "_env";

static bool read_command(mcp_settings *settings, const char *text, ndfc_error *error)
{
    wordexp_t words = {0};
    int problem = wordexp(text, &words, WRDE_NOCMD | WRDE_UNDEF);
    for (size_t i = 0; !problem && i < words.we_wordc; i++)
        ndfc_push_take(settings->command, ndfc_text(words.we_wordv[i]));
    wordfree(&words);
    if (problem == WRDE_BADVAL)
        return ndfc_fail(error, "it uses a variable that is not set");
    if (problem == WRDE_SYNTAX)
        return ndfc_fail(error, "a quote is not closed");
    return !problem || ndfc_fail(error, "it runs without a shell, so quote any of |&;<>(){}`");
}

static void overwrite_with_commas(char *text, const char *mark)
{
    for (char *at = strstr(text, mark); at; at = strstr(at, mark))
        memset(at, ',', strlen(mark));
}

/* Takes `a, b`, `a，b` and `["a", "b"]`, as the host does for the lists that it reads. */
static ndfc_value *read_list(const char *text)
{
    ndfc_value *items = ndfc_list();
    size_t size = strlen(text);
    bool has_brackets = *text == '[' && text[size - 1] == ']' && !strchr(text + 1, '[');
    char *whole = has_brackets ? ndfc_format("%.*s", (int)size - 2, text + 1) : ndfc_strdup(text);
    overwrite_with_commas(whole, "，");
    overwrite_with_commas(whole, "、");
    for (char *rest = whole; rest;) {
        char *item = ndfc_text_trim(strsep(&rest, ",\"'\n"));
        if (*item)
            ndfc_push_take(items, ndfc_text(item));
        free(item);
    }
    free(whole);
    return items;
}

static bool read_timeout(mcp_settings *settings, const char *text, ndfc_error *error)
{
    char *rest = NULL;
    settings->timeout_ms = strtoll(text, &rest, 10);
    if (*rest || settings->timeout_ms < MCP_MIN_TIMEOUT_MS ||
        settings->timeout_ms > MCP_MAX_TIMEOUT_MS)
        return ndfc_fail(error, "expected a whole number from %d to %d", MCP_MIN_TIMEOUT_MS,
                         MCP_MAX_TIMEOUT_MS);
    return true;
}

static bool read_switch(bool *slot, const char *text, ndfc_error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < NDFC_COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *slot = i % 2;
            return true;
        }
    }
    return ndfc_fail(error, "expected true or false");
}

static bool is_name(const char *text)
{
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return *text == '\0';
}

/* `api_key_env = X` gives the server API_KEY, with the value of the host's X. */
static bool read_variable(mcp_settings *settings, const ndfc_value *secrets, const char *key,
                          ndfc_error *error)
{
    char *path =
        ndfc_format("%s.%.*s", settings->name, (int)(strlen(key) - strlen(variable_suffix)), key);
    const ndfc_value *secret = ndfc_get(secrets, path);
    char *name = path + strlen(settings->name) + 1;
    for (char *at = name; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    ndfc_set(settings->variables, name, secret);
    free(path);
    return *ndfc_as_text(secret) || ndfc_fail(error, "the variable it names is empty or not set");
}

/* People paste a token with the word that goes before it in the header. */
static bool read_token(mcp_settings *settings, const ndfc_value *secrets, ndfc_error *error)
{
    if (!read_variable(settings, secrets, "token_env", error))
        return false;
    const char *token = ndfc_get_text(settings->variables, "TOKEN");
    const char *bare = after_prefix_in_any_case(token, "Bearer ");
    token = bare ? bare + strspn(bare, " ") : token;
    for (const char *at = token; *at; at++)
        if (*at <= ' ' || *at > '~')
            return ndfc_fail(error, "the token holds a space or a character that is not ASCII");
    settings->token = token;
    secret_add(token);
    return true;
}

/* An unknown key is an error, since a misspelt `senders` would open the tools to everyone. */
static bool read_key(mcp_settings *settings, const ndfc_value *setup, const char *key,
                     const char *text, ndfc_error *error)
{
    const char *suffix = strrchr(key, '_');
    bool is_variable = suffix && suffix > key && strcmp(suffix, variable_suffix) == 0;
    if (is_variable && !is_name(text))
        return ndfc_fail(error, "expected the name of a variable, not the secret itself");
    if (settings->url && strcmp(key, "token_env") == 0)
        return read_token(settings, ndfc_get(setup, "secrets"), error);
    if (settings->url && (is_variable || strcmp(key, "directory") == 0))
        return ndfc_fail(error, "it goes with a command; a url takes only token_env");
    if (strcmp(key, "url") == 0)
        return url_accept(text, error);
    if (is_variable)
        return read_variable(settings, ndfc_get(setup, "secrets"), key, error);
    if (strcmp(key, "command") == 0)
        return read_command(settings, text, error);
    if (strcmp(key, "timeout_ms") == 0)
        return read_timeout(settings, text, error);
    if (strcmp(key, "attachments") == 0)
        return read_switch(&settings->attachments, text, error);
    if (strcmp(key, "probe") == 0)
        return read_switch(&settings->probes, text, error);
    if (strcmp(key, "directory") == 0) {
        settings->directory = text;
        return true;
    }
    bool is_senders = strcmp(key, "senders") == 0;
    if (!is_senders && strcmp(key, "tools") != 0)
        return ndfc_fail(error, "the keys are command, url, token_env, directory, senders, tools, "
                                "attachments, probe, timeout_ms and VARIABLE_env");
    ndfc_value **list = is_senders ? &settings->senders : &settings->tools;
    ndfc_replace_take(list, read_list(text));
    return ndfc_count(*list) > 0 || ndfc_fail(error, "it is empty; to allow all, remove the key");
}

bool mcp_settings_read(mcp_settings *settings, const ndfc_value *setup, size_t index,
                       ndfc_error *error)
{
    const ndfc_value *sections = ndfc_get(setup, "sections");
    const ndfc_value *section = ndfc_at(sections, index);
    *settings = (mcp_settings){
        .name = ndfc_key_at(sections, index),
        .directory = "",
        .url = ndfc_has(section, "url") ? ndfc_get_text(section, "url") : NULL,
        .command = ndfc_list(),
        .variables = ndfc_map(),
        .timeout_ms = ndfc_get_int(ndfc_get(setup, "config"), "timeout_ms"),
        .attachments = true,
        .probes = ndfc_has(section, "url"),
    };
    if (settings->url && ndfc_has(section, "command"))
        return ndfc_fail(error, "[plugin.mcp.%s] has both a command and a url; keep one",
                         settings->name);
    for (size_t i = 0; i < ndfc_count(section); i++) {
        const char *key = ndfc_key_at(section, i);
        if (!read_key(settings, setup, key, ndfc_as_text(ndfc_at(section, i)), error))
            return ndfc_fail(error, "[plugin.mcp.%s] %s: %s", settings->name, key, error->text);
    }
    return settings->url || ndfc_count(settings->command) > 0 ||
           ndfc_fail(error, "[plugin.mcp.%s] needs a command or a url", settings->name);
}

void mcp_settings_clear(mcp_settings *settings)
{
    ndfc_free(settings->command);
    ndfc_free(settings->variables);
    ndfc_free(settings->senders);
    ndfc_free(settings->tools);
    *settings = (mcp_settings){0};
}
