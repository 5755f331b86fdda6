/* Who has asked for a tool. In a group the turn's trigger is only the last message, which may be a
 * bystander's. */
#ifndef PLUGINS_REMINDERS_ASKER_H
#define PLUGINS_REMINDERS_ASKER_H

#include <ndfc/value.h>

typedef struct asker {
    const ndfc_value *message;
    bool is_certain; /* Nobody but the trigger's sender has just addressed the bot. */
} asker;

/* `rows` are the latest of the method `messages`. It chooses the last message that addresses the
 * bot, shortly before the trigger and since the bot last spoke; or else the trigger. */
asker asker_find(const ndfc_value *rows, const ndfc_value *trigger);

#endif
