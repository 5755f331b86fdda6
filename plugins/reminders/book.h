/* One person's reminders, and the rules for setting, listing and cancelling them. A reminder is a
 * job of the host's, whose data is {number, text, message_id, minutes}. */
#ifndef PLUGINS_REMINDERS_BOOK_H
#define PLUGINS_REMINDERS_BOOK_H

#include "plugins/reminders/asker.h"

typedef struct book {
    const ndfc_value *language; /* the phrases */
    const ndfc_value *config;
    const char *prefix;       /* of commands */
    const ndfc_value *params; /* of the call */
    asker asker;
    const ndfc_value *jobs; /* all that have the asker's id, in any chat and on any platform */
} book;

/* What to say, once `change` is stored. That is the params of `schedule`, or NULL. */
typedef struct ruling {
    char *words;
    ndfc_value *change;
} ruling;

typedef ruling book_rule(const book *book);

book_rule book_set, book_list, book_cancel; /* the tools */
book_rule book_command;

/* What the chat reads, for the params of on_timer. */
char *book_remind(const ndfc_value *language, const ndfc_value *params);

#endif
