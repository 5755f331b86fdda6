/* Attachments, which JSON cannot hold. */
#include "world.h"

static ndfc_value *png_of(const ndfc_value *data)
{
    ndfc_buffer start = {0};
    ndfc_buffer_printf(&start, "\x89PNG\r\n\x1a\n%s", ndfc_as_text(data));
    size_t size = ndfc_type_of(data) == NDFC_TYPE_INT ? (size_t)ndfc_as_int(data) : start.size;
    char *bytes = ndfc_alloc(size + start.size);
    memcpy(bytes, start.data, start.size);
    ndfc_value *png = ndfc_bytes(bytes, size);
    free(bytes);
    free(start.data);
    return png;
}

static ndfc_value *fill(const ndfc_value *value)
{
    ndfc_value *filled = ndfc_transform(value, fill);
    if (ndfc_has(value, "kind") && ndfc_has(value, "data"))
        ndfc_set_take(filled, "data", png_of(ndfc_get(value, "data")));
    return filled;
}

const ndfc_value *with_files(const char *quoted)
{
    return keep(fill(json(quoted)));
}

void adapter_accepts(const char *replies)
{
    plugin_with("{'name': 'adapter', 'platform': 't', 'accepts': ['image', 'file'],"
                " 'max_in_flight': 8}",
                replies, false);
}

const char *files_sent(void)
{
    ndfc_buffer names = {0};
    for (size_t i = 0; i < ndfc_count(world.delivered); i++) {
        const ndfc_value *files = ndfc_get(ndfc_at(world.delivered, i), "attachments");
        ndfc_buffer_add_text(&names, i ? "|" : "");
        for (size_t j = 0; j < ndfc_count(files); j++)
            ndfc_buffer_printf(&names, "%s%s", j ? " " : "",
                               ndfc_get_text(ndfc_at(files, j), "name"));
    }
    return keep_text(ndfc_buffer_finish(&names));
}
