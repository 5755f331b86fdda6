#include "plugins/subagent/verdict.h"

#include <jansson.h>
#include <string.h>
#include <strings.h>

#include <ndfc/text.h>

/* Each opening brace costs one parse of what follows it. */
enum {
    MAX_BRACES = 64
};

static verdict_kind kind_of(const json_t *respond)
{
    const char *word = json_is_string(respond) ? json_string_value(respond) : "";
    json_int_t number = json_is_integer(respond) ? json_integer_value(respond) : -1;
    if (json_is_true(respond) || number == 1 || !strcasecmp(word, "true") ||
        !strcasecmp(word, "yes"))
        return VERDICT_YES;
    if (json_is_false(respond) || number == 0 || !strcasecmp(word, "false") ||
        !strcasecmp(word, "no"))
        return VERDICT_NO;
    return VERDICT_UNUSABLE;
}

static verdict verdict_of(verdict_kind kind, const char *reason)
{
    verdict made = {.kind = kind};
    memcpy(made.reason, reason, ndfc_text_fit(reason, sizeof made.reason - 1));
    for (char *at = strpbrk(made.reason, "\r\n"); at; at = strpbrk(at, "\r\n"))
        *at = ' ';
    return made;
}

verdict verdict_read(const char *answer)
{
    verdict last = verdict_of(VERDICT_UNUSABLE, answer);
    const char *at = strchr(answer, '{');
    for (int braces = 0; at && braces < MAX_BRACES; braces++) {
        json_error_t progress;
        json_t *object = json_loads(at, JSON_DISABLE_EOF_CHECK, &progress);
        verdict_kind kind = kind_of(json_object_get(object, "respond"));
        const char *reason = json_string_value(json_object_get(object, "reason"));
        if (kind != VERDICT_UNUSABLE)
            last = verdict_of(kind, reason && *reason ? reason : "it gave no reason");
        json_decref(object);
        at = strchr(at + (kind == VERDICT_UNUSABLE ? 1 : progress.position), '{');
    }
    return last;
}
