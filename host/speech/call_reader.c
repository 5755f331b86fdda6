#include "speech/call_reader.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "speech/call_json.h"
#include "speech/scan.h"

/* Pieces of text */

static const char *string_end(const char *at, const char *mark)
{
    for (; *at; at += 1 + (*at == '\\' && at[1]))
        if (starts_with(at, mark))
            return at;
    return NULL;
}

size_t bracketed_size(const char *at)
{
    size_t depth = 0;
    const char *next = at;
    for (; *next; next++) {
        bool opens_string = *next == '"' || (*next == '\'' && !is_word_byte(next[-1]));
        const char *end = opens_string ? string_end(next + 1, (char[]){*next, '\0'}) : next;
        if (!end)
            return strlen(at);
        depth += strchr("([{", *next) != NULL;
        if (strchr(")]}", *next) && --depth == 0)
            return (size_t)(next - at) + 1;
        next = end;
    }
    return (size_t)(next - at);
}

static size_t name_size(const char *at)
{
    size_t size = 0;
    while (is_word_byte(at[size]) || (size && at[size] == '-'))
        size++;
    return size;
}

static bool is_name_at(const char *at, const char *name)
{
    size_t size = strlen(name);
    return size && strncmp(at, name, size) == 0 && !is_word_byte(at[size]) && at[size] != '-';
}

const char *call_reader_tool_at(const char *at, const speech_setting *setting)
{
    for (size_t i = 0; i < ndfc_count(setting->tools); i++) {
        const char *name = ndfc_get_text(ndfc_at(setting->tools, i), "name");
        if (is_name_at(at, name))
            return name;
    }
    return NULL;
}

size_t call_reader_lead_size(const char *at)
{
    static const char *const leads[] = {
        ": ", "：", "（", "] ", "\naction input:", "\n✿ARGS✿:", NULL};
    bool is_argument = *at == ' ' && (at[1] == '"' || at[1 + name_size(at + 1)] == '=');
    return is_argument ? 1 : starts_with_any(at, leads);
}

static ndfc_value *json_of(const char *at, size_t size)
{
    ndfc_value *json = NULL;
    ndfc_error error;
    return ndfc_json_read(at, size, &json, &error) ? json : NULL;
}

/* The reader */

typedef struct reader {
    const char *at;
    const char *no_json_before;
    const speech_setting *setting;
    ndfc_value *declarations;
    ndfc_value *calls;

    /* The call that is being read, if it has a name. */
    const char *name;
    const ndfc_value *parameters;
    ndfc_value *args;
    bool is_broken;
} reader;

static void end_call(reader *reader)
{
    if (reader->name) {
        ndfc_value *call = call_new(reader->name, reader->is_broken ? NULL : reader->args);
        if (reader->is_broken)
            ndfc_set_take(call, "error", ndfc_text("the arguments break off"));
        ndfc_push_take(reader->calls, call);
    }
    reader->name = NULL;
    reader->parameters = NULL;
    reader->is_broken = false;
    ndfc_replace_take(&reader->args, NULL);
}

/* Makes a JSON string of one that may have raw line breaks, or Python's quotes. */
static ndfc_value *unescaped(const char *at, const char *end)
{
    ndfc_buffer json = {0};
    ndfc_buffer_add_text(&json, "\"");
    for (; at < end; at++) {
        bool is_escape = *at == '\\' && strchr("\"\\/bfnrtu", at[1]);
        at += *at == '\\' && at[1] == '\'';
        if (is_escape)
            ndfc_buffer_add(&json, at++, 2);
        else if (*at == '"' || *at == '\\' || (unsigned char)*at < ' ')
            ndfc_buffer_printf(&json, "\\u%04x", *at);
        else
            ndfc_buffer_add(&json, at, 1);
    }
    ndfc_buffer_add_text(&json, "\"");
    ndfc_value *text = json_of(json.data, json.size);
    free(json.data);
    return text;
}

/* The text up to `end`, which is NULL if the value breaks off. */
static ndfc_value *read_until(reader *reader, const char *end)
{
    ndfc_value *raw = ndfc_text_sized(reader->at, end ? (size_t)(end - reader->at) : 0);
    ndfc_value *value = end ? ndfc_text_take(ndfc_text_trim(ndfc_as_text(raw))) : NULL;
    ndfc_free(raw);
    reader->at = end ? end : strchr(reader->at, '\0');
    return value;
}

/* A value after = or a colon. If it has no quotes or brackets, any of `stops` ends it. */
static ndfc_value *read_inline(reader *reader, const char *stops)
{
    static const char *const marks[] = {"\"\"\"", "'''", "\"", "'", "<escape>", "<|\"|>", NULL};
    const char *at = reader->at = after_blanks(reader->at);
    for (const char *const *mark = marks; *mark; mark++) {
        size_t size = starts_with(at, *mark);
        if (!size)
            continue;
        const char *end = string_end(at + size, *mark);
        reader->at = end ? end + size : strchr(at, '\0');
        return end ? unescaped(at + size, end) : NULL;
    }
    bool is_nested = *stops && (*at == '{' || *at == '[');
    return read_until(reader, at + (is_nested ? bracketed_size(at) : strcspn(at, stops)));
}

