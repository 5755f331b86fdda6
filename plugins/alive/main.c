/* alive: gives the bot a mood, a memory of people, occasional silences and a person's pace. */
#include <stdlib.h>

#include <ndfc.h>

#include "plugins/alive/hint.h"
#include "plugins/alive/impressions.h"
#include "plugins/alive/memory.h"
#include "plugins/alive/options.h"
#include "plugins/alive/pace.h"
#include "plugins/alive/split.h"
#include "plugins/words/words.h"

enum {
    WEIGHT = 200,
    AFTER_EVERY_EDIT = -1000,
    DISTRESS_SECONDS = 30 * 60
};

typedef struct alive {
    const ndfc_value *language;
    ndfc_value *tone_lists;
    ndfc_value *abbreviations;
    impressions *impressions;
    char *pace_hint;
    char *pace_hint_with_tool;
} alive;

static const alive *self_of(const ndfc_call *call)
{
    return ndfc_context(ndfc_plugin_of(call));
}

static bool is_on(const ndfc_call *call, const char *setting)
{
    return ndfc_get_bool(ndfc_call_config(call), setting);
}

static feelings feelings_of(const ndfc_call *call)
{
    return feelings_at(ndfc_state(call), ndfc_sender_state(call),
                       ndfc_get_float(ndfc_params(call), "now"),
                       ndfc_get_float(ndfc_call_config(call), "recovery_minutes"));
}

static ndfc_answer on_message(ndfc_call *call)
{
    const alive *self = self_of(call);
    const ndfc_value *message = ndfc_get(ndfc_params(call), "message");
    if (!is_on(call, "enabled") || ndfc_get_bool(message, "from_bot") ||
        ndfc_get_bool(ndfc_get(message, "extra"), "injected"))
        return ndfc_pass(call);

    char *folded = ndfc_text_fold(ndfc_get_text(message, "text"));
    feelings after = feelings_after_message(feelings_of(call), tone_of(self->tone_lists, folded));
    ndfc_value *person = feelings_sender_state(&after, ndfc_sender_state(call));
    if (tone_is_distress(self->tone_lists, folded))
        ndfc_set_take(person, "distressed_until", ndfc_float(after.time + DISTRESS_SECONDS));

    ndfc_value *found = impressions_find(self->impressions, ndfc_get_text(message, "text"), folded);
    ndfc_set_take(person, "impressions", memory_add(ndfc_get(person, "impressions"), found));
    ndfc_free(found);
    free(folded);

    ndfc_note(call, "mood %.2f, energy %.2f, intimacy %.2f", after.mood, after.energy,
              after.intimacy);
    ndfc_keep_state_take(call, feelings_state(&after, ndfc_state(call)));
    ndfc_keep_sender_state_take(call, person);
    return ndfc_pass(call);
}

static ndfc_answer maybe_stay_silent(ndfc_call *call)
{
    const alive *self = self_of(call);
    double chance = ndfc_get_float(ndfc_call_config(call), "silent_chance");
    double roll = ndfc_get_float(ndfc_params(call), "roll");
    size_t max_chars = (size_t)ndfc_get_int(ndfc_call_config(call), "silent_max_chars");
    if (!is_on(call, "enabled") || roll >= chance ||
        !tone_allows_silence(self->tone_lists, ndfc_get(ndfc_params(call), "unreads"), max_chars))
        return ndfc_pass(call);
    ndfc_change_take(call, "proceed", ndfc_bool(false));
    ndfc_change_take(call, "reason",
                     ndfc_textf("left on read: at most %zu characters, and rolled %.3f against "
                                "silent_chance %g",
                                max_chars, roll, chance));
    return ndfc_stop(call);
}

static char *describe_state(const ndfc_call *call)
{
    const alive *self = self_of(call);
    const ndfc_value *known = ndfc_sender_state(call);
    const char *name = ndfc_get_text(ndfc_params(call), "sender_name");
    feelings feelings = feelings_of(call);
    ndfc_value *shown =
        memory_latest(ndfc_get(known, "impressions"),
                      (size_t)ndfc_get_int(ndfc_call_config(call), "max_impressions"));
    hint_person person = {
        .name = *name ? name : ndfc_get_text(ndfc_params(call), "sender_id"),
        .impressions = shown,
        .distressed = feelings.time < ndfc_get_float(known, "distressed_until"),
    };
    char *hint = hint_state(self->language, &feelings, &person);
    ndfc_free(shown);
    return hint;
}

