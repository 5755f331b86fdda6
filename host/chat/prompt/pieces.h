/* A prompt as the pieces that a provider may refuse: each chat line, note and picture, and each
 * message of the model's or a tool's. The system prompt is none. A piece is known by a hash of its
 * words, so it is known again wherever it stands. */
#ifndef HOST_CHAT_PROMPT_PIECES_H
#define HOST_CHAT_PROMPT_PIECES_H

#include <ndfc/value.h>

/* [{hash, start, is_picture}], newest first and each once. `start` is its first few words. */
ndfc_value *pieces_of(const ndfc_value *messages);

/* The messages with `stand_in` in place of each piece whose hash is listed. The hashes that were
 * met are added to `met`, unless that is NULL. */
ndfc_value *pieces_without(const ndfc_value *messages, const ndfc_value *hashes,
                           const char *stand_in, ndfc_value *met);

int64_t piece_hash(const char *text);

#endif
