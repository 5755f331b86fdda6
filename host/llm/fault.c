#include "llm/fault.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/secret.h"
#include "llm/request.h"

enum {
    MAX_QUOTE = 300,
};

/* Providers share no error codes, so their errors are told apart by their words. A signature
 * matches when all of its words are present, in any letter case. */
typedef struct signature {
    unsigned meaning;
    const char *words[2];
} signature;

static const signature kind_signatures[] = {
    {FAULT_QUOTA, {"insufficient_quota"}},
    {FAULT_QUOTA, {"insufficient balance"}},
    {FAULT_QUOTA, {"credit balance is too low"}},
    {FAULT_OVERFLOW, {"context_length_exceeded"}},
    {FAULT_OVERFLOW, {"maximum context length"}},
    {FAULT_OVERFLOW, {"exceed", "context size"}},
    {FAULT_OVERFLOW, {"exceed_context_size"}},
    {FAULT_OVERFLOW, {"exceed", "context window"}},
    {FAULT_OVERFLOW, {"prompt is too long"}},
    {FAULT_OVERFLOW, {"input token count", "exceeds"}},
    {FAULT_OVERFLOW, {"range of input length"}},
};

static const signature quirk_signatures[] = {
    {QUIRK_COMPLETION_TOKENS, {"max_tokens", "max_completion_tokens"}},
    {QUIRK_NO_TEMPERATURE, {"temperature", "support"}},
    {QUIRK_NO_TEMPERATURE, {"temperature", "only"}},
    {QUIRK_NO_TEMPERATURE, {"temperature", "deprecated"}},
    {QUIRK_NO_TOOLS, {"does not support tools"}},
    {QUIRK_NO_TOOLS, {"does not support function call"}},
    {QUIRK_NO_TOOLS, {"no endpoints found that support tool use"}},
    {QUIRK_NO_TOOLS, {"requires", "--jinja"}},
    {QUIRK_NO_TOOLS, {"requires", "--enable-auto-tool-choice"}},
    {QUIRK_NO_IMAGES, {"image input", "support"}},
    {QUIRK_NO_IMAGES, {"image_url is only supported"}},
    {QUIRK_NO_IMAGES, {"unknown variant `image_url`"}},
    {QUIRK_NO_VENDOR, {"extra inputs are not permitted"}},
    {QUIRK_NO_VENDOR, {"messages", "is unsupported"}},
    {QUIRK_PLAIN_IDS, {"tool call id", "length of 9"}},
    {QUIRK_ALTERNATING, {"roles must alternate"}},
};

const char *fault_workaround(unsigned found)
{
    switch ((quirk)found) {
    case QUIRK_COMPLETION_TOKENS:
        return "refuses max_tokens, which now goes as max_completion_tokens";
    case QUIRK_NO_TEMPERATURE:
        return "refuses temperature, which is now left out";
    case QUIRK_NO_TOOLS:
        return "refuses tools, so its plain text is now the reply; say so with tools = false";
    case QUIRK_NO_IMAGES:
        return "refuses images, which are now left out; turn native_multimodal off";
    case QUIRK_NO_VENDOR:
        return "refuses its own extra fields, which are now left out";
    case QUIRK_PLAIN_IDS:
        return "wants call ids of nine letters and digits, and now gets them";
    case QUIRK_ALTERNATING:
        return "wants roles to alternate, so neighbouring messages are now joined";
    }
    return "";
}

static bool matches(const char *text, const signature *signature)
{
    return strcasestr(text, signature->words[0]) &&
           (!signature->words[1] || strcasestr(text, signature->words[1]));
}

/* An error is an object or a text: alone, under a key, in a choice, or first in a list. */
static const ndfc_value *find_error(const ndfc_value *body)
{
    static const char *const keys[] = {"error", "errors", "detail", "choices"};
    if (ndfc_type_of(body) == NDFC_TYPE_LIST && ndfc_count(body))
        return find_error(ndfc_at(body, 0));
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
    /* A router puts what the provider behind it said here. */
    ndfc_buffer_join(&text, ": ", ndfc_get_text(ndfc_get(error, "metadata"), "raw"));
    if (!text.size && ndfc_count(error))
        return ndfc_json_write(error, NDFC_JSON_COMPACT);
    return ndfc_buffer_finish(&text);
}

static fault_kind classify(long status, const char *words)
{
    fault_kind kind = FAULT_OTHER;
    for (size_t i = 0; i < NDFC_COUNT(kind_signatures) && kind == FAULT_OTHER; i++)
        if (matches(words, &kind_signatures[i]))
            kind = (fault_kind)kind_signatures[i].meaning;
    if (status == 402 || kind == FAULT_QUOTA)
        return FAULT_QUOTA;
    if (status == 429)
        return FAULT_RATE_LIMIT;
    return status == 413 ? FAULT_OVERFLOW : kind;
}

static const char *hint(long status)
{
    if (status == 401 || status == 403)
        return " (check the key in the variable that api_key_env names)";
    if (status == 404 || status == 405)
        return " (check the model's name, and base_url: most end in /v1)";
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
    char *words =
        ndfc_format("%s %s %s", said, ndfc_get_text(error, "code"), ndfc_get_text(error, "type"));
    fault found = {.kind = classify(status, words)};
    for (size_t i = 0; i < NDFC_COUNT(quirk_signatures) && found.kind == FAULT_OTHER; i++)
        if (matches(words, &quirk_signatures[i]))
            found.quirks |= quirk_signatures[i].meaning;

    if (found.kind == FAULT_OTHER && strcasestr(words, "content exists risk"))
        found.refusal = MODEL_REFUSAL_CONTENT;

    size_t shown = ndfc_text_fit(said, MAX_QUOTE);
    ndfc_fail(&found.reason, "HTTP %ld: %.*s%s%s", status, (int)shown, said,
              !*said        ? "no reason given"
              : said[shown] ? "..."
                            : "",
              hint(status));
    free(words);
    free(said);
    ndfc_free(safe);
    return found;
}
