/* What a message holds besides its words. Pure. */
#ifndef PLUGINS_DISCORD_CONTENTS_H
#define PLUGINS_DISCORD_CONTENTS_H

#include "plugins/discord/words.h"

/* Gives `body`, which is a message or a quote, its "images" and "attachments". Those to download
 * have a "url", which is always one that Discord chose. */
void discord_contents_add(ndfc_value *body, const discord_scene *scene, const ndfc_value *message);

#endif
