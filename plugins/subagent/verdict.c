#include "plugins/subagent/verdict.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plugins/words/pattern.h"

/* Each try may read all the rest of the answer. */
enum {
    MAX_TRIES = 64
};

/* The two fields where they stand in no whole object. A value must end its clause, so that "should
 * it respond: no doubt" is no verdict. */
static const char loose_respond[] =
    "\\brespond[\"'*`”]*+\\h*+[:=：][\\s\"'*`“]*+(?:(true|yes|1)|false|no|0)"
    "[\"'*`”]*+\\h*+(?:[\\r\\n,.;(}，。；（]|$)";
static const char loose_reason[] = "\\breason[\"'*`”]*+\\h*+[:=：][\\s\"'*`“]*+([^\"”}\\r\\n]*+)";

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
    if (kind != VERDICT_UNUSABLE && !*reason)
        reason = "it gave no reason";
    memcpy(made.reason, reason, ndfc_text_fit(reason, sizeof made.reason - 1));
    for (char *at = strpbrk(made.reason, "\r\n"); at; at = strpbrk(at, "\r\n"))
        *at = ' ';
    return made;
}

static verdict read_objects(const char *answer)
{
    verdict last = verdict_of(VERDICT_UNUSABLE, answer);
    const char *at = strchr(answer, '{');
    for (int braces = 0; at && braces < MAX_TRIES; braces++) {
        json_error_t progress;
        json_t *object = json_loads(at, JSON_DISABLE_EOF_CHECK, &progress);
        verdict_kind kind = kind_of(json_object_get(object, "respond"));
        const char *reason = json_string_value(json_object_get(object, "reason"));
        if (kind != VERDICT_UNUSABLE)
            last = verdict_of(kind, reason ? reason : "");
        json_decref(object);
        at = strchr(at + (kind == VERDICT_UNUSABLE ? 1 : progress.position), '{');
    }
    return last;
}

/* The first group of the last match, or NULL if nothing matches. free() it. */
static char *last_match(const char *source, const char *answer)
{
    ndfc_error error;
    pattern *pattern = pattern_new(source, &error);
    span text = span_of(answer);
    char *group = NULL;
    size_t from = 0;
    for (int i = 0; i < MAX_TRIES && pattern_find(pattern, text, from) == PATTERN_FOUND; i++) {
        span whole = pattern_group(pattern, 0);
        span first = pattern_group(pattern, 1);
        from = (size_t)(whole.start - answer) + whole.size;
        free(group);
        group = ndfc_format("%.*s", (int)first.size, first.start);
    }
    pattern_free(pattern);
    return group;
}

verdict verdict_read(const char *answer)
{
    verdict read = read_objects(answer);
    char *yes = read.kind == VERDICT_UNUSABLE ? last_match(loose_respond, answer) : NULL;
    if (!yes)
        return read;
    char *reason = last_match(loose_reason, answer);
    read = verdict_of(*yes ? VERDICT_YES : VERDICT_NO, reason ? reason : "");
    free(reason);
    free(yes);
    return read;
}
