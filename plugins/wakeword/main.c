/* wakeword: a message that starts with a persona's word is answered, by that persona. */
#include <ndfc.h>

#include "plugins/kit/options.h"
#include "plugins/wakeword/follow.h"
#include "plugins/wakeword/wake.h"

enum {
    WEIGHT = 300
};

typedef struct wakeword {
    wake_words *words;
} wakeword;

static ndfc_answer listen_for_word(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const wakeword *self = ndfc_context(plugin);
    const ndfc_value *message = ndfc_get(ndfc_params(call), "message");
    if (ndfc_get_bool(message, "from_bot") || !ndfc_get_bool(ndfc_config(plugin), "enabled"))
        return ndfc_pass(call);
    ndfc_value *woken = wake_message(self->words, message, ndfc_phrase(plugin, "greeting"));
    if (!woken)
        return ndfc_pass(call);
    ndfc_change_take(call, "message", woken);
    return ndfc_success(call);
}

static ndfc_answer choose_persona(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *personas = ndfc_get(ndfc_setup(plugin), "personas");
    follow follow = follow_decide(personas, ndfc_state(call), ndfc_params(call),
                                  ndfc_get_float(ndfc_config(plugin), "follow_minutes"));
    const ndfc_value *persona = ndfc_find(personas, "id", follow.persona);
    if (!persona || !ndfc_get_bool(ndfc_config(plugin), "enabled"))
        return ndfc_pass(call);

    const char *name = ndfc_get_text(persona, "name");
    ndfc_keep_state_take(call, follow_state(&follow, ndfc_get_float(ndfc_params(call), "now")));
    ndfc_change_take(call, "persona", ndfc_text(follow.persona));
    if (!follow.woken) {
        ndfc_note(call, "a follow-up, which stays with %s", name);
        return ndfc_success(call);
    }
    ndfc_change_take(call, "proceed", ndfc_bool(true));
    ndfc_change_take(
        call, "reason",
        ndfc_textf("the wake word \"%s\" woke %s", ndfc_get_text(persona, "wake_word"), name));
    return ndfc_stop(call);
}

static ndfc_subscription *on_gate(ndfc_plugin *plugin, const char *chat_type, const char *fields)
{
    ndfc_subscription *gate = ndfc_on(plugin, "preprocess", WEIGHT, choose_persona);
    ndfc_only_when_take(gate, "chat_type", ndfc_text(chat_type));
    ndfc_only_fields(gate, fields);
    return gate;
}

/* A wake word counts as a mention. So where nobody has mentioned the bot or replied to it, the
 * last message tells all, and the host need not read the group's earlier ones. */
static void subscribe(ndfc_plugin *plugin)
{
    static const char all[] = "chat_type now persona_time unreads history";
    ndfc_only_fields(ndfc_on(plugin, "on_message_received", WEIGHT, listen_for_word), "message");
    on_gate(plugin, "private", "chat_type now persona_time unreads");
    on_gate(plugin, "comment", all);
    ndfc_only_when_take(on_gate(plugin, "group", all), "mentioned", ndfc_bool(true));
    ndfc_only_when_take(on_gate(plugin, "group", "chat_type now persona_time latest"), "mentioned",
                        ndfc_bool(false));
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    wakeword *self = ndfc_context(plugin);
    if (!ndfc_set_anywhere(plugin, "enabled"))
        return ndfc_pass(call);
    ndfc_error error;
    const ndfc_value *setup = ndfc_setup(plugin);
    self->words = wake_words_new(ndfc_get(setup, "personas"),
                                 ndfc_get_text(ndfc_get(setup, "bot"), "name"), &error);
    if (!self->words)
        return ndfc_refuse(call, "%s", error.text);
    if (wake_words_count(self->words))
        subscribe(plugin);
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"enabled", ndfc_bool(true), "Off, no word wakes anyone.", .by_chat = true},
        {"follow_minutes", ndfc_float(10),
         "A chat stays with a woken persona until a pause this long. "
         "A comment thread stays with it for good.",
         0, 525600, .by_chat = true},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    wakeword self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("wakeword", &self);
    ndfc_manifest_take(plugin, "description",
                       ndfc_text("Calls a persona by the word that a message starts with."));
    ndfc_manifest_take(plugin, "state_version", ndfc_int(1));
    ndfc_manifest_take(plugin, "pure_init", ndfc_bool(true));
    declare_options(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    wake_words_free(self.words);
    return status;
}
