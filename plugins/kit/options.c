#include "plugins/kit/options.h"

#include <stdlib.h>
#include <time.h>

#include <math.h>

void kit_options_declare_take(ndfc_plugin *plugin, const kit_option *options, size_t count)
{
    for (const kit_option *row = options; row < options + count; row++) {
        ndfc_value *option = ndfc_option_take(plugin, row->name, row->fallback, row->help);
        if (row->least < row->greatest)
            ndfc_option_range(option, row->least, row->greatest);
        if (isinf(row->greatest))
            ndfc_unset(option, "max");
        if (row->alias)
            ndfc_set_take(option, "aliases", NDFC_LIST(ndfc_text(row->alias)));
        if (row->choices)
            ndfc_set_take(option, "choices", row->choices);
        if (row->by_chat)
            ndfc_by_chat(option);
        if (row->means)
            ndfc_set_take(option, "means", ndfc_text(row->means));
    }
}

bool kit_is_dry(const ndfc_plugin *plugin)
{
    return ndfc_get_bool(ndfc_setup(plugin), "dry");
}

void kit_use_time_zone(const ndfc_plugin *plugin)
{
    const char *zone = ndfc_get_text(ndfc_get(ndfc_setup(plugin), "bot"), "timezone");
    if (*zone)
        setenv("TZ", zone, 1);
    tzset();
}
