#include "cli/chat/journal.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* What follows the date and the time, or NULL for a line that is no log entry. */
static const char *log_entry(const char *line)
{
    struct tm unused;
    return strptime(line, "%Y-%m-%d %H:%M:%S ", &unused);
}

/* The chat reports its own failed turns, whoever started the host. */
static bool is_told_by_chat(const journal *journal, const char *entry)
{
    static const char *const openings[] = {"warning: ", "error: no answer in "};
    bool told = false;
    for (size_t i = 0; i < NDFC_COUNT(openings) && !told; i++) {
        char *opening = ndfc_format("%s%s:", openings[i], journal->platform);
        told = strstr(entry, opening) == entry;
        free(opening);
    }
    return told;
}

/* A complaint about a plugin comes with what that plugin printed last, such as a traceback. */
static void show_last_words(journal *journal, const char *complaint)
{
    const char *subject = strstr(complaint, ": plugin ");
    if (!subject)
        return;
    subject += strlen(": plugin ");
    char *opening = ndfc_format("info: [%.*s] ", (int)strcspn(subject, " ,"), subject);
    for (size_t i = 0; i < JOURNAL_KEPT_LINES; i++) {
        char **kept = &journal->printed[(journal->printed_count + i) % JOURNAL_KEPT_LINES];
        if (!*kept || strstr(*kept, opening) != *kept)
            continue;
        console_remark(journal->console, STYLE_FAINT, "%s", *kept + strlen("info: "));
        ndfc_assign(kept, NULL);
    }
    free(opening);
}

static void show_entry(journal *journal, const char *entry)
{
    bool error = strstr(entry, "error: ") == entry;
    if (error || strstr(entry, "warning: ") == entry) {
        journal->faulty_start = journal->faulty_start || (error && !journal->ready);
        show_last_words(journal, entry);
        console_remark(journal->console, error ? STYLE_BAD : STYLE_WARNING, "%s", entry);
    } else if (journal->whole) {
        console_remark(journal->console, STYLE_FAINT, "%s", entry);
    } else if (strstr(entry, "info: [") == entry) {
        ndfc_assign(&journal->printed[journal->printed_count++ % JOURNAL_KEPT_LINES], entry);
    }
}

static void show_line(journal *journal, const char *line)
{
    const char *entry = log_entry(line);
    if (strcmp(line, "ndfc-host ready") == 0)
        journal->ready = true;
    else if (!entry)
        console_remark(journal->console, STYLE_BAD, "%s", line);
    else if (!is_told_by_chat(journal, entry))
        show_entry(journal, entry);
}

void journal_add(journal *journal, const char *bytes, size_t size)
{
    if (journal->file) {
        fwrite(bytes, 1, size, journal->file);
        fflush(journal->file);
    }
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != '\n') {
            ndfc_buffer_add(&journal->line, &bytes[i], 1);
        } else if (journal->line.size > 0) {
            show_line(journal, journal->line.data);
            journal->line.size = 0;
        }
    }
}

void journal_open(journal *journal, console *console, const char *platform, const char *folder)
{
    *journal = (struct journal){.console = console, .platform = platform};
    journal->path = ndfc_format("%s/chat.log", folder);
    journal->file = fopen(journal->path, "we");
}

void journal_close(journal *journal)
{
    if (journal->file)
        fclose(journal->file);
    for (size_t i = 0; i < JOURNAL_KEPT_LINES; i++)
        free(journal->printed[i]);
    free(journal->path);
    free(journal->line.data);
}
