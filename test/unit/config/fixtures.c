#include "fixtures.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/scratch.h"

ndfc_value *warnings;
static config *current;
static char *folder;

void set_up(void)
{
    unsetenv("OPENAI_BASE_URL");
    unsetenv("OPENAI_API_KEY");
    unsetenv("NDFC_MODEL");
    folder = scratch_new(NULL);
    cr_assert_not_null(folder);
}

void tear_down(void)
{
    scratch_free(folder);
    config_free(current);
    ndfc_free(warnings);
    free_kept();
}

const config *parse_as(const char *text, const char *file)
{
    ndfc_error error;
    ndfc_replace_take(&warnings, ndfc_list());
    config_free(current);
    current = config_parse(text, file, DATA_DIR, warnings, &error);
    cr_assert_not_null(current, "%s\nin: %.2000s", error.text, text);
    return current;
}

const config *parse(const char *text)
{
    return parse_as(text, "t.ini");
}

void expect_refusal(const char *text, const char *message)
{
    ndfc_error error;
    cr_assert_null(config_parse(text, "t.ini", DATA_DIR, NULL, &error), "accepted: %.200s", text);
    cr_expect_not_null(strstr(error.text, message), "got: %s\nwanted: %s", error.text, message);
}

void expect_warning(const char *text, const char *message)
{
    parse(text);
    const char *all = keep_text(ndfc_text_join(warnings, "\n"));
    cr_expect(ndfc_count(warnings) == 1 && strstr(all, message), "got: %s\nwanted: %s", all,
              message);
}

const char *scratch_file(const char *name, const char *text)
{
    char *path = ndfc_format("%s/%s", folder, name);
    for (char *slash = strchr(path + strlen(folder) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    if (text) {
        FILE *file = ndfc_must(fopen(path, "w"));
        fputs(text, file);
        fclose(file);
    }
    return keep_text(path);
}
