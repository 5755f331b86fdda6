/* ndfc-host export */
#include "store/export.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "cli/client/lookup.h"
#include "cli/client/remote.h"
#include "proto/fields.h"
#include "store/documents.h"
#include "store/listings.h"
#include "store/messages.h"
#include "store/values.h"

/* A copy of a message or a quote, with `data` beside each `ref` whose file is still stored. */
static ndfc_value *with_files(store *store, const ndfc_value *holder)
{
    static const char *const keys[] = {FIELD_IMAGES, FIELD_ATTACHMENTS};
    ndfc_value *copy = ndfc_copy(holder);
    for (size_t k = 0; k < NDFC_COUNT(keys); k++) {
        const ndfc_value *items = ndfc_get(holder, keys[k]);
        ndfc_value *filled = ndfc_list();
        for (size_t i = 0; i < ndfc_count(items); i++) {
            ndfc_value *item = ndfc_copy(ndfc_at(items, i));
            ndfc_value *data = store_blob(store, ndfc_get_int(item, FIELD_REF));
            if (ndfc_type_of(data) == NDFC_TYPE_BYTES)
                ndfc_set(item, FIELD_DATA, data);
            ndfc_free(data);
            ndfc_push_take(filled, item);
        }
        if (items)
            ndfc_set(copy, keys[k], filled);
        ndfc_free(filled);
    }
    if (message_quoted(holder))
        ndfc_set_take(copy, FIELD_QUOTED, with_files(store, message_quoted(holder)));
    return copy;
}

/* False if the output has failed. */
static bool print_row(store *store, const ndfc_value *row, bool wants_files)
{
    ndfc_value *shown = ndfc_copy(row);
    if (wants_files && ndfc_get(row, FIELD_MESSAGE))
        ndfc_set_take(shown, FIELD_MESSAGE, with_files(store, ndfc_get(row, FIELD_MESSAGE)));
    char *line = ndfc_json_write(shown, NDFC_JSON_COMPACT);
    bool printed = puts(line) != EOF;
    free(line);
    ndfc_free(shown);
    return printed;
}

/* Gives the error number if the output has failed. */
static int print_notes(store *store, const char *stream)
{
    document_filter filter = {stream, .limit = 100};
    int failure = 0;
    do {
        ndfc_value *notes = store_list_documents(store, &filter);
        for (size_t i = 0; !failure && i < ndfc_count(notes); i++) {
            const ndfc_value *note = ndfc_at(notes, i);
            ndfc_value *row =
                NDFC_MAP({FIELD_STREAM_ID, ndfc_share(ndfc_get(note, FIELD_STREAM_ID))},
                         {"note", ndfc_share(note)});
            failure = print_row(store, row, false) ? 0 : errno;
            ndfc_free(row);
        }
        filter.after = ndfc_get_int(ndfc_last(notes), FIELD_ID);
        ndfc_free(notes);
    } while (filter.after && !failure);
    return failure;
}

/* Each page is a read of its own, so a slow pipe does not keep the write-ahead log in use. */
static cli_exit print_all(store *store, const char *stream, bool wants_files)
{
    int64_t conversation = stream ? store_find_conversation(store, stream) : 0;
    int64_t last = store_last_seq(store);
    int64_t seq = 0;
    int failure = 0;
    do {
        ndfc_value *rows = store_export_messages(store, conversation, seq, last);
        for (size_t i = 0; !failure && i < ndfc_count(rows); i++)
            failure = print_row(store, ndfc_at(rows, i), wants_files) ? 0 : errno;
        seq = ndfc_get_int(ndfc_last(rows), "seq");
        ndfc_free(rows);
    } while (seq && !failure && !store_is_spoiled(store));
    if (!failure)
        failure = print_notes(store, stream);
    if (store_is_spoiled(store))
        return cli_fail("%s", store_error(store));
    if (failure && failure != EPIPE)
        return cli_fail("cannot write the output: %s", strerror(failure));
    return CLI_OK;
}

static cli_exit run(cli_call *call)
{
    const char *stream = cli_argument(call, 0);
    store *store = remote_store(call);
    ndfc_value *found = store && stream ? lookup_conversation(call, stream) : NULL;
    if (!store || (stream && !found))
        return CLI_FAILED;
    cli_exit status = print_all(store, found ? ndfc_get_text(found, FIELD_STREAM_ID) : NULL,
                                ndfc_get_bool(call->flags, "files"));
    ndfc_free(found);
    return status;
}

const cli_command cli_export = {
    .name = "export",
    .arguments = "[STREAM]",
    .summary = "Write all history as JSON, a message a line",
    .details = "The oldest comes first, and the host need not run. A line holds seq, stream_id,\n"
               "chat_type, state and message. A picture or a file is named by its `ref`.\n"
               "The notes follow, each as stream_id and note.",
    .most = 1,
    .flags =
        (const cli_flag[]){
            {"files", CLI_SWITCH, NULL, "Add each stored file as `data`, in base64"},
            {0},
        },
    .json = true,
    .run = run,
};
