#include "config/literal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>
#include <utf8proc.h>

#include "proto/prefix.h"

static const char escape_letters[] = "nrt\"\\";
static const char escape_meanings[] = "\n\r\t\"\\";

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

/* Reading */

/* An unknown escape keeps its backslash, so that "regex:\d+" means what it seems to. */
static const char *add_escape(ndfc_buffer *text, const char *at)
{
    if (is_one_of(at[1], escape_letters)) {
        ndfc_buffer_add(text, &escape_meanings[strchr(escape_letters, at[1]) - escape_letters], 1);
        return at + 2;
    }
    char digits[5] = "";
    if (at[1] == 'u')
        memcpy(digits, at + 2, strnlen(at + 2, 4));
    utf8proc_int32_t point = (utf8proc_int32_t)strtol(digits, NULL, 16);
    if (strspn(digits, "0123456789abcdefABCDEF") == 4 && point && utf8proc_codepoint_valid(point)) {
        utf8proc_uint8_t bytes[4];
        ndfc_buffer_add(text, bytes, (size_t)utf8proc_encode_char(point, bytes));
        return at + 6;
    }
    ndfc_buffer_add(text, at, 1);
    return at + 1;
}

static const char *skip_newline(const char *at)
{
    return at + (has_prefix(at, "\r\n") ? 2 : is_one_of(*at, "\r\n"));
}

/* Reads from the opening `quote` at `at`, and gives what follows the closing one, or NULL. */
static const char *read_quoted(const char *at, const char *quote, ndfc_buffer *text)
{
    bool triple = strlen(quote) == 3;
    at = triple ? skip_newline(at + 3) : at + 1;
    /* Of four quotes in a row, the first belongs to the text. */
    while (!has_prefix(at, quote) || (triple && at[3] == *quote)) {
        if (!*at || (!triple && is_one_of(*at, "\r\n")))
            return NULL;
        if (*at == '\\' && *quote == '"') {
            at = add_escape(text, at);
        } else if (is_one_of(*at, "\r\n")) {
            ndfc_buffer_add_text(text, "\n");
            at = skip_newline(at);
        } else {
            ndfc_buffer_add(text, at++, 1);
        }
    }
    return at + strlen(quote);
}

static const char *opening_quote(const char *at)
{
    static const char *const quotes[] = {"\"\"\"", "'''", "\"", "'"};
    for (size_t i = 0; i < NDFC_COUNT(quotes); i++)
        if (has_prefix(at, quotes[i]))
            return quotes[i];
    return NULL;
}

/* Skips a quoted word within an unquoted value, or else one byte. */
static const char *skip_word(const char *at, bool word_starts)
{
    if (!word_starts || !is_one_of(*at, "\"'"))
        return at + 1;
    ndfc_buffer unused = {0};
    const char *end = read_quoted(at, *at == '"' ? "\"" : "'", &unused);
    free(unused.data);
    return end ? end : at + 1;
}

static bool is_bool_or_numbers(const char *start, const char *end)
{
    char *text = ndfc_must(strndup(start, (size_t)(end - start)));
    bool boolean = false;
    bool plain = literal_bool(text, &boolean) || !text[strspn(text, "0123456789+-.,[] \t")];
    free(text);
    return plain;
}

/* "# " always starts a comment. A ";", or a "#" with no space after it, does so only after a
 * boolean or numbers: in prose and in `#one, #two` it is text. */
static void read_bare(const char *start, literal *value)
{
    const char *at = start;
    bool marked = false;
    while (*at && !is_one_of(*at, "\r\n")) {
        if (is_one_of(*at, "#;") && (at == start || is_one_of(at[-1], " \t"))) {
            if (*at == '#' && (!at[1] || is_one_of(at[1], " \t\r\n")))
                break;
            if (!marked && at > start && is_bool_or_numbers(start, at))
                break;
            marked = true;
        }
        at = skip_word(at, at == start || is_one_of(at[-1], " \t,["));
    }
    while (at > start && is_one_of(at[-1], " \t"))
        at--;
    value->size = (size_t)(at - start);
    value->doubtful = marked && *start != '#';
    char *spelling = ndfc_must(strndup(start, value->size));
    value->text = ndfc_text_trim(spelling);
    free(spelling);
}

bool literal_line_ends(const char *rest)
{
    rest += strspn(rest, " \t");
    return !*rest || is_one_of(*rest, "#;\r\n");
}

bool literal_read(const char *start, literal *value, ndfc_error *error)
{
    const char *quote = opening_quote(start);
    if (quote) {
        ndfc_buffer text = {0};
        const char *end = read_quoted(start, quote, &text);
        if (end && literal_line_ends(end)) {
            *value = (literal){.text = ndfc_buffer_finish(&text), .size = (size_t)(end - start)};
            return true;
        }
        free(text.data);
        if (!end)
            return ndfc_fail(error, "the opening %s is never closed%s", quote,
                             quote[1] ? "" : " on its line; several lines need \"\"\"");
        if (quote[1])
            return ndfc_fail(error, "there is text after the closing %s", quote);
    }
    /* This includes `"one", "two"` and `"/my folder/run" --flag`. */
    read_bare(start, value);
    return true;
}

static size_t separator_size(const char *at)
{
    if (has_prefix(at, "，") || has_prefix(at, "、"))
        return strlen("，");
    return is_one_of(*at, ",\n");
}

