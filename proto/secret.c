#include "proto/secret.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

enum {
    SECRET_MIN_SIZE = 8,
    KEY_MIN_SIZE = 16, /* A shorter part of a secret may be an ordinary word. */
};

static ndfc_value *secrets; /* the longest first, since one may be a part of another */

static void add(const char *secret)
{
    if (ndfc_holds_text(secrets, secret))
        return;
    ndfc_value *sorted = ndfc_list();
    size_t i = 0;
    for (; i < ndfc_count(secrets) && ndfc_size(ndfc_at(secrets, i)) > strlen(secret); i++)
        ndfc_push(sorted, ndfc_at(secrets, i));
    ndfc_push_take(sorted, ndfc_text(secret));
    for (; i < ndfc_count(secrets); i++)
        ndfc_push(sorted, ndfc_at(secrets, i));
    ndfc_replace_take(&secrets, sorted);
}

/* How much of `text` can be a key: up to a space, a quote or a character that is not ASCII. */
static size_t key_size(const char *text)
{
    size_t size = 0;
    while (text[size] > ' ' && text[size] <= '~' && !strchr("\"'`", text[size]))
        size++;
    return size;
}

void secret_add(const char *secret)
{
    if (!secret || strlen(secret) < SECRET_MIN_SIZE)
        return;
    add(secret);
    for (const char *at = secret; *at;) {
        size_t size = key_size(at);
        if (size >= KEY_MIN_SIZE) {
            char *key = ndfc_must(strndup(at, size));
            add(key);
            free(key);
        }
        at += size ? size : 1;
    }
}

static bool is_named_like_key(const char *name)
{
    static const char *const words[] = {"key", "token", "secret", "auth", "pass", "sig"};
    for (size_t i = 0; i < NDFC_COUNT(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

/* `part` may be NAME=VALUE, or base64 that ends in its padding. */
static void find_key(ndfc_value *keys, const char *part)
{
    const char *equals = strchr(part, '=');
    const char *value = equals && equals[strspn(equals, "=")] ? equals + 1 : part;
    char *name = ndfc_must(strndup(part, (size_t)(value - part)));
    if (is_named_like_key(name) || (strlen(value) >= KEY_MIN_SIZE && strpbrk(value, "0123456789")))
        ndfc_push_take(keys, ndfc_text(value));
    free(name);
}

ndfc_value *secret_keys_in_url(const char *text)
{
    ndfc_value *keys = ndfc_list();
    const char *mark = strstr(text, "://");
    char *copy = ndfc_strdup(mark ? mark + strlen("://") : "");
    char *query = copy;
    char *path = strsep(&query, "?");
    char *user = strsep(&path, "/");
    char *at = strrchr(user, '@');
    if (at) {
        *at = '\0';
        find_key(keys, strsep(&user, ":"));
        if (user)
            ndfc_push_take(keys, ndfc_text(user));
    }
    while (path)
        find_key(keys, strsep(&path, "/#"));
    while (query)
        find_key(keys, strsep(&query, "&#"));
    free(copy);
    return keys;
}

char *secret_redact(const char *text)
{
    char *safe = ndfc_strdup(text);
    for (size_t i = 0; i < ndfc_count(secrets); i++) {
        const char *secret = ndfc_as_text(ndfc_at(secrets, i));
        ndfc_buffer out = {0};
        const char *rest = safe;
        for (const char *found = strstr(rest, secret); found; found = strstr(rest, secret)) {
            ndfc_buffer_add(&out, rest, (size_t)(found - rest));
            ndfc_buffer_add_text(&out, "[secret]");
            rest = found + strlen(secret);
        }
        if (rest == safe)
            continue;
        ndfc_buffer_add_text(&out, rest);
        free(safe);
        safe = ndfc_buffer_finish(&out);
    }
    return safe;
}

char *secret_redact_with_urls(const char *text)
{
    char *safe = secret_redact(text);
    ndfc_buffer out = {0};
    const char *rest = safe;
    for (const char *mark = strstr(rest, "://"); mark; mark = strstr(rest, "://")) {
        const char *start = mark + strlen("://");
        const char *end = start + strcspn(start, " \t\r\n");
        /* A password that nobody escaped may hold a slash, so the last @ of the word ends it. */
        const char *at = memrchr(start, '@', (size_t)(end - start));
        const char *host = at ? at + 1 : start;
        const char *query = memchr(host, '?', (size_t)(end - host));
        ndfc_buffer_add(&out, rest, (size_t)(start - rest));
        ndfc_buffer_add(&out, host, (size_t)((query ? query : end) - host));
        rest = end;
    }
    ndfc_buffer_add_text(&out, rest);
    free(safe);
    return ndfc_buffer_finish(&out);
}

static bool quotes_secret(const char *text)
{
    for (size_t i = 0; *text && i < ndfc_count(secrets); i++)
        if (strstr(text, ndfc_as_text(ndfc_at(secrets, i))))
            return true;
    return false;
}

static bool holds_secret(const ndfc_value *value)
{
    for (size_t i = 0; i < ndfc_count(value); i++)
        if (quotes_secret(ndfc_key_at(value, i)) || holds_secret(ndfc_at(value, i)))
            return true;
    return ndfc_size(value) >= SECRET_MIN_SIZE && quotes_secret(ndfc_as_text(value));
}

static ndfc_value *redact_map(const ndfc_value *map)
{
    ndfc_value *safe = ndfc_map();
    for (size_t i = 0; i < ndfc_count(map); i++) {
        char *key = secret_redact(ndfc_key_at(map, i));
        ndfc_append_take(safe, key, strlen(key), secret_redact_value(ndfc_at(map, i)));
        free(key);
    }
    return safe;
}

ndfc_value *secret_redact_value(const ndfc_value *value)
{
    if (!secrets || !holds_secret(value))
        return ndfc_share(value);
    if (ndfc_type_of(value) == NDFC_TYPE_TEXT)
        return ndfc_text_take(secret_redact(ndfc_as_text(value)));
    if (ndfc_type_of(value) == NDFC_TYPE_MAP)
        return redact_map(value);
    return ndfc_transform(value, secret_redact_value);
}
