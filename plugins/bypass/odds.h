/* The chance that unread messages go straight to the model, with nobody asked first. */
#ifndef PLUGINS_BYPASS_ODDS_H
#define PLUGINS_BYPASS_ODDS_H

#include <ndfc/value.h>

typedef struct odds_weights {
    double base;
    double strong;
    double weak;
    double unread;
} odds_weights;

typedef struct odds {
    size_t strong; /* messages that mention the bot or reply to it */
    size_t weak;   /* the others that hold one of its names */
    size_t unread;
    double chance;
} odds;

/* `names` are folded. */
odds odds_of(const odds_weights *weights, const ndfc_value *names, const ndfc_value *unreads);

/* The sum, written out. free() the result. */
char *odds_explain(const odds_weights *weights, const odds *odds);

#endif
