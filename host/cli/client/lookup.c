#include "cli/client/lookup.h"

#include <stdlib.h>

#include "base/nearest.h"
#include "base/paths.h"
#include "base/zone.h"
#include "chat/methods/report.h"
#include "cli/client/remote.h"
#include "config/config.h"

void lookup_use_zone(const cli_call *call)
{
    static bool is_done;
    if (is_done)
        return;
    is_done = true;
    char *file = paths_config_file(call->config_file);
    config *config = config_load(file, NULL, NULL, NULL);
    if (config)
        zone_use(config->bot.timezone);
    config_free(config);
    free(file);
}

ndfc_value *lookup_take(cli_call *call, const char *method, ndfc_value *params)
{
    lookup_use_zone(call);
    if (remote_control(call, NULL))
        return remote_ask_take(call, method, params);
    store *store = remote_store(call);
    ndfc_error error;
    ndfc_value *answer = store ? report_ask(store, method, params, &error) : NULL;
    if (store && !answer)
        cli_fail("%s", error.text);
    ndfc_free(params);
    return answer;
}

ndfc_value *lookup_filters(const cli_call *call)
{
    static const char *const names[] = {"state", "status", "plugin", "limit", "offset"};
    ndfc_value *params = ndfc_map();
    if (ndfc_has(call->flags, "stream"))
        ndfc_set(params, "stream_id", ndfc_get(call->flags, "stream"));
    for (size_t i = 0; i < NDFC_COUNT(names); i++)
        if (ndfc_has(call->flags, names[i]))
            ndfc_set(params, names[i], ndfc_get(call->flags, names[i]));
    return params;
}

static ndfc_value *search(cli_call *call, const char *part, int64_t offset)
{
    return lookup_take(call, "conversations",
                       NDFC_MAP({"search", ndfc_text(part)}, {"limit", ndfc_int(REMOTE_PAGE)},
                                {"offset", ndfc_int(offset)}));
}

static ndfc_value *stream_of(const ndfc_value *conversation)
{
    return ndfc_share(ndfc_get(conversation, "stream_id"));
}

/* Suggests `near` or, if that is NULL, a similar id among the latest conversations. */
static void report_unknown(cli_call *call, const char *stream, const char *near)
{
    ndfc_value *latest = near ? NULL : search(call, "", 0);
    ndfc_value *streams = ndfc_transform(ndfc_get(latest, "items"), stream_of);
    near = near ? near : nearest_name(stream, streams);
    if (near)
        cli_fail("there is no conversation \"%s\"; did you mean \"%s\"?", stream, near);
    else
        cli_fail("there is no conversation \"%s\"; `ndfc-host conversations` lists them", stream);
    ndfc_free(streams);
    ndfc_free(latest);
}

static ndfc_value *find(cli_call *call, const char *stream, bool takes_part)
{
    int64_t total = 1;
    for (int64_t offset = 0; offset < total; offset += REMOTE_PAGE) {
        ndfc_value *page = search(call, stream, offset);
        if (!page)
            return NULL;
        total = ndfc_get_int(page, "total");
        const ndfc_value *items = ndfc_get(page, "items");
        ndfc_value *found =
            ndfc_share(total == 1 ? ndfc_at(items, 0) : ndfc_find(items, "stream_id", stream));
        ndfc_free(page);
        if (found && (takes_part || ndfc_is(found, "stream_id", stream)))
            return found;
        if (found) {
            report_unknown(call, stream, ndfc_get_text(found, "stream_id"));
            ndfc_free(found);
            return NULL;
        }
    }
    if (total > 1 && takes_part)
        cli_fail("\"%s\" is part of several stream ids; `ndfc-host conversations` lists them",
                 stream);
    else
        report_unknown(call, stream, NULL);
    return NULL;
}

ndfc_value *lookup_conversation(cli_call *call, const char *stream)
{
    return find(call, stream, true);
}

bool lookup_check_stream(cli_call *call, const ndfc_value *stream)
{
    if (!stream)
        return true;
    ndfc_value *found = find(call, ndfc_as_text(stream), false);
    bool exists = found != NULL;
    ndfc_free(found);
    return exists;
}
