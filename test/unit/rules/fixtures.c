#include "fixtures.h"

#include <stdlib.h>
#include <string.h>

#include "config/config.h"

static ndfc_value *everything;

const ndfc_value *kept(ndfc_value *value)
{
    if (!everything)
        everything = ndfc_list();
    ndfc_push_take(everything, value);
    return value;
}

const char *kept_text(char *text)
{
    return ndfc_as_text(kept(ndfc_text_take(text)));
}

const ndfc_value *json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    ndfc_value *value = ndfc_json(text);
    cr_assert_not_null(value, "not JSON: %s", text);
    free(text);
    return kept(value);
}

const char *as_json(const ndfc_value *value)
{
    return kept_text(ndfc_json_write(value, NDFC_JSON_COMPACT));
}

const ndfc_value *message_saying(const char *text)
{
    return kept(NDFC_MAP({"id", ndfc_text("m1")}, {"sender_id", ndfc_text("ada")},
                         {"text", ndfc_text(text)}));
}

const ndfc_value *setup_of(const char *plugin, const char *language)
{
    const char *text =
        kept_text(ndfc_format("[bot]\nname = Mia\naliases = 小回\nlanguage = %s\n", language));
    ndfc_error error = {""};
    config *config = config_parse(text, "", CONF_DIR, NULL, &error);
    cr_assert_not_null(config, "%s", error.text);
    ndfc_value *setup = config_for_plugin(config, json("{'name': '%s'}", plugin), NULL, &error);
    config_free(config);
    cr_assert_not_null(setup, "%s", error.text);
    return kept(setup);
}
