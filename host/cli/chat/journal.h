/* The log of a host that a chat has started. All of it goes to chat.log in the state folder, and
 * its warnings and errors to the console too. */
#ifndef HOST_CLI_CHAT_JOURNAL_H
#define HOST_CLI_CHAT_JOURNAL_H

#include "cli/chat/console.h"

enum {
    JOURNAL_KEPT_LINES = 24
};

typedef struct journal {
    bool whole;        /* set it, and the console gets every line */
    bool ready;        /* the host has said so */
    bool faulty_start; /* it logged an error before that */
    char *path;

    console *console;
    const char *platform;
    FILE *file;
    ndfc_buffer line;
    char *printed[JOURNAL_KEPT_LINES]; /* the latest lines from plugins that were not shown */
    size_t printed_count;
} journal;

/* `platform` is the chat's, and outlives the journal. */
void journal_open(journal *journal, console *console, const char *platform, const char *folder);
void journal_close(journal *journal);

/* Takes the host's output in any pieces. */
void journal_add(journal *journal, const char *bytes, size_t size);

#endif
