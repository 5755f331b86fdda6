#include "config/env_file.h"

#include <errno.h>
#include <sys/stat.h>

#include <ndfc/text.h>

#include "config/edit.h"
#include "config/section.h"
#include "proto/prefix.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define ESCAPED_IN_QUOTES "\"\\`$"

/* One line, or several where a value goes on. */
typedef struct statement {
    size_t start;
    size_t end;  /* after its line ending */
    char *name;  /* NULL if it sets nothing */
    char *value; /* likewise */
    bool is_wrong;
} statement;

char *env_file_path(const char *config_file)
{
    const char *slash = strrchr(config_file, '/');
    return ndfc_format("%.*senv", slash ? (int)(slash + 1 - config_file) : 0, config_file);
}

char *env_file_read(const char *path, ndfc_value *warnings, ndfc_error *error)
{
    struct stat status = {0};
    /* A folder of this name is most likely a virtual environment of Python's. */
    if (stat(path, &status) == 0 ? !S_ISREG(status.st_mode) : errno == ENOENT)
        return ndfc_strdup("");
    if (status.st_mode & (S_IRGRP | S_IROTH))
        section_warn(NULL, NULL, warnings,
                     "other users may read the keys in %s; run chmod 600 on it", path);
    return document_read_text(path, error);
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

static bool ends_line(const char *at)
{
    return !*at || *at == '\r' || *at == '\n';
}

/* `at` is a backslash. Before a line ending it joins two lines. */
static const char *read_escape(const char *at, ndfc_buffer *value)
{
    if (ends_line(at + 1))
        return at + document_line_end(at, 0);
    ndfc_buffer_add(value, at + 1, 1);
    return at + 2;
}

/* Gives the place after the closing quote, or NULL if there is none. */
static const char *read_quoted(const char *at, ndfc_buffer *value)
{
    char quote = *at++;
    while (*at && *at != quote) {
        if (quote == '"' && *at == '\\' && (ends_line(at + 1) || strchr(ESCAPED_IN_QUOTES, at[1])))
            at = read_escape(at, value);
        else
            ndfc_buffer_add(value, at++, 1);
    }
    return *at ? at + 1 : NULL;
}

static bool starts_comment(const char *at)
{
    return skip_blanks(at) > at && *skip_blanks(at) == '#';
}

/* `at` follows the `=`. Gives where the value ends, or NULL if a quote is left open. */
static const char *read_value(const char *at, ndfc_buffer *value)
{
    while (at && (*skip_blanks(at) == '"' || *skip_blanks(at) == '\''))
        at = read_quoted(skip_blanks(at), value);
    while (at && !ends_line(at) && !starts_comment(at)) {
        if (*at == '\\')
            at = read_escape(at, value);
        else
            ndfc_buffer_add(value, at++, 1);
    }
    return at;
}

static statement read_statement(const char *text, size_t start)
{
    statement found = {.start = start, .end = document_line_end(text, start)};
    const char *name = skip_blanks(text + start);
    if (ends_line(name) || *name == '#' || *name == ';')
        return found;
    if (!strncmp(name, "export ", 7) || !strncmp(name, "export\t", 7))
        name = skip_blanks(name + 7);
    size_t size = strspn(name, NAME_CHARACTERS);
    const char *sign = skip_blanks(name + size);
    ndfc_buffer value = {0};
    const char *end = size && *sign == '=' ? read_value(sign + 1, &value) : NULL;
    found.is_wrong = !end;
    if (end) {
        found.name = ndfc_format("%.*s", (int)size, name);
        found.value = ndfc_text_trim(value.data ? value.data : "");
        found.end = document_line_end(text, (size_t)(end - text));
    }
    free(value.data);
    return found;
}

static void statement_clear(statement *statement)
{
    free(statement->name);
    free(statement->value);
}

static size_t first_line_start(const char *text)
{
    return has_prefix(text, "\ufeff") ? 3 : 0;
}

ndfc_value *env_file_parse(const char *text, const char *path, ndfc_value *warnings)
{
    ndfc_value *variables = ndfc_map();
    int line = 1;
    for (size_t at = first_line_start(text); text[at];) {
        statement found = read_statement(text, at);
        if (found.name)
            ndfc_append_take(variables, found.name, strlen(found.name), ndfc_text(found.value));
        if (found.is_wrong)
            section_warn(
                NULL, NULL, warnings,
                "%s:%d: this line is ignored: it must be NAME=value, with any quote closed", path,
                line);
        for (; at < found.end; line++)
            at = document_line_end(text, at);
        statement_clear(&found);
    }
    return variables;
}

static void add_line(ndfc_buffer *text, const char *name, const char *value, const char *newline)
{
    const char *quote = value[strspn(value, NAME_CHARACTERS "-.:/+=@,")] ? "\"" : "";
    ndfc_buffer_printf(text, "%s=%s", name, quote);
    for (const char *at = value; *at; at++)
        ndfc_buffer_printf(text, "%s%c", strchr(ESCAPED_IN_QUOTES, *at) ? "\\" : "", *at);
    ndfc_buffer_printf(text, "%s%s", quote, newline);
}

char *env_file_edit(const char *text, const char *name, const char *value)
{
    const char *newline = strstr(text, "\r\n") ? "\r\n" : "\n";
    ndfc_buffer edited = {0};
    /* The byte order mark is left out, since systemd takes it for a part of the first name. */
    for (size_t at = first_line_start(text); text[at];) {
        statement found = read_statement(text, at);
        if (!found.name || strcmp(found.name, name) != 0) {
            ndfc_buffer_add(&edited, text + found.start, found.end - found.start);
        } else if (value) {
            add_line(&edited, name, value, newline);
            value = NULL;
        }
        at = found.end;
        statement_clear(&found);
    }
    if (value && edited.size && !ends_line(edited.data + edited.size - 1))
        ndfc_buffer_add_text(&edited, newline);
    if (value)
        add_line(&edited, name, value, newline);
    return ndfc_buffer_finish(&edited);
}

bool env_file_save(const char *path, const char *text, ndfc_error *error)
{
    /* config_save keeps the mode of the file that it replaces, and gives a new one 0600. */
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return ndfc_fail(error, "cannot keep a key in %s, which is not a plain file", path);
    if (exists && (status.st_mode & 0777) != 0600 && chmod(path, 0600) != 0)
        return ndfc_fail(error, "cannot make %s private: %s", path, strerror(errno));
    return config_save(path, text, error);
}
