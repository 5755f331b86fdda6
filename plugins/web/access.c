#include "plugins/web/access.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <sha2.h>
#include <uv.h>

#include "proto/prefix.h"

enum {
    SECRET_BYTES = 32,
    MOST_SESSIONS = 64,
    SESSION_SECONDS = 30 * 24 * 60 * 60,
};

struct access_control {
    char *token;
    char *api_token;   /* NULL for none */
    char *cookie_name; /* holds the port, which a browser's cookie jar ignores */
    char *state_dir;
    char *sessions_file;
    ndfc_value *sessions; /* from a digest to the time when it ends, oldest first */
};

char *access_random_word(size_t size)
{
    unsigned char bytes[SECRET_BYTES];
    if (uv_random(NULL, NULL, bytes, size, 0, NULL) != 0)
        abort(); /* to go on would make a secret that can be guessed */
    ndfc_buffer word = {0};
    for (size_t i = 0; i < size; i++)
        ndfc_buffer_printf(&word, "%02x", bytes[i]);
    return ndfc_buffer_finish(&word);
}

/* Files of one line */

/* Returns the file's first line, trimmed, or NULL with errno set if it cannot be read. */
static char *read_line(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char line[8192] = "";
    const char *text = fgets(line, sizeof line, file) ? line : "";
    fclose(file);
    return ndfc_text_trim(has_prefix(text, "\ufeff") ? text + strlen("\ufeff") : text);
}