/* A value between tags. It may hold tags of its own. */
static ndfc_value *read_tagged(reader *reader, const char *name)
{
    const char *const closers[] = {name, "param", "arg", "｜DSML｜", NULL};
    const char *start = strchrnul(reader->at, '>');
    start += *start != '\0';
    const char *value_tag = start + strspn(start, " \n");
    reader->at = starts_with(value_tag, "<arg_value>") ? strchr(value_tag, '>') + 1 : start;
    const char *end = strstr(reader->at, "</");
    while (end && !starts_with_any(end + 2, closers))
        end = strstr(end + 2, "</");
    ndfc_value *value = read_until(reader, end);
    reader->at = strchrnul(reader->at, '>');
    return value;
}

static void set_argument_take(reader *reader, const char *name, ndfc_value *value)
{
    reader->is_broken |= !value;
    bool is_text = ndfc_is(ndfc_get(reader->parameters, name), "type", "string");
    const char *text = ndfc_as_text(value);
    const char *as_json = strcmp(text, "True") == 0 ? "true" : text;
    ndfc_value *typed = is_text ? NULL : ndfc_json(strcmp(text, "False") == 0 ? "false" : as_json);
    if (typed)
        ndfc_replace_take(&value, typed);
    ndfc_set_take(reader->args, name, value);
}

static const char *parameter_at(const reader *reader, const char *at)
{
    for (size_t i = 0; i < ndfc_count(reader->parameters); i++)
        if (is_name_at(at, ndfc_key_at(reader->parameters, i)))
            return ndfc_key_at(reader->parameters, i);
    return NULL;
}

static void read_argument(reader *reader, const char *name)
{
    const char *next = reader->at + strlen(name);
    next = after_blanks(next + (*next == '"' || *next == '\''));
    bool is_inline = *next == '=' || *next == ':';
    reader->at = next + is_inline;
    set_argument_take(reader, name,
                      is_inline ? read_inline(reader, ",)}\n") : read_tagged(reader, name));
}

/* A value with no name is the first parameter's: f("x"), <f>x</f> or f: x. */
static void read_unnamed(reader *reader, bool is_own_tag)
{
    const char *at = reader->at;
    bool is_tagged = *at == '>' && is_own_tag;
    size_t lead = *at == '(' || is_tagged ? 1 : call_reader_lead_size(at);
    const char *next = at + lead + strspn(at + lead, " \n");
    const char *after_name = after_blanks(next + name_size(next));
    bool is_named = parameter_at(reader, next) && *after_name && strchr("=:", *after_name);
    if (!lead || !ndfc_count(reader->parameters) || strchr("{<)", *next) || is_named)
        return;
    const char *first = ndfc_key_at(reader->parameters, 0);
    reader->at = is_tagged ? at : next;
    set_argument_take(reader, first,
                      is_tagged ? read_tagged(reader, reader->name)
                                : read_inline(reader, *at == '(' ? ",)" : ""));
}

static void begin_call(reader *reader, const char *name, bool is_own_tag)
{
    end_call(reader);
    reader->name = name;
    reader->args = ndfc_map();
    for (size_t i = 0; i < ndfc_count(reader->declarations); i++) {
        const ndfc_value *function = ndfc_get(ndfc_at(reader->declarations, i), "function");
        if (ndfc_is(function, "name", name))
            reader->parameters = ndfc_get(ndfc_get(function, "parameters"), "properties");
    }
    reader->at += strlen(name);
    read_unnamed(reader, is_own_tag);
}

/* JSON is the arguments of a call that has none yet, or else a call of its own. */
static bool read_json(reader *reader)
{
    size_t size = bracketed_size(reader->at);
    ndfc_value *json = json_of(reader->at, size);
    reader->no_json_before = reader->at + size;
    if (!json)
        return false;
    if (reader->name && !ndfc_count(reader->args)) {
        ndfc_set_all(reader->args, json);
        end_call(reader);
    } else {
        end_call(reader);
        call_json_read(reader->calls, json, reader->setting);
    }
    ndfc_free(json);
    reader->at += size;
    return true;
}

void call_reader_read(ndfc_value *calls, const char *text, const speech_setting *setting)
{
    if (ndfc_count(calls) >= MAX_WRITTEN_CALLS)
        return;
    reader reader = {text, text, setting, ndfc_json(setting->declarations), calls};
    while (*reader.at && ndfc_count(calls) < MAX_WRITTEN_CALLS) {
        const char *at = reader.at;
        char before = (char)(at > text ? at[-1] : ' ');
        const char *parameter = parameter_at(&reader, at);
        const char *tool = call_reader_tool_at(at, setting);
        if (parameter && before != '/')
            read_argument(&reader, parameter);
        else if (tool && before != '/')
            begin_call(&reader, tool, before == '<');
        else if (*at != '{' || at < reader.no_json_before || !read_json(&reader))
            reader.at += name_size(at) + !name_size(at);
    }
    end_call(&reader);
    ndfc_free(reader.declarations);
}
