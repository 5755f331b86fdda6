/* `load` and `save`: values that belong to no conversation. */
#include <inttypes.h>
#include <stdlib.h>

#include "chat/methods/methods.h"
#include "store/values.h"

static char *key_of(const ndfc_value *params)
{
    return ndfc_format("plugin:%s", ndfc_get_text(params, FIELD_KEY));
}

/* {value, stamp}. Compare-and-set goes by a stamp because not every value survives a trip through
 * a plugin: JavaScript rounds large integers, and NaN equals nothing. */
static ndfc_value *stamp_take(ndfc_value *value)
{
    ndfc_value *stamp = value ? ndfc_textf("%016" PRIx64, store_hash(value)) : ndfc_text("");
    return NDFC_MAP({"value", value}, {"stamp", stamp});
}

void method_load(request *request, const ndfc_value *params)
{
    char *key = key_of(params);
    ndfc_value *value = store_load(request->chat->store, key);
    request_answer_read_take(request,
                             ndfc_get_bool(params, FIELD_STAMPED) ? stamp_take(value) : value);
    free(key);
}

static ndfc_value *save_if(store *store, const char *key, const ndfc_value *value,
                           const char *stamp)
{
    ndfc_value *held = stamp_take(store_load(store, key));
    bool matches = ndfc_is(held, "stamp", stamp);
    if (matches) {
        store_save(store, key, value);
        ndfc_replace_take(&held, stamp_take(ndfc_share(value)));
    }
    ndfc_set_take(held, "stored", ndfc_bool(matches));
    return held;
}

/* The loser of a race also waits for the commit, so that the value it is shown is a stored one. */
void method_save(request *request, const ndfc_value *params)
{
    store *store = request->chat->store;
    char *key = key_of(params);
    const ndfc_value *value = ndfc_get(params, FIELD_VALUE);
    const ndfc_value *stamp = ndfc_get(params, FIELD_IF_STAMP);
    if (!stamp)
        store_save(store, key, value);
    request_answer_when_stored_take(request, stamp ? save_if(store, key, value, ndfc_as_text(stamp))
                                                   : ndfc_map());
    free(key);
}
