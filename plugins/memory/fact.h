/* The text of a note that the model makes. Every `char *` returned is yours to free(). */
#ifndef PLUGINS_MEMORY_FACT_H
#define PLUGINS_MEMORY_FACT_H

#include <ndfc/text.h>

enum {
    FACT_LARGEST = 600 /* in bytes, so that an embedding model reads all of it */
};

/* The fact, followed in brackets by the phrase `from` with the {name} of the message's sender. With
 * no message it is the fact alone. */
char *fact_sign(const char *fact, const ndfc_value *message, const char *from);

/* Whether one of these documents says the same, whoever it came from. Letter case, spaces and a
 * full stop at the end make no difference. */
bool fact_is_noted(const char *fact, const ndfc_value *notes);

#endif
