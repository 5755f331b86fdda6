/* A message's content as the host wants it. */
#ifndef PLUGINS_SATORI_CONTENT_H
#define PLUGINS_SATORI_CONTENT_H

#include "plugins/satori/resources.h"

typedef struct content_setting {
    const ndfc_value *account; /* the one that got the message */
    const char *bot_name;
    const resources *resources;
    const char *user_name; /* the account's own, or empty */
} content_setting;

/* Gives `text`, and those that it has of `images`, `attachments`, `mentions`, `mentions_bot`,
 * `reply_to`, `reply_to_bot`, `quoted` and `extra`. Files are as kit_media takes them. */
ndfc_value *content_read(const content_setting *setting, const char *content);

/* Sets `key` to the name under which a user is shown, if there is one. Either may be NULL. */
void content_set_name(ndfc_value *map, const char *key, const ndfc_value *member,
                      const ndfc_value *user);

#endif
