/* ndfc-host erase */
#include <stdlib.h>
#include <string.h>

#include "base/paths.h"
#include "cli/client/remote.h"
#include "cli/input.h"
#include "cli/output/display.h"
#include "daemon/erase.h"
#include "store/erasure.h"

static const struct {
    const char *key;
    const char *one;
    const char *many;
} kinds[] = {
    {"messages", "message", "messages"},
    {"answers", "answer to them", "answers to them"},
    {"files", "file", "files"},
    {"quotes", "quote or mention", "quotes and mentions"},
    {"replies", "entry of the outbox", "entries of the outbox"},
    {"states", "plugin's state", "plugins' states"},
    {"jobs", "job", "jobs"},
    {"notes", "note", "notes"},
    {"traces", "turn's details", "turns' details"},
};

/* NULL if there is nothing. */
static char *list_counts(const ndfc_value *counts)
{
    ndfc_buffer list = {0};
    for (size_t i = 0; i < NDFC_COUNT(kinds); i++) {
        int64_t count = ndfc_get_int(counts, kinds[i].key);
        if (count)
            ndfc_buffer_join(&list, ", ", display_count(count, kinds[i].one, kinds[i].many).text);
    }
    int64_t conversations = ndfc_get_int(counts, "conversations");
    if (list.size && conversations)
        ndfc_buffer_printf(&list, ", in %s",
                           display_count(conversations, "conversation", "conversations").text);
    return list.data;
}

static cli_exit report_take(const cli_call *call, ndfc_value *counts, const char *lead)
{
    char *list = list_counts(counts);
    cli_exit status =
        list ? cli_done_take(call, counts, "%s %s.", lead, list)
             : cli_done_take(call, counts,
                             "Nothing is stored of %s. `ndfc-host messages STREAM` shows the ids "
                             "of senders.",
                             cli_argument(call, 0));
    free(list);
    return status;
}

static cli_exit preview(cli_call *call, store *store, const char *platform, const char *sender)
{
    ndfc_value *counts = erasure_preview(store, platform, sender);
    if (store_is_spoiled(store)) {
        ndfc_free(counts);
        return cli_fail("%s", store_error(store));
    }
    report_take(
        call, counts,
        "This would erase, with their files, the turns' details and whatever else names them:");
    return cli_misuse(call, "nothing was erased. Add --yes to do it; it cannot be undone");
}

static ndfc_value *erase_alone(const cli_call *call, const ndfc_value *params)
{
    config *config = input_config(NULL);
    char *folder = paths_state_dir(call->state_dir);
    ndfc_error error;
    log_set_level(LOG_LEVEL_WARNING);
    ndfc_value *counts = config ? erase_without_host(folder, config, params, &error) : NULL;
    if (config && !counts)
        cli_fail("%s", error.text);
    free(folder);
    config_free(config);
    return counts;
}

static cli_exit erase(cli_call *call, const char *platform, const char *sender)
{
    ndfc_value *params =
        NDFC_MAP({"platform", ndfc_text(platform)}, {"sender_id", ndfc_text(sender)});
    ndfc_value *counts = remote_control(call, NULL)
                             ? remote_ask_take(call, "erase", ndfc_share(params))
                             : erase_alone(call, params);
    ndfc_free(params);
    return report_take(call, counts, "Erased");
}

static cli_exit run(cli_call *call)
{
    const char *person = cli_argument(call, 0);
    const char *colon = strchr(person, ':');
    if (!colon || colon == person || !colon[1])
        return cli_misuse(call, "\"%s\" is not PLATFORM:SENDER, such as telegram:12345", person);
    store *store = remote_store(call);
    if (!store)
        return CLI_FAILED;
    char *platform = ndfc_format("%.*s", (int)(colon - person), person);
    cli_exit status = ndfc_get_bool(call->flags, "yes") ? erase(call, platform, colon + 1)
                                                        : preview(call, store, platform, colon + 1);
    free(platform);
    return status;
}

const cli_command cli_erase = {
    .name = "erase",
    .arguments = "PLATFORM:SENDER",
    .summary = "Remove a person's words, files, state and jobs for good",
    .details =
        "PLATFORM is the start of a stream id, and SENDER the id that `messages` lists. The host\n"
        "need not run. Without --yes it says what would go. It cannot reach backups, the model's\n"
        "provider or the platform.",
    .least = 1,
    .most = 1,
    .flags = (const cli_flag[]){{"yes", CLI_SWITCH, NULL, "Really erase"}, {0}},
    .json = true,
    .run = run,
};
