/* The start reads which documents the store holds. Each round then lists one folder after another,
 * and stores its stale files a volume at a time, with never more than one request open. At the
 * start every file is stale, and the host leaves alone a volume that has not changed. */
#include "plugins/memory/sync.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "plugins/memory/catalog.h"
#include "plugins/memory/reader.h"

enum {
    PAGE = 500,
    VOLUME_PARTS = 32,
    RETRY_MS = 5000,
    LONGEST_PATH = 500, /* so that a volume's name is within the host's limit */
    MOST_LOGGED = 100,  /* problems in one round */
    MOST_LISTED_SIZE = 1800,
};

/* This key is set while the store may hold knowledge. If it is not set and no folder is configured,
 * there is nothing to store or to delete. */
static const char in_use_key[] = "memory:has_knowledge";

typedef struct sync_state {
    ndfc_plugin *plugin;
    int64_t pause_ms;
    bool has_folders;
    catalog_shelf *shelves;
    int64_t last_id; /* of the stored documents that have been read */
    reader reader;

    /* The round */
    catalog_shelf *shelf;
    catalog_file *file;
    ndfc_value *parts;
    size_t volume;
    size_t changed;
    size_t logged;
    bool has_reported;
} sync_state;

/* The SDK's stop function has no context but the plugin's, and the reader must outlast the loop. */
static sync_state state;

static void next_shelf(sync_state *sync, catalog_shelf *shelf);
static void next_file(sync_state *sync, catalog_file *file);

/* Problems */

static void set_problem_take(sync_state *sync, char **place, char *problem)
{
    if (problem && (!*place || strcmp(*place, problem) != 0)) {
        sync->changed++;
        if (sync->logged++ < MOST_LOGGED)
            ndfc_log("%s", problem);
    }
    sync->changed += *place && !problem;
    free(*place);
    *place = problem;
}

static void leave_out(sync_state *sync, const char *cause)
{
    const char *folder = sync->shelf->folder ? sync->shelf->folder : sync->shelf->name;
    char *problem = ndfc_format("%s/%s is left out: %s", folder, sync->file->path, cause);
    set_problem_take(sync, &sync->file->problem, ndfc_text_repair(problem, strlen(problem)));
    free(problem);
}

/* The first few problems, as many as a trouble's data has room for. */
static ndfc_value *first_problems(const ndfc_value *problems)
{
    ndfc_value *first = ndfc_list();
    size_t size = 0;
    for (size_t i = 0; i < ndfc_count(problems); i++) {
        char *json = ndfc_json_write(ndfc_at(problems, i), NDFC_JSON_COMPACT);
        size += strlen(json) + 1;
        free(json);
        if (size > MOST_LISTED_SIZE)
            break;
        ndfc_push(first, ndfc_at(problems, i));
    }
    return first;
}

static void describe_problems(ndfc_value *trouble, const ndfc_value *problems)
{
    size_t count = ndfc_count(problems);
    const char *first = ndfc_as_text(ndfc_at(problems, 0));
    ndfc_set_take(trouble, "state", ndfc_text("incomplete"));
    ndfc_set_take(trouble, "detail",
                  count > 1 ? ndfc_textf("%s (and %zu more in the log)", first, count - 1)
                            : ndfc_text(first));
    ndfc_set_take(
        trouble, "data",
        NDFC_MAP({"count", ndfc_int((int64_t)count)}, {"problems", first_problems(problems)}));
}

static void report(sync_state *sync)
{
    ndfc_value *problems = ndfc_list();
    size_t files = 0;
    for (const catalog_shelf *shelf = sync->shelves; shelf; shelf = shelf->next) {
        if (shelf->problem)
            ndfc_push_take(problems, ndfc_text(shelf->problem));
        for (const catalog_file *file = shelf->files; file; file = file->hh.next) {
            if (file->problem)
                ndfc_push_take(problems, ndfc_text(file->problem));
            files += file->problem == NULL;
        }
    }
    ndfc_value *params = NDFC_MAP({"name", ndfc_text("memory")}, {"kind", ndfc_text("knowledge")});
    if (ndfc_count(problems))
        describe_problems(params, problems);
    ndfc_free(problems);
    ndfc_ask_take(sync->plugin, "trouble", params, NULL, NULL);
    ndfc_log("the knowledge is up to date: %zu file%s", files, files == 1 ? "" : "s");
}

