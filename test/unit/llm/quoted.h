/* JSON in these tests has ' for ", and ` for a " within a string. */
#ifndef TEST_LLM_QUOTED_H
#define TEST_LLM_QUOTED_H

#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>
#include <ndfc/json.h>
#include <ndfc/text.h>

static inline char *unquote(const char *quoted)
{
    ndfc_buffer text = {0};
    for (const char *at = quoted; *at; at++) {
        if (*at == '\'' || *at == '`')
            ndfc_buffer_add_text(&text, *at == '`' ? "\\\"" : "\"");
        else
            ndfc_buffer_add(&text, at, 1);
    }
    return ndfc_buffer_finish(&text);
}

static inline ndfc_value *json(const char *quoted)
{
    char *text = unquote(quoted);
    ndfc_value *value = NULL;
    ndfc_error error;
    cr_assert(ndfc_json_read(text, strlen(text), &value, &error), "%s: %s", error.text, text);
    free(text);
    return value;
}

static inline void expect_json(const ndfc_value *value, const char *quoted)
{
    ndfc_value *wanted = json(quoted);
    char *got = ndfc_json_write(value, NDFC_JSON_COMPACT);
    cr_expect(ndfc_equal(value, wanted), "got %s, wanted %s", got, quoted);
    free(got);
    ndfc_free(wanted);
}

static inline void expect_json_take(ndfc_value *value, const char *quoted)
{
    expect_json(value, quoted);
    ndfc_free(value);
}

static inline void expect_within(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "\"%s\" is not in \"%s\"", part, text);
}

#endif
