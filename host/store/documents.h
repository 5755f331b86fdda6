/* What `save_document` stores: a row for each part of a document, on a shelf. Rows are only ever
 * inserted and deleted, so that triggers can keep an index in step. */
#ifndef HOST_STORE_DOCUMENTS_H
#define HOST_STORE_DOCUMENTS_H

#include "store/listings.h"

/* A document's place. A conversation's notes have the shelf "", and any other shelf has the
 * conversation 0. */
typedef struct document_key {
    int64_t conversation;
    const char *shelf;
    const char *name;
} document_key;

/* The id of the key's shelf, or 0. */
int64_t store_find_shelf(store *store, const document_key *key);

/* Replaces the document, or with no `parts` deletes it. One that would not change keeps its rows.
 * With `sender` NULL it stays whose it was. */
void store_save_document(store *store, const document_key *key, const ndfc_value *parts,
                         const char *sender);

/* The document's parts, joined by line breaks; "" if there is none. free() it. */
char *store_document_text(store *store, const document_key *key);

/* The name of a document on the key's shelf that has this text as a part, or NULL. */
ndfc_value *store_document_holding(store *store, const document_key *key, const char *text);

/* A number that no document on the key's shelf has as its name. free() it. */
char *store_new_document_name(store *store, const document_key *key);

/* The parts on the key's shelf that are not of its document. It reads the whole shelf. */
int64_t store_count_other_parts(store *store, const document_key *key);

void store_delete_notes(store *store, int64_t conversation);

/* With neither `stream` nor `shelf`, it matches every conversation's notes. */
typedef struct document_filter {
    const char *stream;
    const char *shelf;
    bool is_prefix; /* `shelf` is only the start of the shelves' names */
    bool first_parts;
    int64_t after;
    int64_t limit;
} document_filter;

/* The protocol's `document` records, by id. A running host calls it through background.h. */
ndfc_value *store_list_documents(store *store, const document_filter *filter);

/* Whole notes, the latest first, as the method `notes` gives them. */
int64_t store_count_notes(store *store, const store_filter *filter);
ndfc_value *store_list_notes(store *store, const store_filter *filter);

/* False for a file of version 1, which is read as it is. */
bool store_has_documents(store *store);

#endif
