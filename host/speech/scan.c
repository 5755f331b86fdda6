#include "speech/scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

size_t starts_with(const char *text, const char *start)
{
    size_t size = 0;
    for (; start[size]; size++)
        if (tolower((unsigned char)text[size]) != tolower((unsigned char)start[size]))
            return 0;
    return size;
}

size_t starts_with_any(const char *text, const char *const *starts)
{
    size_t size = 0;
    for (; *starts && !size; starts++)
        size = starts_with(text, *starts);
    return size;
}

bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

bool holds_word(const char *text, const char *word, bool (*continues)(char byte))
{
    for (const char *at = strcasestr(text, word); at; at = strcasestr(at + 1, word))
        if ((at == text || !continues(at[-1])) && !continues(at[strlen(word)]))
            return true;
    return false;
}

const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

bool ends_line(const char *at)
{
    return strchr("\r\n", *after_blanks(at)) != NULL;
}

size_t sentence_mark_size(const char *text, const char *at)
{
    static const char *const wide_marks[] = {"。", "！", "？", NULL};
    if (*at != '.' && *at != '!' && *at != '?')
        return *at & 0x80 ? starts_with_any(at, wide_marks) : 0;
    bool numbers_an_item = *at == '.' && at > text && isdigit((unsigned char)at[-1]) &&
                           (at == text + 1 || at[-2] == '\n');
    return !numbers_an_item && strchr(" \r\n", at[1]);
}

/* Code and quotations */

/* Three backquotes or more open a block, which runs to the end if nothing closes it. */
static size_t backquoted_size(const char *at)
{
    size_t opening = strspn(at, "`");
    bool is_block = opening >= 3;
    const char *next = at + opening;
    while (*(next += strcspn(next, is_block ? "`" : "`\n")) == '`') {
        size_t closing = strspn(next, "`");
        next += closing;
        if (is_block ? closing >= opening : closing == opening)
            return (size_t)(next - at);
    }
    return is_block ? (size_t)(next - at) : opening;
}

/* A quotation ends within its line, and before another of its kind begins. */
static size_t quotation_size(const char *at, const char *opens, const char *closes)
{
    for (const char *next = at + strlen(opens); *next && *next != '\n'; next++) {
        size_t size = starts_with(next, closes);
        if (size && !(is_word_byte(next[size]) && strstr("'’", closes)))
            return (size_t)(next - at) + size;
        if (starts_with(next, opens) && !(*opens == '\'' && is_word_byte(next[-1])))
            break;
        next += *next == '\\' && next[1] == '"';
    }
    return 0;
}

static size_t quoted_line_size(const char *at)
{
    static const char *const starts[] = {"> ", "    ", "\t", NULL};
    const char *fence_end = starts_with(at, "~~~") ? strstr(at, "\n~~~") : NULL;
    if (fence_end)
        return (size_t)(fence_end - at) + strlen("\n~~~");
    return starts_with_any(at, starts) && !ends_line(at) ? strcspn(at, "\n") : 0;
}

size_t quoted_size(const char *text, const char *at)
{
    static const char *const marks[][2] = {
        {"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"「", "」"}, {"『", "』"}, {"«", "»"},
    };
    if (isalnum((unsigned char)*at))
        return 0;
    if (*at == '`')
        return backquoted_size(at);
    size_t size = at == text || at[-1] == '\n' ? quoted_line_size(at) : 0;
    bool follows_word = at > text && is_word_byte(at[-1]);
    for (size_t i = 0; i < NDFC_COUNT(marks) && !size && !follows_word; i++)
        if (*at == *marks[i][0] && starts_with(at, marks[i][0]))
            size = quotation_size(at, marks[i][0], marks[i][1]);
    return size;
}

/* The pass */

bool scan_starts_line(const scan *scan)
{
    return !scan->kept.size || scan->kept.data[scan->kept.size - 1] == '\n';
}

char scan_last_kept(const scan *scan)
{
    enum {
        MAX_SPACES = 8
    };
    for (size_t back = 1; back <= scan->kept.size && back <= MAX_SPACES; back++)
        if (!isspace((unsigned char)scan->kept.data[scan->kept.size - back]))
            return scan->kept.data[scan->kept.size - back];
    return '\0';
}

void speech_note(speech *speech, const char *change)
{
    if (!speech->changes)
        speech->changes = ndfc_list();
    if (!ndfc_holds_text(speech->changes, change))
        ndfc_push_take(speech->changes, ndfc_text(change));
}

static size_t apply_rules(scan *scan, const scan_rule *rule)
{
    for (; rule->take; rule++) {
        size_t size = rule->take(scan);
        if (size) {
            speech_note(scan->speech, rule->change);
            return size;
        }
    }
    return 0;
}

/* No rule begins within a word, or within a run of spaces. */
static size_t plain_size(const char *at)
{
    size_t size = 1;
    while (is_word_byte(*at) ? is_word_byte(at[size])
                             : (at[size] & 0xc0) == 0x80 || (*at == ' ' && at[size] == ' '))
        size++;
    return size;
}

bool scan_speech(speech *speech, const scan_rule *rules, const speech_setting *setting)
{
    scan scan = {.text = speech->text, .speech = speech, .setting = setting};
    scan.at = scan.no_call_before = scan.technical_until = scan.prose_until = scan.text;
    bool changed = false;
    for (size_t size = 0; *scan.at; scan.at += size) {
        size_t quoted = quoted_size(scan.text, scan.at);
        size = quoted ? 0 : apply_rules(&scan, rules);
        changed |= size > 0;
        if (size)
            continue;
        size = quoted ? quoted : plain_size(scan.at);
        if (scan.kept.size || quoted || !isspace((unsigned char)*scan.at))
            ndfc_buffer_add(&scan.kept, scan.at, size);
    }
    if (changed) {
        free(speech->text);
        speech->text = ndfc_text_trim(scan.kept.size ? scan.kept.data : "");
    }
    free(scan.kept.data);
    return changed;
}
