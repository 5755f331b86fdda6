#include "plugins/web/posted.h"

#include <string.h>

#include <ndfc/text.h>

#include "plugins/web/access.h"
#include "proto/items.h"

static bool is_field(const char *key)
{
    static const char *const fields[] = {"conversation", "chat_type", "message", "page", "wait"};
    return is_among_texts(key, fields, NDFC_COUNT(fields));
}

/* A `ref` is refused, since it can name a file of any conversation, on any platform. */
static bool add_file(ndfc_value *files, const ndfc_value *given, ndfc_error *error)
{
    if (ndfc_get(given, "ref"))
        return ndfc_fail(error, "ref cannot be posted here; give data");
    ndfc_value *file = ndfc_copy(given);
    ndfc_push_take(files, file);
    if (!ndfc_get(given, "data"))
        return true;
    ndfc_set_take(file, "data", ndfc_from_base64(ndfc_get_text(given, "data")));
    return ndfc_get(file, "data") || ndfc_fail(error, "data must be the file in base64");
}

/* `holder` is a message or a quote, and `path` names it in an error. */
static bool decode_files(ndfc_value *holder, const char *path, ndfc_error *error)
{
    for (const char *const *key = (const char *[]){"images", "attachments", NULL}; *key; key++) {
        const ndfc_value *given = ndfc_get(holder, *key);
        if (ndfc_type_of(given) != NDFC_TYPE_LIST)
            continue;
        ndfc_value *files = ndfc_list();
        for (size_t i = 0; i < ndfc_count(given); i++) {
            if (!add_file(files, ndfc_at(given, i), error)) {
                ndfc_free(files);
                return ndfc_fail(error, "%s.%s[%zu].%s", path, *key, i, error->text);
            }
        }
        ndfc_set_take(holder, *key, files);
    }
    return true;
}

static bool complete_message(ndfc_value *message, ndfc_error *error)
{
    if (!ndfc_get(message, "id"))
        ndfc_set_take(message, "id", ndfc_text_take(access_random_word(8)));
    if (!decode_files(message, "message", error))
        return false;
    if (!ndfc_get(message, "quoted"))
        return true;
    ndfc_value *quoted = ndfc_copy(ndfc_get(message, "quoted"));
    ndfc_set_take(message, "quoted", quoted);
    return decode_files(quoted, "message.quoted", error);
}

ndfc_value *posted_params(const ndfc_value *body, ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(body); i++) {
        if (!is_field(ndfc_key_at(body, i))) {
            ndfc_fail(error, "a post has no field %.100s", ndfc_key_at(body, i));
            return NULL;
        }
    }
    ndfc_value *message = ndfc_copy(ndfc_get(body, "message"));
    if (ndfc_type_of(message) == NDFC_TYPE_MAP && !complete_message(message, error)) {
        ndfc_free(message);
        return NULL;
    }
    const ndfc_value *chat_type = ndfc_get(body, "chat_type");
    return NDFC_MAP({"chat_type", chat_type ? ndfc_share(chat_type) : ndfc_text("private")},
                    {"message", message}, {"page", ndfc_share(ndfc_get(body, "page"))});
}
