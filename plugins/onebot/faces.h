/* QQ's built-in faces, which events name by number. */
#ifndef PLUGINS_ONEBOT_FACES_H
#define PLUGINS_ONEBOT_FACES_H

#include <ndfc/value.h>

char *face_name(int64_t id); /* "" for one that is not known; free() it */

/* A reaction is a face, or an emoji by its code point. Gives the emoji, the name or the number. */
ndfc_value *face_of_reaction(int64_t id);

#endif
