/* Gathers lines from bytes that come in any pieces. Start from {.limit = N}. */
#ifndef PLUGINS_KIT_LINES_H
#define PLUGINS_KIT_LINES_H

#include <ndfc/text.h>

typedef struct kit_lines {
    size_t limit; /* of a line, in bytes */
    ndfc_buffer partial;
    bool is_skipping;
} kit_lines;

/* The line is zero-terminated and has no LF or CR LF. As soon as a line passes the limit, the
 * reader is given NULL, and the rest of that line is skipped. Return false to skip the remaining
 * bytes. */
typedef bool kit_line_reader(void *context, const char *line, size_t size);

void kit_lines_add(kit_lines *lines, const char *data, size_t size, kit_line_reader *read,
                   void *context);
void kit_lines_clear(kit_lines *lines);

#endif
