/* The log: one line for each entry, on stderr, with secrets blanked and control characters escaped,
 * so that no text from outside can forge a line or control a terminal. */
#ifndef HOST_BASE_LOG_H
#define HOST_BASE_LOG_H

#include <ndfc/memory.h>

typedef enum log_level {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR,
} log_level;

void log_set_level(log_level level);

/* Sends lines elsewhere; NULL restores stderr. */
void log_set_sink(void (*sink)(log_level level, const char *line));

void log_write(log_level level, const char *format, ...) NDFC_PRINTF(2, 3);

#define log_debug(...) log_write(LOG_LEVEL_DEBUG, __VA_ARGS__)
#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)

#endif
