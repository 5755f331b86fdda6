/* Each entry is the fields of block_entry before `terms`, and then its terms. A checksum follows
 * the last. Numbers are in the machine's byte order, and fail the checksum in the other. */
#include "search/block.h"

#include <stddef.h>
#include <stdlib.h>

#include "proto/fields.h"

enum {
    HEAD_SIZE = offsetof(block_entry, term_count) + sizeof(uint16_t),
    FULL_COUNT = 256,
    FULL_TEXT_SIZE = 32 * 1024,
    MOST_TEXT_SIZE = 64 * 1024, /* of one entry */
    MOST_NAME_TERMS = 8,
};

typedef struct draft {
    block_writer *writer;
    block_entry entry;
    size_t start;
    size_t text_size;
    size_t most_terms;
} draft;

static void add_term(void *context, term found, const char *written, size_t size)
{
    (void)written, (void)size;
    draft *draft = context;
    if (draft->entry.term_count >= draft->most_terms)
        return;
    draft->entry.term_count++;
    ndfc_buffer_add(&draft->writer->bytes, &found, sizeof found);
}

static void add_text(draft *draft, const char *text)
{
    size_t size = ndfc_text_fit(text, MOST_TEXT_SIZE - draft->text_size);
    draft->text_size += size;
    if (size)
        splitter_split(draft->writer->splitter, text, size, add_term, draft);
}

static draft begin(block_writer *writer, int64_t key, double time)
{
    draft draft = {writer, {.key = key}, writer->bytes.size, .most_terms = UINT16_MAX};
    draft.entry.time = time > 0 && time < UINT32_MAX ? (uint32_t)time : 0;
    ndfc_buffer_add(&writer->bytes, &draft.entry, HEAD_SIZE);
    return draft;
}

static void end(const draft *draft)
{
    memcpy(draft->writer->bytes.data + draft->start, &draft->entry, HEAD_SIZE);
    draft->writer->count++;
    draft->writer->text_size += draft->text_size;
}

/* Chinese often leaves out the question mark. */
static bool asks(const char *text)
{
    static const char *const endings[] = {"?", "？", "吗", "嗎"};
    static const char *const stops[] = {". ", "! ", "。", "！", "\n"};
    size_t size = strlen(text);
    while (size && strchr(" \t\r\n", text[size - 1]))
        size--;
    bool only_asks = false;
    for (size_t i = 0; i < NDFC_COUNT(endings); i++) {
        size_t length = strlen(endings[i]);
        only_asks |= size >= length && memcmp(text + size - length, endings[i], length) == 0;
    }
    for (size_t i = 0; only_asks && i < NDFC_COUNT(stops); i++)
        only_asks = !memmem(text, size, stops[i], strlen(stops[i]));
    return only_asks;
}

void block_add_message(block_writer *writer, int64_t seq, const ndfc_value *message)
{
    draft draft = begin(writer, seq, message_time(message));
    draft.entry.flags = (asks(message_text(message)) ? ENTRY_ASKS : 0) |
                        (message_from_bot(message) ? ENTRY_FROM_BOT : 0);
    draft.most_terms = MOST_NAME_TERMS;
    add_text(&draft, message_sender_name(message));
    draft.entry.name_count = (uint8_t)draft.entry.term_count;
    draft.most_terms = UINT16_MAX;

    add_text(&draft, message_text(message));
    const ndfc_value *images = message_images(message);
    for (size_t i = 0; i < ndfc_count(images); i++)
        add_text(&draft, ndfc_get_text(ndfc_at(images, i), FIELD_DESCRIPTION));
    const ndfc_value *attachments = message_attachments(message);
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        add_text(&draft, ndfc_get_text(ndfc_at(attachments, i), FIELD_NAME));
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        add_text(&draft, ndfc_get_text(ndfc_at(attachments, i), FIELD_TEXT));
    end(&draft);
}

void block_add_document(block_writer *writer, int64_t id, const ndfc_value *document)
{
    draft draft = begin(writer, id, ndfc_get_float(document, FIELD_TIME));
    const char *name = ndfc_get_text(document, FIELD_NAME);
    if (name[strspn(name, "0123456789")]) /* A note's name is a number that means nothing. */
        add_text(&draft, name);
    add_text(&draft, ndfc_get_text(document, FIELD_TEXT));
    end(&draft);
}

bool block_is_full(const block_writer *writer)
{
    return writer->count >= FULL_COUNT || writer->text_size >= FULL_TEXT_SIZE;
}

/* This is Fletcher's sum, over words of 32 bits. */
static uint64_t checksum(const char *data, size_t size)
{
    uint64_t sum = 1;
    uint64_t sum_of_sums = size;
    for (size_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, data + at, sizeof word);
        sum += word;
        sum_of_sums += sum;
    }
    return sum_of_sums ^ (sum << 32) ^ 1;
}

ndfc_value *block_finish(block_writer *writer)
{
    uint64_t sum = checksum(writer->bytes.data, writer->bytes.size);
    ndfc_buffer_add(&writer->bytes, &sum, sizeof sum);
    ndfc_value *block = ndfc_bytes(writer->bytes.data, writer->bytes.size);
    free(writer->bytes.data);
    *writer = (block_writer){writer->splitter};
    return block;
}

ndfc_value *block_join(const ndfc_value *first, const ndfc_value *second)
{
    block_writer writer = {0};
    ndfc_buffer_add(&writer.bytes, ndfc_as_bytes(first), ndfc_size(first) - sizeof(uint64_t));
    ndfc_buffer_add(&writer.bytes, ndfc_as_bytes(second), ndfc_size(second) - sizeof(uint64_t));
    return block_finish(&writer);
}

bool block_is_sound(const ndfc_value *block)
{
    uint64_t sum = 0;
    if (ndfc_size(block) < sizeof sum)
        return false;
    const char *data = ndfc_as_bytes(block);
    size_t size = ndfc_size(block) - sizeof sum;
    memcpy(&sum, data + size, sizeof sum);
    return sum == checksum(data, size);
}

bool block_next(const ndfc_value *block, size_t *offset, block_entry *entry)
{
    const char *data = ndfc_as_bytes(block);
    size_t size = ndfc_size(block);
    if (*offset + HEAD_SIZE > size)
        return false;
    memcpy(entry, data + *offset, HEAD_SIZE);
    entry->terms = data + *offset + HEAD_SIZE;
    *offset += HEAD_SIZE + (entry->term_count * sizeof(term));
    return *offset <= size && entry->name_count <= entry->term_count;
}
