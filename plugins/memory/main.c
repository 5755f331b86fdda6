/* memory: brings back what was said long ago. The host stores and searches; this plugin decides
 * what to ask for, and what of the answer the model reads. */

#include "plugins/kit/options.h"
#include "plugins/memory/knowledge.h"
#include "plugins/memory/notes.h"
#include "plugins/memory/recall.h"

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    kit_use_time_zone(plugin);
    recall_start(plugin);
    notes_start(plugin);
    knowledge_start(plugin);
    return ndfc_pass(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("memory", NULL);
    ndfc_manifest_take(plugin, "description", ndfc_text("Recalls what was said long ago."));
    /* One conversation's slow search must not hold up another's answer. */
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(64));
    recall_declare(plugin);
    notes_declare(plugin);
    knowledge_declare(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    recall_stop();
    return status;
}
