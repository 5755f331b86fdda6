/* A server's channel modes: which of them are ranks, and which take an argument. */
#ifndef PLUGINS_IRC_MODES_H
#define PLUGINS_IRC_MODES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    IRC_MAX_RANKS = 15,
    IRC_MAX_MODES = 127,
};

typedef struct irc_modes {
    char ranks[IRC_MAX_RANKS + 1];   /* from the highest down, as in "ov" */
    char symbols[IRC_MAX_RANKS + 1]; /* the same as they stand before a nickname: "@+" */
    char by_kind[IRC_MAX_MODES + 1]; /* the others, as in "beI,k,l,imnst" */
} irc_modes;

typedef uint16_t irc_ranks; /* bit 0 is the highest */

irc_modes modes_usual(void);
void modes_learn(irc_modes *modes, const char *feature); /* one word of the numeric 005 */

irc_ranks modes_rank(const irc_modes *modes, char mode); /* 0 if it is no rank */
bool modes_take_argument(const irc_modes *modes, char mode, bool is_set);

/* Moves `name` past the symbols before it, and gives their ranks. */
irc_ranks modes_read_symbols(const irc_modes *modes, const char **name);

const char *modes_role(const irc_modes *modes, irc_ranks ranks); /* a `sender_role` */

#endif
