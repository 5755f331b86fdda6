#include "chat/prompt/brief.h"

#include <ndfc/json.h>

#include "chat/conversation/packing.h"
#include "store/values.h"

static const packed_field brief_fields[] = {
    PACKED("task_name", brief, task_name), PACKED("request_name", brief, request_name),
    PACKED("request", brief, request),     PACKED("system", brief, system),
    PACKED("tools", brief, tools),         PACKED("registry", brief, registry),
    PACKED("tokens", brief, tokens),       {0},
};

bool brief_load(brief *brief, store *store, int64_t id)
{
    ndfc_value *packed = id ? store_blob(store, id) : NULL;
    bool found = packed != NULL;
    unpack(brief, brief_fields, packed);
    ndfc_free(packed);
    return found;
}

int64_t brief_save(const brief *brief, store *store)
{
    ndfc_value *packed = pack(brief, brief_fields);
    int64_t id = store_add_blob(store, packed);
    ndfc_free(packed);
    return id;
}

void brief_clear(brief *brief)
{
    packed_clear(brief, brief_fields);
}

ndfc_value *brief_json_take(ndfc_value *value)
{
    ndfc_value *json = ndfc_text_take(ndfc_json_write(value, NDFC_JSON_COMPACT));
    ndfc_free(value);
    return json;
}
