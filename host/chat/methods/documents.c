/* `save_document`: stores, replaces or deletes a note or a document on a shelf. */
#include "store/documents.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "chat/inbox/limits.h"
#include "chat/methods/methods.h"
#include "store/erasure.h"
#include "store/messages.h"

enum {
    MOST_NOTES = 200 /* Each part counts. A reset deletes them all in one callback. */
};

/* A plugin may still be at work on a message when a reset or an erasure takes it away. */
static bool is_source_gone(const conversation *conversation, const ndfc_value *params)
{
    store *store = conversation->chat->store;
    message_row row =
        store_message(store, conversation->id, ndfc_get_text(params, FIELD_MESSAGE_ID));
    bool is_gone = row.seq && (row.seq <= conversation->reset_seq || row.state == MESSAGE_RECALLED);
    message_row_clear(&row);
    return is_gone || store_is_being_erased(store, conversation->stream,
                                            ndfc_get_text(params, FIELD_SENDER_ID));
}

/* If the note may not be added, this refuses the request. */
static bool may_add_note(request *request, const conversation *conversation,
                         const document_key *key, const ndfc_value *params)
{
    int64_t added = (int64_t)ndfc_count(ndfc_get(params, FIELD_PARTS));
    if (is_source_gone(conversation, params))
        request_refuse_not_found(request, "what the note comes from was erased, recalled or reset");
    else if (conversation->is_frozen)
        request_refuse_for_now(request, "a person is being erased from the conversation");
    else if (store_count_other_parts(request->chat->store, key) + added > MOST_NOTES)
        request_refuse_as_full(request, "a conversation holds at most %d notes; delete one first",
                               MOST_NOTES);
    else
        return true;
    return false;
}

/* Whether somebody else has changed or deleted the document. A change that is asked for twice is no
 * conflict. */
static bool has_conflict(store *store, const document_key *key, const ndfc_value *params)
{
    if (!ndfc_get(params, FIELD_IF_TEXT))
        return false;
    char *stored = store_document_text(store, key);
    char *wanted = ndfc_text_join(ndfc_get(params, FIELD_PARTS), "\n");
    bool differs = !ndfc_is(params, FIELD_IF_TEXT, stored) && strcmp(stored, wanted) != 0;
    free(stored);
    free(wanted);
    return differs;
}

/* With `unique`, the name of a document that has this text already; otherwise NULL. */
static ndfc_value *find_twin(store *store, const document_key *key, const ndfc_value *params)
{
    const ndfc_value *parts = ndfc_get(params, FIELD_PARTS);
    if (!ndfc_get_bool(params, FIELD_UNIQUE) || *key->name || ndfc_count(parts) != 1)
        return NULL;
    return store_document_holding(store, key, ndfc_as_text(ndfc_at(parts, 0)));
}

void method_save_document(request *request, const ndfc_value *params)
{
    store *store = request->chat->store;
    const ndfc_value *parts = ndfc_get(params, FIELD_PARTS);
    ndfc_error error;
    if (!limits_check_document(params, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    document_key key = {0, ndfc_get_text(params, FIELD_SHELF), ndfc_get_text(params, FIELD_NAME)};
    const conversation *conversation = NULL;
    if (!*key.shelf) {
        conversation = request_conversation(request, params);
        if (!conversation)
            return;
        key.conversation = conversation->id;
    }
    ndfc_value *twin = find_twin(store, &key, params);
    if (twin) {
        request_answer_when_stored_take(request, NDFC_MAP({FIELD_NAME, twin}));
        return;
    }
    if (has_conflict(store, &key, params)) {
        request_refuse(request, "it has been changed or deleted meanwhile");
        return;
    }
    if (conversation && ndfc_count(parts) && !may_add_note(request, conversation, &key, params))
        return;
    char *name = *key.name ? ndfc_strdup(key.name) : store_new_document_name(store, &key);
    key.name = name;
    store_save_document(store, &key, parts, optional_text(params, FIELD_SENDER_ID));
    request_answer_when_stored_take(request, NDFC_MAP({FIELD_NAME, ndfc_text_take(name)}));
}