/* Adds the item at `at`, and gives its end. */
static const char *split_item(const char *at, ndfc_value *items)
{
    ndfc_buffer text = {0};
    const char *end =
        is_one_of(*at, "\"'") ? read_quoted(at, *at == '"' ? "\"" : "'", &text) : NULL;
    if (end)
        end += strspn(end, " \t");
    if (end && (!*end || separator_size(end))) {
        ndfc_push_take(items, ndfc_text_take(ndfc_buffer_finish(&text)));
        return end;
    }
    free(text.data);
    for (end = at; *end && !separator_size(end); end++) {
        /* The comma of a pattern's {2,5} separates nothing. */
        size_t count_size = *end == '{' ? strspn(end + 1, "0123456789,") : 0;
        if (count_size && end[count_size + 1] == '}')
            end += count_size;
    }
    char *spelling = ndfc_must(strndup(at, (size_t)(end - at)));
    char *item = ndfc_text_trim(spelling);
    if (*item)
        ndfc_push_take(items, ndfc_text(item));
    free(item);
    free(spelling);
    return end;
}

ndfc_value *literal_split(const char *text)
{
    size_t size = strlen(text);
    bool bracketed =
        size >= 2 && text[0] == '[' && text[size - 1] == ']' &&
        (strchr(text, ']') == text + size - 1 || is_one_of(text[1 + strspn(text + 1, " ")], "\"'"));
    char *inner = ndfc_must(bracketed ? strndup(text + 1, size - 2) : strdup(text));
    ndfc_value *items = ndfc_list();
    for (const char *at = inner; *at; at += separator_size(at))
        at = split_item(at + strspn(at, " \t"), items);
    free(inner);
    return items;
}

static char *plain_word(const char *text)
{
    char *folded = ndfc_text_fold(text);
    char *word = ndfc_text_trim(folded);
    free(folded);
    return word;
}

bool literal_bool(const char *text, bool *boolean)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    char *word = plain_word(text);
    size_t index = 0;
    while (index < NDFC_COUNT(words) && strcmp(word, words[index]) != 0)
        index++;
    free(word);
    *boolean = index % 2;
    return index < NDFC_COUNT(words);
}

bool literal_number(const char *text, double *number)
{
    char *word = plain_word(text);
    char *end = NULL;
    *number = strtod(word, &end);
    bool read = *word && !*end && !word[strspn(word, "0123456789+-.e")] && isfinite(*number);
    free(word);
    return read;
}

/* Writing */

/* With a `newline`, a text of several lines goes in triple quotes. */
static char *write_quoted(const char *text, const char *newline)
{
    bool triple = newline && strchr(text, '\n');
    const char *quote = triple ? "\"\"\"" : "\"";
    ndfc_buffer out = {0};
    ndfc_buffer_printf(&out, "%s%s", quote, triple ? newline : "");
    for (const char *at = text; *at; at++) {
        const char *meaning = strchr(escape_meanings, *at);
        if (triple && *at == '\n')
            ndfc_buffer_add_text(&out, newline);
        else if (meaning)
            ndfc_buffer_printf(&out, "\\%c", escape_letters[meaning - escape_meanings]);
        else if ((unsigned char)*at < ' ')
            ndfc_buffer_printf(&out, "\\u%04x", (unsigned)*at);
        else
            ndfc_buffer_add(&out, at, 1);
    }
    ndfc_buffer_add_text(&out, quote);
    return ndfc_buffer_finish(&out);
}

/* The value as a text, before any quoting. */
static char *write_plain(const ndfc_value *value)
{
    if (ndfc_type_of(value) == NDFC_TYPE_TEXT)
        return ndfc_strdup(ndfc_as_text(value));
    if (ndfc_type_of(value) != NDFC_TYPE_FLOAT)
        return ndfc_json_write(value, NDFC_JSON_COMPACT);
    char *brief = ndfc_format("%.15g", ndfc_as_float(value));
    if (strtod(brief, NULL) == ndfc_as_float(value))
        return brief;
    free(brief);
    return ndfc_format("%.17g", ndfc_as_float(value));
}

static char *write_items(const ndfc_value *list)
{
    ndfc_buffer out = {0};
    for (size_t i = 0; i < ndfc_count(list); i++) {
        char *item = write_plain(ndfc_at(list, i));
        ndfc_value *alone = literal_split(item);
        bool safe = !strpbrk(item, "\"'[") && ndfc_holds_text(alone, item);
        char *spelling = safe ? ndfc_strdup(item) : write_quoted(item, NULL);
        ndfc_buffer_join(&out, ", ", spelling);
        free(spelling);
        ndfc_free(alone);
        free(item);
    }
    return ndfc_buffer_finish(&out);
}

char *literal_write(const ndfc_value *value, const char *newline)
{
    ndfc_type type = ndfc_type_of(value);
    char *plain = type == NDFC_TYPE_LIST ? write_items(value) : write_plain(value);
    if (type == NDFC_TYPE_BOOL || type == NDFC_TYPE_INT ||
        (type == NDFC_TYPE_FLOAT && !strchr(plain, 'e')))
        return plain;
    char *quoted = write_quoted(plain, newline);
    free(plain);
    return quoted;
}
