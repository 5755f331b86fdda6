/* The rule: which sticker answers the model's words, and whether one may be sent now.
 *
 * A sticker is {path, meanings}, with its path as bytes. A conversation's state is {last, times}:
 * the path of the last one sent, and when those were sent that still count. */
#ifndef PLUGINS_STICKERS_CHOICE_H
#define PLUGINS_STICKERS_CHOICE_H

#include <ndfc/value.h>

typedef struct choice_rule {
    ndfc_value *negations; /* "not happy" is not "happy" */
    ndfc_value *fillers;   /* "a very happy cat" is "happy cat" */
    int64_t limit;         /* of stickers in one window; 0 for none */
    double window_seconds;
} choice_rule;

/* The words in a call's arguments. Small models misname the argument, or give a list or a number.
 * free() the result. */
char *choice_words(const ndfc_value *args);

/* The sticker that fits best, or NULL if none fits. `roll` chooses among equals, of which the last
 * one sent is left out if there are others. */
const ndfc_value *choice_pick(const choice_rule *rule, const ndfc_value *stickers,
                              const char *words, const ndfc_value *state, double roll);

bool choice_is_spent(const choice_rule *rule, const ndfc_value *state, double now);

/* The state once `sticker` has been sent. */
ndfc_value *choice_note(const choice_rule *rule, const ndfc_value *state, const ndfc_value *sticker,
                        double now);

#endif
