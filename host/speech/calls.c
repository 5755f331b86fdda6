/* Finds the calls that a model has written as text: in tags, as JSON, or as in a program. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "proto/schema.h"
#include "speech/call_json.h"
#include "speech/call_reader.h"
#include "speech/rules.h"
#include "speech/tag.h"

enum {
    MAX_LEADS = 4,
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

static size_t json_size(scan *scan)
{
    const char *brace = *scan->at == '[' ? scan->at + 1 + strspn(scan->at + 1, " \n") : scan->at;
    if (*brace != '{')
        return 0;
    size_t size = bracketed_size(scan->at);
    scan->no_call_before = scan->at + size;
    char *text = ndfc_format("%.*s", (int)size, scan->at);
    ndfc_value *json = ndfc_json(text);
    ndfc_value *calls = ndfc_list();
    bool is_call =
        json ? call_json_read(calls, json, scan->setting) : names_tool_early(text, scan->setting);
    ndfc_free(calls);
    ndfc_free(json);
    free(text);
    return is_call ? size : 0;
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
    const char *next = at + strspn(at, ": \n");
    next = after_blanks(next + starts_with(next, "action input:"));
    const char *bracket = *at == '(' ? at : next;
    return *at == '(' || *next == '{' ? bracket + bracketed_size(bracket) : NULL;
}

/* A name by itself is a call only for a built-in action, where no sentence or list holds it. */
static bool stands_alone(const scan *scan, const char *end)
{
    if (scan_starts_line(scan))
        return ends_line(end);
    return !*end && end[-1] != '.' && !strchr("-*,:", scan_last_kept(scan));
}

static size_t named_size(scan *scan)
{
    static const char *const leads[] = {
        "functions.", "default_api.", "to=", "call:", "action: ", "print(", "[", "(", "<",
        "*",          NULL,
    };
    const char *at = scan->at;
    for (int i = 0; i < MAX_LEADS; i++)
        at += starts_with_any(at, leads);
    const char *name = call_reader_tool_at(at, scan->setting);
    bool is_action = name && schema_is_action(name);
    if (!name || !(is_action || scan_starts_line(scan)))
        return 0;

    const char *after = at + strlen(name);
    const char *end = arguments_end(after);
    if (at > scan->at && at[-1] == '<' && (is_action || strchr(name, '_'))) {
        end = element_end(scan, after, name);
    } else if (end && *scan->at == '[') {
        end = scan->at + bracketed_size(scan->at);
    } else if (!end && is_action && !scan->kept.size && starts_with(after, ": ")) {
        end = strchr(after, '\0');
    }
    bool has_arguments = end != NULL;
    end = end ? end : after;
    end += strspn(end, ")]*;.");
    bool is_call = has_arguments ? ends_line(end) || *end == '<' || (is_action && !scan->kept.size)
                                 : is_action && stands_alone(scan, end);
    if (end > scan->no_call_before)
        scan->no_call_before = end;
    return is_call ? (size_t)(end - scan->at) : 0;
}

size_t take_call(scan *scan)
{
    size_t size = tagged_size(scan);
    if (!size && scan->at >= scan->no_call_before) {
        size = json_size(scan);
        size = size ? size : named_size(scan);
    }
    if (!size)
        return 0;
    if (scan->calls_taken++ >= MAX_WRITTEN_CALLS)
        return size;
    speech *speech = scan->speech;
    if (!speech->calls)
        speech->calls = ndfc_list();
    char *text = ndfc_format("%.*s", (int)size, scan->at);
    call_reader_read(speech->calls, text, scan->setting);
    free(text);
    return size;
}
