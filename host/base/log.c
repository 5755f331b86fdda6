#include "base/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <ndfc/text.h>

#include "proto/secret.h"

enum {
    LINE_MAX_SIZE = 4096
};

static log_level least_level = LOG_LEVEL_INFO;
static void (*line_sink)(log_level level, const char *line);

void log_set_level(log_level level)
{
    least_level = level;
}

void log_set_sink(void (*sink)(log_level level, const char *line))
{
    line_sink = sink;
}

static char *one_line(const char *text)
{
    ndfc_buffer line = {0};
    size_t size = ndfc_text_fit(text, LINE_MAX_SIZE);
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte == '\n')
            ndfc_buffer_add_text(&line, "\\n");
        else if ((byte < ' ' && byte != '\t') || byte == 0x7f)
            ndfc_buffer_printf(&line, "\\x%02x", byte);
        else
            ndfc_buffer_add(&line, &byte, 1);
    }
    if (text[size])
        ndfc_buffer_add_text(&line, " [cut]");
    return ndfc_buffer_finish(&line);
}

static void print_line(log_level level, const char *line)
{
    static const char *const names[] = {"debug", "info", "warning", "error"};
    char stamp[32];
    struct tm parts;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%F %T", localtime_r(&now, &parts));
    fprintf(stderr, "%s %s: %s\n", stamp, names[level], line);
}

void log_write(log_level level, const char *format, ...)
{
    if (level < least_level)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    char *safe = secret_redact(text);
    char *line = one_line(safe);
    (line_sink ? line_sink : print_line)(level, line);
    free(line);
    free(safe);
    free(text);
}
