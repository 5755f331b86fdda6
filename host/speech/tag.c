#include "speech/tag.h"

#include <ctype.h>
#include <string.h>

#include "speech/mention.h"
#include "speech/scan.h"

enum {
    MAX_CLOSER_DISTANCE = 1000
};

bool tag_is_any(const tag *tag, const char *const *words)
{
    while (*words && strcmp(tag->word, *words) != 0)
        words++;
    return tag->size && *words;
}

/* Square brackets hold only capitals, or else they would be a link's. */
static size_t size_of_tag(const char *at)
{
    static const char *const in_small_letters[] = {"[tool call:", "[tool_call:", "[think]",
                                                   "[/think]", NULL};
    if (*at == '[') {
        size_t size = 1 + strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_/");
        return at[size] == ']' && size < MAX_TAG_SIZE - 1 ? size + 1
                                                          : starts_with_any(at, in_small_letters);
    }
    const char *end = *at == '<' ? ">" : "▷";
    if (*at != '<' && !starts_with(at, "◁"))
        return 0;
    for (size_t size = 1; size < MAX_TAG_SIZE - sizeof "▷" && !strchr("<\n", at[size]); size++)
        if (starts_with(at + size, end))
            return size + strlen(end);
    return 0;
}

/* Sets the tag's word to its letters up to the first attribute, without a namespace. */
static void spell(tag *tag, const char *at)
{
    size_t length = 0;
    for (size_t i = 1; i + 1 < tag->size && at[i] != '=' && !(at[i] == ' ' && *at == '<'); i++) {
        if (at[i] == ':')
            length = 0;
        else if (isalpha((unsigned char)at[i]))
            tag->word[length++] = (char)tolower((unsigned char)at[i]);
    }
    tag->word[length] = '\0';
}

static bool drop_affix(char *word, const char *const *affixes)
{
    size_t length = strlen(word);
    size_t size = starts_with_any(word, affixes);
    if (size) {
        memmove(word, word + size, length - size + 1);
        return true;
    }
    for (; *affixes; affixes++) {
        size = strlen(*affixes);
        if (length > size && strcmp(word + length - size, *affixes) == 0) {
            word[length - size] = '\0';
            return true;
        }
    }
    return false;
}

/* Some templates name the kind of text after the token: <|channel|>analysis. */
static void read_channel(tag *tag, const char *at)
{
    static const char *const kinds[] = {"analysis", "thought", "commentary", "final", NULL};
    size_t size = starts_with_any(at + tag->size, kinds);
    bool is_call = starts_with(at + tag->size + size, " to=");
    const char *kind = starts_with_any(at + tag->size, (const char *[]){"final", "comm", NULL})
                           ? "final"
                           : "think";
    const char *word = is_call ? "toolcall" : kind;
    memcpy(tag->word, word, strlen(word) + 1);
    tag->size += size;
}

static bool is_call_tag(const tag *tag, const char *at)
{
    static const char *const stems[] = {
        "toolcall",   "tooluse",      "toolcode",       "toolrequest", "toolresponse",
        "toolresult", "functioncall", "functionresult", "pythontag",   "dsml",
    };
    static const char *const with_name[] = {"function", "invoke", "tool", NULL};
    for (size_t i = 0; i < NDFC_COUNT(stems); i++)
        if (strstr(tag->word, stems[i]))
            return true;
    if (tag->is_token)
        return strcmp(tag->word, "action") == 0;
    return tag_is_any(tag, with_name) && memchr(at, '=', tag->size);
}

tag tag_at(const char *at)
{
    static const char *const openers[] = {"beginof", "startof", "begin", "start", NULL};
    static const char *const closers[] = {"endof", "end", NULL};
    tag tag;
    tag.size = size_of_tag(at);
    tag.closes = tag.is_token = tag.is_call = false;
    tag.word[0] = '\0';
    if (!tag.size)
        return tag;
    spell(&tag, at);
    if (starts_with(at + 1 + (at[1] == '/'), "思考>"))
        memcpy(tag.word, "think", sizeof "think");
    bool bar_first = at[1] == '|' || starts_with(at + 1, "｜");
    bool bar_last = at[tag.size - 2] == '|';
    tag.is_token = *tag.word && (bar_first || bar_last);
    tag.closes = at[1] == '/' || starts_with(at, "◁/") || (bar_last && !bar_first);
    if (!drop_affix(tag.word, openers))
        tag.closes |= drop_affix(tag.word, closers);
    if (tag.is_token && strcmp(tag.word, "channel") == 0)
        read_channel(&tag, at);
    tag.is_call = is_call_tag(&tag, at);
    return tag;
}

/* Whether it is the parameter of a type in code, as in Vec<ToolCall>. */
static bool is_type(const tag *tag, const char *text, const char *at)
{
    return at > text && is_word_byte(at[-1]) && tag->size > 3 && *at == '<' &&
           isupper((unsigned char)at[1]) && islower((unsigned char)at[2]);
}

/* In mid-sentence, a tag that opens what nothing closes is more likely a word than a slip. */
static bool is_stray_opener(const tag *tag, const char *text, const char *at)
{
    const char *next = at + tag->size;
    const char *before = at - (at > text && at[-1] == ' ');
    bool goes_on = *next == ' ' ? islower((unsigned char)next[1]) : *next && strchr(".,)", *next);
    return !tag->closes && !tag->is_token && goes_on && before > text && is_word_byte(before[-1]) &&
           !memmem(next, strnlen(next, MAX_CLOSER_DISTANCE), "</", 2);
}

bool tag_is_mentioned(const tag *tag, const char *text, const char *at)
{
    if (strcmp(tag->word, "box") == 0)
        return false; /* This pair stands in mid-sentence by design. */
    return is_spoken_of(text, at, tag->size) || is_type(tag, text, at) ||
           is_stray_opener(tag, text, at);
}

size_t tag_call_size(const char *at)
{
    tag first = tag_at(at);
    const char *next = at + first.size;
    while (!first.closes && *(next += strcspn(next, "<["))) {
        tag tag = tag_at(next);
        if (tag.closes && strcmp(tag.word, first.word) == 0)
            return (size_t)(next - at) + tag.size;
        next++;
    }
    return (size_t)(next - at);
}
