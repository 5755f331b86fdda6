/* Small models carry on the transcript that they read. */
#include <ctype.h>
#include <string.h>

#include "speech/mention.h"
#include "speech/rules.h"

enum {
    MAX_HEAD_SIZE = 200, /* of a chat line, up to its colon */
    MAX_TIME_SIZE = 40,
    MAX_TURN_SIZE = 400,
};

typedef enum speaker {
    SPEAKER_NONE,
    SPEAKER_BOT,
    SPEAKER_OTHER,
} speaker;

/* `[time] sender@3 (#id): `, of which the time, the label and the id may be missing. */
typedef struct line_head {
    speaker speaker;
    size_t size;
    bool is_plain; /* a name and a colon, as in any script of a play */
} line_head;

static size_t colon_size(const char *at)
{
    static const char *const colons[] = {":**", "**:", "：**", "**：", "]:", "】：",
                                         "】:", " :",  ":",    "：",   NULL};
    size_t size = starts_with_any(at, colons);
    return size && at[size] != ':' && at[size] != '/' ? (size_t)(after_blanks(at + size) - at) : 0;
}

/* The size of `[12:03] ` or `12:03 `, or 0. */
static size_t time_size(const char *at)
{
    static const char *const as_told[] = {"[time]", "[时间]", NULL};
    const char *end =
        *at == '[' ? memchr(at, ']', strnlen(at, MAX_TIME_SIZE)) : at + strspn(at, "0123456789:");
    const char *colon = end ? memchr(at, ':', (size_t)(end - at)) : NULL;
    bool is_time = starts_with_any(at, as_told) || (colon && isdigit((unsigned char)colon[1]));
    return is_time && *end && strchr("] ", *end) ? (size_t)(after_blanks(end + 1) - at) : 0;
}

/* The size of the quoted words in a head, with their marks; or 0. */
static size_t quote_size(const char *at)
{
    size_t size = *at == '"' ? 1 + strcspn(at + 1, "\"\n") : 0;
    return size && at[size] == '"' ? size + 1 : 0;
}

/* The size of `sender (#id, marks): `, or 0. */
static size_t numbered_size(const char *at)
{
    static const char *const openers[] = {"(#", "（#", NULL};
    static const char *const closers[] = {")", "）", NULL};
    bool has_id = false;
    size_t limit = MAX_HEAD_SIZE;
    for (size_t i = 0; i < limit && at[i] && at[i] != '\n' && !starts_with(at + i, ": "); i++) {
        size_t closer = has_id ? starts_with_any(at + i, closers) : 0;
        if (closer)
            return colon_size(at + i + closer) ? i + closer + colon_size(at + i + closer) : 0;
        size_t quote = has_id && limit == MAX_HEAD_SIZE ? quote_size(at + i) : 0;
        limit += quote;
        i += quote ? quote - 1 : 0;
        has_id |= starts_with_any(at + i, openers) > 0;
    }
    return 0;
}

/* The size of `name: `, `[name] ` or `name (#id): `, or 0. */
static size_t sender_size(const char *at, const char *name)
{
    size_t lead = starts_with_any(at, (const char *[]){"**", "[", "【", "<", NULL});
    size_t size = starts_with(at + lead, name);
    if (!size)
        return 0;
    size += label_bare_size(at + lead + size, NULL);
    const char *next = at + lead + size;
    if (starts_with(after_blanks(next), "(#"))
        return numbered_size(at);
    size_t end = colon_size(next);
    if (!end && lead)
        end = starts_with_any(next, (const char *[]){"] ", "> ", "】", NULL});
    return end ? lead + size + end : 0;
}

/* Whether the head starts as one that the model has read, with the same name and label. */
static bool has_known_label(const char *head, size_t size, const char *heads)
{
    const char *id = memmem(head, size, " (#", strlen(" (#"));
    return heads && id && label_before(head, id, NULL) < id &&
           memmem(heads, strlen(heads), head, (size_t)(id - head) + strlen(" (#"));
}

/* The size of a head of one whom the model answers, or of anyone with a label and an id. */
static size_t other_size(const char *at, const speech_setting *setting)
{
    const ndfc_value *people = setting->people;
    size_t label = label_size(at, NULL);
    size_t numbered = numbered_size(at);
    if (numbered && (label || has_known_label(at, numbered, setting->heads)))
        return numbered;
    const char *name = label ? after_blanks(at + label) : at;
    size_t size = label ? colon_size(name) : 0;
    for (size_t i = 0; !size && i < ndfc_count(people); i++)
        size = sender_size(name, ndfc_get_text(ndfc_at(people, i), "sender_name"));
    return size ? (size_t)(name - at) + size : 0;
}

/* `User:` is how a chat template's next turn begins, if `Assistant:` follows. */
static bool is_templates_turn(const char *at)
{
    return starts_with_any(at, (const char *[]){"user:", "human:", NULL}) &&
           memmem(at, strnlen(at, MAX_TURN_SIZE), "\nAssistant:", strlen("\nAssistant:"));
}

static line_head head_at(const scan *scan)
{
    const speech_setting *setting = scan->setting;
    size_t time = time_size(scan->at);
    const char *at = scan->at + time;
    if (!scan->kept.size && starts_with(at, "assistant\n"))
        return (line_head){SPEAKER_BOT, time + strlen("assistant\n")};
    size_t you = sender_size(at, setting->you);
    bool is_score = you && !time && isdigit((unsigned char)at[you]);
    const char *own_names[] = {setting->name, "assistant", is_score ? "" : setting->you};
    size_t numbered = numbered_size(at);
    for (size_t i = 0; i < NDFC_COUNT(own_names); i++) {
        size_t size = sender_size(at, own_names[i]);
        if (size)
            return (line_head){SPEAKER_BOT, time + size, !time && size != numbered};
    }
    if ((time && numbered) ||
        (scan->kept.size && !starts_with(scan->text, "user:") && is_templates_turn(at)))
        return (line_head){SPEAKER_OTHER, time + numbered};
    size_t other = other_size(at, setting);
    if (other)
        return (line_head){SPEAKER_OTHER, time + other, !time && other != numbered};
    /* A time alone is a chat line's if it is that of one that the model has just read. */
    const char *question = setting->question;
    bool is_read = time && !scan->kept.size && *scan->at == '[' &&
                   memmem(question, strlen(question), scan->at, time);
    return (line_head){is_read ? SPEAKER_BOT : SPEAKER_NONE, time};
}

static bool follows_colon(const scan *scan)
{
    const char *end = scan->kept.data + scan->kept.size;
    while (end > scan->kept.data && isspace((unsigned char)end[-1]))
        end--;
    size_t size = (size_t)(end - scan->kept.data);
    return (size && end[-1] == ':') ||
           (size >= strlen("：") && starts_with(end - strlen("："), "："));
}

/* A chat line with every part of its form is made up even where no line break comes before it. */
static bool is_run_on(const scan *scan)
{
    size_t time = *scan->at == '[' ? time_size(scan->at) : 0;
    return time && numbered_size(scan->at + time) && !follows_colon(scan) &&
           !strchr("-*", scan_last_kept(scan)) && !is_introduced(scan->text, scan->at);
}

/* The first chat line is what the model has to say, unless it is one that it has just read. A later
 * one of another's is made up, and so is all that follows it. */
size_t take_chat_line(scan *scan)
{
    if (!scan_starts_line(scan))
        return is_run_on(scan) ? strlen(scan->at) : 0;
    if (*scan->at == '\n')
        return 0;
    line_head head = head_at(scan);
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
