#include "chat/conversation/mute.h"

#include <time.h>

#include "store/conversations.h"

/* These keys are stored. */
static const char by_key[] = "by";
static const char until_key[] = "until_ms";

static void replace_take(conversation *conversation, ndfc_value *mute)
{
    ndfc_replace_take(&conversation->mute, mute);
    store_set_own_mute(conversation->chat->store, conversation->stream, mute);
}

void mute_set(conversation *conversation, const char *by, int64_t until_ms)
{
    replace_take(conversation, NDFC_MAP({by_key, ndfc_text(by ? by : "An operator")},
                                        {until_key, ndfc_int(until_ms)}));
}

void mute_forget_name(conversation *conversation)
{
    mute_set(conversation, "Somebody", ndfc_get_int(conversation->mute, until_key));
}

void mute_end(conversation *conversation)
{
    replace_take(conversation, NULL);
}

bool mute_holds(const conversation *conversation)
{
    int64_t until_ms = ndfc_get_int(conversation->mute, until_key);
    return conversation->mute && (!until_ms || until_ms > clock_now_ms(conversation->chat->clock));
}

char *mute_describe(const conversation *conversation)
{
    time_t until = (time_t)(ndfc_get_int(conversation->mute, until_key) / SECOND_MS);
    char end[sizeof "2027-01-15 08:30" + 8] = "it is unmuted";
    struct tm local;
    if (until && localtime_r(&until, &local))
        strftime(end, sizeof end, "%Y-%m-%d %H:%M", &local);
    return ndfc_format("%s muted the bot there until %s", ndfc_get_text(conversation->mute, by_key),
                       end);
}

ndfc_value *mute_show(const ndfc_value *stored)
{
    if (!stored)
        return NULL;
    ndfc_value *shown = NDFC_MAP({FIELD_BY, ndfc_text(ndfc_get_text(stored, by_key))});
    if (ndfc_get_int(stored, until_key))
        ndfc_set_take(shown, "until", ndfc_float(ndfc_get_float(stored, until_key) / SECOND_MS));
    return shown;
}
