#include "plugins/discord/latest.h"

void latest_set_take(ndfc_value **map, size_t most, const char *key, ndfc_value *value)
{
    if (!*map)
        *map = ndfc_map();
    ndfc_unset(*map, key);
    ndfc_set_take(*map, key, value);
    if (ndfc_count(*map) > most)
        ndfc_unset(*map, ndfc_key_at(*map, 0));
}
