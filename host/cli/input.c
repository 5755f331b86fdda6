#include "cli/input.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/plain_text.h"
#include "base/zone.h"
#include "cli/cli.h"

enum {
    LONGEST_TEXT = 1024 * 1024
};

bool input_bytes(const char *path, size_t limit, ndfc_buffer *bytes, ndfc_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    FILE *file = standard ? stdin : fopen(path, "rbe");
    if (!file)
        return ndfc_fail(error, "cannot read %s: %s", path, strerror(errno));
    char block[BUFSIZ];
    while (bytes->size <= limit && !feof(file) && !ferror(file))
        ndfc_buffer_add(bytes, block, fread(block, 1, sizeof block, file));
    int failure = ferror(file) ? errno : 0;
    if (!standard)
        fclose(file);

    const char *name = standard ? "the input" : path;
    if (failure)
        return ndfc_fail(error, "cannot read %s: %s", name, strerror(failure));
    return bytes->size <= limit || ndfc_fail(error, "%s is over %zu MiB", name, limit >> 20);
}

char *input_clean(const char *bytes, size_t size, ndfc_error *error)
{
    size_t valid = ndfc_text_valid_size(bytes, size);
    if (valid < size) {
        ndfc_fail(error, "the text is not UTF-8 (at byte %zu)", valid + 1);
        return NULL;
    }
    char *text = ndfc_text_repair(bytes, size);
    char *plain = plain_text(text);
    free(text);
    return plain;
}

char *input_text(const char *path, ndfc_error *error)
{
    ndfc_buffer bytes = {0};
    bool read = input_bytes(path, LONGEST_TEXT, &bytes, error);
    char *text = read ? input_clean(bytes.size ? bytes.data : "", bytes.size, error) : NULL;
    free(bytes.data);
    return text;
}

/* The editor is run through the shell, since the variables may hold a command with flags. */
static bool run_editor(char *path, ndfc_error *error)
{
    char *words[] = {"sh", "-c", "exec ${VISUAL:-${EDITOR:-vi}} \"$1\"", "sh", path, NULL};
    pid_t editor = 0;
    int status = posix_spawn(&editor, "/bin/sh", NULL, NULL, words, environ);
    while (editor && waitpid(editor, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 || ndfc_fail(error, "the editor failed; $VISUAL or $EDITOR names it");
}

char *input_edit(const char *text, ndfc_error *error)
{
    const char *folder = getenv("TMPDIR");
    char *path = ndfc_format("%s/ndfc-draft-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int file = mkstemp(path);
    char *edited = NULL;
    if (file < 0 || dprintf(file, "%s\n", text) < 0)
        ndfc_fail(error, "cannot write %s: %s", path, strerror(errno));
    else if (run_editor(path, error))
        edited = input_text(path, error);
    if (file >= 0) {
        close(file);
        unlink(path);
    }
    free(path);
    return edited;
}

config *input_config(const char *file)
{
    char *data_dir = paths_data_dir();
    ndfc_error error;
    config *config = config_load(file, data_dir, NULL, &error);
    free(data_dir);
    if (config)
        zone_use(config->bot.timezone);
    else
        cli_fail("%s", error.text);
    return config;
}
