#include "base/zone.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/nearest.h"

static bool is_replaced;
static char *system_variable; /* what TZ held before it was replaced; NULL if it was not set */

static const char *folder(void)
{
    const char *given = getenv("TZDIR");
    return given && *given ? given : "/usr/share/zoneinfo";
}

/* The C library takes any name for a zone, and gives UTC for one that has no file. */
static bool is_zone(const char *name)
{
    char *path = ndfc_format("%s/%s", folder(), name);
    FILE *file = *name == '/' || strchr(name, '.') ? NULL : fopen(path, "re");
    char magic[4];
    bool found = file && fread(magic, sizeof magic, 1, file) && !memcmp(magic, "TZif", 4);
    if (file)
        fclose(file);
    free(path);
    return found;
}

/* A zone's name starts with a capital, unlike the tables and the folders posix/ and right/. */
static ndfc_value *all_names(void)
{
    char *pattern = ndfc_format("%s/[A-Z]*{,/*,/*/*}", folder());
    glob_t found = {0};
    glob(pattern, GLOB_BRACE | GLOB_MARK, NULL, &found);
    ndfc_value *names = ndfc_list();
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i] + strlen(folder()) + 1;
        if (name[strlen(name) - 1] != '/')
            ndfc_push_take(names, ndfc_text(name));
    }
    globfree(&found);
    free(pattern);
    return names;
}

static const char *nearest_zone(const char *name, const ndfc_value *names)
{
    const char *nearest = nearest_name(name, names);
    for (size_t i = 0; !nearest && i < ndfc_count(names); i++) {
        const char *each = ndfc_as_text(ndfc_at(names, i));
        const char *city = strrchr(each, '/');
        if (city && !strcasecmp(city + 1, name))
            nearest = each;
    }
    return nearest;
}

char *zone_find(const char *name, ndfc_error *error)
{
    if (is_zone(name))
        return ndfc_strdup(name);
    ndfc_value *names = all_names();
    /* An offset is near to names such as Etc/GMT+8, whose sign means the opposite. */
    const char *nearest = nearest_zone(name, names);
    char *found = NULL;
    if (nearest && !strcasecmp(nearest, name))
        found = ndfc_strdup(nearest);
    else if (!ndfc_count(names))
        ndfc_fail(error, "%s holds no time zones; install tzdata", folder());
    else if (nearest && !strpbrk(name, "0123456789"))
        ndfc_fail(error, "the nearest is %s", nearest);
    else
        ndfc_fail(error, "a name is like Asia/Shanghai, Europe/Berlin or UTC");
    ndfc_free(names);
    return found;
}

char *zone_of_system(void)
{
    static const char mark[] = "zoneinfo/";
    const char *name = is_replaced ? system_variable : getenv("TZ");
    char link[256] = "";
    if (!name && readlink("/etc/localtime", link, sizeof link - 1) < 0)
        return ndfc_strdup(access("/etc/localtime", F_OK) == 0 ? "" : "UTC");
    name = name ? name + (*name == ':') : link;
    if (strstr(name, mark))
        name = strstr(name, mark) + strlen(mark);
    return ndfc_strdup(is_zone(name) ? name : "");
}

void zone_use(const char *name)
{
    if (!is_replaced && !*name)
        return;
    if (!is_replaced)
        ndfc_assign(&system_variable, getenv("TZ"));
    is_replaced = true;
    if (*name || system_variable)
        setenv("TZ", *name ? name : system_variable, 1);
    else
        unsetenv("TZ");
    tzset();
}
