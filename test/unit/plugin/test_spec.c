#include <stdlib.h>

#include <criterion/criterion.h>
#include <ndfc/json.h>

#include "plugin/spec.h"

static void expect_words(const char *spec, const char *json)
{
    ndfc_value *words = spec_split(spec, NULL);
    char *written = ndfc_json_write(words, NDFC_JSON_COMPACT);
    cr_expect_str_eq(written, json);
    free(written);
    ndfc_free(words);
}

Test(spec, words_are_split_as_a_shell_would)
{
    expect_words(" python3\tshout.py ", "[\"python3\",\"shout.py\"]");
    expect_words("a 'b c' d\\ e \"f 'g'\" ''", "[\"a\",\"b c\",\"d e\",\"f 'g'\",\"\"]");
    expect_words("'it'\"'\"'s' \"\\\"\\n\"", "[\"it's\",\"\\\"\\\\n\"]");
}

Test(spec, nothing_is_expanded)
{
    expect_words("a $HOME *.py ; `b` > ~", "[\"a\",\"$HOME\",\"*.py\",\";\",\"`b`\",\">\",\"~\"]");
}

Test(spec, an_empty_command_or_an_open_quote_is_refused)
{
    expect_words("  ", "null");
    expect_words("a \"b\\\"", "null");
}

Test(spec, a_name_is_guessed_from_the_script)
{
    const char *const cases[][2] = {
        {"guard", "guard"},
        {"./build/terse --loud", "terse"},
        {"python3.11 -u src/shout.py a.ini", "shout"},
        {"bots/tally/plugin.py", "tally"},
        {"node tally/plugin.js", "tally"},
        {"./plugin", "plugin"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        char *name = spec_guess_name(cases[i][0]);
        cr_expect_str_eq(name, cases[i][1]);
        free(name);
    }
}
