#include "config/options.h"

#include <math.h>

#include <ndfc/text.h>

#include "proto/secret.h"

enum {
    SHOWN_SIZE = 60
};

/* Errors */

static char *describe_allowed(const ndfc_value *option)
{
    if (ndfc_is(option, "type", "bool"))
        return ndfc_strdup("true or false");
    ndfc_buffer text = {0};
    if (ndfc_is(option, "type", "list"))
        ndfc_buffer_add_text(&text, "a comma-separated list, each ");
    const ndfc_value *choices = ndfc_get(option, "choices");
    for (size_t i = 0; i < ndfc_count(choices); i++)
        ndfc_buffer_printf(&text, "%s%s", i ? ", " : "one of ", ndfc_as_text(ndfc_at(choices, i)));
    if (!ndfc_count(choices))
        ndfc_buffer_add_text(&text, ndfc_is(option, "type", "int")  ? "a whole number"
                                    : ndfc_get_bool(option, "word") ? "a text with no spaces"
                                                                    : "a number");
    const ndfc_value *least = ndfc_get(option, "min");
    const ndfc_value *greatest = ndfc_get(option, "max");
    if (least)
        ndfc_buffer_printf(&text, " from %.15g", ndfc_as_float(least));
    if (greatest)
        ndfc_buffer_printf(&text, least ? " to %.15g" : " up to %.15g", ndfc_as_float(greatest));
    return ndfc_buffer_finish(&text);
}

static void refuse(const ndfc_value *option, const ini_section *section, const ini_entry *entry,
                   ndfc_error *error)
{
    const char *text = entry->value.text;
    const char *hint = "";
    if (strchr(text, ',') && ndfc_is(option, "type", "float"))
        hint = "; write decimals with a point, not a comma";
    if (strchr(text, ',') && ndfc_is(option, "type", "int"))
        hint = "; write it with no comma";
    if (strstr(text, "“") || strstr(text, "‘"))
        hint = "; curly quotes count as text";
    if (ndfc_get_bool(option, "secret") || option_names_variable(entry->key))
        text = "...";
    char *allowed = describe_allowed(option);
    size_t shown = ndfc_text_fit(text, SHOWN_SIZE);
    section_fail(section, entry, error, "[%s] %s must be %s, not \"%.*s%s\"%s", section->name,
                 ndfc_get_text(option, "name"), allowed, (int)shown, text, text[shown] ? "..." : "",
                 hint);
    free(allowed);
}

/* Values */

static ndfc_value *read_number(const ndfc_value *option, const char *text)
{
    double number = 0;
    if (!literal_number(text, &number) ||
        (ndfc_get(option, "min") && number < ndfc_get_float(option, "min")) ||
        (ndfc_get(option, "max") && number > ndfc_get_float(option, "max")))
        return NULL;
    if (!ndfc_is(option, "type", "int"))
        return ndfc_float(number);
    if (number != trunc(number) || fabs(number) >= 0x1p63)
        return NULL;
    /* An id may have more digits than a double holds. */
    char *end = NULL;
    int64_t exact = strtoll(text, &end, 10);
    if (*end && fabs(number) > 0x1p53)
        return NULL;
    return ndfc_int(*end ? (int64_t)number : exact);
}

static bool is_free_text(const ndfc_value *option)
{
    return !ndfc_count(ndfc_get(option, "choices")) && !ndfc_get_bool(option, "word") &&
           !option_names_variable(ndfc_get_text(option, "name"));
}

static ndfc_value *read_text(const ndfc_value *option, const char *text)
{
    if (is_free_text(option))
        return ndfc_text(text);
    const ndfc_value *choices = ndfc_get(option, "choices");
    for (size_t i = 0; i < ndfc_count(choices); i++) {
        const char *choice = ndfc_as_text(ndfc_at(choices, i));
        size_t size = strlen(choice);
        if (!strncasecmp(text, choice, size) && literal_line_ends(text + size))
            return ndfc_text(choice);
    }
    size_t size = strcspn(text, " \t\r\n");
    bool one_word = !strpbrk(text, "\r\n") && literal_line_ends(text + size);
    return one_word && !ndfc_count(choices) ? ndfc_text_sized(text, size) : NULL;
}

