#include "plugin/output.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "proto/secret.h"

enum {
    MS_PER_LINE = 10,
    BURST_LINES = 1000,
    RESUME_LINES = 100, /* room needed after a drop, so that a flood is logged in runs */
    LONGEST_LINE = 8192,
    LONGEST_QUOTE = 300,
};

static void log_line(output *output)
{
    if (output->line.size > 0 && output->line.data[output->line.size - 1] == '\r')
        output->line.size--;
    if (output->line.size == 0)
        return;
    char *text = ndfc_text_repair(output->line.data, output->line.size);
    log_info("[%s] %s", output->label, text);
    char **place = &output->last_lines[output->lines++ % NDFC_COUNT(output->last_lines)];
    free(*place);
    *place = text;
}

static void log_dropped(output *output)
{
    if (output->dropped > 0)
        log_warning("plugin %s prints over %d lines a second: %zu were left out of the log",
                    output->label, 1000 / MS_PER_LINE, output->dropped);
    output->dropped = 0;
}

static void end_line(output *output, uint64_t now_ms)
{
    if (output->busy_until_ms < now_ms)
        output->busy_until_ms = now_ms;
    uint64_t recent_lines = (output->busy_until_ms - now_ms) / MS_PER_LINE;
    if (recent_lines >= (output->dropped > 0 ? BURST_LINES - RESUME_LINES : BURST_LINES)) {
        output->dropped++;
    } else {
        output->busy_until_ms += MS_PER_LINE;
        log_dropped(output);
        log_line(output);
    }
    output->line.size = 0;
}

void output_add(output *output, const char *bytes, size_t size, uint64_t now_ms)
{
    while (size > 0) {
        const char *newline = memchr(bytes, '\n', size);
        size_t length = newline ? (size_t)(newline - bytes) : size;
        size_t room = LONGEST_LINE - output->line.size;
        ndfc_buffer_add(&output->line, bytes, length < room ? length : room);
        if (!newline)
            return;
        end_line(output, now_ms);
        bytes += length + 1;
        size -= length + 1;
    }
}

void output_flush(output *output)
{
    log_dropped(output);
    log_line(output);
    output->line.size = 0;
}

char *output_last_lines(const output *output)
{
    ndfc_buffer text = {0};
    size_t places = NDFC_COUNT(output->last_lines);
    for (size_t i = output->lines > places ? output->lines - places : 0; i < output->lines; i++) {
        char *safe = secret_redact(output->last_lines[i % places]);
        ndfc_buffer_printf(&text, "\n  %.*s", (int)ndfc_text_fit(safe, LONGEST_QUOTE), safe);
        free(safe);
    }
    return ndfc_buffer_finish(&text);
}

void output_clear(output *output)
{
    for (size_t i = 0; i < NDFC_COUNT(output->last_lines); i++)
        free(output->last_lines[i]);
    free(output->line.data);
    free(output->label);
    *output = (struct output){0};
}
