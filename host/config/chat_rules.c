#include "config/chat_rules.h"

#include "base/sorted.h"

/* A heading may stand twice, so the order of the sections is not that of their lines. */
static int by_line(const ndfc_value *left, const ndfc_value *right)
{
    return (int)(ndfc_get_int(left, "line") - ndfc_get_int(right, "line"));
}

/* Only the usual mistake is looked for: a catch-all such as [chat.*] below its exceptions. */
static void warn_of_overridden(const config *config, const ndfc_value *rules, size_t place,
                               ndfc_value *warnings)
{
    const ndfc_value *later = ndfc_at(rules, place);
    const char *pattern = ndfc_get_text(later, "pattern");
    size_t stem = strcspn(pattern, "*?[\\");
    for (size_t i = 0; !strcmp(pattern + stem, "*") && i < place; i++) {
        const ndfc_value *rule = ndfc_at(rules, i);
        if (ndfc_is(rule, "key", ndfc_get_text(later, "key")) &&
            !strncasecmp(ndfc_get_text(rule, "pattern"), pattern, stem))
            section_warn(NULL, NULL, warnings,
                         "%s:%d: this %s has no effect, since [chat.%s] sets it further down, on "
                         "line %d; put the wider section first",
                         config->source->document->file, (int)ndfc_get_int(rule, "line"),
                         ndfc_get_text(rule, "key"), pattern, (int)ndfc_get_int(later, "line"));
    }
}

ndfc_value *rules_finish_take(const config *config, ndfc_value *rules, ndfc_value *warnings)
{
    ndfc_value *sorted = sorted_take(rules, by_line);
    for (size_t i = 0; warnings && i < ndfc_count(sorted); i++)
        warn_of_overridden(config, sorted, i, warnings);
    return sorted;
}

bool rules_add(ndfc_value *rules, const ini_section *section, const ndfc_value *options,
               size_t prefix, ndfc_value *warnings, ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(options); i++) {
        const ndfc_value *option = ndfc_at(options, i);
        const ini_entry *entry = option_entry(option, section);
        if (!entry)
            continue;
        ndfc_value *value = option_check(option, section, entry, warnings, error);
        if (!value)
            return false;
        ndfc_push_take(rules, NDFC_MAP({"pattern", ndfc_text(document_name_below(section, "chat"))},
                                       {"key", ndfc_text(ndfc_get_text(option, "name") + prefix)},
                                       {"value", value}, {"line", ndfc_int(entry->place.line)}));
    }
    return true;
}

bool rules_cover(const ini_section *section, const ini_entry *entry, const ndfc_value *options)
{
    for (size_t i = 0; i < ndfc_count(options); i++)
        if (option_entry(ndfc_at(options, i), section) == entry)
            return true;
    return false;
}

static ndfc_value *name_of(const ndfc_value *named)
{
    return ndfc_share(ndfc_get(named, "name"));
}

ndfc_value *rules_names(const ndfc_value *named)
{
    return ndfc_transform(named, name_of);
}
