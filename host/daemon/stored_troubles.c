/* Keeps the list of troubles across restarts, and announces its changes. */
#include "daemon/parts.h"
#include "store/values.h"

static const char stored_key[] = "host:troubles";

static void on_changed(void *context)
{
    host *host = context;
    if (!host->chat || host->state == HOST_STOPPING)
        return;
    const ndfc_value *list = troubles_list(host->troubles);
    ndfc_value *stored = store_load(host->store, stored_key);
    if ((ndfc_count(list) || stored) && !ndfc_equal(list, stored))
        store_save(host->store, stored_key, ndfc_count(list) ? list : NULL);
    ndfc_free(stored);
    if (host->state != HOST_STARTING)
        chat_announce_troubles(host->chat);
}

void stored_troubles_open(host *host)
{
    ndfc_value *stored = store_load(host->store, stored_key);
    host->troubles = troubles_new(host->clock, stored, on_changed, host);
    ndfc_free(stored);
}
