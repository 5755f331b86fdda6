/* The placeholders in a card's texts, such as {{char}} and <USER>. */
#ifndef HOST_CARD_MACROS_H
#define HOST_CARD_MACROS_H

#include <ndfc/value.h>

typedef struct macro_values {
    const char *character;
    const char *user;
    ndfc_value *unknown; /* a list, which gains the first few macros that stay as written */
    bool named_user;     /* set once `user` has been filled in */
} macro_values;

/* What is filled in is not searched again. It stops once the result is past CARD_MAX_PROMPT. free()
 * the result. */
char *macros_resolve(const char *text, macro_values *values);

#endif
