/* stickers: the model sends pictures from the operator's folder, by their meaning. */
#include <stdlib.h>

#include "plugins/kit/options.h"
#include "plugins/stickers/choice.h"
#include "plugins/stickers/menu.h"
#include "plugins/stickers/shelf.h"
#include "plugins/words/words.h"

typedef struct stickers {
    shelf shelf;
    choice_rule rule; /* without the rate, which is each chat's */
    ndfc_value *menu; /* as last offered */
} stickers;

/* The empty list makes the host ask the model again, so the turn does not end with no answer. */
static ndfc_answer decline(ndfc_call *call, const char *phrase)
{
    ndfc_change_take(call, "attachments", ndfc_list());
    ndfc_change_take(call, "result", ndfc_text(ndfc_phrase(ndfc_plugin_of(call), phrase)));
    return ndfc_success(call);
}

/* Past the limit, the call is refused and the tool stays. Taking the tool away would change the
 * start of the prompt, which providers cache. */
static ndfc_answer send_sticker(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const stickers *self = ndfc_context(plugin);
    const ndfc_value *params = ndfc_params(call);
    const ndfc_value *state = ndfc_state(call);
    double now = ndfc_get_float(params, "now");
    choice_rule rule = self->rule;
    rule.limit = ndfc_get_int(ndfc_config(plugin), "limit");
    rule.window_seconds = ndfc_get_float(ndfc_config(plugin), "window_minutes") * 60;
    if (choice_is_spent(&rule, state, now))
        return decline(call, "result_spent");

    char *words = choice_words(ndfc_get(params, "args"));
    const ndfc_value *sticker =
        choice_pick(&rule, self->shelf.stickers, words, state, ndfc_get_float(params, "roll"));
    free(words);
    if (!sticker)
        return decline(call, "result_no_match");

    ndfc_error error;
    ndfc_value *attachment = folder_load(&self->shelf.folder, sticker, &error);
    if (!attachment) {
        ndfc_log("%s", error.text);
        return decline(call, "result_unreadable");
    }
    ndfc_change_take(call, "attachments", NDFC_LIST(attachment));
    ndfc_keep_state_take(call, choice_note(&rule, state, sticker, now));
    return ndfc_success(call);
}

static void declare_tool(ndfc_plugin *plugin, const ndfc_value *menu)
{
    char *meanings = ndfc_text_join(menu, ndfc_phrase(plugin, "between_meanings"));
    ndfc_value *values = NDFC_MAP({"meanings", ndfc_text_take(meanings)});
    char *description = ndfc_render(ndfc_phrase(plugin, "tool"), values);
    ndfc_value *meaning = NDFC_MAP({"type", ndfc_text("string")},
                                   {"description", ndfc_text(ndfc_phrase(plugin, "tool_meaning"))});
    ndfc_value *tool = ndfc_tool(plugin, "send_sticker", description, NULL, send_sticker);
    ndfc_set_take(tool, "action", ndfc_bool(true));
    ndfc_set_take(tool, "parameters",
                  NDFC_MAP({"type", ndfc_text("object")},
                           {"properties", NDFC_MAP({"meaning", meaning})},
                           {"required", NDFC_LIST(ndfc_text("meaning"))}));
    free(description);
    ndfc_free(values);
}

/* Gives whether the tool has changed. */
static bool look_at_folder(ndfc_plugin *plugin)
{
    stickers *self = ndfc_context(plugin);
    if (!shelf_refresh(&self->shelf, plugin))
        return false;
    size_t most = (size_t)ndfc_get_int(ndfc_config(plugin), "max_meanings");
    ndfc_value *menu =
        ndfc_count(self->shelf.stickers) ? menu_of(self->shelf.stickers, most) : NULL;
    bool has_changed = !ndfc_equal(menu, self->menu);
    ndfc_replace_take(&self->menu, menu);
    ndfc_clear_tools(plugin);
    if (menu)
        declare_tool(plugin, menu);
    return has_changed;
}

static void look_later(ndfc_plugin *plugin);

static void look_again(void *plugin)
{
    if (look_at_folder(plugin))
        ndfc_announce_tools(plugin);
    look_later(plugin);
}

static void look_later(ndfc_plugin *plugin)
{
    double seconds = ndfc_get_float(ndfc_config(plugin), "rescan_seconds");
    if (seconds > 0)
        ndfc_after(plugin, (int64_t)(seconds * 1000), look_again, plugin);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    stickers *self = ndfc_context(plugin);
    const ndfc_value *phrases = ndfc_get(ndfc_setup(plugin), "phrases");
    self->rule = (choice_rule){
        .negations = words_of_phrases(phrases, "negations"),
        .fillers = words_of_phrases(phrases, "fillers"),
    };
    shelf_open(&self->shelf, ndfc_setup(plugin));
    look_at_folder(plugin);
    look_later(plugin);
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"folder", ndfc_text("~/.config/ndfc-host/stickers"), "The folder of pictures."},
        {"limit", ndfc_int(2), "Stickers in one conversation within window_minutes. 0: no limit.",
         0, 1000, .by_chat = true},
        {"window_minutes", ndfc_float(10), "How long a sticker counts toward the limit.", 0, 525600,
         .by_chat = true},
        {"max_meanings", ndfc_int(60),
         "How many meanings the model is told, the commonest first. The others still match.", 1,
         1000},
        {"max_kb", ndfc_int(5120), "A larger picture is left out.", 1, 20480},
        {"rescan_seconds", ndfc_float(30),
         "The pause between two looks for changes in the folder. 0: only at the start.", 0, 86400},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    stickers self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("stickers", &self);
    ndfc_manifest_take(plugin, "description", ndfc_text("Lets the model send stickers."));
    ndfc_manifest_take(plugin, "state_version", ndfc_int(1));
    declare_options(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    shelf_clear(&self.shelf);
    ndfc_free(self.rule.negations);
    ndfc_free(self.rule.fillers);
    ndfc_free(self.menu);
    return status;
}
