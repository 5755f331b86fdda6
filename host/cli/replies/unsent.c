#include "cli/replies/unsent.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "cli/client/lookup.h"
#include "cli/client/pages.h"
#include "cli/client/remote.h"
#include "cli/flags.h"
#include "cli/output/display.h"

const char *const unsent_drafts[] = {"draft", NULL};
const char *const unsent_stuck[] = {"unknown", "failed", "expired", NULL};
const char *const unsent_outbox[] = {"queued", "sending", "unknown", "failed", "expired", NULL};

const cli_flag unsent_choice_flags[] = {
    {"all", CLI_SWITCH, NULL, "Every one, in place of IDs"},
    {"stream", CLI_TEXT, "STREAM", "With --all: only this conversation's"},
    {0},
};

static bool add_pages(cli_call *call, const char *state, const char *stream, ndfc_value *replies)
{
    ndfc_value *params = NDFC_MAP({"state", ndfc_text(state)});
    if (*stream)
        ndfc_set_take(params, "stream_id", ndfc_text(stream));
    ndfc_value *rows = pages_latest_take(call, "replies", params, INT64_MAX);
    bool is_read = rows != NULL;
    for (size_t i = 0; i < ndfc_count(rows); i++)
        ndfc_push(replies, ndfc_at(rows, i));
    ndfc_free(rows);
    return is_read;
}

static int oldest_first(const ndfc_value *left, const ndfc_value *right)
{
    int64_t left_id = ndfc_get_int(left, "id");
    int64_t right_id = ndfc_get_int(right, "id");
    return (left_id > right_id) - (left_id < right_id);
}

ndfc_value *unsent_list(cli_call *call, const char *const *states, const char *stream)
{
    ndfc_value *replies = ndfc_list();
    while (*states && add_pages(call, *states, stream, replies))
        states++;
    ndfc_value *sorted = *states ? NULL : sorted_take(ndfc_share(replies), oldest_first);
    ndfc_free(replies);
    return sorted;
}

cli_exit unsent_read_id(const cli_call *call, size_t index, int64_t *id)
{
    const char *word = cli_argument(call, index);
    if (!flags_number(word, id) || *id == INT64_MAX)
        return cli_misuse(call, "an ID is a number from the listing, not \"%s\"", word);
    return CLI_OK;
}

cli_exit unsent_find(cli_call *call, const char *const *states, size_t index, ndfc_value **reply)
{
    const char *word = cli_argument(call, index);
    int64_t id = 0;
    if (unsent_read_id(call, index, &id) != CLI_OK)
        return CLI_MISUSED;
    ndfc_value *params = NDFC_MAP({"before", ndfc_int(id + 1)}, {"limit", ndfc_int(1)});
    ndfc_value *page = remote_ask_take(call, "replies", params);
    if (!page)
        return CLI_FAILED;

    const ndfc_value *found = ndfc_at(page, 0);
    while (*states && !ndfc_is(found, "state", *states))
        states++;
    cli_exit status = CLI_OK;
    if (!found || ndfc_get_int(found, "id") != id)
        status = cli_fail("there is no reply %s", word);
    else if (!*states)
        status = cli_fail("`%s` does not apply to reply %s, whose state is \"%s\"",
                          call->command->name, word, ndfc_get_text(found, "state"));
    else
        *reply = ndfc_share(found);
    ndfc_free(page);
    return status;
}

cli_exit unsent_check_choice(cli_call *call)
{
    bool all = ndfc_get_bool(call->flags, "all");
    if (all == (ndfc_count(call->arguments) > 0))
        return cli_misuse(call, "%s takes either IDs or --all", call->command->name);
    if (!all && ndfc_has(call->flags, "stream"))
        return cli_misuse(call, "--stream goes with --all");
    return lookup_check_stream(call, ndfc_get(call->flags, "stream")) ? CLI_OK : CLI_FAILED;
}

static cli_exit choose(cli_call *call, const char *const *states, ndfc_value **replies)
{
    cli_exit status = unsent_check_choice(call);
    if (status != CLI_OK)
        return status;
    if (ndfc_get_bool(call->flags, "all")) {
        *replies = unsent_list(call, states, ndfc_get_text(call->flags, "stream"));
        return *replies ? CLI_OK : CLI_FAILED;
    }

    *replies = ndfc_map(); /* so that an id given twice counts once */
    for (size_t i = 0; cli_argument(call, i); i++) {
        ndfc_value *reply = NULL;
        status = unsent_find(call, states, i, &reply);
        if (status != CLI_OK)
            return status;
        ndfc_set_take(*replies, cli_argument(call, i), reply);
    }
    return CLI_OK;
}

cli_exit unsent_decide(cli_call *call, const unsent_decision *decision)
{
    ndfc_value *replies = NULL;
    cli_exit status = choose(call, decision->states, &replies);
    if (status == CLI_OK) {
        ndfc_value *ids = ndfc_list();
        for (size_t i = 0; i < ndfc_count(replies); i++)
            ndfc_push(ids, ndfc_get(ndfc_at(replies, i), "id"));
        ndfc_value *answer = remote_ask_take(call, decision->method, NDFC_MAP({"ids", ids}));
        display_word count =
            display_count(ndfc_get_int(answer, "count"), decision->one, decision->many);
        status = cli_done_take(call, answer, "%s %s.", decision->done, count.text);
    }
    ndfc_free(replies);
    return status;
}
