/* Who wrote a message, and whom it mentions. Pure. A person is a User or a Chat of the Bot API. */
#ifndef PLUGINS_TELEGRAM_PEOPLE_H
#define PLUGINS_TELEGRAM_PEOPLE_H

#include "plugins/telegram/chat.h"

const ndfc_value *people_sender(const ndfc_value *message);
ndfc_value *people_id(const ndfc_value *person);
ndfc_value *people_name(const ndfc_value *person);
bool people_is_me(const account *account, const ndfc_value *person);

/* The author in a MessageOrigin, or NULL if they hide their account. Their name is known in either
 * case. */
const ndfc_value *people_author(const ndfc_value *origin);
ndfc_value *people_author_name(const ndfc_value *origin);

/* The `sender_role` of a ChatMember. */
const char *people_role(const ndfc_value *member);

/* A bot cannot ask whose a username is, so the latest 2,000 that it has seen are kept. */
void people_remember(account *account, const ndfc_value *person);
void people_forget(account *account, const char *id);

/* Sets "mentions_bot", "mentions" and "extra" in `post`, the host's form of `message`, from
 * those of its `entities` that count. */
void people_add_mentions(const account *account, const ndfc_value *message,
                         const ndfc_value *entities, ndfc_value *post);

#endif
