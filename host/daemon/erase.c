#include "daemon/erase.h"

#include <dirent.h>
#include <errno.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "base/paths.h"
#include "daemon/lock.h"
#include "store/values.h"

/* Files */

static void remove_copies(DIR *files, const ndfc_value *data)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data(ndfc_as_bytes(data), ndfc_size(data), digest);
    for (const struct dirent *entry; (entry = readdir(files));)
        if (strncmp(entry->d_name, digest, PATHS_DIGEST_LETTERS) == 0 &&
            unlinkat(dirfd(files), entry->d_name, 0) != 0)
            log_warning("cannot erase a file in " PATHS_CHAT_FILES ": %s", strerror(errno));
}

static void remove_chat_file(void *context, int64_t ref)
{
    const state_folder *folder = context;
    char *path = ndfc_format("%s/" PATHS_CHAT_FILES, folder->path);
    DIR *files = opendir(path);
    free(path);
    if (!files)
        return;
    ndfc_value *data = store_blob(folder->store, ref);
    remove_copies(files, data);
    ndfc_free(data);
    closedir(files);
}

/* The log holds whatever plugins have printed. */
static void empty_chat_log(void *context)
{
    const state_folder *folder = context;
    char *path = ndfc_format("%s/" PATHS_CHAT_LOG, folder->path);
    if (truncate(path, 0) != 0 && errno != ENOENT)
        log_warning("cannot empty %s: %s", path, strerror(errno));
    free(path);
}

erasure_files erase_files_in(state_folder *folder)
{
    return (erasure_files){remove_chat_file, empty_chat_log, folder};
}

/* With no host */

typedef struct outcome_of_erase {
    bool is_known;
    ndfc_value *counts;
    ndfc_error *error;
    const store *store;
} outcome_of_erase;

static void answered(void *context, const ndfc_value *answer, const char *error, const char *code)
{
    (void)code;
    outcome_of_erase *outcome = context;
    const char *failure = store_error(outcome->store);
    outcome->is_known = true;
    outcome->counts = ndfc_share(answer);
    if (failure)
        ndfc_fail(outcome->error, "%s. Erase again once that is mended", failure);
    else if (error)
        ndfc_fail(outcome->error, "%s", error);
}

static ndfc_value *ask(uv_loop_t *loop, const chat_setup *setup, const ndfc_value *params,
                       ndfc_error *error)
{
    outcome_of_erase outcome = {.error = error, .store = setup->store};
    chat *chat = chat_new(setup);
    chat_ask(chat, "erase", params, answered, &outcome);
    while (!outcome.is_known && !store_error(setup->store))
        uv_run(loop, UV_RUN_ONCE);
    chat_free(chat);
    return outcome.counts;
}

ndfc_value *erase_without_host(const char *folder, const config *config, const ndfc_value *params,
                               ndfc_error *error)
{
    int lock = lock_state_dir(folder, error);
    if (lock < 0)
        return NULL;
    uv_loop_t loop;
    uv_loop_init(&loop);
    host_clock *clock = loop_clock_new(&loop);
    hooks *hooks = hooks_new(clock);
    char *database = ndfc_format("%s/" PATHS_DATABASE, folder);
    state_folder files = {folder, store_open(database, clock, error)};
    chat_setup setup = {config, clock, files.store, hooks, .files = erase_files_in(&files)};
    ndfc_value *counts = files.store ? ask(&loop, &setup, params, error) : NULL;

    store_close(files.store);
    free(database);
    hooks_free(hooks);
    loop_clock_free(clock);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    close(lock);
    return counts;
}
