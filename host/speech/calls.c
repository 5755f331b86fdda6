/* Finds the calls that a model has written as text: in tags, as JSON, or as in a program. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "proto/schema.h"
#include "speech/call_json.h"
#include "speech/call_reader.h"
#include "speech/mention.h"
#include "speech/rules.h"
#include "speech/tag.h"

enum {
    MAX_LEADS = 5,
    JSON_NAME_WITHIN = 48, /* bytes from the start of a call that is no proper JSON */
};

static size_t tagged_size(const scan *scan)
{
    tag tag = tag_at(scan->at);
    return tag.is_call && !tag_is_mentioned(&tag, scan->text, scan->at) ? tag_call_size(scan->at)
                                                                        : 0;
}

static bool names_tool_early(const char *json, const speech_setting *setting)
{
    for (size_t i = 0; i < JSON_NAME_WITHIN && json[i]; i++)
        if (strchr("\"'", json[i]) && call_reader_tool_at(json + i + 1, setting))
            return strstr(json, "arg") || strstr(json, "param");
    return false;
}

static bool starts_json(const char *at)
{
    return *at == '{' || (*at == '[' && at[1 + strspn(at + 1, " \n")] == '{');
}

/* What stands around a call goes with it: brackets, and words such as "Tool call:". */
static const char *after_leads(const scan *scan)
{
    static const char *const marks[] = {
        "functions.", "default_api.", "to=", "print(", "functools", "<tools>", "<tool>",
        "<function>", "<json>",       ">>>", "[",      "(",         "<",       "*",
        "（",         "【",           NULL,
    };
    static const char *const words[] = {
        "tool call:", "function call:", "action:",     "call:", "calls ",
        "calling ",   "调用",           "✿FUNCTION✿:", NULL,
    };
    const char *at = scan->at;
    const char *action =
        at == scan->text && starts_with(at, "thought:") ? strstr(at, "\nAction:") : NULL;
    at = action ? action + 1 : at;
    for (int i = 0; i < MAX_LEADS && !starts_json(at); i++) {
        size_t word = at > scan->at || scan_starts_line(scan) ? starts_with_any(at, words) : 0;
        at = word ? after_blanks(at + word) : at + starts_with_any(at, marks);
    }
    return at;
}

static const char *after_trailers(const char *at)
{
    static const char *const marks[] = {
        ")",  "]",        "*",       ";",           ".",       "）", "】",
        "。", "</tools>", "</tool>", "</function>", "</json>", NULL,
    };
    while (starts_with_any(at, marks))
        at += starts_with_any(at, marks);
    return at;
}

static const char *json_call_end(scan *scan, const char *at)
{
    size_t size = bracketed_size(at);
    scan->no_call_before = at + size;
    char *text = ndfc_format("%.*s", (int)size, at);
    ndfc_value *json = ndfc_json(text);
    ndfc_value *calls = ndfc_list();
    bool is_call =
        json ? call_json_read(calls, json, scan->setting) : names_tool_early(text, scan->setting);
    ndfc_free(calls);
    ndfc_free(json);
    free(text);
    return is_call ? after_trailers(at + size) : NULL;
}

/* <name>…</name>, or a tag by itself. No closing tag is looked for twice in vain. */
static const char *element_end(scan *scan, const char *at, const char *name)
{
    const char *end = strchrnul(at, '>');
    if (!*end || end[-1] == '/')
        return end + (*end != '\0');
    char *closer = ndfc_format("</%s>", name);
    const char *found = strstr(end, closer);
    end = found ? found + strlen(closer) : end + 1;
    if (!found)
        scan->no_call_before = strchr(end, '\0');
    free(closer);
    return end;
}

/* Where the arguments that follow a name end, or NULL if it has none. */
static const char *arguments_end(const char *at)
{
    const char *next = at + call_reader_lead_size(at);
    next += strspn(next, " \n");
    const char *bracket = *at == '(' ? at : next;
    return *at == '(' || *next == '{' ? bracket + bracketed_size(bracket) : NULL;
}

/* A name by itself is a call only for a built-in action, where no sentence or list holds it. */
static bool stands_alone(const scan *scan, const char *name_at, const char *end)
{
    if (scan_starts_line(scan))
        return ends_line(end);
    const char *at = scan->at;
    char before = scan_last_kept(scan);
    bool is_item = strchr("-*,:", before) ||
                   (before == '.' && at >= scan->text + 3 && isdigit((unsigned char)at[-3]));
    bool ends_sentence = name_at == at && end[-1] == '.' && is_word_byte(before);
    return !*end && !is_item && !ends_sentence && !is_introduced(scan->text, at);
}

static const char *named_call_end(scan *scan, const char *at)
{
    const char *name = call_reader_tool_at(at, scan->setting);
    bool is_action = name && schema_is_action(name);
    if (!name || !(is_action || scan_starts_line(scan)))
        return NULL;

    const char *after = at + strlen(name);
    const char *end = arguments_end(after);
    bool opens_answer = is_action && !scan->kept.size;
    if (at > scan->at && at[-1] == '<' && (is_action || strchr(name, '_')))
        end = element_end(scan, after, name);
    else if (end && *scan->at == '[')
        end = scan->at + bracketed_size(scan->at);
    else if (!end && opens_answer && call_reader_lead_size(after))
        end = strchr(after, '\0');
    bool has_arguments = end != NULL;
    end = after_trailers(end ? end : after);
    bool is_call = has_arguments ? ends_line(end) || *end == '<' ||
                                       (is_action && !is_introduced(scan->text, scan->at))
                                 : is_action && stands_alone(scan, at, end);
    if (end > scan->no_call_before)
        scan->no_call_before = end;
    return is_call ? end : NULL;
}

size_t take_call(scan *scan)
{
    const char *at = scan->at;
    size_t size = tagged_size(scan);
    if (!size && at >= scan->no_call_before) {
        at = after_leads(scan);
        const char *end = starts_json(at) ? json_call_end(scan, at) : named_call_end(scan, at);
        size = end ? (size_t)(end - scan->at) : 0;
    }
    if (!size)
        return 0;
    if (scan->calls_taken++ >= MAX_WRITTEN_CALLS)
        return size;
    speech *speech = scan->speech;
    if (!speech->calls)
        speech->calls = ndfc_list();
    const char *end = scan->at + size;
    end -= at > scan->at &&
           ((*scan->at == '[' && end[-1] == ']') || (*scan->at == '(' && end[-1] == ')'));
    at -= at > scan->at && at[-1] == '<';
    char *text = ndfc_format("%.*s", (int)(end - at), at);
    call_reader_read(speech->calls, text, scan->setting);
    free(text);
    return size;
}
