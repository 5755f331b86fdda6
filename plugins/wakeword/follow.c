#include "plugins/wakeword/follow.h"

static bool is_before_choice(const ndfc_value *timed, const ndfc_value *gate)
{
    return ndfc_get_float(timed, "time") < ndfc_get_float(gate, "persona_time");
}

static const ndfc_value *persona_replied_to(const ndfc_value *personas, const ndfc_value *gate)
{
    const char *id = ndfc_get_text(ndfc_last(ndfc_get(gate, "unreads")), "reply_to");
    const ndfc_value *quoted = *id ? ndfc_find(ndfc_get(gate, "history"), "id", id) : NULL;
    if (!ndfc_get_bool(quoted, "from_bot") || is_before_choice(quoted, gate))
        return NULL;
    return ndfc_find(personas, "name", ndfc_get_text(quoted, "sender_name"));
}

follow follow_decide(const ndfc_value *personas, const ndfc_value *state, const ndfc_value *gate,
                     double minutes)
{
    const ndfc_value *unreads = ndfc_get(gate, ndfc_has(gate, "unreads") ? "unreads" : "latest");
    for (size_t i = ndfc_count(unreads); i > 0; i--) {
        const ndfc_value *message = ndfc_at(unreads, i - 1);
        const char *persona = ndfc_get_text(ndfc_get(message, "extra"), "woke");
        if (*persona)
            return (follow){persona, ndfc_get_text(message, "sender_id"), true};
    }

    const char *sender = ndfc_get_text(ndfc_last(unreads), "sender_id");
    const ndfc_value *addressed = persona_replied_to(personas, gate);
    if (addressed)
        return (follow){ndfc_get_text(addressed, "id"), sender};

    bool recent = ndfc_get_float(gate, "now") - ndfc_get_float(state, "time") < minutes * 60;
    bool same_talk = ndfc_is(gate, "chat_type", "private") || ndfc_is(state, "sender", sender);
    bool stays = ndfc_is(gate, "chat_type", "comment") || (recent && same_talk);
    return (follow){stays && !is_before_choice(state, gate) ? ndfc_get_text(state, "persona") : "",
                    sender};
}

ndfc_value *follow_state(const follow *follow, double now)
{
    return NDFC_MAP({"persona", ndfc_text(follow->persona)}, {"sender", ndfc_text(follow->sender)},
                    {"time", ndfc_float(now)});
}
