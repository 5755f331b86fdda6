/* Shows "typing" in a conversation from when its turn reaches the model until the turn ends. It is
 * shown in at most 16 at once, since these calls share an account's rate limit with its replies. */
#ifndef PLUGINS_KIT_TYPING_H
#define PLUGINS_KIT_TYPING_H

#include <ndfc.h>

/* Asks the platform to show it. False if it cannot, which ends it for this turn. */
typedef bool kit_show_typing(void *context, const char *stream_id);

/* Set the first two, and leave the rest zero. */
typedef struct kit_typing {
    kit_show_typing *show; /* is given the plugin's context */
    int64_t refresh_ms;    /* a little less than the platform shows it for */
    struct kit_indicator *indicators;
} kit_typing;

/* Has `handler` follow the platform's turns. It is to return kit_typing_follow. */
void kit_typing_subscribe(ndfc_plugin *plugin, const char *platform, ndfc_handler *handler);
ndfc_answer kit_typing_follow(kit_typing *typing, ndfc_call *call);

void kit_typing_stop(kit_typing *typing);

#endif
