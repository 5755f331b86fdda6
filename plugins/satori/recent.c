#include "plugins/satori/recent.h"

#include <stdlib.h>
#include <uthash.h>

enum {
    MAX_ENTRIES = 20000,
    MAX_KEY_BYTES = 512, /* the host takes no longer id */
};

struct recent {
    char *name;
    ndfc_value *value;
    UT_hash_handle hh;
};

static void entry_free(recent *entry)
{
    ndfc_free(entry->value);
    free(entry->name);
    free(entry);
}

static recent *find(recent *table, const char *kind, const char *key)
{
    char *name = ndfc_format("%s %s", kind, key);
    recent *entry;
    HASH_FIND_STR(table, name, entry);
    free(name);
    return entry;
}

void recent_set(recent **table, const char *kind, const char *key, const ndfc_value *value)
{
    if (strlen(key) > MAX_KEY_BYTES)
        return;
    recent *old = find(*table, kind, key);
    if (!old && HASH_COUNT(*table) == MAX_ENTRIES)
        old = *table;
    recent *entry = ndfc_alloc(sizeof *entry);
    entry->name = ndfc_format("%s %s", kind, key);
    entry->value = ndfc_share(value);
    HASH_ADD_STR(*table, name, entry);
    if (old) {
        HASH_DEL(*table, old);
        entry_free(old);
    }
}

const ndfc_value *recent_get(recent *table, const char *kind, const char *key)
{
    const recent *entry = find(table, kind, key);
    return entry ? entry->value : NULL;
}

void recent_clear(recent **table)
{
    recent *entry = *table;
    HASH_CLEAR(hh, *table);
    while (entry) {
        recent *next = entry->hh.next;
        entry_free(entry);
        entry = next;
    }
}
