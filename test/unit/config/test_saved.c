/* The shipped config, and the same as people save it. */
#include <ctype.h>

#include "fixtures.h"

TestSuite(saved, .init = set_up, .fini = tear_down);

static const char *replace(const char *text, const char *old, const char *new)
{
    cr_assert_not_null(strstr(text, old), "there is no %s", old);
    ndfc_buffer out = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        ndfc_buffer_printf(&out, "%.*s%s", (int)(found - text), text, new);
    ndfc_buffer_add_text(&out, text);
    return keep_text(ndfc_buffer_finish(&out));
}

static const char *shipped(void)
{
    return keep_text(document_read_text(DATA_DIR "/ndfc.ini", NULL));
}

/* With the # taken from each `#key = value` and `#[heading]`. */
static const char *uncommented(void)
{
    return replace(replace(replace(shipped(), "\n# ", "\n## "), "\n#\n", "\n\n"), "\n#", "\n");
}

static const ndfc_value *settings_of(const char *text)
{
    const ndfc_value *settings = keep(config_describe(parse(text), NULL));
    expect_json(warnings, "[]");
    return ndfc_get(settings, "sections");
}

/* Changes what precedes the = of each key line, and each heading. */
static const char *in_capitals(const char *text)
{
    char *changed = ndfc_strdup(text);
    bool naming = true;
    for (char *at = changed; *at; at++) {
        naming = *at == '\n' || (naming && *at != '=' && *at != '.');
        if (naming)
            *at = (char)toupper((unsigned char)*at);
    }
    return keep_text(changed);
}

static const ndfc_value *values_of(const char *text)
{
    const ndfc_value *sections = settings_of(text);
    ndfc_value *values = ndfc_list();
    for (size_t i = 0; i < ndfc_count(sections); i++)
        ndfc_push(values, ndfc_get(ndfc_at(sections, i), "options"));
    return keep(values);
}

/* Where the shipped file chooses another value, the comment above it gives the default. */
static bool comment_gives(const char *name, const ndfc_value *fallback)
{
    const char *written = keep_text(ndfc_type_of(fallback) == NDFC_TYPE_FLOAT
                                        ? ndfc_format("%g", ndfc_as_float(fallback))
                                        : ndfc_json_write(fallback, NDFC_JSON_COMPACT));
    if (ndfc_type_of(fallback) == NDFC_TYPE_LIST)
        written = keep_text(ndfc_text_join(fallback, ", "));
    return strstr(shipped(), keep_text(ndfc_format("Default: %s.\n%s = ", written, name)));
}

Test(saved, the_shipped_file_shows_every_setting_of_the_host_with_its_default)
{
    settings_of(shipped());
    const ndfc_value *sections = values_of(uncommented());
    cr_expect_eq(ndfc_count(sections), 11);
    for (size_t i = 0; i < ndfc_count(sections); i++) {
        for (size_t j = 0; j < ndfc_count(ndfc_at(sections, i)); j++) {
            const ndfc_value *option = ndfc_at(ndfc_at(sections, i), j);
            const ndfc_value *fallback = ndfc_get(option, "default");
            cr_expect(ndfc_get_bool(option, "is_set") &&
                          (!fallback || ndfc_equal(fallback, ndfc_get(option, "value")) ||
                           comment_gives(ndfc_get_text(option, "name"), fallback)),
                      "%s", ndfc_get_text(option, "name"));
        }
    }
}

Test(saved, every_way_of_saving_it_reads_the_same)
{
    const char *clean = uncommented();
    const char *const variants[] = {
        replace(clean, "\n", "\r\n"),
        replace(clean, "\n", "\r"),
        keep_text(ndfc_format("\ufeff%s", strstr(clean, "[bot]"))),
        in_capitals(clean),
        replace(clean, "\n", "\n \t"),
        replace(clean, "\n", "  \n\n"),
        replace(clean, "\n", "\n\u3000"),
        replace(clean, " = ", "="),
        replace(clean, " = ", ": "),
        replace(clean, " = ", "\u00a0=\u00a0"),
        replace(clean, "\n# ", "\n; "),
        replace(replace(clean, "[bot]", "[ bot ]"), "= en\n", "= 'EN'\n"),
        replace(replace(clean, "= true", "= \"True\""), "= 30\n", "= \"30\"\n"),
        replace(replace(clean, "= true", "= yes"), "= false", "= No"),
        replace(replace(clean, "= true", "= ON"), "= false", "= off"),
        replace(replace(clean, "= true", "= 1"), "= false", "= 0"),
        replace(clean, ", ", "，"),
        replace(clean, "= 5, 15, 30", "= [5, 15.0, 30]"),
    };
    const ndfc_value *expected = values_of(clean);
    for (size_t i = 0; i < NDFC_COUNT(variants); i++)
        cr_expect(ndfc_equal(values_of(variants[i]), expected), "variant %zu", i);
}

Test(saved, what_could_be_misread_is_refused_with_the_cause)
{
    expect_refusal(replace(uncommented(), "= 0.5", "= 0,5"), "write decimals with a point");
    expect_refusal(replace(uncommented(), "name = Neo", "name ＝ Neo"), "expected `key = value`");
    expect_refusal("\xff\xfe[", "t.ini:1: this is not UTF-8 text; save the file as UTF-8");
}
