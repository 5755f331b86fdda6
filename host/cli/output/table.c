#include "cli/output/table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/output/content.h"
#include "cli/output/display.h"

enum {
    GAP = 2,
    LEAST_LAST_COLUMN = 24
};

static ndfc_value *one_line(const ndfc_value *cell)
{
    return ndfc_text_take(display_excerpt(ndfc_as_text(cell), SIZE_MAX));
}

static void print_row(const ndfc_value *cells, const size_t *widths, display_style style)
{
    size_t used = 0;
    size_t column_start = 0;
    for (size_t i = 0; i < ndfc_count(cells); i++) {
        size_t room = SIZE_MAX;
        if (i + 1 == ndfc_count(cells)) {
            size_t columns = display_columns(stdout);
            room = columns > column_start + LEAST_LAST_COLUMN ? columns - column_start
                                                              : LEAST_LAST_COLUMN;
        }
        char *cell = display_excerpt(ndfc_as_text(ndfc_at(cells, i)), room);
        if (*cell) {
            display_print(stdout, style, "%*s%s", (int)(column_start - used), "", cell);
            used = column_start + display_width(cell);
        }
        column_start += widths[i] + GAP;
        free(cell);
    }
    putchar('\n');
}

void table_print(const table *table, const ndfc_value *items)
{
    if (ndfc_count(items) == 0) {
        puts(table->if_empty);
        return;
    }
    ndfc_value *headings = ndfc_list();
    for (size_t i = 0; table->headings[i]; i++)
        ndfc_push_take(headings, ndfc_text(table->headings[i]));
    size_t *widths = ndfc_alloc(ndfc_count(headings) * sizeof *widths);
    ndfc_value *rows = NDFC_LIST(headings);
    for (size_t i = 0; i < ndfc_count(items); i++) {
        ndfc_value *cells = table->row(ndfc_at(items, i));
        ndfc_push_take(rows, ndfc_transform(cells, one_line));
        ndfc_free(cells);
    }

    for (size_t row = 0; row < ndfc_count(rows); row++) {
        for (size_t i = 0; i < ndfc_count(headings); i++) {
            size_t width = display_width(ndfc_as_text(ndfc_at(ndfc_at(rows, row), i)));
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    for (size_t row = 0; row < ndfc_count(rows); row++)
        print_row(ndfc_at(rows, row), widths, row == 0 ? STYLE_FAINT : STYLE_PLAIN);
    free(widths);
    ndfc_free(rows);
}

cli_exit table_show_take(const cli_call *call, const table *table, ndfc_value *items)
{
    if (!items)
        return CLI_FAILED;
    if (call->json)
        display_json(items);
    else
        table_print(table, items);
    ndfc_free(items);
    return CLI_OK;
}

ndfc_value *table_field(const ndfc_value *item, const char *key)
{
    if (ndfc_type_of(ndfc_get(item, key)) == NDFC_TYPE_INT)
        return ndfc_textf("%" PRId64, ndfc_get_int(item, key));
    return ndfc_text(ndfc_get_text(item, key));
}

ndfc_value *table_time(const ndfc_value *item, const char *key)
{
    return ndfc_text(display_time(ndfc_get_float(item, key)).text);
}

ndfc_value *table_message(const ndfc_value *message)
{
    if (!message)
        return ndfc_text("");
    char *words = content_words(message);
    ndfc_value *line = ndfc_textf("%s: %s", display_sender(message), words);
    free(words);
    return line;
}
