/* The line being typed, on libedit, with a row above it for a note. Both can be taken off the
 * screen and put back, so that other text is printed between two keys. */
#ifndef HOST_CLI_CHAT_EDITOR_H
#define HOST_CLI_CHAT_EDITOR_H

#include <ndfc/value.h>

typedef struct editor editor;

/* Gives the next byte typed, waiting for it; EOF ends the line unread. */
typedef int editor_source(void *context);

enum {
    EDITOR_CLEAR_KEY = 'U' & 0x1f /* a source may give this to throw the line away */
};

/* `completions` is a list of the words that Tab completes at the start of a line. */
editor *editor_new(editor_source *source, void *context, const ndfc_value *completions);
void editor_free(editor *editor); /* accepts NULL */

/* Gives the line, which is then gone from the screen, or NULL at Ctrl-D. free() it. */
char *editor_read(editor *editor, const char *prompt);

bool editor_has_text(const editor *editor);

/* These nest, and do nothing outside editor_read. */
void editor_hide(editor *editor);
void editor_show(editor *editor);

void editor_set_note(editor *editor, const char *note); /* NULL takes the row away */
void editor_resize(editor *editor);
void editor_suspend(editor *editor); /* stops the process with the terminal as it was found */

#endif
