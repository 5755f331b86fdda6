#include "wakeword/follow.h"

follow follow_decide(const ndfc_value *state, const ndfc_value *gate, double minutes)
{
    const ndfc_value *unreads = ndfc_get(gate, "unreads");
    for (size_t i = ndfc_count(unreads); i > 0; i--) {
        const ndfc_value *message = ndfc_at(unreads, i - 1);
        const char *persona = ndfc_get_text(ndfc_get(message, "extra"), "woke");
        if (*persona)
            return (follow){persona, ndfc_get_text(message, "sender_id"), true};
    }

    const ndfc_value *last = ndfc_last(unreads);
    bool recent = ndfc_get_float(gate, "now") - ndfc_get_float(state, "time") < minutes * 60;
    bool same_talk = ndfc_is(gate, "chat_type", "private") || ndfc_get_bool(last, "reply_to_bot") ||
                     ndfc_is(last, "sender_id", ndfc_get_text(state, "sender"));
    bool stays = ndfc_is(gate, "chat_type", "comment") || (recent && same_talk);
    return (follow){stays ? ndfc_get_text(state, "persona") : "", ndfc_get_text(last, "sender_id")};
}

ndfc_value *follow_state(const follow *follow, double now)
{
    return NDFC_MAP({"persona", ndfc_text(follow->persona)}, {"sender", ndfc_text(follow->sender)},
                    {"time", ndfc_float(now)});
}
