#include "plugins/kit/lines.h"
#include "test/support/values.h"

static bool collect(void *context, const char *line, size_t size)
{
    ndfc_push_take(context, line ? ndfc_text_sized(line, size) : NULL);
    return !line || strcmp(line, "stop") != 0;
}

Test(lines, are_the_same_however_the_bytes_arrive)
{
    const char *bytes = "one\r\n\n12345678\nfar too long a line\ntwo\nunfinished";
    for (size_t step = 1; step <= strlen(bytes); step++) {
        kit_lines lines = {.limit = 8};
        ndfc_value *heard = ndfc_list();
        for (size_t at = 0; at < strlen(bytes); at += step)
            kit_lines_add(&lines, bytes + at, strnlen(bytes + at, step), collect, heard);
        expect_json_take(heard, "['one', '', '12345678', null, 'two', null]");
        kit_lines_clear(&lines);
    }
}

Test(lines, end_where_the_reader_says)
{
    kit_lines lines = {.limit = 8};
    ndfc_value *heard = ndfc_list();
    kit_lines_add(&lines, "a\nstop\nb\n", 9, collect, heard);
    expect_json_take(heard, "['a', 'stop']");
}
