#include "cli/plugins/template.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input.h"

enum {
    LARGEST_FILE = 1024 * 1024
};

static bool copy_file(const char *from, const char *to, mode_t mode, const ndfc_value *blanks,
                      ndfc_error *error)
{
    ndfc_buffer pattern = {0};
    if (!input_bytes(from, LARGEST_FILE, &pattern, error)) {
        free(pattern.data);
        return false;
    }
    char *text = ndfc_render(pattern.data, blanks);
    int file = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0777 : 0666);
    bool written = file >= 0 && dprintf(file, "%s", text) >= 0;
    if (!written)
        ndfc_fail(error, "cannot write %s: %s", to, strerror(errno));
    if (file >= 0)
        close(file);
    free(text);
    free(pattern.data);
    return written;
}

static bool is_skipped(const char *name)
{
    return name[0] == '.' || strcmp(name, "__pycache__") == 0 || strcmp(name, "node_modules") == 0;
}

bool template_copy(const char *from, const char *to, const ndfc_value *blanks, ndfc_error *error)
{
    struct stat facts;
    if (stat(from, &facts) == 0 && !S_ISDIR(facts.st_mode))
        return copy_file(from, to, facts.st_mode, blanks, error);
    DIR *folder = opendir(from);
    if (!folder)
        return ndfc_fail(error, "cannot read %s: %s", from, strerror(errno));
    bool copied = mkdir(to, 0777) == 0 ||
                  ndfc_fail(error, "cannot make the folder %s: %s", to, strerror(errno));
    for (const struct dirent *entry = readdir(folder); copied && entry; entry = readdir(folder)) {
        char *source = ndfc_format("%s/%s", from, entry->d_name);
        char *target = ndfc_format("%s/%s", to, entry->d_name);
        copied = is_skipped(entry->d_name) || template_copy(source, target, blanks, error);
        free(source);
        free(target);
    }
    closedir(folder);
    return copied;
}
