#include "plugins/mcp/files.h"

#include <string.h>

#include <ndfc/media.h>
#include <ndfc/text.h>

/* The host's limits for one reply. It would refuse all of a longer list. */
enum {
    MOST_FILES = 10,
    MOST_BYTES = 20 * 1024 * 1024,
};

/* A block's base64, or NULL if it has none. */
static const ndfc_value *encoded_in(const ndfc_value *block)
{
    if (ndfc_is(block, "type", "image") || ndfc_is(block, "type", "audio"))
        return ndfc_get(block, "data");
    return ndfc_is(block, "type", "resource") ? ndfc_get(ndfc_get(block, "resource"), "blob")
                                              : NULL;
}

static bool is_for_user(const ndfc_value *block)
{
    const ndfc_value *audience = ndfc_get(ndfc_get(block, "annotations"), "audience");
    return !ndfc_count(audience) || ndfc_holds_text(audience, "user");
}

/* The host cuts a path down to its last part, and names a file whose format it knows. */
static ndfc_value *name_of(const ndfc_value *block, ndfc_media media)
{
    const char *uri = ndfc_get_text(ndfc_get(block, "resource"), "uri");
    const char *subtype = strchr(ndfc_get_text(block, "mimeType"), '/');
    if (*uri)
        return ndfc_text_sized(uri, strcspn(uri, "?#"));
    if (*media.ending || !subtype)
        return NULL;
    return ndfc_textf("%s.%.*s", ndfc_get_text(block, "type"), (int)strcspn(subtype + 1, "+;"),
                      subtype + 1);
}

/* The bytes decide its kind, since no platform shows an SVG, say, as a picture. */
static ndfc_value *attachment_of(const ndfc_value *block, const ndfc_value *data)
{
    ndfc_media media = ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data));
    return NDFC_MAP({"kind", ndfc_text(ndfc_media_kind(media))}, {"name", name_of(block, media)},
                    {"data", ndfc_share(data)});
}

mcp_files files_of(const ndfc_value *result)
{
    const ndfc_value *blocks =
        ndfc_get_bool(result, "isError") ? NULL : ndfc_get(result, "content");
    mcp_files files = {ndfc_list()};
    size_t room = MOST_BYTES;
    for (size_t i = 0; i < ndfc_count(blocks); i++) {
        const ndfc_value *block = ndfc_at(blocks, i);
        if (!encoded_in(block) || !is_for_user(block))
            continue;
        ndfc_value *data = ndfc_from_base64(ndfc_as_text(encoded_in(block)));
        if (data && ndfc_size(data) <= room && ndfc_count(files.attachments) < MOST_FILES) {
            room -= ndfc_size(data);
            ndfc_push_take(files.attachments, attachment_of(block, data));
        } else {
            files.left_out++;
        }
        ndfc_free(data);
    }
    if (!ndfc_count(files.attachments))
        ndfc_replace_take(&files.attachments, NULL);
    return files;
}
