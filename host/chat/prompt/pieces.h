/* A prompt as the pieces that a provider may refuse. A piece is known by a hash of its words, so it
 * is known again wherever it stands. */
#ifndef HOST_CHAT_PROMPT_PIECES_H
#define HOST_CHAT_PROMPT_PIECES_H

#include <ndfc/value.h>

/* These numbers are stored. */
typedef enum piece_kind {
    PIECE_LINE = 0,  /* a note, or any other line that is no chat line */
    PIECE_WORDS = 1, /* these three make up a chat line */
    PIECE_NAME = 2,
    PIECE_DESCRIPTION = 3,
    PIECE_PICTURE = 4,
    PIECE_ANSWER = 5, /* the model's own, with its calls and reasoning */
    PIECE_RESULT = 6,
    PIECE_QUOTE = 7, /* of a chat line, with the names of those whom it quotes and mentions */
} piece_kind;

/* [{hash, kind, start}], each once, with its first few words. The newest stands first; but the
 * lines of the system prompt, if they are wanted, stand before all others. */
ndfc_value *pieces_of(const ndfc_value *messages, bool with_system);

/* The messages with `stand_in` in place of each piece whose hash is listed. The hashes that were
 * met are added to `met`, unless that is NULL. */
ndfc_value *pieces_without(const ndfc_value *messages, const ndfc_value *hashes,
                           const char *stand_in, ndfc_value *met);

#endif
