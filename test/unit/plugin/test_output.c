#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>

#include "base/log.h"
#include "plugin/output.h"
#include "proto/secret.h"

static output printed;
static ndfc_value *logged;

static void keep(log_level level, const char *line)
{
    (void)level;
    ndfc_push_take(logged, ndfc_text(line));
}

static void print(const char *text, uint64_t now_ms)
{
    output_add(&printed, text, strlen(text), now_ms);
}

static void begin(void)
{
    printed.label = ndfc_strdup("p");
    logged = ndfc_list();
    log_set_sink(keep);
}

static void end(void)
{
    output_clear(&printed);
    ndfc_free(logged);
}

TestSuite(output, .init = begin, .fini = end);

Test(output, a_line_may_come_in_pieces_and_need_not_end)
{
    print("one \xe4\xbd", 0);
    print("\xa0\r\n\ntwo \xff", 0);
    output_flush(&printed);
    cr_assert_eq(ndfc_count(logged), 2);
    cr_expect_str_eq(ndfc_as_text(ndfc_at(logged, 0)), "[p] one 你");
    cr_expect_str_eq(ndfc_as_text(ndfc_at(logged, 1)), "[p] two \xef\xbf\xbd");
}

Test(output, a_flood_is_cut_and_counted_and_then_forgiven)
{
    for (int i = 0; i < 5000; i++)
        print("flood\n", 0);
    cr_expect_eq(ndfc_count(logged), 1000);
    print("calm\n", 2000);
    cr_expect_not_null(strstr(ndfc_as_text(ndfc_at(logged, 1000)), "4000 were left out"));
    cr_expect_str_eq(ndfc_as_text(ndfc_last(logged)), "[p] calm");
}

Test(output, an_endless_line_takes_bounded_memory)
{
    for (int i = 0; i < 100000; i++)
        print("no end in sight ", 0);
    cr_expect_lt(printed.line.capacity, 32 * 1024);
}

Test(output, the_last_lines_are_quoted_without_secrets)
{
    secret_add("sk-0123456789");
    print("too old\n", 0);
    for (size_t i = 0; i < NDFC_COUNT(printed.last_lines); i++)
        print("the key is sk-0123456789\n", 0);
    char *lines = output_last_lines(&printed);
    cr_expect_eq(strstr(lines, "\n  the key is "), lines);
    cr_expect_null(strstr(lines, "0123456789"));
    cr_expect_null(strstr(lines, "too old"));
    free(lines);
}
