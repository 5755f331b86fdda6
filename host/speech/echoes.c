/* What a model copies from its prompt: the marker, the form of a chat line, and the host's notes.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "speech/rules.h"

enum {
    MAX_HEAD_SIZE = 200, /* of a chat line, up to its colon */
    MAX_TIME_SIZE = 40,
    MIN_NOTE_SIZE = 24, /* a shorter sentence may be the model's own */
    MAX_NOTE_SIZE = 400,
};

/* A marker that an operator has made an ordinary word counts only as a line of its own. */
size_t take_marker(scan *scan)
{
    const char *marker = scan->setting->marker;
    size_t size = starts_with(scan->at, marker);
    if (!size || scan->at[size] == '(')
        return 0;
    bool is_bracketed = strchr("[<(", *marker) || starts_with(marker, "【");
    if (!is_bracketed && !(scan_starts_line(scan) && ends_line(scan->at + size)))
        return 0;
    scan->speech->waits = true;
    bool follows_space = scan_starts_line(scan) || scan->at[-1] == ' ';
    return size + (follows_space && scan->at[size] == ' ');
}

/* Chat lines */

typedef enum speaker {
    SPEAKER_NONE,
    SPEAKER_BOT,
    SPEAKER_OTHER,
} speaker;

/* `[time] sender (#id): `, of which the time and the id may be missing. */
typedef struct line_head {
    speaker speaker;
    size_t size;
    bool is_plain; /* a name and a colon, as in any script of a play */
} line_head;

static size_t colon_size(const char *at)
{
    static const char *const colons[] = {":**", "**:", "：**", "**：", "]:", ":", "：", NULL};
    size_t size = starts_with_any(at, colons);
    return size && at[size] != ':' && at[size] != '/' ? (size_t)(after_blanks(at + size) - at) : 0;
}

static size_t time_size(const char *at)
{
    static const char *const as_told[] = {"[time]", "[时间]", NULL};
    const char *end = *at == '[' ? memchr(at, ']', strnlen(at, MAX_TIME_SIZE)) : NULL;
    const char *colon = end ? memchr(at, ':', (size_t)(end - at)) : NULL;
    bool is_time = starts_with_any(at, as_told) || (colon && isdigit((unsigned char)colon[1]));
    return is_time ? (size_t)(after_blanks(end + 1) - at) : 0;
}

/* The size of `sender (#id, marks): `, or 0. */
static size_t numbered_size(const char *at)
{
    size_t room = strnlen(at, MAX_HEAD_SIZE);
    const char *newline = memchr(at, '\n', room);
    const char *end = newline ? newline : at + room;
    const char *id = memmem(at, (size_t)(end - at), "(#", 2);
    bool is_sender = id && !memmem(at, (size_t)(id - at), ": ", 2);
    const char *close = is_sender ? memchr(id, ')', (size_t)(end - id)) : NULL;
    size_t colon = close ? colon_size(close + 1) : 0;
    return colon ? (size_t)(close + 1 - at) + colon : 0;
}

/* The size of `name: ` or `name (#id): `, or 0. */
static size_t named_size(const char *at, const char *name)
{
    size_t lead = starts_with_any(at, (const char *[]){"**", "[", NULL});
    size_t size = starts_with(at + lead, name);
    if (size && starts_with(after_blanks(at + lead + size), "(#"))
        return numbered_size(at);
    size_t colon = size ? colon_size(at + lead + size) : 0;
    return colon ? lead + size + colon : 0;
}

static line_head head_at(const char *line, const speech_setting *setting)
{
    size_t time = time_size(line);
    const char *at = line + time;
    const char *own_names[] = {setting->name, "assistant", time ? setting->you : ""};
    size_t numbered = numbered_size(at);
    for (size_t i = 0; i < NDFC_COUNT(own_names); i++) {
        size_t size = named_size(at, own_names[i]);
        if (size)
            return (line_head){SPEAKER_BOT, time + size, !time && size != numbered};
    }
    if (time && numbered)
        return (line_head){SPEAKER_OTHER, time + numbered};
    for (size_t i = 0; i < ndfc_count(setting->people); i++) {
        size_t size = named_size(at, ndfc_get_text(ndfc_at(setting->people, i), "sender_name"));
        if (size)
            return (line_head){SPEAKER_OTHER, time + size, !time && size != numbered};
    }
    return (line_head){SPEAKER_NONE};
}

static bool follows_colon(const scan *scan)
{
    const char *end = scan->kept.data + scan->kept.size;
    while (end > scan->kept.data && isspace((unsigned char)end[-1]))
        end--;
    size_t size = (size_t)(end - scan->kept.data);
    return end[-1] == ':' || (size >= strlen("：") && starts_with(end - strlen("："), "："));
}

/* The first chat line is what the model has to say, unless it is one that it has just read. A later
 * one of another's is made up, and so is all that follows it. */
size_t take_chat_line(scan *scan)
{
    if (!scan_starts_line(scan) || *scan->at == '\n')
        return 0;
    line_head head = head_at(scan->at, scan->setting);
    bool is_first = !scan->kept.size;
    bool may_be_script =
        head.is_plain && (is_first ? head.speaker != SPEAKER_BOT : !scan->is_transcript);
    scan->is_quoting =
        head.speaker && !is_first && !may_be_script && (scan->is_quoting || follows_colon(scan));
    if (!head.speaker || may_be_script || scan->is_quoting)
        return 0;
    scan->is_transcript = true;
    if (head.speaker == SPEAKER_BOT)
        return head.size;
    if (!is_first)
        return strlen(scan->at);
    size_t size = strcspn(scan->at, "\n");
    const char *question = scan->setting->question;
    return memmem(question, strlen(question), scan->at, size) ? size : head.size;
}

/* Notes */

static bool starts_sentence(const scan *scan)
{
    const char *at = scan->at;
    size_t before = (size_t)(at - scan->text);
    return scan_starts_line(scan) || (before >= 2 && sentence_mark_size(scan->text, at - 2)) ||
           (before >= 3 && sentence_mark_size(scan->text, at - 3) == 3);
}

static size_t sentence_size(const char *text, const char *at)
{
    const char *end = at;
    while (end < at + MAX_NOTE_SIZE && *end && *end != '\n' && !sentence_mark_size(text, end))
        end++;
    return (size_t)(end - at) + sentence_mark_size(text, end);
}

/* Someone may have asked for it. */
static bool tells_time(const char *sentence, size_t size)
{
    const char *colon = memchr(sentence, ':', size);
    return colon && isdigit((unsigned char)colon[1]);
}

size_t take_note(scan *scan)
{
    const char *notes = scan->setting->notes;
    if (!*notes || !starts_sentence(scan))
        return 0;
    size_t size = sentence_size(scan->text, scan->at);
    const char *found = size >= MIN_NOTE_SIZE && size < MAX_NOTE_SIZE
                            ? memmem(notes, strlen(notes), scan->at, size)
                            : NULL;
    if (!found || tells_time(scan->at, size))
        return 0;
    const char *end = after_blanks(scan->at + size);
    return (size_t)(end - scan->at) + (scan_starts_line(scan) && *end == '\n');
}
