#include "proto/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proto/prefix.h"

bool program_is_on_path(int directory, const char *name)
{
    const char *path = getenv("PATH");
    char *folders = ndfc_strdup(path ? path : "/bin:/usr/bin");
    bool is_found = false;
    for (char *rest = folders; rest && !is_found;) {
        const char *folder = strsep(&rest, ":");
        char *file = ndfc_format("%s/%s", *folder ? folder : ".", name);
        struct stat facts;
        is_found = fstatat(directory, file, &facts, 0) == 0 && S_ISREG(facts.st_mode) &&
                   faccessat(directory, file, X_OK, 0) == 0;
        free(file);
    }
    free(folders);
    return is_found;
}

/* Inherited variables are kept as bytes, since they need not be UTF-8. */
ndfc_value *program_environment(const ndfc_value *changes, const char *withheld)
{
    ndfc_value *entries = ndfc_list();
    for (char **entry = environ; *entry; entry++) {
        char *name = ndfc_format("%.*s", (int)strcspn(*entry, "="), *entry);
        if (!ndfc_has(changes, name) && !(withheld && has_prefix(name, withheld)))
            ndfc_push_take(entries, ndfc_bytes(*entry, strlen(*entry) + 1));
        free(name);
    }
    for (size_t i = 0; i < ndfc_count(changes); i++)
        if (ndfc_at(changes, i))
            ndfc_push_take(entries, ndfc_textf("%s=%s", ndfc_key_at(changes, i),
                                               ndfc_as_text(ndfc_at(changes, i))));
    return entries;
}

char **program_vector(const ndfc_value *list)
{
    char **vector = ndfc_alloc((ndfc_count(list) + 1) * sizeof *vector);
    for (size_t i = 0; i < ndfc_count(list); i++)
        vector[i] = (char *)ndfc_as_bytes(ndfc_at(list, i));
    return vector;
}