static ndfc_answer add_hints(ndfc_call *call)
{
    const alive *self = self_of(call);
    bool tells_state = is_on(call, "state_hint");
    bool tells_pace = is_on(call, "pace_hint");
    if (!is_on(call, "enabled") || (!tells_state && !tells_pace))
        return ndfc_pass(call);
    ndfc_value *values = ndfc_copy(ndfc_get(ndfc_params(call), "values"));
    ndfc_value *lines = NDFC_LIST(ndfc_text(ndfc_get_text(values, "extra")));
    if (tells_state)
        ndfc_push_take(lines, ndfc_text_take(describe_state(call)));
    if (tells_pace && !ndfc_is(ndfc_params(call), "chat_type", "comment"))
        ndfc_push_take(
            lines, ndfc_text(pace_has_tool(call) ? self->pace_hint_with_tool : self->pace_hint));
    ndfc_set_take(values, "extra", ndfc_text_take(ndfc_text_join(lines, "\n")));
    ndfc_free(lines);
    ndfc_change_take(call, "values", values);
    return ndfc_success(call);
}

static ndfc_answer on_reply(ndfc_call *call)
{
    const alive *self = self_of(call);
    const ndfc_value *params = ndfc_params(call);
    if (!is_on(call, "enabled") || ndfc_is(params, "verdict", "retry") ||
        ndfc_is(params, "verdict", "drop"))
        return ndfc_pass(call);
    feelings after = feelings_after_reply(feelings_of(call));
    ndfc_keep_state_take(call, feelings_state(&after, ndfc_state(call)));
    if (!is_on(call, "split") || ndfc_is(params, "chat_type", "comment") ||
        ndfc_count(ndfc_get(params, "parts")))
        return ndfc_pass(call);

    split_rules rules = {
        .max_parts = (size_t)ndfc_get_int(ndfc_call_config(call), "split_max_parts"),
        .ms_per_char = ndfc_get_float(ndfc_call_config(call), "typing_ms_per_char"),
        .max_delay_ms = ndfc_get_float(ndfc_call_config(call), "typing_max_ms"),
        .abbreviations = self->abbreviations,
    };
    ndfc_value *parts = split_reply(&rules, ndfc_get_text(params, "text"));
    if (ndfc_count(parts) == 1) {
        ndfc_free(parts);
        return ndfc_pass(call);
    }
    ndfc_change_take(call, "parts", parts);
    return ndfc_success(call);
}

static void subscribe(ndfc_plugin *plugin)
{
    ndfc_subscription *messages = ndfc_on(plugin, "on_message_received", WEIGHT, on_message);
    ndfc_only_fields(messages, "now message");
    ndfc_only_when_take(messages, "ignore", ndfc_bool(false));
    if (ndfc_set_anywhere(plugin, "silent_chance"))
        ndfc_only_fields(ndfc_on(plugin, "preprocess", WEIGHT, maybe_stay_silent), "unreads roll");
    if (ndfc_set_anywhere(plugin, "state_hint") || ndfc_set_anywhere(plugin, "pace_hint")) {
        ndfc_subscription *prompts = ndfc_on(plugin, "on_prompt_build", WEIGHT, add_hints);
        ndfc_only_fields(prompts, "chat_type sender_id sender_name now has_tools values");
        ndfc_only_when_take(prompts, "name", ndfc_text("user"));
    }
    ndfc_only_fields(ndfc_on(plugin, "review_reply", AFTER_EVERY_EDIT, on_reply),
                     ndfc_set_anywhere(plugin, "split") ? "now verdict chat_type text parts"
                                                        : "now verdict");
    pace_start(plugin);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    if (!ndfc_set_anywhere(plugin, "enabled"))
        return ndfc_pass(call);
    const ndfc_value *bot = ndfc_get(ndfc_setup(plugin), "bot");
    const ndfc_value *phrases = ndfc_get(ndfc_setup(plugin), "phrases");
    ndfc_error error;
    const ndfc_value *language = words_language(ndfc_setup(plugin));
    alive *self = ndfc_context(plugin);
    *self = (alive){
        .language = language,
        .pace_hint = hint_pace(language, NULL),
        .pace_hint_with_tool = hint_pace(language, pace_tool_name(plugin)),
        .tone_lists = tone_lists(phrases),
        .abbreviations = words_of_phrases(phrases, "abbreviations"),
        .impressions = impressions_new(phrases, bot, &error),
    };
    if (!self->impressions)
        return ndfc_refuse(call, "%s", error.text);
    subscribe(plugin);
    return ndfc_pass(call);
}

int main(void)
{
    alive self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("alive", &self);
    ndfc_manifest_take(
        plugin, "description",
        ndfc_text("Makes replies read like a person's, with moods, pauses and short messages."));
    ndfc_manifest_take(plugin, "state_version", ndfc_int(1));
    ndfc_manifest_take(plugin, "pure_init", ndfc_bool(true));
    options_declare(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    ndfc_free(self.tone_lists);
    ndfc_free(self.abbreviations);
    impressions_free(self.impressions);
    free(self.pace_hint);
    free(self.pace_hint_with_tool);
    return status;
}
