/* A reply as the separate messages that a person would type. */
#ifndef PLUGINS_ALIVE_SPLIT_H
#define PLUGINS_ALIVE_SPLIT_H

#include <ndfc/value.h>

typedef struct split_rules {
    size_t max_parts;
    double ms_per_char; /* a Chinese character takes twice as long */
    double max_delay_ms;
    const ndfc_value *abbreviations;
} split_rules;

/* A list of {text, delay_ms}: a sentence each, or several where there are too many, so that the
 * parts are of like size. Joined, they are `text` to the byte, and no cut changes how its
 * Markdown reads. The first is not delayed, since the model has taken that time already. */
ndfc_value *split_reply(const split_rules *rules, const char *text);

#endif
