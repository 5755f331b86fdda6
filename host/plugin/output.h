/* What a child prints: passed to the log line by line, within a budget, and its end remembered. */
#ifndef HOST_PLUGIN_OUTPUT_H
#define HOST_PLUGIN_OUTPUT_H

#include <ndfc/text.h>

/* Start from {0}, and set `label`. */
typedef struct output {
    char *label;
    ndfc_buffer line;
    char *last_lines[12];
    size_t lines;
    uint64_t busy_until_ms; /* a leaky bucket: each logged line adds a fixed time */
    size_t dropped;
} output;

void output_add(output *output, const char *bytes, size_t size, uint64_t now_ms);

/* Logs a last line that has no end, and how many were dropped. */
void output_flush(output *output);

/* Indented, each after a newline, with secrets blanked. free() it. */
char *output_last_lines(const output *output);

void output_clear(output *output);

#endif
