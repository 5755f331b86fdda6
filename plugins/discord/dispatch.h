/* What the host is to be told of one gateway event. Pure. */
#ifndef PLUGINS_DISCORD_DISPATCH_H
#define PLUGINS_DISCORD_DISPATCH_H

#include "plugins/discord/directory.h"

typedef struct dispatch_reader {
    directory *directory; /* which has noted the event already */
    const char *my_name;
    const char *command_prefix;
    int64_t max_bytes;    /* of a file to download */
    bool sees_members;    /* the session has the Server Members intent */
    ndfc_value *timeouts; /* the bot's own, as notices.h describes; replaced, and never changed */
    double now;           /* in Unix seconds */

    const ndfc_value *commands; /* the names of the slash commands that are ours */
    bool is_late;               /* the event is a message from the channel's history */

    /* `method` is "post", "edit", "recall" or "notify", as a literal. */
    void (*tell_take)(void *context, const char *method, ndfc_value *params);
    void *context;
} dispatch_reader;

/* Whether it is a message, or what is done to one, of a kind that the host is told. */
bool dispatch_is_about_message(const char *type);

/* `event_id` is the same if Discord sends the event again, and different for any other. */
void dispatch_read(dispatch_reader *reader, const char *type, const ndfc_value *event,
                   const char *event_id);

#endif
