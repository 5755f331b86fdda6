/* The listings by which an operator finds a conversation or a person, as in listings.h.
 *
 * SQL cannot read a message, so the table `writers` has a row for each person in each conversation
 * where they wrote. These listings read that, and their cost does not grow with the messages. */
#ifndef HOST_STORE_DIRECTORY_H
#define HOST_STORE_DIRECTORY_H

#include "store/listings.h"

/* In SQL: whether `text` is in the stream id of the conversation `id`, in its article's title, or
 * in the name or id of someone who wrote there. */
#define STORE_IS_FOUND(id, text)                                                           \
    "(instr(fold(stream), fold(" text "))"                                                 \
    " OR " id " IN (SELECT conversation FROM writers WHERE instr(folded, fold(" text ")))" \
    " OR " id " IN (SELECT conversation FROM pages"                                        \
    "  WHERE instr(fold(text_of(body, 'title')), fold(" text "))))"

/* Notes that this person has written just now. */
void store_note_writer(store *store, int64_t conversation, const char *sender, const char *name);

int64_t store_count_conversations(store *store, const store_filter *filter);
ndfc_value *store_list_conversations(store *store, const store_filter *filter);

/* {title, people, names}, as the method `conversations` gives them. NULL in a file of version 1. */
ndfc_value *store_describe_conversation(store *store, const char *stream, const char *find);

/* A person has one row, but with the filter's `sender` one for each of their conversations. */
int64_t store_count_people(store *store, const store_filter *filter);
ndfc_value *store_list_people(store *store, const store_filter *filter);

#endif
