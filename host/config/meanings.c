/* Warns where a plugin's setting, going by what it `means`, does not agree with the models. */
#include "config/source.h"

static void check_task(const config *config, const char *setting, const ndfc_value *value,
                       ndfc_value *warnings)
{
    if (ndfc_size(value) && !config_model(config, ndfc_as_text(value)))
        ndfc_push_take(warnings, ndfc_textf("%s names [model.%s], which the config does not have",
                                            setting, ndfc_as_text(value)));
}

static void check_prices(const config *config, const char *setting, ndfc_value *warnings)
{
    for (size_t i = 0; i < config->model_count; i++)
        if (!model_config_has_price(&config->models[i]))
            ndfc_push_take(warnings,
                           ndfc_textf("%s is a sum of money, but [model.%s] has no price, so its "
                                      "calls count as nothing; set price_in and price_out there",
                                      setting, config->models[i].task));
}

void meanings_check(const config *config, const ndfc_value *manifest, const ndfc_value *init,
                    ndfc_value *warnings)
{
    const ndfc_value *options = ndfc_get(manifest, "options");
    bool has_checked_prices = false;
    for (size_t i = 0; i < ndfc_count(options); i++) {
        const ndfc_value *option = ndfc_at(options, i);
        if (!ndfc_get(option, "means"))
            continue;
        const char *key = ndfc_get_text(option, "name");
        char *setting = ndfc_format("%s's %s", ndfc_get_text(manifest, "name"), key);
        const ndfc_value *in_chats = ndfc_get(ndfc_get(init, "chat_values"), key);
        for (size_t j = 0; j <= ndfc_count(in_chats); j++) {
            const ndfc_value *value =
                j ? ndfc_at(in_chats, j - 1) : ndfc_get(ndfc_get(init, "config"), key);
            if (ndfc_is(option, "means", "task")) {
                check_task(config, setting, value, warnings);
            } else if (ndfc_as_float(value) > 0 && !has_checked_prices) {
                check_prices(config, setting, warnings);
                has_checked_prices = true;
            }
        }
        free(setting);
    }
}
