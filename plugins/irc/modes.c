#include "plugins/irc/modes.h"

#include <stdio.h>
#include <string.h>

#include "proto/prefix.h"

irc_modes modes_usual(void)
{
    return (irc_modes){"ov", "@+", "beI,k,l,imnpst"};
}

void modes_learn(irc_modes *modes, const char *feature)
{
    if (has_prefix(feature, "PREFIX=")) {
        modes->ranks[0] = modes->symbols[0] = '\0';
        sscanf(feature, "PREFIX=(%15[^)])%15s", modes->ranks, modes->symbols);
    }
    sscanf(feature, "CHANMODES=%127s", modes->by_kind);
}

static irc_ranks bit_of(const char *letters, char letter)
{
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? (irc_ranks)(1U << (found - letters)) : 0;
}

irc_ranks modes_rank(const irc_modes *modes, char mode)
{
    return bit_of(modes->ranks, mode);
}

/* The first two kinds always take one, and the third only when it is set. */
bool modes_take_argument(const irc_modes *modes, char mode, bool is_set)
{
    int kind = 0;
    const char *at = modes->by_kind;
    for (; *at && *at != mode; at++)
        kind += *at == ',';
    return modes_rank(modes, mode) || (*at && (kind < 2 || (kind == 2 && is_set)));
}

irc_ranks modes_read_symbols(const irc_modes *modes, const char **name)
{
    irc_ranks ranks = 0;
    for (; bit_of(modes->symbols, **name); ++*name)
        ranks |= bit_of(modes->symbols, **name);
    return ranks;
}

/* An admin is whoever may kick: a half-operator, an operator, or anyone above. */
const char *modes_role(const irc_modes *modes, irc_ranks ranks)
{
    irc_ranks least = modes_rank(modes, 'h') ? modes_rank(modes, 'h') : modes_rank(modes, 'o');
    if (ranks & modes_rank(modes, 'q'))
        return "owner";
    return least && (ranks & (2 * least - 1)) ? "admin" : "member";
}
