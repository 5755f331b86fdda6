/* guard: whom the bot never answers, and how much it may say and spend. */
#include <stdlib.h>
#include <string.h>

#include <ndfc.h>

#include "plugins/guard/blacklist.h"
#include "plugins/guard/limits.h"
#include "plugins/guard/meter.h"
#include "plugins/guard/options.h"
#include "plugins/guard/thread.h"
#include "plugins/words/words.h"

enum {
    WEIGHT = 400,
    AFTER_WAKEWORD = 250
};

typedef struct guard {
    blacklist *blacklist;
    ndfc_value *blocked_words;
    const ndfc_value *config; /* its own, whatever the chat */
    watch *watch;
} guard;

static guard_settings settings_of(const ndfc_call *call)
{
    const guard *self = ndfc_context(ndfc_plugin_of(call));
    return (guard_settings){self->config, ndfc_call_config(call)};
}

static ndfc_answer ask_take(ndfc_call *call, ndfc_value *requests, meter_done *done)
{
    const guard *self = ndfc_context(ndfc_plugin_of(call));
    return meter_ask_take(call, self->watch, requests, done);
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
    const char *reason = thread_ignores(ndfc_call_config(call), ndfc_params(call));
    return reason ? veto_take(call, "ignore", ndfc_bool(true), ndfc_text(reason)) : ndfc_pass(call);
}

/* Messages that a spent budget refuses are listed as unanswered. Those refused by the hourly limit
 * or by a sender's budget are not. */
static ndfc_answer turn_counted(ndfc_call *call, const ndfc_value *refused)
{
    if (!refused)
        return ndfc_pass(call);
    ndfc_change_take(call, "proceed", ndfc_bool(false));
    if (ndfc_has(refused, "budget"))
        ndfc_change_take(call, "unanswered", ndfc_bool(true));
    ndfc_change_take(call, "reason", ndfc_share(ndfc_get(refused, "refusal")));
    return ndfc_stop(call);
}

static ndfc_answer check_turn(ndfc_call *call)
{
    const ndfc_value *config = ndfc_call_config(call);
    const ndfc_value *params = ndfc_params(call);
    /* The list may have changed since the message was taken in, or a plugin above overruled it. */
    ndfc_value *reason = blacklisted(call, ndfc_last(ndfc_get(params, "latest")));
    if (!reason && !ndfc_is(params, "chat_type", "private")) {
        ndfc_value *state = thread_update(config, ndfc_state(call), params);
        ndfc_set_take(state, "owed", limits_uncounted(settings_of(call), params));
        reason = thread_refuses(config, state, params);
        ndfc_keep_state_take(call, state);
    }
    if (reason)
        return veto_take(call, "proceed", ndfc_bool(false), reason);
    return ask_take(call, limits_at_gate(settings_of(call), params), turn_counted);
}

static ndfc_answer note_speakers(ndfc_call *call)
{
    ndfc_value *state = thread_restart(ndfc_params(call));
    if (state)
        ndfc_keep_state_take(call, state);
    return ndfc_pass(call);
}

static ndfc_answer task_chosen(ndfc_call *call, const ndfc_value *refused)
{
    if (!refused)
        return ndfc_pass(call);
    const char *task = ndfc_get_text(ndfc_call_config(call), "cheaper_task");
    ndfc_change_take(call, "task_name", ndfc_text(task));
    ndfc_note(call, "it switches to [model.%s] (cheaper_task), since %s", task,
              ndfc_get_text(refused, "refusal"));
    return ndfc_success(call);
}

static ndfc_answer choose_task(ndfc_call *call)
{
    return ask_take(call, budgets_check_for_switch(settings_of(call), ndfc_params(call)),
                    task_chosen);
}

/* A stop leaves a picture or a voice message without words, and the host asks no model about it. */
static ndfc_answer refuse_media(ndfc_call *call, const char *refusal)
{
    if (ndfc_has(ndfc_params(call), "description"))
        ndfc_note(call, "the picture is not described, since %s", refusal);
    else
        ndfc_note(call, "the voice message is not transcribed, since %s", refusal);
    return ndfc_stop(call);
}

static ndfc_answer media_checked(ndfc_call *call, const ndfc_value *refused)
{
    return refused ? refuse_media(call, ndfc_get_text(refused, "refusal")) : ndfc_pass(call);
}

static ndfc_answer check_media(ndfc_call *call)
{
    ndfc_value *reason = blacklisted(call, ndfc_params(call));
    if (!reason)
        return ask_take(call, budgets_check(settings_of(call), ndfc_params(call)), media_checked);
    ndfc_answer answer = refuse_media(call, ndfc_as_text(reason));
    ndfc_free(reason);
    return answer;
}

