/* Whether a message is for the bot, as far as that can be told without reading its meaning. */
#ifndef PLUGINS_ATTENTION_EXCHANGE_H
#define PLUGINS_ATTENTION_EXCHANGE_H

#include "plugins/attention/room.h"

/* In rising order of the bot's part in it. */
typedef enum standing {
    STANDING_OUTSIDE,
    STANDING_COMMAND,
    STANDING_TURNED_AWAY,
    STANDING_TO_OTHER,

    STANDING_AFTER_BOT, /* From here on, the message may be for the bot. */
    STANDING_AFTER_COMMAND,
    STANDING_IN_EXCHANGE,
    STANDING_NAMES_BOT,
    STANDING_MENTIONS_BOT,

    STANDING_CALLS_BOT, /* This one is certainly for the bot. */
} standing;

/* The standing of the line at `index`, judged by what came before it. `config` is the plugin's. */
standing exchange_standing(const room *room, size_t index, const ndfc_value *config);

bool standing_may_be_for_bot(standing standing);

/* A clause for `why`, which holds nobody's name or words. */
const char *standing_explain(standing standing);

#endif
