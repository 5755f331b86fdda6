/* guard: whom the bot never answers, and how much it may say and spend. */
#include <math.h>
#include <stdlib.h>

#include <ndfc.h>

#include "plugins/guard/blacklist.h"
#include "plugins/guard/limits.h"
#include "plugins/guard/meter.h"
#include "plugins/guard/thread.h"
#include "plugins/kit/options.h"
#include "plugins/words/words.h"

enum {
    WEIGHT = 400,
    AFTER_WAKEWORD = 250
};

typedef struct guard {
    blacklist *blacklist;
    ndfc_value *blocked_words;
} guard;

static const ndfc_value *config_of(const ndfc_call *call)
{
    return ndfc_config(ndfc_plugin_of(call));
}

/* Sets the field that refuses the event, and stops later handlers from changing it. */
static ndfc_answer veto_take(ndfc_call *call, const char *field, ndfc_value *value,
                             ndfc_value *reason)
{
    ndfc_change_take(call, field, value);
    ndfc_change_take(call, "reason", reason);
    return ndfc_stop(call);
}

/* Why the sender of this message gets no answer, or NULL. */
static ndfc_value *blacklisted(const ndfc_call *call, const ndfc_value *message)
{
    const guard *self = ndfc_context(ndfc_plugin_of(call));
    const char *platform = ndfc_get_text(ndfc_params(call), "platform");
    const char *entry = blacklist_match(self->blacklist, platform, message);
    return entry ? ndfc_textf("the sender is on the blacklist, as \"%s\"", entry) : NULL;
}

static ndfc_answer check_sender(ndfc_call *call)
{
    ndfc_value *reason = blacklisted(call, ndfc_get(ndfc_params(call), "message"));
    return reason ? veto_take(call, "ignore", ndfc_bool(true), reason) : ndfc_pass(call);
}

static ndfc_answer check_comment(ndfc_call *call)
{
    const char *reason = thread_ignores(config_of(call), ndfc_params(call));
    return reason ? veto_take(call, "ignore", ndfc_bool(true), ndfc_text(reason)) : ndfc_pass(call);
}

static ndfc_answer turn_counted(ndfc_call *call, const char *refusal)
{
    if (refusal)
        return veto_take(call, "proceed", ndfc_bool(false), ndfc_text(refusal));
    return ndfc_pass(call);
}

static ndfc_answer check_turn(ndfc_call *call)
{
    const ndfc_value *config = config_of(call);
    const ndfc_value *params = ndfc_params(call);
    /* The list may have changed since the message was taken in, or a plugin above overruled it. */
    ndfc_value *reason = blacklisted(call, ndfc_last(ndfc_get(params, "unreads")));
    if (!reason && !ndfc_is(params, "chat_type", "private")) {
        ndfc_value *state = thread_update(config, ndfc_state(call), params);
        ndfc_set_take(state, "owed", limits_uncounted(config, params));
        reason = thread_refuses(config, state, params);
        ndfc_keep_state_take(call, state);
    }
    if (reason)
        return veto_take(call, "proceed", ndfc_bool(false), reason);
    return meter_ask_take(call, limits_at_gate(config, params), turn_counted);
}

/* A stop leaves a picture or a voice message without words, and the host asks no model about it. */
static ndfc_answer media_checked(ndfc_call *call, const char *refusal)
{
    if (!refusal)
        return ndfc_pass(call);
    if (ndfc_has(ndfc_params(call), "description"))
        ndfc_note(call, "the picture is not described, since %s", refusal);
    else
        ndfc_note(call, "the voice message is not transcribed, since %s", refusal);
    return ndfc_stop(call);
}

static ndfc_answer check_media(ndfc_call *call)
{
    ndfc_value *reason = blacklisted(call, ndfc_params(call));
    if (!reason)
        return meter_ask_take(call, limits_on_tokens(config_of(call), ndfc_params(call)),
                              media_checked);
    ndfc_answer answer = media_checked(call, ndfc_as_text(reason));
    ndfc_free(reason);
    return answer;
}

static ndfc_answer reply_counted(ndfc_call *call, const char *refusal)
{
    if (refusal)
        return veto_take(call, "verdict", ndfc_text("drop"), ndfc_text(refusal));
    if (ndfc_get_bool(ndfc_state(call), "unanswered")) {
        ndfc_value *state = thread_answer(ndfc_state(call));
        ndfc_unset(state, "owed");
        ndfc_keep_state_take(call, state);
    }
    return ndfc_pass(call);
}

static ndfc_answer check_reply(ndfc_call *call)
{
    const guard *self = ndfc_context(ndfc_plugin_of(call));
    char *text = ndfc_text_fold(ndfc_get_text(ndfc_params(call), "text"));
    const char *word = words_any(self->blocked_words, text);
    free(text);
    if (word)
        return veto_take(call, "verdict", ndfc_text("retry"),
                         ndfc_textf("the reply holds the blocked word \"%s\"", word));
    /* A message that a plugin sends unprompted has no sender to check. */
    if (!*ndfc_get_text(ndfc_params(call), "sender_id"))
        return ndfc_pass(call);
    const ndfc_value *owed = ndfc_get(ndfc_state(call), "owed");
    return meter_ask_take(call, limits_at_reply(config_of(call), owed), reply_counted);
}

