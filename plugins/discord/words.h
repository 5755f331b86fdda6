/* Names, and a message's words as people see them: Discord writes mentions, channels, emoji and
 * times as tags, such as <@80351110224678912>. Pure. */
#ifndef PLUGINS_DISCORD_WORDS_H
#define PLUGINS_DISCORD_WORDS_H

#include "plugins/discord/directory.h"

/* Where a message was written, and who reads it. */
typedef struct discord_scene {
    const char *me;
    const char *my_name; /* which a mention of the bot shows */
    const guild *guild;  /* NULL in private */
    int64_t max_bytes;   /* of a file to download */
} discord_scene;

/* The nickname in that server, or else the display name, or else the user name. */
ndfc_value *discord_person_name(const ndfc_value *user, const ndfc_value *member);

/* {text, mentions_bot, mentions, mentioned}. The last has other people's mentions as they stand in
 * the text. `users` is the message's own list of those whom it mentions. */
ndfc_value *discord_words(const discord_scene *scene, const char *content, const ndfc_value *users);

/* Only the text. */
ndfc_value *discord_words_text(const discord_scene *scene, const char *content,
                               const ndfc_value *users);

#endif
