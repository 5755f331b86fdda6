/* ndfc-host notes: the lasting facts that are kept for a conversation. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/client/lookup.h"
#include "cli/client/pages.h"
#include "cli/client/remote.h"
#include "cli/input.h"
#include "cli/output/table.h"

static ndfc_value *note_row(const ndfc_value *note)
{
    return NDFC_LIST(table_field(note, "stream_id"), table_field(note, "name"),
                     table_time(note, "time"), table_field(note, "sender_id"),
                     table_field(note, "text"));
}

static const table note_table = {
    (const char *const[]){"STREAM", "NOTE", "TIME", "FROM", "TEXT", NULL},
    note_row,
    "No notes.",
};

static ndfc_value *notes_of(cli_call *call, const ndfc_value *stream)
{
    return pages_documents_take(call, NDFC_MAP({"stream_id", ndfc_share(stream)}));
}

static cli_exit list(cli_call *call)
{
    const ndfc_value *stream = ndfc_get(call->flags, "stream");
    if (!lookup_check_stream(call, stream))
        return CLI_FAILED;
    return table_show_take(call, &note_table, notes_of(call, stream));
}

/* The text of the note that the call names. NULL is a failure that has been reported. */
static char *stored_text(cli_call *call)
{
    const ndfc_value *stream = ndfc_at(call->arguments, 0);
    ndfc_value *parts = lookup_check_stream(call, stream) ? notes_of(call, stream) : NULL;
    ndfc_buffer text = {0};
    for (size_t i = 0; i < ndfc_count(parts); i++)
        if (ndfc_is(ndfc_at(parts, i), "name", cli_argument(call, 1)))
            ndfc_buffer_join(&text, "\n", ndfc_get_text(ndfc_at(parts, i), "text"));
    if (parts && !text.data)
        cli_fail("%s has no note \"%s\"; `ndfc-host notes` lists them", cli_argument(call, 0),
                 cli_argument(call, 1));
    ndfc_free(parts);
    return text.data;
}

/* With no `name` it makes a new note, and with no `text` it deletes one. */
static cli_exit save(cli_call *call, const char *name, const char *text, const char *done)
{
    ndfc_value *answer =
        remote_ask_take(call, "save_document",
                        NDFC_MAP({"stream_id", ndfc_text(cli_argument(call, 0))},
                                 {"name", name ? ndfc_text(name) : NULL},
                                 {"parts", text ? NDFC_LIST(ndfc_text(text)) : NULL}));
    cli_exit status =
        cli_done_take(call, ndfc_share(answer), "%s note %s.", done, ndfc_get_text(answer, "name"));
    ndfc_free(answer);
    return status;
}

static cli_exit write_note(cli_call *call, const char *name, const char *old_text)
{
    const char *given = cli_argument(call, name ? 2 : 1);
    ndfc_error error;
    char *text = NULL;
    if (!given && isatty(STDIN_FILENO))
        text = input_edit(old_text, &error);
    else if (given && strcmp(given, "-") != 0)
        text = input_clean(given, strlen(given), &error);
    else
        text = input_text("-", &error);
    cli_exit status =
        text && *text
            ? save(call, name, text, name ? "Changed" : "Added")
            : cli_fail("%s", text ? "the text is empty, so nothing was saved" : error.text);
    free(text);
    return status;
}

static cli_exit add(cli_call *call)
{
    return lookup_check_stream(call, ndfc_at(call->arguments, 0)) ? write_note(call, NULL, "")
                                                                  : CLI_FAILED;
}

static cli_exit edit(cli_call *call)
{
    char *text = stored_text(call);
    cli_exit status = text ? write_note(call, cli_argument(call, 1), text) : CLI_FAILED;
    free(text);
    return status;
}

static cli_exit delete_note(cli_call *call)
{
    char *text = stored_text(call);
    cli_exit status = text ? save(call, cli_argument(call, 1), NULL, "Deleted") : CLI_FAILED;
    free(text);
    return status;
}

static const char without_text[] =
    "With no TEXT it reads standard input, or on a terminal opens $VISUAL or $EDITOR.";

const cli_command cli_notes = {
    .name = "notes",
    .summary = "List the lasting facts that the bot has noted",
    .details = "The oldest comes first, and the host need not run.",
    .flags = (const cli_flag[]){{"stream", CLI_TEXT, "STREAM", "Only this conversation's"}, {0}},
    .json = true,
    .run = list,
};

const cli_command cli_notes_add = {
    .name = "notes add",
    .arguments = "STREAM [TEXT]",
    .summary = "Note a fact for a conversation",
    .details = without_text,
    .least = 1,
    .most = 2,
    .json = true,
    .run = add,
};

const cli_command cli_notes_edit = {
    .name = "notes edit",
    .arguments = "STREAM NOTE [TEXT]",
    .summary = "Change a note's text",
    .details = without_text,
    .least = 2,
    .most = 3,
    .json = true,
    .run = edit,
};

const cli_command cli_notes_delete = {
    .name = "notes delete",
    .arguments = "STREAM NOTE",
    .summary = "Delete a note",
    .least = 2,
    .most = 2,
    .json = true,
    .run = delete_note,
};
