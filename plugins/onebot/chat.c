#include "plugins/onebot/chat.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/prefix.h"

ndfc_value *qq_chat_stream(qq_chat chat)
{
    return ndfc_textf("onebot:%" PRId64 ":%s:%" PRId64, chat.account,
                      chat.is_group ? "group" : "private", chat.peer);
}

const char *qq_number_read(const char *text, int64_t *number)
{
    if (!text)
        return NULL;
    char *rest = NULL;
    errno = 0;
    *number = strtoll(text, &rest, 10);
    return rest == text || errno ? NULL : rest;
}

int64_t qq_number(const ndfc_value *value)
{
    if (ndfc_type_of(value) != NDFC_TYPE_TEXT)
        return ndfc_as_int(value);
    int64_t number = 0;
    const char *rest = qq_number_read(ndfc_as_text(value), &number);
    return rest && !*rest ? number : 0;
}

int64_t qq_get_number(const ndfc_value *map, const char *key)
{
    return qq_number(ndfc_get(map, key));
}

ndfc_value *qq_id_text(int64_t id)
{
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, id);
    return ndfc_text(digits);
}

bool qq_chat_read(const char *stream_id, qq_chat *chat)
{
    const char *rest = qq_number_read(after_prefix(stream_id, "onebot:"), &chat->account);
    chat->is_group = after_prefix(rest, ":group:") != NULL;
    rest =
        qq_number_read(after_prefix(rest, chat->is_group ? ":group:" : ":private:"), &chat->peer);
    return rest && !*rest;
}

const char *qq_chat_key(qq_chat chat)
{
    return chat.is_group ? "group_id" : "user_id";
}

qq_chat qq_chat_of(const ndfc_value *event, int64_t account)
{
    qq_chat chat = {.account = account, .is_group = qq_get_number(event, "group_id") != 0};
    chat.peer = qq_get_number(event, qq_chat_key(chat));
    return chat;
}

ndfc_value *qq_action_take(const char *name, ndfc_value *params)
{
    return NDFC_MAP({"action", ndfc_text(name)}, {"params", params});
}
