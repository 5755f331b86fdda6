/* memory: brings back what was said long ago. The host stores and searches; this plugin decides
 * what to ask for, and what of the answer the model reads. */
#include <stdlib.h>
#include <time.h>

#include "plugins/kit/options.h"
#include "plugins/memory/knowledge.h"
#include "plugins/memory/notes.h"

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const char *zone = ndfc_get_text(ndfc_get(ndfc_setup(plugin), "bot"), "timezone");
    if (*zone) /* A plugin that was started by hand has not inherited it. */
        setenv("TZ", zone, 1);
    tzset();
    notes_start(plugin);
    knowledge_start(plugin);
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"max_tokens", ndfc_int(1500),
         "The most that is recalled for one turn, or by one search. 0: only when the model "
         "searches.",
         0, 100000, .by_chat = true},
        {"linked", ndfc_list(),
         "Other conversations to recall from, by stream id or pattern. Set it in [chat.PATTERN].",
         .by_chat = true},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("memory", NULL);
    ndfc_manifest_take(plugin, "description", ndfc_text("Recalls what was said long ago."));
    /* One conversation's slow search must not hold up another's answer. */
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(64));
    declare_options(plugin);
    notes_declare(plugin);
    knowledge_declare(plugin);
    ndfc_on_start(plugin, start);
    return ndfc_run(plugin);
}
