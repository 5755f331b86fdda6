/* reminders: the model sets, lists and cancels them, and the host keeps them as jobs.
 *
 * A tool or the command first reads the person's jobs, and may then store a change. The plugin
 * takes one call at a time, so two chats cannot both use a person's last free place. */
#include <stdlib.h>
#include <string.h>

#include "plugins/kit/options.h"
#include "plugins/reminders/book.h"
#include "plugins/words/words.h"

enum {
    LOOK_BACK = 50, /* messages, to find who asked */
    MOST_LISTED = 500,
};

/* A call that waits for the host. */
typedef struct request {
    ndfc_call *call;
    book_rule *rule;
    ndfc_value *rows; /* which the asker points into */
    asker asker;
    char *words;
} request;

static const ndfc_value *bot_of(const ndfc_plugin *plugin)
{
    return ndfc_get(ndfc_setup(plugin), "bot");
}

static const ndfc_value *language_of(const ndfc_plugin *plugin)
{
    return words_language(ndfc_setup(plugin));
}

static void finish(void *context, const ndfc_value *answer, const char *error)
{
    (void)answer;
    request *request = context;
    if (error) {
        ndfc_refuse(request->call, "%s", error);
    } else {
        const char *field = request->rule == book_command ? "reply" : "result";
        ndfc_change_take(request->call, field, ndfc_text(request->words));
        ndfc_success(request->call);
    }
    ndfc_free(request->rows);
    free(request->words);
    free(request);
}

static void apply_rule(void *context, const ndfc_value *jobs, const char *error)
{
    request *request = context;
    ndfc_plugin *plugin = ndfc_plugin_of(request->call);
    if (error) {
        finish(request, NULL, error);
        return;
    }
    ruling ruling = request->rule(&(book){language_of(plugin), ndfc_config(plugin),
                                          ndfc_get_text(bot_of(plugin), "command_prefix"),
                                          ndfc_params(request->call), request->asker, jobs});
    request->words = ruling.words;
    if (ruling.change)
        ndfc_schedule_take(plugin, ruling.change, finish, request);
    else
        finish(request, NULL, NULL);
}

static void read_jobs(void *context, const ndfc_value *rows, const char *error)
{
    request *request = context;
    ndfc_plugin *plugin = ndfc_plugin_of(request->call);
    request->rows = ndfc_share(rows);
    const ndfc_value *params = ndfc_params(request->call);
    request->asker = asker_find(request->rows, ndfc_get(params, "message"),
                                ndfc_get_text(ndfc_get(params, "args"), "who"));
    const char *sender = ndfc_get_text(request->asker.message, "sender_id");
    if (error || !*sender || ndfc_get_bool(request->asker.message, "from_bot")) {
        request->words = ndfc_strdup(ndfc_phrase(plugin, "nobody"));
        finish(request, NULL, error);
        return;
    }
    ndfc_ask_take(plugin, "jobs",
                  NDFC_MAP({"name", ndfc_text("reminders")}, {"sender_id", ndfc_text(sender)},
                           {"limit", ndfc_int(MOST_LISTED)}),
                  apply_rule, request);
}

static ndfc_answer begin(ndfc_call *call, book_rule *rule)
{
    const ndfc_value *params = ndfc_params(call);
    request *request = ndfc_alloc(sizeof *request);
    *request = (struct request){call, rule};
    ndfc_answer deferred = ndfc_defer(call);
    if (rule == book_command || ndfc_is(params, "chat_type", "private"))
        read_jobs(request, NULL, NULL);
    else
        ndfc_ask_take(ndfc_plugin_of(call), "messages",
                      NDFC_MAP({"stream_id", ndfc_share(ndfc_get(params, "stream_id"))},
                               {"limit", ndfc_int(LOOK_BACK)}),
                      read_jobs, request);
    return deferred;
}

static ndfc_answer set_reminder(ndfc_call *call)
{
    return begin(call, book_set);
}

static ndfc_answer list_reminders(ndfc_call *call)
{
    return begin(call, book_list);
}

static ndfc_answer cancel_reminder(ndfc_call *call)
{
    return begin(call, book_cancel);
}

static ndfc_answer run_command(ndfc_call *call)
{
    return begin(call, book_command);
}

static ndfc_answer remind(ndfc_call *call)
{
    const ndfc_value *params = ndfc_params(call);
    if (!ndfc_is(params, "chat_type", "private"))
        ndfc_change_take(call, "at", ndfc_share(ndfc_get(params, "sender_id")));
    ndfc_change_take(call, "reply",
                     ndfc_text_take(book_remind(language_of(ndfc_plugin_of(call)), params)));
    return ndfc_success(call);
}

/* Declaring */

static ndfc_value *argument(const char *type, const char *description)
{
    ndfc_value *argument = NDFC_MAP({"type", ndfc_text(type)});
    if (description)
        ndfc_set_take(argument, "description", ndfc_text(description));
    return argument;
}

/* Each argument but `who` is required. */
static void declare_tool_take(ndfc_plugin *plugin, const char *name, ndfc_handler *handler,
                              ndfc_value *arguments)
{
    ndfc_value *required = ndfc_list();
    ndfc_value *parameters =
        NDFC_MAP({"type", ndfc_text("object")}, {"properties", arguments}, {"required", required});
    for (size_t i = 0; i < ndfc_count(arguments); i++)
        if (strcmp(ndfc_key_at(arguments, i), "who") != 0)
            ndfc_push_take(required, ndfc_text(ndfc_key_at(arguments, i)));
    ndfc_set_take(ndfc_tool(plugin, name, ndfc_phrase(plugin, name), NULL, handler), "parameters",
                  parameters);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    kit_use_time_zone(plugin);

    declare_tool_take(plugin, "set_reminder", set_reminder,
                      NDFC_MAP({"text", argument("string", NULL)},
                               {"when", argument("string", ndfc_phrase(plugin, "when"))},
                               {"who", argument("string", ndfc_phrase(plugin, "who"))}));
    declare_tool_take(plugin, "list_reminders", list_reminders, ndfc_map());
    declare_tool_take(plugin, "cancel_reminder", cancel_reminder,
                      NDFC_MAP({"number", argument("integer", NULL)}));
    ndfc_value *command =
        ndfc_command(plugin, "reminders", ndfc_phrase(plugin, "help"), run_command);
    if (*ndfc_phrase(plugin, "alias"))
        ndfc_set_take(command, "aliases", NDFC_LIST(ndfc_text(ndfc_phrase(plugin, "alias"))));
    return ndfc_pass(call);
}

int main(void)
{
    const kit_option options[] = {
        {"max_per_person", ndfc_int(10),
         "Reminders that one person may have, in all chats together.", 1, 100},
        {"min_interval_minutes", ndfc_int(60),
         "The least time between two firings of a recurring reminder.", 1, 1440},
        {"max_chars", ndfc_int(200), "The longest text of a reminder.", 1, 2000},
    };
    ndfc_plugin *plugin = ndfc_plugin_new("reminders", NULL);
    ndfc_manifest_take(plugin, "description", ndfc_text("Lets the model set reminders."));
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
    ndfc_on_start(plugin, start);
    ndfc_on_timer(plugin, remind);
    return ndfc_run(plugin);
}
