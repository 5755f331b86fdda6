/* The log of a host that a chat has started. All of it goes to chat.log in the state folder, and
 * its warnings and errors to the console too. */
#ifndef HOST_CLI_CHAT_HOST_LOG_H
#define HOST_CLI_CHAT_HOST_LOG_H

#include "cli/chat/console.h"

enum {
    HOST_LOG_KEPT_LINES = 24
};

typedef struct host_log {
    bool whole;           /* set it, and the console gets every line */
    bool ready;           /* the host has said so */
    bool failed_at_start; /* it logged an error before that */
    char *path;

    console *console;
    const char *platform;
    FILE *file;
    ndfc_buffer line;
    char *printed[HOST_LOG_KEPT_LINES]; /* the latest lines from plugins that were not shown */
    size_t printed_count;
} host_log;

/* `platform` is the chat's, and outlives the log. */
void host_log_open(host_log *host_log, console *console, const char *platform, const char *folder);
void host_log_close(host_log *host_log);

/* Takes the host's output in any pieces. */
void host_log_add(host_log *host_log, const char *bytes, size_t size);

#endif