/* Writes the file whole or not at all, readable by its owner only. */
static bool write_line(const char *path, const char *line, ndfc_error *error)
{
    char *temporary = ndfc_format("%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    bool written = descriptor >= 0 && dprintf(descriptor, "%s\n", line) > 0 &&
                   fsync(descriptor) == 0 && rename(temporary, path) == 0;
    if (!written)
        ndfc_fail(error, "cannot write %s: %s", path, strerror(errno));
    if (!written && descriptor >= 0)
        unlink(temporary);
    if (descriptor >= 0)
        close(descriptor);
    free(temporary);
    return written;
}

/* Tokens */

/* Leaves *token NULL if NAME_env names no variable. */
static bool read_variable(const ndfc_plugin *plugin, const char *name, char **token,
                          ndfc_error *error)
{
    char *key = ndfc_format("%s_env", name);
    const char *variable = ndfc_get_text(ndfc_config(plugin), key);
    *token = *variable ? ndfc_text_trim(ndfc_secret(plugin, name)) : NULL;
    bool usable = !*token || **token ||
                  ndfc_fail(error, "the variable that %s names is empty or not set", key);
    free(key);
    return usable;
}

static bool read_or_make_file(const char *path, char **token, ndfc_error *error)
{
    *token = read_line(path);
    if (*token)
        return **token || ndfc_fail(error, "%s is empty: delete it to get a new token", path);
    if (errno != ENOENT)
        return ndfc_fail(error, "cannot read %s: %s", path, strerror(errno));
    *token = access_random_word(SECRET_BYTES);
    return write_line(path, *token, error);
}

static bool find_token(const ndfc_plugin *plugin, char **token, ndfc_error *error)
{
    if (!read_variable(plugin, "token", token, error))
        return false;
    if (*token) {
        ndfc_log("the token is in $%s", ndfc_get_text(ndfc_config(plugin), "token_env"));
        return true;
    }
    char *path = ndfc_format("%s/web-token", ndfc_get_text(ndfc_setup(plugin), "state_dir"));
    bool found = read_or_make_file(path, token, error);
    if (found)
        ndfc_log("the token is in %s", path);
    free(path);
    return found;
}

access_control *access_new(const ndfc_plugin *plugin, int port, ndfc_error *error)
{
    access_control *auth = ndfc_alloc(sizeof *auth);
    if (!find_token(plugin, &auth->token, error) ||
        !read_variable(plugin, "api_token", &auth->api_token, error)) {
        access_free(auth);
        return NULL;
    }
    auth->cookie_name = ndfc_format("ndfc_session_%d", port);
    auth->state_dir = ndfc_strdup(ndfc_get_text(ndfc_setup(plugin), "state_dir"));
    auth->sessions_file = ndfc_format("%s/web-sessions", auth->state_dir);
    char *stored = read_line(auth->sessions_file);
    auth->sessions = stored ? ndfc_json(stored) : NULL;
    free(stored);
    return auth;
}

void access_free(access_control *auth)
{
    if (!auth)
        return;
    free(auth->token);
    free(auth->api_token);
    free(auth->cookie_name);
    free(auth->state_dir);
    free(auth->sessions_file);
    ndfc_free(auth->sessions);
    free(auth);
}

/* Sessions */

typedef struct digest {
    char text[SHA256_DIGEST_STRING_LENGTH];
} digest;

static digest digest_of(const access_control *auth, const char *session)
{
    digest digest;
    char *both = ndfc_format("%s\n%s", session ? session : "", auth->token);
    SHA256Data((const uint8_t *)both, strlen(both), digest.text);
    free(both);
    return digest;
}

role access_role(const access_control *auth, const request *request)
{
    const char *shown = request_header(request, "Authorization");
    if (kit_bearer_matches(shown, auth->token))
        return ROLE_OPERATOR;
    if (auth->api_token && kit_bearer_matches(shown, auth->api_token))
        return ROLE_CLIENT;

    /* A browser names the origin of every POST, so the cookie does not count without one. */
    if (strcmp(request_method(request), "POST") == 0 && !request_header(request, "Origin"))
        return ROLE_ANONYMOUS;
    digest session = digest_of(auth, request_cookie(request, auth->cookie_name));
    return ndfc_get_int(auth->sessions, session.text) > time(NULL) ? ROLE_OPERATOR : ROLE_ANONYMOUS;
}

/* Ends the request's session, starts `fresh` unless that is empty, and responds. */
static void replace_session(access_control *auth, request *request, const char *fresh)
{
    ndfc_value *sessions = ndfc_map();
    ndfc_set_all(sessions, auth->sessions);
    ndfc_unset(sessions, digest_of(auth, request_cookie(request, auth->cookie_name)).text);
    if (*fresh)
        ndfc_set_take(sessions, digest_of(auth, fresh).text,
                      ndfc_int(time(NULL) + SESSION_SECONDS));
    if (ndfc_count(sessions) > MOST_SESSIONS)
        ndfc_unset(sessions, ndfc_key_at(auth->sessions, 0));
    ndfc_replace_take(&auth->sessions, sessions);

    /* With a full disk the operator must still get in. */
    ndfc_error error;
    char *line = ndfc_json_write(sessions, NDFC_JSON_COMPACT);
    if (!write_line(auth->sessions_file, line, &error))
        ndfc_log("%s", error.text);
    free(line);

    const char *origin = request_header(request, "Origin");
    bool is_secure = origin && has_prefix(origin, "https:");
    char *cookie =
        ndfc_format("%s=%s; Max-Age=%d; Path=/; HttpOnly; SameSite=Strict%s", auth->cookie_name,
                    fresh, *fresh ? SESSION_SECONDS : 0, is_secure ? "; Secure" : "");
    request_add_header(request, "Set-Cookie", cookie);
    free(cookie);
    respond_json_take(request, ndfc_map());
}

/* host/cli/admin/sign_in_link.h says how a link is kept. */
static bool redeem_link(const access_control *auth, const char *secret)
{
    digest digest;
    SHA256Data((const uint8_t *)secret, strlen(secret), digest.text);
    char *path = ndfc_format("%s/web-link-%s", auth->state_dir, digest.text);
    struct stat facts;
    bool is_good = stat(path, &facts) == 0 && unlink(path) == 0 && facts.st_mtime > time(NULL);
    free(path);
    return is_good;
}

void access_sign_in(access_control *auth, request *request)
{
    ndfc_value *body = request_json(request);
    if (!body)
        return;
    bool by_link = ndfc_has(body, "link");
    if (by_link ? redeem_link(auth, ndfc_get_text(body, "link"))
                : kit_token_matches(ndfc_get_text(body, "token"), auth->token)) {
        char *session = access_random_word(SECRET_BYTES);
        replace_session(auth, request, session);
        free(session);
    } else {
        respond_error(request, MHD_HTTP_UNAUTHORIZED, "%s",
                      by_link
                          ? "the link was used or has expired; `ndfc-host console` prints a new one"
                          : "the token is wrong");
    }
    ndfc_free(body);
}

void access_sign_out(access_control *auth, request *request)
{
    replace_session(auth, request, "");
}
