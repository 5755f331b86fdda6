#include "plugins/satori/ids.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/prefix.h"

#define EVENT_MARK "event:"

enum {
    TIME_DIGITS = 13,
};

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' || byte == '\x7f';
}

char *ids_escape(const char *text, const char *special)
{
    ndfc_buffer out = {0};
    for (const char *at = text; *at; at++) {
        if (is_control(*at) || *at == ' ' || *at == '%' || strchr(special, *at))
            ndfc_buffer_printf(&out, "%%%02X", (unsigned char)*at);
        else
            ndfc_buffer_add(&out, at, 1);
    }
    return ndfc_buffer_finish(&out);
}

ndfc_value *ids_unescape(const char *text, size_t size)
{
    ndfc_buffer out = {0};
    for (size_t i = 0; i < size; i++) {
        char byte = text[i];
        if (byte == '%' && i + 2 < size && isxdigit((unsigned char)text[i + 1]) &&
            isxdigit((unsigned char)text[i + 2])) {
            byte = (char)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        ndfc_buffer_add(&out, &byte, 1);
    }
    ndfc_value *plain = ndfc_text_sized(out.data ? out.data : "", out.size);
    free(out.data);
    return plain;
}

static bool fits_header(const char *text)
{
    for (const char *at = text; *at; at++)
        if (is_control(*at))
            return false;
    return *text != '\0';
}

ndfc_value *ids_account(const char *platform, const char *id)
{
    if (!fits_header(platform) || !fits_header(id))
        return NULL;
    return NDFC_MAP({"platform", ndfc_text(platform)}, {"id", ndfc_text(id)});
}

ndfc_value *ids_of(const ndfc_value *resource)
{
    const ndfc_value *id = ndfc_get(resource, "id");
    if (ndfc_type_of(id) == NDFC_TYPE_INT)
        return ndfc_textf("%" PRId64, ndfc_as_int(id));
    return ndfc_text(ndfc_as_text(id));
}

ndfc_value *ids_event(int64_t number, int64_t timestamp)
{
    return ndfc_textf(EVENT_MARK "%" PRId64 ":%" PRId64, number, timestamp);
}

ndfc_value *ids_message(const char *id)
{
    const char *sign = strrchr(id, '@');
    bool has_time =
        sign && strlen(sign + 1) == TIME_DIGITS && strspn(sign + 1, "0123456789") == TIME_DIGITS;
    if (has_prefix(id, EVENT_MARK))
        return ndfc_text("");
    return ndfc_text_sized(id, has_time ? (size_t)(sign - id) : strlen(id));
}

static ndfc_value *qualified(const char *platform, const char *id, const char *special)
{
    char *left = ids_escape(platform, ",:/{}");
    char *right = ids_escape(id, special);
    ndfc_value *name = ndfc_textf("%s/%s", left, right);
    free(left);
    free(right);
    return name;
}

ndfc_value *ids_person(const char *platform, const char *user_id)
{
    return qualified(platform, user_id, ",");
}

ndfc_value *ids_user(const char *platform, const char *person)
{
    const char *slash = strchr(person, '/');
    if (!slash || !slash[1])
        return NULL;
    ndfc_value *theirs = ids_unescape(person, (size_t)(slash - person));
    bool is_here = strcmp(ndfc_as_text(theirs), platform) == 0;
    ndfc_free(theirs);
    return is_here ? ids_unescape(slash + 1, strlen(slash + 1)) : NULL;
}

static ndfc_value *stream_take(const ndfc_value *account, const char *kind, ndfc_value *peer)
{
    ndfc_value *name =
        qualified(ndfc_get_text(account, "platform"), ndfc_get_text(account, "id"), ",:{}");
    ndfc_value *stream =
        ndfc_textf("satori:%s:%s:%s", ndfc_as_text(name), kind, ndfc_as_text(peer));
    ndfc_free(name);
    ndfc_free(peer);
    return stream;
}

ndfc_value *ids_group(const ndfc_value *account, const char *channel_id)
{
    return stream_take(account, "group", ndfc_text_take(ids_escape(channel_id, ",")));
}

ndfc_value *ids_private(const ndfc_value *account, const char *user_id)
{
    const char *platform = ndfc_get_text(account, "platform");
    return stream_take(account, "private",
                       user_id ? ids_person(platform, user_id) : ndfc_text("{id}"));
}

/* Reads the PLATFORM/ACCOUNT that stands before the next colon. */
static ndfc_value *read_account(const char *text)
{
    size_t size = strcspn(text, ":");
    size_t slash = strcspn(text, "/");
    if (slash >= size)
        return NULL;
    ndfc_value *platform = ids_unescape(text, slash);
    ndfc_value *id = ids_unescape(text + slash + 1, size - slash - 1);
    ndfc_value *account = ids_account(ndfc_as_text(platform), ndfc_as_text(id));
    ndfc_free(platform);
    ndfc_free(id);
    return account;
}

ndfc_value *ids_read_stream(const char *stream_id)
{
    const char *rest = after_prefix(stream_id, "satori:");
    if (!rest)
        return NULL;
    const char *channel = after_prefix(strchr(rest, ':'), ":group:");
    const char *person = after_prefix(strchr(rest, ':'), ":private:");
    ndfc_value *chat = person && has_prefix(stream_id, IDS_ANY_ACCOUNT)
                           ? NDFC_MAP({"platform", ids_unescape(person, strcspn(person, "/"))})
                           : read_account(rest);
    ndfc_value *peer = NULL;
    if (chat && channel)
        peer = ids_unescape(channel, strlen(channel));
    else if (chat && person)
        peer = ids_user(ndfc_get_text(chat, "platform"), person);

    if (ndfc_size(peer))
        ndfc_set(chat, channel ? "channel_id" : "user_id", peer);
    else
        ndfc_replace_take(&chat, NULL);
    ndfc_free(peer);
    return chat;
}
