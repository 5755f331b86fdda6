#include "plugins/guard/thread.h"

#include <inttypes.h>
#include <stdlib.h>

const char *thread_ignores(const ndfc_value *config, const ndfc_value *params)
{
    const ndfc_value *message = ndfc_get(params, "message");
    const ndfc_value *enabled = ndfc_get(ndfc_get(params, "page"), "enabled");
    if (*ndfc_get_text(ndfc_get(message, "extra"), "woke"))
        return NULL;
    if (!ndfc_get_bool(config, "auto_reply"))
        return "auto_reply is off, and the comment starts with no wake word";
    if (enabled && !ndfc_as_bool(enabled))
        return "replies are disabled on this page, and the comment starts with no wake word";
    if (*ndfc_get_text(message, "reply_to") && !ndfc_get_bool(message, "reply_to_bot"))
        return "the comment replies to someone else, and starts with no wake word";
    return NULL;
}

static bool continues_streak(const ndfc_value *config, const ndfc_value *state,
                             const ndfc_value *params)
{
    const ndfc_value *latest = ndfc_get(params, "latest");
    for (size_t i = 0; i < ndfc_count(latest); i++)
        if (!ndfc_is(ndfc_at(latest, i), "sender_id", ndfc_get_text(state, "sender")))
            return false;
    double pause = ndfc_get_float(params, "now") - ndfc_get_float(state, "time");
    return pause < ndfc_get_float(config, "long_pause_minutes") * 60;
}

static void note_speaker(ndfc_value *state, const ndfc_value *speaker, const ndfc_value *params)
{
    ndfc_set_take(state, "sender", ndfc_text(ndfc_get_text(speaker, "sender_id")));
    ndfc_set_take(state, "time", ndfc_float(ndfc_get_float(params, "now")));
}

ndfc_value *thread_update(const ndfc_value *config, const ndfc_value *state,
                          const ndfc_value *params)
{
    bool goes_on =
        !ndfc_is(params, "chat_type", "group") || continues_streak(config, state, params);
    int64_t rounds = goes_on ? ndfc_get_int(state, "rounds") : 0;
    ndfc_value *next = NDFC_MAP({"rounds", ndfc_int(rounds)}, {"unanswered", ndfc_bool(true)});
    /* With no streak to follow, the state stays the same and the host need not store it again. */
    if (rounds)
        note_speaker(next, ndfc_last(ndfc_get(params, "latest")), params);
    return next;
}

ndfc_value *thread_restart(const ndfc_value *params)
{
    const ndfc_value *messages = ndfc_get(params, "messages");
    const char *last = ndfc_get_text(ndfc_last(messages), "sender_id");
    for (size_t i = 0; i < ndfc_count(messages); i++)
        if (!ndfc_is(ndfc_at(messages, i), "sender_id", last))
            return NDFC_MAP({"rounds", ndfc_int(0)}, {"unanswered", ndfc_bool(true)});
    return NULL;
}

/* Only the id counts, since anyone can take a name. */
static bool is_exempt(const ndfc_value *config, const char *platform, const char *sender)
{
    const ndfc_value *exempt = ndfc_get(config, "exempt_senders");
    char *full_id = ndfc_format("%s:%s", platform, sender);
    bool listed = ndfc_holds_text(exempt, sender) || ndfc_holds_text(exempt, full_id);
    free(full_id);
    return listed;
}

ndfc_value *thread_refuses(const ndfc_value *config, const ndfc_value *state,
                           const ndfc_value *params)
{
    int64_t rounds = ndfc_get_int(state, "rounds");
    int64_t thread_limit = ndfc_get_int(config, "max_rounds");
    if (ndfc_is(params, "chat_type", "comment") && thread_limit && rounds >= thread_limit)
        return ndfc_textf("the thread has had its %" PRId64 " automatic replies (max_rounds)",
                          thread_limit);

    const char *sender = ndfc_get_text(state, "sender");
    int64_t group_limit = ndfc_get_int(config, "max_group_rounds");
    if (ndfc_is(params, "chat_type", "group") && group_limit && rounds >= group_limit &&
        !is_exempt(config, ndfc_get_text(params, "platform"), sender))
        return ndfc_textf("%" PRId64 " exchanges in a row with %s look like a loop "
                          "(max_group_rounds); another speaker or a pause of %g minutes ends this",
                          rounds, sender, ndfc_get_float(config, "long_pause_minutes"));
    return NULL;
}

ndfc_value *thread_answer(const ndfc_value *state, const ndfc_value *params)
{
    ndfc_value *next = ndfc_map();
    ndfc_set_all(next, state);
    if (ndfc_get_bool(state, "unanswered"))
        ndfc_set_take(next, "rounds", ndfc_int(ndfc_get_int(state, "rounds") + 1));
    if (!ndfc_has(state, "sender"))
        note_speaker(next, params, params);
    ndfc_unset(next, "unanswered");
    return next;
}
