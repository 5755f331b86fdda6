/* Which files of knowledge there are, and how each stands with the host's store.
 *
 * The host takes a document in one callback and so limits its size. A longer file is stored as
 * several volumes, named "guide.md", "guide.md#2" and so on. No file's name ends like that. */
#ifndef PLUGINS_MEMORY_CATALOG_H
#define PLUGINS_MEMORY_CATALOG_H

#include <ndfc/text.h>
#include <uthash.h>

typedef struct catalog_file {
    char *path;        /* below its folder */
    ndfc_value *facts; /* as it was last listed; NULL if it is gone */
    bool is_listed;    /* only catalog_update uses this */
    bool is_stale;     /* the store may hold something else than the file does */
    size_t volumes;    /* the most that the store may hold */
    char *problem;     /* why it is left out, or NULL */
    UT_hash_handle hh;
} catalog_file;

typedef struct catalog_shelf {
    char *name;
    char *folder;  /* NULL if the config no longer names it */
    char *problem; /* of the folder as a whole, or NULL */
    catalog_file *files;
    struct catalog_shelf *next;
} catalog_shelf;

/* Finds the shelf in the list, or adds it. */
catalog_shelf *catalog_shelf_named(catalog_shelf **shelves, const char *name);
void catalog_free(catalog_shelf *shelves);

/* Takes note of a `document` that the store holds. */
void catalog_add_stored(catalog_shelf **shelves, const ndfc_value *document);

/* Marks as stale what differs from the last `listing`, which is kit_folder_list's. */
void catalog_update(catalog_shelf *shelf, const ndfc_value *listing);

void catalog_remove(catalog_shelf *shelf, catalog_file *file);

/* The name of a file's volume, counting from 0, and the file's path from that. free() them. */
char *catalog_volume_name(const char *path, size_t volume);
char *catalog_path_of(const char *volume_name);

#endif
