#include "plugins/memory/catalog.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "plugins/memory/parts.h"

char *catalog_volume_name(const char *path, size_t volume)
{
    return volume ? ndfc_format("%s#%zu", path, volume + 1) : ndfc_strdup(path);
}

char *catalog_path_of(const char *volume_name)
{
    const char *mark = strrchr(volume_name, '#');
    bool is_numbered = mark && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")];
    return is_numbered ? ndfc_format("%.*s", (int)(mark - volume_name), volume_name)
                       : ndfc_strdup(volume_name);
}

catalog_shelf *catalog_shelf_named(catalog_shelf **shelves, const char *name)
{
    catalog_shelf *shelf = *shelves;
    while (shelf && strcmp(shelf->name, name) != 0)
        shelf = shelf->next;
    if (shelf)
        return shelf;
    shelf = ndfc_alloc(sizeof *shelf);
    shelf->name = ndfc_strdup(name);
    LL_APPEND(*shelves, shelf);
    return shelf;
}

static catalog_file *file_at(catalog_shelf *shelf, const char *path)
{
    catalog_file *file = NULL;
    HASH_FIND_STR(shelf->files, path, file);
    if (file)
        return file;
    file = ndfc_alloc(sizeof *file);
    file->path = ndfc_strdup(path);
    HASH_ADD_KEYPTR(hh, shelf->files, file->path, strlen(file->path), file);
    return file;
}

void catalog_remove(catalog_shelf *shelf, catalog_file *file)
{
    HASH_DEL(shelf->files, file);
    free(file->path);
    free(file->problem);
    ndfc_free(file->facts);
    free(file);
}

void catalog_free(catalog_shelf *shelves)
{
    while (shelves) {
        catalog_shelf *shelf = shelves;
        shelves = shelf->next;
        while (shelf->files)
            catalog_remove(shelf, shelf->files);
        free(shelf->name);
        free(shelf->folder);
        free(shelf->problem);
        free(shelf);
    }
}

void catalog_add_stored(catalog_shelf **shelves, const ndfc_value *document)
{
    const char *name = ndfc_get_text(document, "name");
    char *path = catalog_path_of(name);
    const char *mark = name + strlen(path);
    size_t volumes = *mark ? strtoul(mark + 1, NULL, 10) : 1;
    catalog_file *file =
        file_at(catalog_shelf_named(shelves, ndfc_get_text(document, "shelf")), path);
    if (volumes > file->volumes)
        file->volumes = volumes;
    free(path);
}

void catalog_update(catalog_shelf *shelf, const ndfc_value *listing)
{
    for (size_t i = 0; i < ndfc_count(listing); i++) {
        const ndfc_value *facts = ndfc_at(listing, i);
        const char *path = ndfc_as_bytes(ndfc_get(facts, "path"));
        if (!parts_can_read(path) && !ndfc_get_bool(facts, "is_folder"))
            continue;
        catalog_file *file = file_at(shelf, path);
        file->is_listed = true;
        if (ndfc_equal(facts, file->facts))
            continue;
        file->is_stale = true;
        ndfc_replace_take(&file->facts, ndfc_share(facts));
    }
    for (catalog_file *file = shelf->files; file; file = file->hh.next) {
        if (!file->is_listed) {
            file->is_stale = true;
            ndfc_replace_take(&file->facts, NULL);
        }
        file->is_listed = false;
    }
}
