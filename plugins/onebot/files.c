#include "plugins/onebot/files.h"

#include <ndfc/text.h>

#include "plugins/kit/files.h"

const char *file_name(const ndfc_value *data)
{
    return reader_first_text(data, "name file_name file");
}

static const char *file_url(reader *asker, const ndfc_value *data)
{
    const char *url = reader_first_url(data, "url");
    const char *id = reader_first_text(data, "file_id id");
    if (*url || !*id)
        return url;
    qq_chat chat = asker->chat;
    const ndfc_value *answer = reader_look_up_take(
        asker, chat.is_group ? "get_group_file_url" : "get_private_file_url",
        NDFC_MAP({qq_chat_key(chat), ndfc_int(chat.peer)}, {"file_id", ndfc_text(id)}));
    return reader_first_url(answer, "url");
}

ndfc_value *file_attachment(reader *asker, const ndfc_value *data)
{
    ndfc_value *file = NDFC_MAP({"kind", ndfc_text("file")});
    reader_set_name(file, "name", file_name(data));
    int64_t size = qq_get_number(data, ndfc_has(data, "size") ? "size" : "file_size");
    const char *url = asker && size <= KIT_SMALL_FILE_BYTES ? file_url(asker, data) : "";
    if (*url) {
        ndfc_set_take(file, "url", ndfc_text(url));
        ndfc_set_take(file, "max_bytes", ndfc_int(KIT_SMALL_FILE_BYTES));
    }
    return file;
}

/* QQ records in SILK, which no speech API reads, so the client is asked to convert it. */
ndfc_value *file_voice(reader *asker, const ndfc_value *data)
{
    ndfc_value *voice = NDFC_MAP({"kind", ndfc_text("audio")});
    if (!asker)
        return voice;
    const ndfc_value *answer =
        reader_look_up_take(asker, "get_record",
                            NDFC_MAP({"file", ndfc_text(ndfc_get_text(data, "file"))},
                                     {"out_format", ndfc_text("wav")}));
    const ndfc_value *encoded = ndfc_get(answer, "base64");
    if (ndfc_size(encoded) / 4 * 3 > asker->max_file_bytes)
        return voice;
    ndfc_value *bytes = ndfc_from_base64(ndfc_as_text(encoded));
    const char *url = reader_first_url(answer, "url file");
    url = *url ? url : reader_first_url(data, "url file");
    if (bytes)
        ndfc_set_take(voice, "data", bytes);
    else if (*url)
        ndfc_set_take(voice, "url", ndfc_text(url));
    return voice;
}