static ndfc_answer reply_counted(ndfc_call *call, const ndfc_value *refused)
{
    if (refused)
        return veto_take(call, "verdict", ndfc_text("drop"),
                         ndfc_share(ndfc_get(refused, "refusal")));
    if (ndfc_get_bool(ndfc_state(call), "unanswered")) {
        ndfc_value *state = thread_answer(ndfc_state(call), ndfc_params(call));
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
    return ask_take(call, limits_at_reply(settings_of(call), ndfc_params(call), owed),
                    reply_counted);
}

static ndfc_answer usage_counted(ndfc_call *call, const ndfc_value *refused)
{
    (void)refused; /* spending is recorded with no limit, so it is never refused */
    return ndfc_pass(call);
}

static ndfc_answer count_usage(ndfc_call *call)
{
    const guard *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *params = ndfc_params(call);
    if (ndfc_get(params, "cost")) {
        ndfc_value *unpriced = budget_of_unpriced(ndfc_get_text(params, "task"));
        watch_note(self->watch, unpriced, 0);
        ndfc_free(unpriced);
    }
    return ask_take(call, budgets_spend(settings_of(call), params), usage_counted);
}

static ndfc_subscription *on_only_in(ndfc_plugin *plugin, const char *chat_type, const char *event,
                                     int weight, ndfc_handler *handler, const char *fields)
{
    ndfc_subscription *subscription = ndfc_on(plugin, event, weight, handler);
    ndfc_only_fields(subscription, fields);
    if (chat_type)
        ndfc_only_when_take(subscription, "chat_type", ndfc_text(chat_type));
    return subscription;
}

/* max_group_rounds refuses nothing while several people's messages are unread, as they are for most
 * of a busy group's day. So the gate calls guard only when all are from one sender. Talk among
 * several ends a streak, and that is noted at `flush_unreads`, when a turn reads it. */
static void watch_for_loops(ndfc_plugin *plugin)
{
    ndfc_subscription *gate = on_only_in(plugin, "group", "preprocess", WEIGHT, check_turn,
                                         "platform chat_type sender_id now latest");
    ndfc_only_when_take(gate, "one_sender", ndfc_bool(true));
    on_only_in(plugin, "group", "flush_unreads", WEIGHT, note_speakers, "messages");
}

/* A rule that is off subscribes to nothing. With the defaults, a private chat makes no call. */
static void subscribe(ndfc_plugin *plugin, const ndfc_value *config)
{
    bool bans = ndfc_count(ndfc_get(config, "blacklist"));
    bool blocks = ndfc_count(ndfc_get(config, "blocked_words"));
    bool hourly = ndfc_set_anywhere(plugin, "hourly_limit");
    bool budgets = false;
    for (size_t i = 0; budget_option(i); i++)
        budgets |= ndfc_set_anywhere(plugin, budget_option(i));
    bool checks_all = bans || hourly || budgets;
    const struct {
        const char *chat_type;
        bool follows_replies;
    } kinds[] = {
        {"private", false},
        {"group", hourly || ndfc_set_anywhere(plugin, "max_group_rounds")},
        {"comment", ndfc_set_anywhere(plugin, "max_rounds")},
    };
    for (size_t i = 0; i < NDFC_COUNT(kinds); i++) {
        if (!checks_all && kinds[i].follows_replies && strcmp(kinds[i].chat_type, "group") == 0)
            watch_for_loops(plugin);
        else if (checks_all || kinds[i].follows_replies)
            on_only_in(plugin, kinds[i].chat_type, "preprocess", WEIGHT, check_turn,
                       hourly ? "platform chat_type sender_id now latest unreads"
                              : "platform chat_type sender_id now latest");
        if (kinds[i].follows_replies || blocks)
            on_only_in(plugin, kinds[i].chat_type, "review_reply", WEIGHT, check_reply,
                       blocks ? "sender_id now text" : "sender_id now");
    }
    if (bans)
        on_only_in(plugin, NULL, "on_message_received", WEIGHT, check_sender, "platform message");
    on_only_in(plugin, "comment", "on_message_received", AFTER_WAKEWORD, check_comment,
               "message page");
    /* Where guard is required, the host would ignore edits without this. */
    on_only_in(plugin, NULL, "on_message_edited", WEIGHT, ndfc_pass, "");
    if (bans || budgets) {
        on_only_in(plugin, NULL, "on_media_recognize", WEIGHT, check_media,
                   "platform sender_id sender_name description");
        on_only_in(plugin, NULL, "on_speech_recognize", WEIGHT, check_media,
                   "platform sender_id sender_name");
    }
    if (budgets)
        on_only_in(plugin, NULL, "on_model_usage", WEIGHT, count_usage,
                   "platform sender_id usage_id task usage cost");
    if (budgets && ndfc_set_anywhere(plugin, "cheaper_task"))
        on_only_in(plugin, NULL, "on_chatter_step", WEIGHT, choose_task, "platform sender_id");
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
    self->config = config;
    self->watch = watch_new(plugin);
    subscribe(plugin, config);
    return ndfc_pass(call);
}

int main(void)
{
    guard self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("guard", &self);
    ndfc_manifest_take(
        plugin, "description",
        ndfc_text("Blocks senders and words, and keeps the bot within its limits and budgets."));
    ndfc_manifest_take(plugin, "state_version", ndfc_int(1));
    ndfc_manifest_take(plugin, "pure_init", ndfc_bool(true));
    options_declare(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    blacklist_free(self.blacklist);
    ndfc_free(self.blocked_words);
    watch_free(self.watch);
    return status;
}
