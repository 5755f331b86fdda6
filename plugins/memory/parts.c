/* This goes by lines, since the Markdown parser tells no places in the source, and a part must keep
 * its tables, lists and code as they were written. */
#include "plugins/memory/parts.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plugins/kit/cut.h"
#include "proto/prefix.h"

enum {
    LEVELS = 6,
    SHORTEST_WRAPPED_LINE = 60,
};

typedef struct cutter {
    ndfc_value *parts;
    char *headings[LEVELS]; /* NULL where a level was skipped */
    size_t bare_level;      /* of the last heading, while nothing has followed it */
    ndfc_buffer body;       /* the paragraphs of the next part */
    ndfc_buffer paragraph;
    size_t last_line_size;
    char fence;
    size_t fence_size; /* 0 outside a block of code */
} cutter;

static bool ends_with(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

bool parts_can_read(const char *path)
{
    return ends_with(path, ".md") || ends_with(path, ".markdown") || ends_with(path, ".txt");
}

/* Parts */

/* The headings above a part, joined. If that is too long, the outer ones are left out. */
static char *heading_path(const cutter *cutter)
{
    ndfc_buffer path = {0};
    for (size_t first = 0; first < LEVELS; first++) {
        path.size = 0;
        for (size_t level = first; level < LEVELS; level++)
            if (cutter->headings[level])
                ndfc_buffer_join(&path, " > ", cutter->headings[level]);
        if (path.size <= PARTS_LONGEST_HEADINGS)
            break;
    }
    return ndfc_buffer_finish(&path);
}

static void add_part(cutter *cutter, const char *body)
{
    char *path = heading_path(cutter);
    char *text = ndfc_format("%s\n%s", path, body);
    ndfc_push_take(cutter->parts, ndfc_text_take(ndfc_text_trim(text)));
    free(text);
    free(path);
}

static void end_part(cutter *cutter)
{
    if (cutter->body.size)
        add_part(cutter, cutter->body.data);
    cutter->body.size = 0;
}

static void add_to_body(cutter *cutter, const char *text)
{
    ndfc_value *pieces = kit_cut(text, PARTS_LONGEST_BODY, KIT_BYTES);
    for (size_t i = 0; i < ndfc_count(pieces); i++) {
        char *piece = ndfc_text_trim(ndfc_as_text(ndfc_at(pieces, i)));
        if (cutter->body.size + 1 + strlen(piece) > PARTS_LONGEST_BODY)
            end_part(cutter);
        ndfc_buffer_join(&cutter->body, "\n", piece);
        cutter->bare_level = 0;
        free(piece);
    }
    ndfc_free(pieces);
}

static void end_paragraph(cutter *cutter)
{
    if (cutter->paragraph.size)
        add_to_body(cutter, cutter->paragraph.data);
    cutter->paragraph.size = 0;
}

/* A heading with nothing below it may be the fact itself, so it becomes a part. */
static void end_section(cutter *cutter, size_t next_level)
{
    end_paragraph(cutter);
    end_part(cutter);
    if (cutter->bare_level >= next_level)
        add_part(cutter, "");
}

static void set_heading(cutter *cutter, size_t level, const char *text)
{
    for (size_t i = level - 1; i < LEVELS; i++) {
        free(cutter->headings[i]);
        cutter->headings[i] = NULL;
    }
    cutter->headings[level - 1] =
        ndfc_format("%.*s", (int)ndfc_text_fit(text, PARTS_LONGEST_HEADINGS), text);
}

static void begin_section(cutter *cutter, size_t level, const char *text)
{
    char *heading = ndfc_text_trim(text);
    end_section(cutter, level);
    set_heading(cutter, level, heading);
    cutter->bare_level = *heading ? level : 0;
    if (strlen(heading) > PARTS_LONGEST_HEADINGS)
        add_to_body(cutter, heading);
    free(heading);
}

/* Lines */

/* A line that was only wrapped is joined again, so that a cut does not prefer its end. */
static void add_line(cutter *cutter, const char *line)
{
    bool is_wrapped = !cutter->fence_size && cutter->last_line_size >= SHORTEST_WRAPPED_LINE &&
                      *line >= 'a' && *line <= 'z';
    if (*line)
        ndfc_buffer_join(&cutter->paragraph, is_wrapped ? " " : "\n", line);
    else if (!cutter->fence_size)
        end_paragraph(cutter);
    cutter->last_line_size = strlen(line);
}

static size_t run_size(const char *text)
{
    return strspn(text, (char[]){*text, '\0'});
}

static void follow_fences(cutter *cutter, const char *text)
{
    size_t size = run_size(text);
    if (cutter->fence_size) {
        if (*text == cutter->fence && size >= cutter->fence_size && !text[size])
            cutter->fence_size = 0;
    } else if (size >= 3 && (*text == '~' || (*text == '`' && !strchr(text + size, '`')))) {
        cutter->fence = *text;
        cutter->fence_size = size;
    }
}

static void drop_closing_marks(char *heading)
{
    size_t size = strlen(heading);
    while (size && heading[size - 1] == '#')
        size--;
    if (size && heading[size - 1] == ' ')
        heading[size] = '\0';
}

/* Returns whether the line is a heading, or the underline of one. */
static bool read_heading(cutter *cutter, char *text)
{
    size_t size = run_size(text);
    ndfc_buffer *above = &cutter->paragraph;
    if (*text == '#' && size <= LEVELS && (text[size] == ' ' || text[size] == '\t')) {
        drop_closing_marks(text + size);
        begin_section(cutter, size, text + size);
        return true;
    }
    if ((*text != '=' && *text != '-') || size < 2 || text[size] || !above->size ||
        strchr(above->data, '\n'))
        return false;
    char *heading = ndfc_buffer_finish(above);
    begin_section(cutter, *text == '=' ? 1 : 2, heading);
    free(heading);
    return true;
}

static void read_markdown_line(cutter *cutter, char *line)
{
    size_t indent = strspn(line, " ");
    if (!cutter->fence_size && indent < 4 && read_heading(cutter, line + indent))
        return;
    follow_fences(cutter, line + indent);
    add_line(cutter, line);
}

/* Ends the line at `*rest`, without the spaces at its end, and moves `*rest` to the next. */
static char *take_line(char **rest)
{
    char *line = *rest;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return line;
}

static char *title_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return ndfc_format("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

static ndfc_value *cut(const char *path, char *text)
{
    cutter cutter = {ndfc_list()};
    bool is_markdown = !ends_with(path, ".txt");
    char *title = title_of(path);
    set_heading(&cutter, 1, title);
    while (*text) {
        char *line = take_line(&text);
        if (is_markdown)
            read_markdown_line(&cutter, line);
        else
            add_line(&cutter, line);
    }
    end_section(&cutter, 1);
    for (size_t i = 0; i < LEVELS; i++)
        free(cutter.headings[i]);
    free(cutter.paragraph.data);
    free(cutter.body.data);
    free(title);
    return cutter.parts;
}

ndfc_value *parts_of_file(const char *path, const char *bytes, size_t size, ndfc_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t valid = ndfc_text_valid_size(bytes, size);
    if (valid < size) {
        size_t line = 1;
        for (size_t i = 0; i < valid; i++)
            line += bytes[i] == '\n';
        ndfc_fail(error, "line %zu is not UTF-8 text; save the file as UTF-8", line);
        return NULL;
    }
    char *text = ndfc_format("%.*s", (int)size, size ? bytes : "");
    size_t start = has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    ndfc_value *parts = cut(path, text + start);
    free(text);
    return parts;
}
