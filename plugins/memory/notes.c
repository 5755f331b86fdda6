/* The tool is not declared as an `action`, so the model is asked again after it, and the person
 * still gets an answer. */
#include "plugins/memory/notes.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/memory/fact.h"
#include "plugins/memory/line.h"

enum {
    ALL_NOTES = 500 /* more than a conversation can hold */
};

static ndfc_answer tell_model(ndfc_call *call, const char *phrase)
{
    ndfc_change_take(call, "result", ndfc_text(ndfc_phrase(ndfc_plugin_of(call), phrase)));
    return ndfc_success(call);
}

static char *fact_of(const ndfc_call *call)
{
    return line_flatten(ndfc_get_text(ndfc_get(ndfc_params(call), "args"), "fact"));
}

static void saved(void *call, const ndfc_value *answer, const char *error)
{
    (void)answer;
    if (!error)
        tell_model(call, "note_saved");
    else if (strcmp(ndfc_error_code(ndfc_plugin_of(call)), NDFC_CODE_FULL) == 0)
        tell_model(call, "note_full");
    else
        ndfc_refuse(call, "the note was not saved: %s", error);
}

static void save(ndfc_call *call, const char *fact)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *params = ndfc_params(call);
    const ndfc_value *message = ndfc_get(params, "message");
    const ndfc_value *source = ndfc_get_bool(message, "from_bot") ? NULL : message;
    char *text = fact_sign(fact, source, ndfc_phrase(plugin, "note_from"));
    ndfc_ask_take(plugin, "save_document",
                  NDFC_MAP({"stream_id", ndfc_share(ndfc_get(params, "stream_id"))},
                           {"parts", NDFC_LIST(ndfc_text_take(text))},
                           {"sender_id", ndfc_share(ndfc_get(source, "sender_id"))},
                           {"message_id", ndfc_share(ndfc_get(message, "id"))}),
                  saved, call);
}

static void save_if_new(void *call, const ndfc_value *notes, const char *error)
{
    char *fact = fact_of(call);
    if (error)
        ndfc_refuse(call, "the note was not saved: %s", error);
    else if (fact_is_noted(fact, notes))
        tell_model(call, "note_known");
    else
        save(call, fact);
    free(fact);
}

static ndfc_answer note_fact(ndfc_call *call)
{
    char *fact = fact_of(call);
    size_t size = strlen(fact);
    free(fact);
    if (!ndfc_get_bool(ndfc_call_config(call), "take_notes"))
        return tell_model(call, "note_off");
    if (!size || size > FACT_LARGEST)
        return tell_model(call, "note_unfit");
    ndfc_ask_take(ndfc_plugin_of(call), "documents",
                  NDFC_MAP({"stream_id", ndfc_share(ndfc_get(ndfc_params(call), "stream_id"))},
                           {"limit", ndfc_int(ALL_NOTES)}),
                  save_if_new, call);
    return ndfc_defer(call);
}

void notes_declare(ndfc_plugin *plugin)
{
    ndfc_by_chat(ndfc_option_take(plugin, "take_notes", ndfc_bool(true),
                                  "Whether the model may note lasting facts."));
}

void notes_start(ndfc_plugin *plugin)
{
    if (ndfc_set_anywhere(plugin, "take_notes"))
        ndfc_tool(plugin, "note_fact", ndfc_phrase(plugin, "note_fact"),
                  "{\"type\": \"object\", \"properties\": {\"fact\": {\"type\": \"string\"}},"
                  " \"required\": [\"fact\"]}",
                  note_fact);
}
