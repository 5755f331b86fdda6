#include <sys/stat.h>
#include <unistd.h>

#include "fixtures.h"

TestSuite(edit, .init = set_up, .fini = tear_down);

static ndfc_error error;

static char *try_edit(const char *text, const char *section, const char *key, ndfc_value *value)
{
    ndfc_value *changes = NDFC_LIST(NDFC_MAP(
        {"section", ndfc_text(section)}, {"key", key ? ndfc_text(key) : NULL}, {"value", value}));
    return config_edit_text(text, "t.ini", keep(changes), &error);
}

static const char *edit(const char *text, const char *section, const char *key, ndfc_value *value)
{
    return keep_text(try_edit(text, section, key, value));
}

Test(edit, only_the_value_changes)
{
    cr_expect_str_eq(edit("\ufeff# top\r\n[Reply]\r\n  Max_Sends=2  ; why\r\n", "reply",
                          "max_sends", ndfc_int(3)),
                     "\ufeff# top\r\n[Reply]\r\n  Max_Sends=3  ; why\r\n");
    cr_expect_str_eq(edit("[a]\nb = \"\"\"\nx\n\"\"\" # c\nd = 1", "a", "b", ndfc_float(0.1)),
                     "[a]\nb = 0.1 # c\nd = 1");
    cr_expect_str_eq(edit("[a]\nb =# c\n", "a", "b", ndfc_bool(true)), "[a]\nb = true # c\n");
}

Test(edit, a_new_key_goes_where_a_person_would_put_it)
{
    cr_expect_str_eq(edit("[a]\n#b = 1\nc = 1\n#d = 1\n#e = 1\n", "a", "d", ndfc_int(2)),
                     "[a]\n#b = 1\nc = 1\n#d = 1\nd = 2\n#e = 1\n");
    cr_expect_str_eq(edit("[a]\nb = 1\n\n#[z]\n#c = 1\n", "a", "c", ndfc_int(2)),
                     "[a]\nb = 1\nc = 2\n\n#[z]\n#c = 1\n");
    cr_expect_str_eq(edit("[a]\r\nb = 1", "z", "c", ndfc_text("x\ny")),
                     "[a]\r\nb = 1\r\n\r\n[z]\r\nc = \"\"\"\r\nx\r\ny\"\"\"\r\n");
    cr_expect_str_eq(edit("", "a", "b", NDFC_LIST(ndfc_int(5), ndfc_text("c"))),
                     "[a]\nb = \"5, c\"\n");
}

Test(edit, nil_removes_a_key_or_a_section)
{
    const char *text = "[a]\n# why\nb = '''\n[x]\n'''\nc = 1\n[d]\ne = 1\n";
    cr_expect_str_eq(edit(text, "a", "b", NULL), "[a]\n# why\nc = 1\n[d]\ne = 1\n");
    cr_expect_str_eq(edit(text, "a", NULL, NULL), "# why\n[d]\ne = 1\n");
    cr_expect_str_eq(edit(text, "none", "b", NULL), text);
    cr_expect_str_eq(edit("[a]\nb = 1\n[d]\n[a]\nc = 1\n[e]\n", "a", NULL, NULL), "[d]\n[e]\n");
}

Test(edit, a_name_cannot_become_another_key_or_section)
{
    const char *const names[] = {"", "a\nb", "a]\r[b", " a", "\"a\"", "\ufeffa"};
    for (size_t i = 0; i < NDFC_COUNT(names); i++) {
        cr_expect_null(try_edit("", names[i], "key", ndfc_int(1)), "%s", names[i]);
        cr_expect_null(try_edit("", "bot", names[i], ndfc_int(1)), "%s", names[i]);
    }
    cr_expect_null(try_edit("", "bot", "a=b", ndfc_int(1)));
    cr_expect_null(try_edit("", "bot", "#a", ndfc_int(1)));
    cr_expect_not_null(strstr(error.text, "needs a key"));
}

static ndfc_value *awkward_text(unsigned *seed)
{
    static const char *const pieces[] = {
        "\"", "\"\"\"", "'",   "'''", "\\",   "\\n",    "\\u0041", "\n",        "\r",
        "\t", " ",      " # ", " ; ", ",",    "，",     "[",       "]",         "=",
        "a",  "1",      "回",  "{",   "\x01", "\u3000", "{1,2}",   "\n[host]\n"};
    ndfc_buffer text = {0};
    for (int count = rand_r(seed) % 7; count > 0; count--)
        ndfc_buffer_add_text(&text, pieces[(size_t)rand_r(seed) % NDFC_COUNT(pieces)]);
    return ndfc_text_take(ndfc_buffer_finish(&text));
}

Test(edit, any_text_or_list_reads_back_as_it_was_given)
{
    unsigned seed = 1;
    const char *text = "[bot]\r\nname = 1 ; why\r\naliases = # none\r\n";
    for (int round = 0; round < 3000; round++) {
        ndfc_value *name = awkward_text(&seed);
        ndfc_value *aliases = ndfc_list();
        for (int count = rand_r(&seed) % 4; count > 0; count--)
            ndfc_push_take(aliases, awkward_text(&seed));
        text = edit(edit(text, "bot", "name", name), "bot", "aliases", aliases);

        ini_document *document = ndfc_must(document_parse(text, "t.ini", NULL));
        const ini_section *bot = document->sections;
        bool same =
            HASH_COUNT(document->sections) == 1 && HASH_COUNT(bot->entries) == 2 &&
            !strcmp(document_entry(bot, "name")->value.text, ndfc_as_text(name)) &&
            ndfc_equal(keep(literal_split(document_entry(bot, "aliases")->value.text)), aliases);
        document_free(document);
        if (!same)
            cr_assert_fail("round %d: %s", round, text);
    }
    cr_expect(strstr(text, " ; why\r\n") && strstr(text, " # none\r\n"));
}

Test(edit, saving_keeps_the_mode_and_a_link)
{
    const char *file = scratch_file("real.ini", "old");
    const char *link = scratch_file("link.ini", NULL);
    cr_assert(chmod(file, 0640) == 0 && symlink(file, link) == 0);
    cr_assert(config_save(link, "new", &error));
    struct stat facts;
    cr_expect(lstat(link, &facts) == 0 && S_ISLNK(facts.st_mode));
    cr_expect(stat(file, &facts) == 0 && (facts.st_mode & 0777) == 0640);
    cr_expect_str_eq(keep_text(document_read_text(file, NULL)), "new");

    cr_expect_not(config_save(keep_text(ndfc_format("%s/below", file)), "new", &error));
    cr_expect_not_null(strstr(error.text, "Not a directory"));
}
