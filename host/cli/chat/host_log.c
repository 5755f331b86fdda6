#include "cli/chat/host_log.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/paths.h"
#include "proto/prefix.h"

/* What follows the date and the time, or NULL for a line that is no log entry. */
static const char *log_entry(const char *line)
{
    struct tm unused;
    return strptime(line, "%Y-%m-%d %H:%M:%S ", &unused);
}

/* The chat reports its own failed turns, whoever started the host. */
static bool is_reported_by_chat(const host_log *host_log, const char *entry)
{
    static const char *const openings[] = {"warning: ", "error: no answer in "};
    bool told = false;
    for (size_t i = 0; i < NDFC_COUNT(openings) && !told; i++) {
        char *opening = ndfc_format("%s%s:", openings[i], host_log->platform);
        told = has_prefix(entry, opening);
        free(opening);
    }
    return told;
}

/* For a warning or an error about a plugin, shows what that plugin printed last, such as a
 * traceback. */
static void show_plugin_output(host_log *host_log, const char *problem)
{
    const char *subject = strstr(problem, ": plugin ");
    if (!subject)
        return;
    subject += strlen(": plugin ");
    char *opening = ndfc_format("info: [%.*s] ", (int)strcspn(subject, " ,"), subject);
    for (size_t i = 0; i < HOST_LOG_KEPT_LINES; i++) {
        char **kept = &host_log->printed[(host_log->printed_count + i) % HOST_LOG_KEPT_LINES];
        if (!*kept || !has_prefix(*kept, opening))
            continue;
        console_remark(host_log->console, STYLE_FAINT, "%s", *kept + strlen("info: "));
        ndfc_assign(kept, NULL);
    }
    free(opening);
}

static void show_entry(host_log *host_log, const char *entry)
{
    bool error = has_prefix(entry, "error: ");
    if (error || has_prefix(entry, "warning: ")) {
        host_log->failed_at_start = host_log->failed_at_start || (error && !host_log->ready);
        show_plugin_output(host_log, entry);
        console_remark(host_log->console, error ? STYLE_BAD : STYLE_WARNING, "%s", entry);
    } else if (host_log->whole) {
        console_remark(host_log->console, STYLE_FAINT, "%s", entry);
    } else if (has_prefix(entry, "info: [")) {
        ndfc_assign(&host_log->printed[host_log->printed_count++ % HOST_LOG_KEPT_LINES], entry);
    }
}

static void show_line(host_log *host_log, const char *line)
{
    const char *entry = log_entry(line);
    if (strcmp(line, "ndfc-host ready") == 0)
        host_log->ready = true;
    else if (!entry)
        console_remark(host_log->console, STYLE_BAD, "%s", line);
    else if (!is_reported_by_chat(host_log, entry))
        show_entry(host_log, entry);
}

void host_log_add(host_log *host_log, const char *bytes, size_t size)
{
    if (host_log->file) {
        fwrite(bytes, 1, size, host_log->file);
        fflush(host_log->file);
    }
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != '\n') {
            ndfc_buffer_add(&host_log->line, &bytes[i], 1);
        } else if (host_log->line.size > 0) {
            show_line(host_log, host_log->line.data);
            host_log->line.size = 0;
        }
    }
}

void host_log_open(host_log *host_log, console *console, const char *platform, const char *folder)
{
    *host_log = (struct host_log){.console = console, .platform = platform};
    host_log->path = ndfc_format("%s/" PATHS_CHAT_LOG, folder);
    unlink(host_log->path);
    host_log->file = fopen(host_log->path, "ae"); /* An erasure may empty it meanwhile. */
}

void host_log_close(host_log *host_log)
{
    if (host_log->file)
        fclose(host_log->file);
    for (size_t i = 0; i < HOST_LOG_KEPT_LINES; i++)
        free(host_log->printed[i]);
    free(host_log->path);
    free(host_log->line.data);
}
