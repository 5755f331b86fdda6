/* What a model copies from its prompt: the marker, the host's notes and what was recalled. */
#include <ctype.h>
#include <string.h>

#include "speech/mention.h"
#include "speech/rules.h"

enum {
    MIN_NOTE_SIZE = 12, /* in bytes, of a whole sentence */
    MIN_PART_SIZE = 24, /* and of a part of one */
    MAX_NOTE_SIZE = 400,
};

/* The size of the marker in any brackets, or in bold, or with dots: **【waiting...】**. */
static size_t bracketed_marker_size(const char *at, const char *marker)
{
    static const char *const openers[] = {"[", "【", NULL};
    static const char *const closers[] = {"]", "】", "...]", "…]", NULL};
    size_t stars = starts_with_any(at, (const char *[]){"**", "*", NULL});
    size_t opener = starts_with_any(at + stars, openers);
    const char *next = at + stars + opener;
    size_t word = strlen(marker) - 2;
    size_t closer = opener && strncasecmp(next, marker + 1, word) == 0
                        ? starts_with_any(next + word, closers)
                        : 0;
    next += closer ? word + closer : 0;
    return closer && *next != '(' && strspn(next, "*") >= stars ? (size_t)(next - at) + stars : 0;
}

/* A marker that an operator has given no square brackets counts only as a line of its own. */
size_t take_marker(scan *scan)
{
    const char *marker = scan->setting->marker;
    bool is_bracketed = *marker == '[' && strlen(marker) > 2 && strchr(marker, '\0')[-1] == ']';
    size_t size =
        is_bracketed ? bracketed_marker_size(scan->at, marker) : starts_with(scan->at, marker);
    if (!size || is_spoken_of(scan->text, scan->at, size) ||
        (!is_bracketed && !(scan_starts_line(scan) && ends_line(scan->at + size))))
        return 0;
    scan->speech->has_marker = true;
    bool follows_space = scan_starts_line(scan) || scan->at[-1] == ' ';
    return size + (follows_space && scan->at[size] == ' ');
}

static bool follows_sentence(const char *text, const char *at)
{
    size_t before = (size_t)(at - text);
    return (before >= 2 && sentence_mark_size(text, at - 2)) ||
           (before >= 3 && sentence_mark_size(text, at - 3) == 3);
}

/* Without the mark that ends it, which a model may write in another width. */
static size_t sentence_size(const char *text, const char *at)
{
    const char *end = at;
    while (end < at + MAX_NOTE_SIZE && *end && *end != '\n' && !sentence_mark_size(text, end))
        end++;
    return (size_t)(end - at);
}

/* Short words may be the model's own, so the shorter they are the more exactly they must fit. */
static bool is_in_notes(const char *notes, const char *words, size_t size)
{
    bool may_be = size >= MIN_NOTE_SIZE && size < MAX_NOTE_SIZE;
    const char *found = may_be ? memmem(notes, strlen(notes), words, size) : NULL;
    if (!found || size >= MIN_PART_SIZE)
        return found != NULL;
    bool starts = found == notes || found[-1] == '\n' || follows_sentence(notes, found) ||
                  (found >= notes + 2 && starts_with(found - 2, "] "));
    return starts && sentence_size(notes, found) == size;
}

/* A sentence that tells the time stays, since someone may have asked for it. */
static bool tells_time(const char *sentence, size_t size)
{
    const char *colon = memchr(sentence, ':', size);
    return colon && isdigit((unsigned char)colon[1]);
}

/* A line with the mark of a note is one, unless it is all that the model has to say. With the mark
 * in another letter case it may be an ordinary remark, and goes only if it is recited. */
static size_t marked_note_size(const scan *scan)
{
    const speech_setting *setting = scan->setting;
    size_t mark = starts_with(scan->at, setting->note_mark);
    if (!mark || scan->at[mark] == '(' || is_spoken_of(scan->text, scan->at, mark))
        return 0;
    const char *words = after_blanks(scan->at + mark + (scan->at[mark] == ':'));
    const char *end = words;
    while (*end && *end != '\n' && end < words + MAX_NOTE_SIZE)
        end++;
    bool is_all = !scan->kept.size && !*end;
    bool is_exact = strncmp(scan->at, setting->note_mark, mark) == 0;
    bool is_recited = memmem(setting->notes, strlen(setting->notes), words, (size_t)(end - words));
    if (!is_recited && (!is_exact || is_all))
        return scan->kept.size ? 0 : (size_t)(words - scan->at);
    end = strchrnul(end, '\n');
    return (size_t)(end - scan->at) + (*end && scan_starts_line(scan));
}

/* The model may quote what was recalled. But an answer that starts with several whole lines of it
 * is a copy of the prompt. */
static size_t recited_line_size(const scan *scan)
{
    const char *recalled = scan->setting->recalled;
    if (!recalled || scan->kept.size || !scan_starts_line(scan))
        return 0;
    size_t size = strcspn(scan->at, "\n");
    if (!size || (scan->at == scan->text && !scan->at[size]))
        return 0;
    for (const char *line = recalled; *line; line += strspn(line, "\n")) {
        size_t line_size = strcspn(line, "\n");
        if (line_size == size && memcmp(line, scan->at, size) == 0)
            return size + (scan->at[size] != '\0');
        line += line_size;
    }
    return 0;
}

size_t take_note(scan *scan)
{
    size_t marked = recited_line_size(scan);
    marked = marked ? marked : marked_note_size(scan);
    if (marked || !(scan_starts_line(scan) || follows_sentence(scan->text, scan->at)))
        return marked;
    size_t size = sentence_size(scan->text, scan->at);
    if (!is_in_notes(scan->setting->notes, scan->at, size) || tells_time(scan->at, size))
        return 0;
    const char *end =
        after_blanks(scan->at + size + sentence_mark_size(scan->text, scan->at + size));
    return (size_t)(end - scan->at) + (scan_starts_line(scan) && *end == '\n');
}