/* One file */

static size_t volumes_needed(const sync_state *sync)
{
    return (ndfc_count(sync->parts) + VOLUME_PARTS - 1) / VOLUME_PARTS;
}

static void end_file(sync_state *sync)
{
    catalog_file *file = sync->file;
    catalog_file *next = file->hh.next;
    ndfc_replace_take(&sync->parts, NULL);
    file->is_stale = false;
    sync->changed++;
    if (!file->facts)
        catalog_remove(sync->shelf, file);
    next_file(sync, next);
}

static void volume_stored(void *context, const ndfc_value *answer, const char *error);

/* A volume past the last part has no parts, which deletes it. */
static void store_volume(void *context)
{
    sync_state *sync = context;
    if (sync->volume == sync->file->volumes) {
        sync->file->volumes = volumes_needed(sync);
        end_file(sync);
        return;
    }
    ndfc_value *parts = ndfc_list();
    size_t first = sync->volume * VOLUME_PARTS;
    for (size_t i = first; i < first + VOLUME_PARTS && i < ndfc_count(sync->parts); i++)
        ndfc_push(parts, ndfc_at(sync->parts, i));
    char *name = catalog_volume_name(sync->file->path, sync->volume);
    ndfc_ask_take(sync->plugin, "save_document",
                  NDFC_MAP({"shelf", ndfc_text(sync->shelf->name)}, {"name", ndfc_text_take(name)},
                           {"parts", parts}),
                  volume_stored, sync);
}

static bool is_temporary(const sync_state *sync)
{
    return strcmp(ndfc_error_code(sync->plugin), NDFC_CODE_AGAIN) == 0;
}

static void volume_stored(void *context, const ndfc_value *answer, const char *error)
{
    (void)answer;
    sync_state *sync = context;
    if (error && is_temporary(sync)) {
        ndfc_after(sync->plugin, RETRY_MS, store_volume, sync);
        return;
    }
    if (error)
        leave_out(sync, error);
    sync->volume++;
    store_volume(sync);
}

static void file_read(void *context, const ndfc_value *parts, const char *error)
{
    sync_state *sync = context;
    if (error)
        leave_out(sync, error);
    else
        set_problem_take(sync, &sync->file->problem, NULL);
    ndfc_replace_take(&sync->parts, ndfc_share(parts));
    sync->volume = 0;
    if (volumes_needed(sync) > sync->file->volumes)
        sync->file->volumes = volumes_needed(sync);
    store_volume(sync);
}

/* Handles a file that is gone or cannot be read. It runs from a timer, so that many such files in a
 * row do not deepen the stack. */
static void skip_reading(void *context)
{
    sync_state *sync = context;
    const catalog_file *file = sync->file;
    if (!file->facts)
        file_read(sync, NULL, NULL);
    else if (ndfc_get_bool(file->facts, "is_folder"))
        file_read(sync, NULL, "the folder cannot be read");
    else
        file_read(sync, NULL, "its path is too long, or is not UTF-8");
}

static bool is_readable(const catalog_file *file)
{
    size_t size = strlen(file->path);
    return file->facts && !ndfc_get_bool(file->facts, "is_folder") && size <= LONGEST_PATH &&
           ndfc_text_valid_size(file->path, size) == size;
}

static void next_file(sync_state *sync, catalog_file *file)
{
    while (file && !file->is_stale)
        file = file->hh.next;
    sync->file = file;
    if (!file)
        next_shelf(sync, sync->shelf->next);
    else if (is_readable(file))
        reader_read(&sync->reader, sync->shelf->folder, file->path, file_read);
    else
        ndfc_after(sync->plugin, 0, skip_reading, sync);
}

/* A round */

