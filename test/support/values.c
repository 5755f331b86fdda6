#include "test/support/values.h"

static ndfc_value *kept;

const ndfc_value *keep(ndfc_value *value)
{
    if (!kept)
        kept = ndfc_list();
    ndfc_push_take(kept, value);
    return value;
}

const char *keep_text(char *text)
{
    cr_assert_not_null(text);
    return ndfc_as_text(keep(ndfc_text_take(text)));
}

void free_kept(void)
{
    ndfc_replace_take(&kept, NULL);
}

const char *repeated_between(const char *first, const char *text, size_t count, const char *last)
{
    ndfc_buffer whole = {0};
    ndfc_buffer_add_text(&whole, first);
    while (count--)
        ndfc_buffer_add_text(&whole, text);
    ndfc_buffer_add_text(&whole, last);
    return keep_text(ndfc_buffer_finish(&whole));
}

const char *repeated(const char *text, size_t count)
{
    return repeated_between("", text, count, "");
}

char *unquote(const char *quoted)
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

ndfc_value *json_new(const char *quoted)
{
    char *text = unquote(quoted);
    ndfc_value *value = NULL;
    ndfc_error error;
    cr_assert(ndfc_json_read(text, strlen(text), &value, &error), "%s: %s", error.text, text);
    free(text);
    return value;
}

const ndfc_value *json(const char *quoted)
{
    return keep(json_new(quoted));
}

const ndfc_value *jsonf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *quoted = keep_text(ndfc_vformat(format, arguments));
    va_end(arguments);
    return json(quoted);
}

const char *as_json(const ndfc_value *value)
{
    return keep_text(ndfc_json_write(value, NDFC_JSON_COMPACT));
}

void expect_json(const ndfc_value *value, const char *quoted)
{
    cr_expect(ndfc_equal(value, json(quoted)), "got %s\nnot %s", as_json(value), quoted);
}

void expect_json_take(ndfc_value *value, const char *quoted)
{
    expect_json(value, quoted);
    ndfc_free(value);
}

void expect_text_take(char *text, const char *wanted)
{
    cr_expect_str_eq(text, wanted, "got \"%s\"\nnot \"%s\"", text, wanted);
    free(text);
}

void expect_within(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "\"%s\" is not in \"%s\"", part, text);
}

void expect_fields_of(const ndfc_value *map, const char *quoted)
{
    const ndfc_value *wanted = json(quoted);
    for (size_t i = 0; i < ndfc_count(wanted); i++)
        cr_expect(ndfc_equal(ndfc_get(map, ndfc_key_at(wanted, i)), ndfc_at(wanted, i)),
                  "%s is wrong in %s", ndfc_key_at(wanted, i), as_json(map));
}
