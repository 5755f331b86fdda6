/* SillyTavern's character cards, and the persona that one becomes. Nothing here opens a file. */
#ifndef HOST_CARD_CARD_H
#define HOST_CARD_CARD_H

#include <ndfc/value.h>

enum {
    CARD_MAX_SIZE = 32 << 20,
    CARD_MAX_JSON = 16 << 20,
    CARD_MAX_PROMPT = (1 << 20) - 1, /* With a last newline, it is the largest prompt_file. */
};

/* The card in a JSON or PNG file of version 1, 2 or 3, as a map with the keys of version 3's
 * `data`. Its `name` and `nickname` are short texts of one line, which may be empty. Any other
 * field may be missing or of the wrong type. */
ndfc_value *card_read(const void *bytes, size_t size, ndfc_error *error);

/* A name that suits both a section and a file: letters and digits of any script, in lower case,
 * with `-` for all else but `_`. It is never empty. free() it. */
char *card_id(const char *name);

/* The persona's prompt, worded with the host's `phrases`. What it does not hold is named in the
 * list `left_out`, and each macro that stays as written in the list `macros`. free() it. */
char *card_prompt(const ndfc_value *card, const ndfc_value *phrases, ndfc_value *left_out,
                  ndfc_value *macros, ndfc_error *error);

#endif
