/* Who has asked for a tool. In a group the turn's trigger is only the last message, which may be a
 * bystander's. */
#ifndef PLUGINS_REMINDERS_ASKER_H
#define PLUGINS_REMINDERS_ASKER_H

#include <ndfc/value.h>

typedef struct asker {
    const ndfc_value *message;
    bool is_certain; /* Nobody but the trigger's sender has just addressed the bot. */
    bool has_rival;  /* Several people have, and the model has named none of them. */
} asker;

/* `rows` are the latest of the method `messages`. Of the messages that address the bot, shortly
 * before the trigger and since the bot last spoke, it chooses the last whose sender is named in
 * `who`, or else the last. With no such message it chooses the trigger. */
asker asker_find(const ndfc_value *rows, const ndfc_value *trigger, const char *who);

#endif
