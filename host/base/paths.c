#include "base/paths.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proto/prefix.h"

char *paths_absolute(const char *path)
{
    char folder[PATH_MAX];
    if (path[0] == '/' || !getcwd(folder, sizeof folder))
        return ndfc_strdup(path);
    return ndfc_format("%s/%s", folder, has_prefix(path, "./") ? path + 2 : path);
}

static const char *given_or_variable(const char *given, const char *variable)
{
    const char *path = given && *given ? given : getenv(variable);
    return path && *path ? path : NULL;
}

static const char *home(void)
{
    const char *path = given_or_variable(NULL, "HOME");
    const struct passwd *user = path ? NULL : getpwuid(getuid());
    if (user)
        return user->pw_dir;
    return path ? path : "";
}

/* The XDG specification says to ignore a relative path. */
static char *below_xdg(const char *variable, const char *below_home, const char *rest)
{
    const char *base = getenv(variable);
    if (base && base[0] == '/')
        return ndfc_format("%s/%s", base, rest);
    return ndfc_format("%s/%s/%s", home(), below_home, rest);
}

char *paths_state_dir(const char *given)
{
    const char *path = given_or_variable(given, "NDFC_STATE_DIR");
    return path ? paths_absolute(path) : below_xdg("XDG_STATE_HOME", ".local/state", "ndfc-host");
}

char *paths_user_config_file(void)
{
    return below_xdg("XDG_CONFIG_HOME", ".config", "ndfc-host/ndfc.ini");
}

char *paths_shipped_config_file(void)
{
    char *folder = paths_data_dir();
    char *file = ndfc_format("%s/ndfc.ini", folder);
    free(folder);
    return file;
}

char *paths_config_file(const char *given)
{
    const char *path = given_or_variable(given, "NDFC_CONFIG");
    if (path)
        return paths_absolute(path);
    char *own = paths_user_config_file();
    if (access(own, F_OK) == 0)
        return own;
    free(own);
    return paths_shipped_config_file();
}

char *paths_executable(void)
{
    char path[PATH_MAX] = "";
    ssize_t size = readlink("/proc/self/exe", path, sizeof path - 1);
    return ndfc_strdup(size > 0 ? path : "/");
}

/* The executable is ROOT/host/ndfc-host in a build tree, and ROOT/bin/ndfc-host once installed. */
static char *below_root(const char *rest)
{
    char *executable = paths_executable();
    char *path = ndfc_format("%s/%s", dirname(dirname(executable)), rest);
    free(executable);
    return path;
}

static bool is_in_build_tree(void)
{
    char *mark = below_root("meson-private");
    bool found = access(mark, F_OK) == 0;
    free(mark);
    return found;
}

/* Looks for the folder beside the executable first, so that an installed tree can be moved. */
static char *installed(const char *folder)
{
    if (folder[0] == '/')
        return ndfc_strdup(folder);
    char *beside = below_root(folder);
    if (access(beside, F_OK) == 0)
        return beside;
    free(beside);
    return ndfc_format("%s/%s", PATHS_PREFIX, folder);
}

char *paths_data_dir(void)
{
    return is_in_build_tree() ? ndfc_strdup(PATHS_SOURCE "/conf") : installed(PATHS_DATA);
}

char *paths_sdk_dir(void)
{
    return is_in_build_tree() ? ndfc_strdup(PATHS_SOURCE "/plugin-sdk")
                              : installed(PATHS_DATA "/sdk");
}

char *paths_sdk_library_dir(void)
{
    return is_in_build_tree() ? below_root("plugin-sdk/c") : installed(PATHS_LIBRARIES);
}

ndfc_value *paths_sdk_include_dirs(void)
{
    if (!is_in_build_tree())
        return NDFC_LIST(ndfc_text_take(installed(PATHS_HEADERS)));
    return NDFC_LIST(ndfc_text(PATHS_SOURCE "/plugin-sdk/c/include"),
                     ndfc_text(PATHS_SOURCE "/proto/include"));
}

static char *bundled_folder(void)
{
    return is_in_build_tree() ? below_root("plugins") : installed(PATHS_PLUGINS);
}

char *paths_bundled_plugin(const char *name)
{
    if (strchr(name, '/'))
        return NULL;
    bool built = is_in_build_tree();
    char *folder = bundled_folder();
    char *path =
        built ? ndfc_format("%s/%s/%s", folder, name, name) : ndfc_format("%s/%s", folder, name);
    free(folder);
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
        return path;
    free(path);
    return NULL;
}

ndfc_value *paths_bundled_plugins(void)
{
    char *folder = bundled_folder();
    struct dirent **found = NULL;
    int count = scandir(folder, &found, NULL, alphasort);
    ndfc_value *names = ndfc_list();
    for (int i = 0; i < count; i++) {
        char *program = paths_bundled_plugin(found[i]->d_name);
        if (program && access(program, X_OK) == 0)
            ndfc_push_take(names, ndfc_text(found[i]->d_name));
        free(program);
        free(found[i]);
    }
    free(found);
    free(folder);
    return names;
}

bool paths_make_folder(const char *path, ndfc_error *error)
{
    struct stat facts;
    if (stat(path, &facts) == 0)
        return S_ISDIR(facts.st_mode) || ndfc_fail(error, "%s is not a folder", path);
    char *copy = ndfc_strdup(path);
    const char *parent = dirname(copy);
    bool has_parent = strcmp(parent, path) == 0 || paths_make_folder(parent, error);
    free(copy);
    if (!has_parent)
        return false;
    return mkdir(path, 0700) == 0 || errno == EEXIST ||
           ndfc_fail(error, "cannot make the folder %s: %s", path, strerror(errno));
}
