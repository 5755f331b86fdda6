#include "chat/inbox/text_file.h"

#include <string.h>

#include <ndfc/text.h>

#include "base/plain_text.h"
#include "store/values.h"

enum {
    MAX_TEXT_FILE_SIZE = 32 * 1024,
};

ndfc_value *text_file_read(const chat *chat, int64_t ref, ndfc_error *error)
{
    size_t size = store_file_head(chat->store, ref).size;
    if (!size) {
        ndfc_fail(error, "it is empty or no longer stored");
        return NULL;
    }
    if (size > MAX_TEXT_FILE_SIZE) {
        ndfc_fail(error, "it is over %d KiB", MAX_TEXT_FILE_SIZE / 1024);
        return NULL;
    }
    ndfc_value *data = store_blob(chat->store, ref);
    const char *bytes = ndfc_as_bytes(data);
    bool is_text = ndfc_text_valid_size(bytes, ndfc_size(data)) == ndfc_size(data);
    ndfc_value *text = is_text ? ndfc_text_take(plain_lines(bytes)) : NULL;
    if (!is_text)
        ndfc_fail(error, "it is not text in UTF-8");
    ndfc_free(data);
    return text;
}
