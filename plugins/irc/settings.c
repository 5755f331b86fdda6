#include "plugins/irc/settings.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/irc/names.h"
#include "plugins/kit/options.h"

enum {
    PLAIN_PORT = 6667,
    TLS_PORT = 6697,
};

void irc_settings_declare(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"server", ndfc_text(""), "The server's host name or address."},
        {"port", ndfc_int(0), "0 means 6697, or 6667 without TLS.", 0, 65535},
        {"tls", ndfc_bool(true), "Encrypt, and check the server's certificate and name."},
        {"ca_file", ndfc_text(""), "A PEM file of certificates to trust instead of the system's."},
        {"password_env", ndfc_text(""), "The environment variable that holds the server password."},
        {"nick", ndfc_text(""), "The nickname. Default: the bot's name."},
        {"channels", ndfc_list(), "Channels to join. A key follows its channel after a space."},
        {"send_interval_ms", ndfc_int(2000), "The time between lines. 0 for none.", 0, 10000},
        {"send_burst", ndfc_int(4), "Lines that may go at once before that time applies.", 1, 1000},
        {"timeout_ms", ndfc_int(30000), "A server that owes an answer for this long is redialled.",
         100, 30000},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

static bool read_channel(ndfc_value *channels, const char *entry, ndfc_error *error)
{
    int size = (int)strcspn(entry, " ");
    const char *key = entry + size + strspn(entry + size, " ");
    char *name = ndfc_format("%s%.*s", strchr("#&+!", *entry) ? "" : "#", size, entry);
    bool is_good = irc_is_channel(name) && *key != '#' && !strchr(key, ' ');
    if (is_good)
        ndfc_set_take(channels, name, ndfc_text(key));
    else
        ndfc_fail(error, "channels: cannot read the entry %s; put commas between channels", name);
    free(name);
    return is_good;
}

static bool read_endpoint(irc_endpoint *endpoint, const ndfc_value *config, ndfc_error *error)
{
    bool uses_tls = ndfc_get_bool(config, "tls");
    endpoint->host = ndfc_get_text(config, "server");
    endpoint->port = (int)ndfc_get_int(config, "port");
    if (endpoint->port == 0)
        endpoint->port = uses_tls ? TLS_PORT : PLAIN_PORT;

    const char *colon = strchr(endpoint->host, ':');
    if (!*endpoint->host)
        return ndfc_fail(error, "set server in [plugin.irc]");
    if (strpbrk(endpoint->host, "/[ ") || (colon && !strchr(colon + 1, ':')))
        return ndfc_fail(error, "server is a bare host name or address; port has its own key");
    if (uses_tls)
        endpoint->trust = tls_trust_new(ndfc_get_text(config, "ca_file"), error);
    return !uses_tls || endpoint->trust;
}

bool irc_settings_read(irc_settings *settings, const ndfc_plugin *plugin, ndfc_error *error)
{
    const ndfc_value *config = ndfc_config(plugin);
    *settings = (irc_settings){
        .password = ndfc_secret(plugin, "password"),
        .nick = ndfc_get_text(config, "nick"),
        .real_name = ndfc_get_text(ndfc_get(ndfc_setup(plugin), "bot"), "name"),
        .channels = ndfc_map(),
        .rate = {ndfc_get_int(config, "send_interval_ms"), ndfc_get_int(config, "send_burst")},
        .timeout_ms = ndfc_get_int(config, "timeout_ms"),
    };
    if (!*settings->nick)
        settings->nick = settings->real_name;
    if (!irc_is_nick(settings->nick))
        return ndfc_fail(error, "\"%s\" cannot be a nickname; set nick in [plugin.irc]",
                         settings->nick);
    if (*ndfc_get_text(config, "password_env") && !*settings->password)
        return ndfc_fail(error, "the variable that password_env names is empty or not set");

    const ndfc_value *channels = ndfc_get(config, "channels");
    for (size_t i = 0; i < ndfc_count(channels); i++)
        if (!read_channel(settings->channels, ndfc_as_text(ndfc_at(channels, i)), error))
            return false;
    return read_endpoint(&settings->endpoint, config, error);
}

void irc_settings_clear(irc_settings *settings)
{
    tls_trust_free(settings->endpoint.trust);
    ndfc_free(settings->channels);
    *settings = (irc_settings){0};
}