static ndfc_value *read_list(const ndfc_value *option, const char *text)
{
    ndfc_value *texts = literal_split(text);
    ndfc_value *items = ndfc_list();
    for (size_t i = 0; items && i < ndfc_count(texts); i++) {
        const char *spelling = ndfc_as_text(ndfc_at(texts, i));
        ndfc_value *item = ndfc_get_bool(option, "numbers") ? read_number(option, spelling)
                                                            : read_text(option, spelling);
        if (item)
            ndfc_push_take(items, item);
        else
            ndfc_replace_take(&items, NULL);
    }
    ndfc_free(texts);
    return items;
}

ndfc_value *option_read(const ndfc_value *option, const char *text)
{
    bool boolean = false;
    if (ndfc_is(option, "type", "bool"))
        return literal_bool(text, &boolean) ? ndfc_bool(boolean) : NULL;
    if (ndfc_is(option, "type", "list"))
        return read_list(option, text);
    return ndfc_is(option, "type", "text") ? read_text(option, text) : read_number(option, text);
}

/* Sections */

static const ini_entry *entry_besides(const ndfc_value *option, const ini_section *section,
                                      const ini_entry *known)
{
    const ini_entry *entry = document_entry(section, ndfc_get_text(option, "name"));
    const ndfc_value *aliases = ndfc_get(option, "aliases");
    for (size_t i = 0; (!entry || entry == known) && i < ndfc_count(aliases); i++)
        entry = document_entry(section, ndfc_as_text(ndfc_at(aliases, i)));
    return entry == known ? NULL : entry;
}

const ini_entry *option_entry(const ndfc_value *option, const ini_section *section)
{
    return entry_besides(option, section, NULL);
}

ndfc_value *option_check(const ndfc_value *option, const ini_section *section,
                         const ini_entry *entry, ndfc_value *warnings, ndfc_error *error)
{
    const ini_entry *twin = entry_besides(option, section, entry);
    if (twin) {
        section_fail(section, twin, error, "%s is set twice, here and as %s on line %d; keep one",
                     twin->key, entry->key, entry->place.line);
        return NULL;
    }
    ndfc_value *value = option_read(option, entry->value.text);
    if (!value)
        refuse(option, section, entry, error);
    else if (entry->value.doubtful && is_free_text(option))
        section_warn(section, entry, warnings,
                     "what follows the ; or # in %s is kept as part of the value; put the value in "
                     "quotes to say where it ends",
                     entry->key);
    if (ndfc_get_bool(option, "secret"))
        secret_add(entry->value.text);
    return value;
}

static void warn_of_unknown_keys(const ndfc_value *options, const ini_section *section,
                                 ndfc_value *warnings)
{
    ndfc_value *names = ndfc_list();
    bool *known = ndfc_alloc(HASH_COUNT(section->entries) + 1);
    for (size_t i = 0; i < ndfc_count(options); i++) {
        const ini_entry *entry = option_entry(ndfc_at(options, i), section);
        ndfc_push(names, ndfc_get(ndfc_at(options, i), "name"));
        if (entry)
            known[entry->index] = true;
    }
    for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next)
        if (!known[entry->index] && ndfc_count(warnings) <= SECTION_MAX_WARNINGS)
            section_warn_unknown(section, entry, names, warnings);
    free(known);
    ndfc_free(names);
}

ndfc_value *options_check(const ndfc_value *options, const ini_section *section,
                          ndfc_value *warnings, ndfc_error *error)
{
    if (section && warnings)
        warn_of_unknown_keys(options, section, warnings);
    ndfc_value *values = ndfc_map();
    for (size_t i = 0; i < ndfc_count(options); i++) {
        const ndfc_value *option = ndfc_at(options, i);
        const ini_entry *entry = option_entry(option, section);
        ndfc_value *value = entry ? option_check(option, section, entry, warnings, error)
                                  : ndfc_share(ndfc_get(option, "default"));
        if (entry && !value) {
            ndfc_free(values);
            return NULL;
        }
        const char *name = ndfc_get_text(option, "name");
        ndfc_append_take(values, name, strlen(name), value);
    }
    return values;
}

/* Secrets */

bool option_names_variable(const char *key)
{
    size_t size = strlen(key);
    return size > 4 && !strcmp(key + size - 4, "_env");
}
