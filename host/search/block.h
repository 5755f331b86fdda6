/* A block holds the terms of some messages or parts of documents, in their order. The index stores
 * blocks, and a search makes the same ones of what is not yet in the index. */
#ifndef HOST_SEARCH_BLOCK_H
#define HOST_SEARCH_BLOCK_H

#include <string.h>

#include <ndfc/text.h>

#include "search/terms.h"

enum {
    ENTRY_ASKS = 1,     /* its text is only a question */
    ENTRY_FROM_BOT = 2, /* the bot wrote it */
};

typedef struct block_entry {
    int64_t key;   /* a message's seq, or a part's id */
    uint32_t time; /* in Unix seconds */
    uint8_t flags;
    uint8_t name_count; /* the first terms are those of the sender's name */
    uint16_t term_count;
    const char *terms; /* read them with block_term */
} block_entry;

/* Start from {0}, with a splitter. */
typedef struct block_writer {
    splitter *splitter;
    ndfc_buffer bytes;
    int64_t count;
    size_t text_size; /* how much it has read */
} block_writer;

void block_add_message(block_writer *writer, int64_t seq, const ndfc_value *message);
void block_add_document(block_writer *writer, int64_t id, const ndfc_value *document);
bool block_is_full(const block_writer *writer);

/* Gives the block as bytes, and leaves the writer empty. */
ndfc_value *block_finish(block_writer *writer);

/* One block with the entries of these two, which are sound. */
ndfc_value *block_join(const ndfc_value *first, const ndfc_value *second);

/* Whether these bytes are as block_finish gave them. */
bool block_is_sound(const ndfc_value *block);

/* Reads the entry at `*offset`, which starts at 0, and moves on. False at the end. */
bool block_next(const ndfc_value *block, size_t *offset, block_entry *entry);

static inline term block_term(const block_entry *entry, size_t index)
{
    term found = 0;
    memcpy(&found, entry->terms + (index * sizeof found), sizeof found);
    return found;
}

#endif
