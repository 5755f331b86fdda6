/* Telegram's updates to the host's notices. Pure. */
#ifndef PLUGINS_TELEGRAM_NOTICE_H
#define PLUGINS_TELEGRAM_NOTICE_H

#include "plugins/telegram/chat.h"

/* A list with the params of each `notify` that the update calls for. `now` is in Unix seconds. */
ndfc_value *notice_list(const account *account, const ndfc_value *update, int64_t now);

/* An admin is told twice of a member who comes or goes: by a service message and by `chat_member`,
 * in either order and not always with one date. `seen` is a map that holds the last such notice of
 * each member, until notice_forget is given a date that is a minute later. */
bool notice_is_news(ndfc_value *seen, const ndfc_value *notice);
void notice_forget(ndfc_value *seen, int64_t date);

#endif