static ndfc_answer tokens_counted(ndfc_call *call, const char *refusal)
{
    (void)refusal; /* spending is recorded with no limit, so it is never refused */
    return ndfc_pass(call);
}

static ndfc_answer count_tokens(ndfc_call *call)
{
    return meter_ask_take(call, limits_spend(config_of(call), ndfc_params(call)), tokens_counted);
}

static void on_only_in(ndfc_plugin *plugin, const char *chat_type, const char *event, int weight,
                       ndfc_handler *handler, const char *fields)
{
    ndfc_subscription *subscription = ndfc_on(plugin, event, weight, handler);
    ndfc_only_fields(subscription, fields);
    if (chat_type)
        ndfc_only_when_take(subscription, "chat_type", ndfc_text(chat_type));
}

/* A rule that is off subscribes to nothing. With the defaults, a private chat makes no call. */
static void subscribe(ndfc_plugin *plugin, const ndfc_value *config)
{
    bool bans = ndfc_count(ndfc_get(config, "blacklist"));
    bool blocks = ndfc_count(ndfc_get(config, "blocked_words"));
    bool hourly = ndfc_get_int(config, "hourly_limit");
    bool tokens = limits_count_tokens(config);
    const struct {
        const char *chat_type;
        bool follows_replies;
    } kinds[] = {
        {"private", false},
        {"group", hourly || ndfc_get_int(config, "max_group_rounds")},
        {"comment", ndfc_get_int(config, "max_rounds") > 0},
    };
    for (size_t i = 0; i < NDFC_COUNT(kinds); i++) {
        if (kinds[i].follows_replies || bans || hourly || tokens)
            on_only_in(plugin, kinds[i].chat_type, "preprocess", WEIGHT, check_turn,
                       "platform chat_type sender_id now unreads");
        if (kinds[i].follows_replies || blocks)
            on_only_in(plugin, kinds[i].chat_type, "review_reply", WEIGHT, check_reply,
                       blocks ? "sender_id text" : "sender_id");
    }
    if (bans)
        on_only_in(plugin, NULL, "on_message_received", WEIGHT, check_sender, "platform message");
    on_only_in(plugin, "comment", "on_message_received", AFTER_WAKEWORD, check_comment,
               "message page");
    /* Or the host would ignore edits where the guard is required. */
    on_only_in(plugin, NULL, "on_message_edited", WEIGHT, ndfc_pass, "");
    if (bans || tokens) {
        on_only_in(plugin, NULL, "on_media_recognize", WEIGHT, check_media,
                   "platform sender_id sender_name description");
        on_only_in(plugin, NULL, "on_speech_recognize", WEIGHT, check_media,
                   "platform sender_id sender_name");
    }
    if (tokens)
        on_only_in(plugin, NULL, "on_model_usage", WEIGHT, count_tokens,
                   "platform sender_id usage_id usage");
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *config = ndfc_config(plugin);
    guard *self = ndfc_context(plugin);
    ndfc_error error;
    self->blacklist = blacklist_new(ndfc_get(config, "blacklist"), &error);
    if (!self->blacklist)
        return ndfc_refuse(call, "[plugin.guard] %s", error.text);
    self->blocked_words = words_fold_all(ndfc_get(config, "blocked_words"));
    subscribe(plugin, config);
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"blacklist", ndfc_list(),
         "Senders who are never answered: an id, platform:id, a name, or regex: and a "
         "pattern for either."},
        {"blocked_words", ndfc_list(),
         "A reply that holds one of these is not sent, and is generated again."},
        {"auto_reply", ndfc_bool(true),
         "Off, a comment is answered only if it starts with a wake word."},
        {"max_rounds", ndfc_int(10), "Automatic replies in one comment thread. 0: no limit.", 0,
         INFINITY},
        {"max_group_rounds", ndfc_int(30),
         "Exchanges in a row with one member while no one else speaks. 0: no limit.", 0, INFINITY},
        {"long_pause_minutes", ndfc_float(10), "A pause this long starts max_group_rounds afresh.",
         0, 525600},
        {"exempt_senders", ndfc_list(),
         "Ids, or platform:id, to which max_group_rounds does not apply."},
        {"hourly_limit", ndfc_int(0), "Answers in any hour, over all conversations. 0: no limit.",
         0, INFINITY},
        {"daily_tokens", ndfc_int(0), "Tokens in any 24 hours, in all. 0: no limit.", 0, INFINITY},
        {"daily_tokens_per_conversation", ndfc_int(0), "The same for each conversation.", 0,
         INFINITY},
        {"daily_tokens_per_sender", ndfc_int(0), "The same for each sender.", 0, INFINITY},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    guard self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("guard", &self);
    ndfc_manifest_take(plugin, "state_version", ndfc_int(1));
    ndfc_manifest_take(plugin, "pure_init", ndfc_bool(true));
    declare_options(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    blacklist_free(self.blacklist);
    ndfc_free(self.blocked_words);
    return status;
}