static void folder_listed(void *context, const ndfc_value *listing, const char *error)
{
    sync_state *sync = context;
    catalog_shelf *shelf = sync->shelf;
    catalog_update(shelf, listing);
    const catalog_file *file = shelf->files;
    while (file && !file->facts)
        file = file->hh.next;
    char *problem = error ? ndfc_strdup(error) : NULL;
    if (listing && !file)
        problem = ndfc_format("the folder %s holds no .md or .txt file", shelf->folder);
    set_problem_take(sync, &shelf->problem, problem);
    next_file(sync, shelf->files);
}

static void begin_round(void *context)
{
    sync_state *sync = context;
    sync->changed = sync->logged = 0;
    next_shelf(sync, sync->shelves);
}

static void end_round(sync_state *sync)
{
    if (sync->changed || !sync->has_reported)
        report(sync);
    sync->has_reported = true;
    if (!sync->has_folders)
        ndfc_ask_take(sync->plugin, "save", NDFC_MAP({"key", ndfc_text(in_use_key)}), NULL, NULL);
    else if (sync->pause_ms)
        ndfc_after(sync->plugin, sync->pause_ms, begin_round, sync);
}

static void next_shelf(sync_state *sync, catalog_shelf *shelf)
{
    sync->shelf = shelf;
    if (!shelf)
        end_round(sync);
    else if (shelf->folder)
        reader_read(&sync->reader, shelf->folder, NULL, folder_listed);
    else
        folder_listed(sync, NULL, NULL);
}

/* The start */

static void begin(void *context);
static void read_page(sync_state *sync);

/* Returns whether there is an error, after which the start is tried again. */
static bool has_failed(sync_state *sync, const char *error)
{
    if (error && !is_temporary(sync))
        ndfc_log("the knowledge cannot be brought up to date: %s", error);
    else if (error)
        ndfc_after(sync->plugin, RETRY_MS, begin, sync);
    return error != NULL;
}

static void page_read(void *context, const ndfc_value *documents, const char *error)
{
    sync_state *sync = context;
    if (has_failed(sync, error))
        return;
    for (size_t i = 0; i < ndfc_count(documents); i++)
        catalog_add_stored(&sync->shelves, ndfc_at(documents, i));
    sync->last_id = ndfc_get_int(ndfc_last(documents), "id");
    if (ndfc_count(documents) == PAGE)
        read_page(sync);
    else
        begin_round(sync);
}

static void read_page(sync_state *sync)
{
    ndfc_ask_take(sync->plugin, "documents",
                  NDFC_MAP({"shelf", ndfc_text(SYNC_SHELF_PREFIX)}, {"prefix", ndfc_bool(true)},
                           {"first_parts", ndfc_bool(true)}, {"limit", ndfc_int(PAGE)},
                           {"after", ndfc_int(sync->last_id)}),
                  page_read, sync);
}

static void mark_answered(void *context, const ndfc_value *answer, const char *error)
{
    sync_state *sync = context;
    if (!has_failed(sync, error) && (sync->has_folders || answer))
        read_page(sync);
}

static void begin(void *context)
{
    sync_state *sync = context;
    ndfc_value *params = NDFC_MAP({"key", ndfc_text(in_use_key)});
    if (sync->has_folders)
        ndfc_set_take(params, "value", ndfc_bool(true));
    ndfc_ask_take(sync->plugin, sync->has_folders ? "save" : "load", params, mark_answered, sync);
}

static void stop(ndfc_plugin *plugin)
{
    (void)plugin;
    reader_stop(&state.reader);
    catalog_free(state.shelves);
    ndfc_free(state.parts);
}

void sync_start(ndfc_plugin *plugin, const ndfc_value *folders, int64_t pause_ms)
{
    state = (sync_state){plugin, pause_ms, .has_folders = ndfc_count(folders) > 0};
    for (size_t i = 0; i < ndfc_count(folders); i++)
        catalog_shelf_named(&state.shelves, ndfc_key_at(folders, i))->folder =
            ndfc_strdup(ndfc_as_text(ndfc_at(folders, i)));
    reader_open(&state.reader, ndfc_loop(plugin), &state);
    ndfc_on_stop(plugin, stop);
    begin(&state);
}
