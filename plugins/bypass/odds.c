#include "plugins/bypass/odds.h"

#include <math.h>

#include <ndfc/text.h>

#include "plugins/words/naming.h"

odds odds_of(const odds_weights *weights, const ndfc_value *names, const ndfc_value *unreads)
{
    odds odds = {.unread = ndfc_count(unreads)};
    for (size_t i = 0; i < odds.unread; i++) {
        const ndfc_value *message = ndfc_at(unreads, i);
        if (ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot"))
            odds.strong++;
        else if (naming_is_in(names, message))
            odds.weak++;
    }
    odds.chance =
        fmin(1, weights->base + (double)odds.strong * weights->strong +
                    (double)odds.weak * weights->weak + (double)odds.unread * weights->unread);
    return odds;
}

char *odds_explain(const odds_weights *weights, const odds *odds)
{
    return ndfc_format("chance %g = %g + %zu strong × %g + %zu weak × %g + %zu unread × %g%s",
                       odds->chance, weights->base, odds->strong, weights->strong, odds->weak,
                       weights->weak, odds->unread, weights->unread,
                       odds->chance < 1 ? "" : ", at most 1");
}
