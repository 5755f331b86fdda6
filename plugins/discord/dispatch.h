/* What the host is to be told of one gateway event. Pure. */
#ifndef PLUGINS_DISCORD_DISPATCH_H
#define PLUGINS_DISCORD_DISPATCH_H

#include "plugins/discord/directory.h"

typedef struct dispatch_reader {
    directory *directory; /* which has noted the event already */
    const char *my_name;
    const char *command_prefix; /* NULL if the slash commands are not ours */
    int64_t max_bytes;          /* of a file to download */
    bool sees_members;          /* the session has the Server Members intent */
    ndfc_value *timeouts; /* the bot's own, as notices.h describes; replaced, and never changed */
    double now;           /* in Unix seconds */

    /* `method` is "post", "edit", "recall" or "notify", as a literal. */
    void (*tell_take)(void *context, const char *method, ndfc_value *params);
    void *context;
} dispatch_reader;

/* `event_id` is the same if Discord sends the event again, and different for any other. */
void dispatch_read(dispatch_reader *reader, const char *type, const ndfc_value *event,
                   const char *event_id);

#endif
