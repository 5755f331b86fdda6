/* Nicknames and channel names. Each server announces which letters it treats as equal. */
#ifndef PLUGINS_IRC_NAMES_H
#define PLUGINS_IRC_NAMES_H

#include <ndfc/value.h>

typedef enum irc_casing {
    IRC_RFC1459, /* A-Z, and []\~ are the capitals of {}|^ */
    IRC_STRICT,  /* the same without ~ */
    IRC_ASCII,
} irc_casing;

irc_casing irc_casing_named(const char *name);       /* the value of CASEMAPPING */
char *irc_fold(const char *name, irc_casing casing); /* free() the result */
bool irc_same(const char *left, const char *right, irc_casing casing);

bool irc_is_channel(const char *name);
bool irc_is_nick(const char *name);

/* Where `nick` first stands in `text` as a whole nickname, or NULL. */
const char *irc_find_nick(const char *text, const char *nick, irc_casing casing);

/* The words of `text` that could be nicknames, as a list. */
ndfc_value *irc_possible_nicks(const char *text);

#endif
