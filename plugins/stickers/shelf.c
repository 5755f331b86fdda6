#include "plugins/stickers/shelf.h"

#include <stdlib.h>

#include "plugins/kit/folder.h"

enum {
    MOST_LOGGED = 100 /* problems, for each change of the folder */
};

void shelf_open(shelf *shelf, const ndfc_value *setup)
{
    const ndfc_value *config = ndfc_get(setup, "config");
    shelf->folder.path = kit_folder_path(setup, ndfc_get_text(config, "folder"));
    shelf->folder.largest_picture = (size_t)ndfc_get_int(config, "max_kb") * 1024;
}

void shelf_clear(shelf *shelf)
{
    free(shelf->folder.path);
    ndfc_free(shelf->files);
    ndfc_free(shelf->stickers);
    ndfc_free(shelf->problems);
}

static void log_new_problems(shelf *shelf, const ndfc_value *problems)
{
    size_t count = ndfc_count(problems);
    ndfc_value *logged = ndfc_list();
    for (size_t i = 0; i < count && i < MOST_LOGGED; i++) {
        const char *problem = ndfc_as_text(ndfc_at(problems, i));
        if (!ndfc_holds_text(shelf->problems, problem))
            ndfc_log("%s", problem);
        ndfc_push(logged, ndfc_at(problems, i));
    }
    if (count > MOST_LOGGED)
        ndfc_log("and %zu more such problems", count - MOST_LOGGED);
    ndfc_replace_take(&shelf->problems, logged);
}

bool shelf_refresh(shelf *shelf, ndfc_plugin *plugin)
{
    ndfc_error error;
    ndfc_value *files = kit_folder_list(shelf->folder.path, &error);
    bool has_changed = !ndfc_equal(files, shelf->files);
    ndfc_replace_take(&shelf->files, files);
    if (has_changed) {
        ndfc_value *problems = ndfc_list();
        ndfc_replace_take(&shelf->stickers, folder_stickers(&shelf->folder, files, problems));
        log_new_problems(shelf, problems);
        ndfc_free(problems);
    }

    size_t count = ndfc_count(shelf->stickers);
    if (!files)
        ndfc_report(plugin, "down", "no sticker is offered: %s", error.text);
    else if (!count)
        ndfc_report(plugin, "down", "no sticker is offered: the folder %s holds no usable picture",
                    shelf->folder.path);
    else
        ndfc_report(plugin, "ok", "%zu sticker%s in %s", count, count == 1 ? "" : "s",
                    shelf->folder.path);
    return has_changed;
}
