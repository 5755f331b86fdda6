#include "plugins/words/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MAX_STEPS = 200000
};

struct pattern {
    pcre2_code *code;
    pcre2_match_context *limits;
    pcre2_match_data *match;
    const char *subject;
};

pattern *pattern_new(const char *source, ndfc_error *error)
{
    int problem = 0;
    size_t offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(problem, message, sizeof message);
        ndfc_fail(error, "%s, at byte %zu", (const char *)message, offset);
        return NULL;
    }
    pattern *made = ndfc_alloc(sizeof *made);
    made->code = code;
    made->limits = ndfc_must(pcre2_match_context_create(NULL));
    made->match = ndfc_must(pcre2_match_data_create_from_pattern(code, NULL));
    pcre2_set_match_limit(made->limits, MAX_STEPS);
    return made;
}

void pattern_free(pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->limits);
    pcre2_code_free(pattern->code);
    free(pattern);
}

pattern_result pattern_find(pattern *pattern, span text, size_t from)
{
    pattern->subject = text.start;
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)text.start, text.size, from, 0,
                             pattern->match, pattern->limits);
    if (result >= 0)
        return PATTERN_FOUND;
    return result == PCRE2_ERROR_NOMATCH ? PATTERN_MISSED : PATTERN_GAVE_UP;
}

span pattern_group(const pattern *pattern, size_t group)
{
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match) + 2 * group;
    if (ends[0] == PCRE2_UNSET)
        return span_of("");
    return (span){pattern->subject + ends[0], ends[1] - ends[0]};
}

void pattern_add_literal(ndfc_buffer *source, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (ispunct((unsigned char)text[i]))
            ndfc_buffer_add_text(source, "\\");
        ndfc_buffer_add(source, text + i, 1);
    }
}

span span_of(const char *text)
{
    return (span){text, strlen(text)};
}
