/* What an event means to the host. */
#ifndef PLUGINS_SATORI_INCOMING_H
#define PLUGINS_SATORI_INCOMING_H

#include "plugins/satori/recent.h"
#include "plugins/satori/resources.h"

typedef struct incoming_setting {
    const ndfc_value *bot; /* as in `init` */
    const ndfc_value *logins;
    resources resources;
    recent **chats; /* see chats.h; reading an event adds to it */
} incoming_setting;

typedef struct incoming {
    const char *method;  /* "post", "edit", "recall" or "notify"; NULL if there is nothing to say */
    ndfc_value *params;  /* yours to free */
    const char *problem; /* why an event of a type that matters gave nothing, or NULL */
} incoming;

/* A message's `extra` holds its route. */
incoming incoming_read(const incoming_setting *setting, const ndfc_value *event);

/* The event's `sn`, or -1. */
int64_t incoming_number(const ndfc_value *event);

#endif
