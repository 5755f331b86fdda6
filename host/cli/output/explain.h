/* A trace in plain words. */
#ifndef HOST_CLI_OUTPUT_EXPLAIN_H
#define HOST_CLI_OUTPUT_EXPLAIN_H

#include "cli/output/display.h"

/* The style for the turn's outcome. */
display_style explain_style(const ndfc_value *trace);

/* Prints the turn on stdout: what was read, each step that mattered, what was said. `full` adds
 * the other steps and cuts nothing. Prompts are printed if the trace holds them. */
void explain_turn(const ndfc_value *trace, bool full);

/* Prints a line under a heading: a label, and beside it the text. */
void explain_line(display_style style, const char *label, const char *format, ...)
    NDFC_PRINTF(3, 4);

#endif
