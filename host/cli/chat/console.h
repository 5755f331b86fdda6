/* Where the chat's lines come from: an editor on a terminal, else whatever stdin is. The loop runs
 * while a line is awaited, so replies are printed as they come. */
#ifndef HOST_CLI_CHAT_CONSOLE_H
#define HOST_CLI_CHAT_CONSOLE_H

#include <ndfc/text.h>

#include "cli/cli.h"
#include "cli/output/display.h"

typedef struct console console;

/* `on_idle` runs between passes of the loop while a line is awaited, so it may ask the host. */
console *console_new(cli_call *call, const ndfc_value *completions, void (*on_idle)(void *context),
                     void *context);
void console_free(console *console);

bool console_is_terminal(const console *console);

/* Whether Ctrl-C, SIGTERM or a closed terminal has ended the chat. */
bool console_is_stopped(const console *console);

/* Adds the next line's bytes to `line`. False at the end. */
bool console_read(console *console, const char *prompt, ndfc_buffer *line);

/* Runs the loop until something happens; or, with console_pause, for a moment at most. */
void console_wait(console *console);
void console_pause(console *console);

/* Whatever is printed goes between these two, which nest. */
void console_begin(console *console);
void console_end(console *console);

/* A remark that is no part of the conversation, on stderr. */
void console_remark(console *console, display_style style, const char *format, ...)
    NDFC_PRINTF(3, 4);

/* Shows on a terminal that something is going on, and for how long. NULL ends it. */
void console_set_busy(console *console, const char *doing);

#endif
