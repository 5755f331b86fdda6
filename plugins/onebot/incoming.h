/* What a OneBot event means to the host. */
#ifndef PLUGINS_ONEBOT_INCOMING_H
#define PLUGINS_ONEBOT_INCOMING_H

#include <ndfc/value.h>

/* `method` is NULL for an event that is of no use. Both values are yours to free. */
typedef struct incoming {
    const char *method; /* "post" or "recall" */
    ndfc_value *params;
    ndfc_value *image_urls; /* NULL for none */
} incoming;

/* `account` is the number of the bot that got the event; a mention of it reads `@bot_name`. */
incoming incoming_read(const ndfc_value *event, int64_t account, const char *bot_name);

#endif
