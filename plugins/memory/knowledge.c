#include "plugins/memory/knowledge.h"

#include <string.h>

#include "plugins/kit/folder.h"
#include "plugins/kit/options.h"
#include "plugins/memory/sync.h"
#include "proto/prefix.h"

void knowledge_declare(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"knowledge", ndfc_list(),
         "Folders of Markdown and text files to recall from, relative to the config's folder.",
         .by_chat = true},
        {"rescan_seconds", ndfc_float(30),
         "The pause between two looks for changes in those folders. 0: only at the start.", 0,
         86400},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

/* It goes by the setting and not the whole path, so a config that moves with its folders keeps
 * what has been stored and embedded. */
static ndfc_value *shelf_of(const ndfc_value *folder)
{
    const char *given = ndfc_as_text(folder);
    if (has_prefix(given, "./") && given[2] && given[2] != '/')
        given += 2;
    size_t size = strlen(given);
    while (size > 1 && given[size - 1] == '/')
        size--;
    return ndfc_textf(SYNC_SHELF_PREFIX "%.*s", (int)size, given);
}

ndfc_value *knowledge_shelves(const ndfc_value *config)
{
    const ndfc_value *folders = ndfc_get(config, "knowledge");
    return ndfc_count(folders) ? ndfc_transform(folders, shelf_of) : NULL;
}

static void add_folders(ndfc_value *folders, const ndfc_value *setup, const ndfc_value *given)
{
    for (size_t i = 0; i < ndfc_count(given); i++) {
        ndfc_value *shelf = shelf_of(ndfc_at(given, i));
        char *path = kit_folder_path(setup, ndfc_as_text(shelf) + strlen(SYNC_SHELF_PREFIX));
        ndfc_set_take(folders, ndfc_as_text(shelf), ndfc_text_take(path));
        ndfc_free(shelf);
    }
}

void knowledge_start(ndfc_plugin *plugin)
{
    const ndfc_value *setup = ndfc_setup(plugin);
    const ndfc_value *config = ndfc_config(plugin);
    const ndfc_value *in_chats = ndfc_get(ndfc_get(setup, "chat_values"), "knowledge");
    ndfc_value *folders = ndfc_map();
    add_folders(folders, setup, ndfc_get(config, "knowledge"));
    for (size_t i = 0; i < ndfc_count(in_chats); i++)
        add_folders(folders, setup, ndfc_at(in_chats, i));
    sync_start(plugin, folders, (int64_t)(ndfc_get_float(config, "rescan_seconds") * 1000));
    ndfc_free(folders);
}
