/* ndfc-host drafts */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/client/lookup.h"
#include "cli/client/remote.h"
#include "cli/input.h"
#include "cli/output/content.h"
#include "cli/output/display.h"
#include "cli/replies/unsent.h"

enum {
    INDENT = 4
};

/* Prints the whole text, which a table would truncate, so that it can be read before it is
 * approved. */
static void print_draft(const ndfc_value *draft)
{
    display_print(stdout, STYLE_STRONG, "%-*" PRId64 " ", INDENT - 1, ndfc_get_int(draft, "id"));
    display_print(stdout, STYLE_FAINT, "%s, %s\n", ndfc_get_text(draft, "stream_id"),
                  display_time(ndfc_get_float(draft, "time")).text);
    display_said(STYLE_FAINT, INDENT, ndfc_get(draft, "trigger"));
    ndfc_value *reply = NDFC_MAP({"sender_name", ndfc_text(ndfc_get_text(draft, "persona"))},
                                 {"text", ndfc_text_take(content_words(draft))});
    display_said(STYLE_BOT, INDENT, reply);
    ndfc_free(reply);
    const ndfc_value *parts = ndfc_get(draft, "part_texts");
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        ndfc_value *part = NDFC_MAP({"sender_name", ndfc_textf("part %zu", i + 1)},
                                    {"text", ndfc_share(ndfc_at(parts, i))});
        display_said(STYLE_FAINT, INDENT, part);
        ndfc_free(part);
    }
    putchar('\n');
}

static cli_exit list(cli_call *call)
{
    if (!lookup_check_stream(call, ndfc_get(call->flags, "stream")))
        return CLI_FAILED;
    ndfc_value *drafts = unsent_list(call, unsent_drafts, ndfc_get_text(call->flags, "stream"));
    size_t count = ndfc_count(drafts);
    for (size_t i = 0; i < count && !call->json; i++)
        print_draft(ndfc_at(drafts, i));
    if (count == 0)
        return cli_done_take(call, drafts, "No drafts.");
    return cli_done_take(call, drafts, "%s. Decide with `ndfc-host drafts approve|reject|edit ID`.",
                         display_count((int64_t)count, "draft", "drafts").text);
}

static char *new_text(const cli_call *call, const ndfc_value *draft, ndfc_error *error)
{
    const char *given = cli_argument(call, 1);
    if (!given && isatty(STDIN_FILENO))
        return input_edit(ndfc_get_text(draft, "text"), error);
    return given && strcmp(given, "-") != 0 ? ndfc_text_trim(given) : input_text("-", error);
}

static cli_exit save(cli_call *call, const ndfc_value *draft, const char *text)
{
    int64_t id = ndfc_get_int(draft, "id");
    if (!*text && !ndfc_count(ndfc_get(draft, "attachments")))
        return cli_fail("the new text is empty, so the draft stays as it was");
    ndfc_value *params = NDFC_MAP({"id", ndfc_int(id)}, {"text", ndfc_text(text)},
                                  {"if_text", ndfc_text(ndfc_get_text(draft, "text"))});
    ndfc_value *answer = remote_ask_take(call, "edit_draft", params);
    if (!answer || !ndfc_get_bool(call->flags, "approve"))
        return cli_done_take(call, answer, "Changed draft %" PRId64 ".", id);
    ndfc_free(answer);
    answer = remote_ask_take(
        call, "approve",
        NDFC_MAP({"ids", NDFC_LIST(ndfc_int(id))}, {"if_texts", NDFC_LIST(ndfc_text(text))}));
    return cli_done_take(call, answer, "Changed and approved draft %" PRId64 ".", id);
}

static cli_exit edit(cli_call *call)
{
    ndfc_value *draft = NULL;
    cli_exit status = unsent_find(call, unsent_drafts, 0, &draft);
    if (status != CLI_OK)
        return status;
    ndfc_error error;
    char *text = new_text(call, draft, &error);
    status = text ? save(call, draft, text) : cli_fail("%s", error.text);
    if (status != CLI_OK && text && *text && !cli_argument(call, 1))
        display_print(stderr, STYLE_PLAIN, "Your text was:\n%s\n", text);
    free(text);
    ndfc_free(draft);
    return status;
}

static cli_exit approve(cli_call *call)
{
    return unsent_decide(
        call, &(unsent_decision){unsent_drafts, "approve", "Approved", "draft", "drafts"});
}

static cli_exit reject(cli_call *call)
{
    return unsent_decide(
        call, &(unsent_decision){unsent_drafts, "reject", "Rejected", "draft", "drafts"});
}

static const cli_flag list_flags[] = {
    {"stream", CLI_TEXT, "STREAM", "Only this conversation's"},
    {0},
};

static const cli_flag edit_flags[] = {
    {"approve", CLI_SWITCH, NULL, "And send it"},
    {0},
};

const cli_command cli_drafts = {
    .name = "drafts",
    .summary = "List the replies that wait for approval",
    .flags = list_flags,
    .json = true,
    .run = list,
};

const cli_command cli_drafts_edit = {
    .name = "drafts edit",
    .arguments = "ID [TEXT]",
    .summary = "Change a draft's text",
    .details = "With no TEXT it reads standard input, or on a terminal opens $VISUAL or $EDITOR.",
    .least = 1,
    .most = 2,
    .flags = edit_flags,
    .json = true,
    .run = edit,
};

const cli_command cli_drafts_approve = {
    .name = "drafts approve",
    .arguments = "ID... | --all",
    .summary = "Send drafts",
    .most = CLI_ANY,
    .flags = unsent_choice_flags,
    .json = true,
    .run = approve,
};

const cli_command cli_drafts_reject = {
    .name = "drafts reject",
    .arguments = "ID... | --all",
    .summary = "Throw drafts away",
    .most = CLI_ANY,
    .flags = unsent_choice_flags,
    .json = true,
    .run = reject,
};
