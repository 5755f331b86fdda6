/* What [bot] says of the bot's owners and its time zone. */
#include "base/zone.h"
#include "config/source.h"
#include "proto/prefix.h"

static bool check_owners(const config *config, const ini_section *section, ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(config->bot.owners); i++) {
        const char *owner = ndfc_as_text(ndfc_at(config->bot.owners, i));
        const char *colon = strchr(owner, ':');
        if (!colon || colon == owner || !colon[1] || strpbrk(owner, " \t"))
            return section_fail(section, document_entry(section, "owners"), error,
                                "[bot] owners must be a comma-separated list, each a platform and "
                                "an id as in telegram:12345, not \"%s\"",
                                owner);
    }
    return true;
}

static bool find_zone(config *config, const ini_section *section, ndfc_error *error)
{
    if (!*config->bot.timezone)
        return true;
    ndfc_error cause;
    char *name = zone_find(config->bot.timezone, &cause);
    if (!name)
        return section_fail(section, document_entry(section, "timezone"), error,
                            "[bot] timezone must be the name of a time zone, not \"%s\"; %s",
                            config->bot.timezone, cause.text);
    config->bot.timezone = ndfc_as_text(source_keep_take(config, ndfc_text_take(name)));
    return true;
}

bool bot_check(config *config, ndfc_error *error)
{
    const ini_section *section = document_section(config->source->document, "bot");
    return check_owners(config, section, error) && find_zone(config, section, error);
}

ndfc_value *bot_describe(const config *config)
{
    const char *zone = config->bot.timezone;
    return NDFC_MAP(
        {"name", ndfc_text(config->bot.name)}, {"aliases", ndfc_share(config->bot.aliases)},
        {"language", ndfc_text(config->bot.language)}, {"owners", ndfc_share(config->bot.owners)},
        {"timezone", *zone ? ndfc_text(zone) : ndfc_text_take(zone_of_system())},
        {"command_prefix", ndfc_text(config->bot.command_prefix)});
}

ndfc_value *config_implied_plugins(const config *config)
{
    return ndfc_count(config->bot.owners) ? NDFC_LIST(ndfc_text("alerts")) : ndfc_list();
}

bool config_is_owner(const config *config, const char *platform, const char *sender_id)
{
    for (size_t i = 0; i < ndfc_count(config->bot.owners); i++) {
        const char *owner = ndfc_as_text(ndfc_at(config->bot.owners, i));
        const char *id = after_prefix(after_prefix_in_any_case(owner, platform), ":");
        if (id && !strcmp(id, sender_id))
            return true;
    }
    return false;
}
