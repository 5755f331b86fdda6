#include "llm/fault.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "llm/signs.h"
#include "proto/secret.h"

enum {
    MAX_QUOTE = 300,
    MAX_SEARCHED = 8192,
};

bool fault_is_in(const ndfc_value *map)
{
    const ndfc_value *error = ndfc_get(map, "error");
    for (size_t i = 0; i < ndfc_count(error); i++) {
        const ndfc_value *field = ndfc_at(error, i);
        if (ndfc_size(field) || ndfc_count(field) || ndfc_as_int(field))
            return true;
    }
    return ndfc_size(error) || ndfc_get_int(ndfc_get(map, "base_resp"), "status_code");
}

/* An error is an object or a text: alone, under a key, in a choice, or first in a list. */
static const ndfc_value *find_error(const ndfc_value *body)
{
    static const char *const keys[] = {"error", "errors", "detail", "choices"};
    if (ndfc_type_of(body) == NDFC_TYPE_LIST && ndfc_count(body))
        return find_error(ndfc_at(body, 0));
    if (ndfc_get_int(ndfc_get(body, "base_resp"), "status_code"))
        return ndfc_get(body, "base_resp");
    if (ndfc_count(ndfc_get(body, "message")) && !ndfc_has(body, "error"))
        return find_error(ndfc_get(body, "message"));
    for (size_t i = 0; i < NDFC_COUNT(keys); i++) {
        const ndfc_value *inner = ndfc_get(body, keys[i]);
        if (ndfc_count(inner) || (ndfc_size(inner) && !*ndfc_get_text(body, "message")))
            return find_error(inner);
    }
    return body;
}

static char *describe(const ndfc_value *error)
{
    ndfc_buffer text = {0};
    ndfc_buffer_join(&text, " ", ndfc_as_text(error));
    ndfc_buffer_join(&text, " ", ndfc_get_text(error, "message"));
    ndfc_buffer_join(&text, " ", ndfc_get_text(error, "msg"));
    ndfc_buffer_join(&text, " ", ndfc_get_text(error, "status_msg"));
    /* A router puts what the provider behind it said here. */
    ndfc_buffer_join(&text, ": ", ndfc_get_text(ndfc_get(error, "metadata"), "raw"));
    if (!text.size && ndfc_count(error))
        return ndfc_json_write(error, NDFC_JSON_COMPACT);
    return ndfc_buffer_finish(&text);
}

/* The text that signs.c searches. A code stands as "code=1301;", so that it matches whole. */
static char *words_of(const ndfc_value *error, const char *said)
{
    static const char *const keys[] = {"code", "status_code", "type", "param", "loc"};
    ndfc_buffer words = {0};
    ndfc_buffer_add(&words, said, ndfc_text_fit(said, MAX_SEARCHED));
    for (size_t i = 0; i < NDFC_COUNT(keys); i++) {
        const ndfc_value *field = ndfc_get(error, keys[i]);
        char *text = ndfc_size(field) ? ndfc_strdup(ndfc_as_text(field))
                                      : ndfc_json_write(field, NDFC_JSON_COMPACT);
        ndfc_buffer_printf(&words, " %s=%.*s;", keys[i], MAX_QUOTE, text);
        free(text);
    }
    return ndfc_buffer_finish(&words);
}

static const char *hint(const fault *fault)
{
    int status = fault->status;
    if (fault->blames_key)
        return " (check the key in the variable that api_key_env names)";
    if (status == 404 || status == 405)
        return " (check the model's name, api, and base_url: most end in /v1)";
    if (status >= 300 && status < 400)
        return " (redirects are not followed: put the final address in base_url)";
    if (status == 200)
        return " (this is no chat completion)";
    return "";
}

static void make_one_line(char *text)
{
    char *out = text;
    for (const char *at = text; *at; at++) {
        if ((unsigned char)*at > ' ')
            *out++ = *at;
        else if (out > text && (unsigned char)at[1] > ' ')
            *out++ = ' ';
    }
    *out = '\0';
}

fault fault_read(long status, const ndfc_value *body)
{
    /* Redact first, because a secret that has been cut or escaped can no longer be found. */
    ndfc_value *safe = secret_redact_value(body);
    const ndfc_value *error = find_error(safe);
    int64_t code = ndfc_get_int(error, "code");
    if (status == 200 && code >= 400 && code < 600)
        status = (long)code;

    char *said = describe(error);
    make_one_line(said);
    char *words = words_of(error, said);
    /* A gateway's web page says nothing of the request, but may hold any word. */
    bool is_page = strcasestr(words, "<html") && ndfc_size(body);
    fault found = signs_of_error(status, is_page ? "" : words);
    found.status = (int)status;
    bool is_explained =
        found.refusal > MODEL_REFUSAL_UNCLEAR || (status == 200 && ndfc_get(body, "error"));

    size_t shown = ndfc_text_fit(said, MAX_QUOTE);
    ndfc_fail(&found.reason, "HTTP %ld: %.*s%s%s", status, (int)shown, said,
              !*said        ? "no reason given"
              : said[shown] ? "..."
                            : "",
              is_explained ? "" : hint(&found));
    free(words);
    free(said);
    ndfc_free(safe);
    return found;
}

char *fault_summary(const fault *fault)
{
    bool is_about_account =
        fault->blames_key || fault->kind == FAULT_QUOTA || fault->kind == FAULT_RATE_LIMIT;
    if (!fault->status || is_about_account)
        return ndfc_strdup(fault->reason.text);
    const char *advice = fault->status == 200 ? "" : hint(fault);
    return ndfc_format("HTTP %d%s", fault->status,
                       *advice ? advice : " (the host's log has the provider's words)");
}
