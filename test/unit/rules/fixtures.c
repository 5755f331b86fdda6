#include "fixtures.h"

#include "config/config.h"

const ndfc_value *message_saying(const char *text)
{
    return keep(NDFC_MAP({"id", ndfc_text("m1")}, {"sender_id", ndfc_text("ada")},
                         {"text", ndfc_text(text)}));
}

const ndfc_value *setup_of(const char *plugin, const char *language)
{
    const char *text =
        keep_text(ndfc_format("[bot]\nname = Mia\naliases = 小回\nlanguage = %s\n", language));
    ndfc_error error = {""};
    config *config = config_parse(text, "", SOURCE_DIR "/conf", NULL, &error);
    cr_assert_not_null(config, "%s", error.text);
    ndfc_value *setup = config_for_plugin(config, jsonf("{'name': '%s'}", plugin), NULL, &error);
    config_free(config);
    cr_assert_not_null(setup, "%s", error.text);
    return keep(setup);
}
