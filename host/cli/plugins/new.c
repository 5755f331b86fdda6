/* `plugin new`: a folder with a plugin that runs. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "base/paths.h"
#include "cli/cli.h"
#include "cli/output/display.h"
#include "cli/plugins/template.h"
#include "hook/hooks.h"
#include "proto/codec.h"

/* A library that was built with a sanitizer loads only into a program that was. */
#ifdef __SANITIZE_ADDRESS__
#define SANITIZER_FLAGS "-fsanitize=address,undefined"
#elif defined __SANITIZE_THREAD__
#define SANITIZER_FLAGS "-fsanitize=thread"
#else
#define SANITIZER_FLAGS ""
#endif

typedef struct language {
    const char *name;
    const char *source;
    const char *program;
    const char *sdk;     /* the folder that is copied in as ndfc/, or NULL */
    const char *prepare; /* the commands that come first */
} language;

static const language languages[] = {
    {"python", "plugin.py", "plugin.py", "python/ndfc",
     "python3 -c 'import msgpack'   # else install python3-msgpack, or msgpack with pip\n"
     "  python3 {folder}/test_plugin.py"},
    {"node", "plugin.js", "plugin.js", "node",
     "npm install --prefix {folder}\n  npm test --prefix {folder}"},
    {"c", "plugin.c", "plugin", NULL, "make -C {folder}"},
};

/* Quotes `text` as one shell word. With `for_make`, it also escapes make's special characters. */
static char *quote(const char *text, bool for_make)
{
    if (!strpbrk(text, " \t\"#$&'()*;<>?[\\]`{|}~!"))
        return ndfc_strdup(text);
    ndfc_buffer word = {0};
    ndfc_buffer_add_text(&word, "'");
    for (; *text; text++) {
        if (*text == '\'')
            ndfc_buffer_add_text(&word, "'\\'");
        else if (for_make && (*text == '$' || *text == '#'))
            ndfc_buffer_add_text(&word, *text == '$' ? "$" : "\\");
        ndfc_buffer_add(&word, text, 1);
    }
    ndfc_buffer_add_text(&word, "'");
    return word.data;
}

static void add_path_flag(ndfc_buffer *flags, const char *flag, const char *path)
{
    char *word = quote(path, true);
    ndfc_buffer_join(flags, " ", flag);
    ndfc_buffer_add_text(flags, word);
    free(word);
}

static ndfc_value *blanks_for(const char *name)
{
    ndfc_buffer cflags = {0};
    ndfc_buffer_add_text(&cflags, SANITIZER_FLAGS);
    ndfc_value *includes = paths_sdk_include_dirs();
    for (size_t i = 0; i < ndfc_count(includes); i++)
        add_path_flag(&cflags, "-I", ndfc_as_text(ndfc_at(includes, i)));
    ndfc_free(includes);

    ndfc_buffer libs = {0};
    char *library = paths_sdk_library_dir();
    add_path_flag(&libs, "-L", library);
    add_path_flag(&libs, "-Wl,-rpath,", library);
    ndfc_buffer_add_text(&libs, " -lndfc");
    free(library);
    return NDFC_MAP({"plugin_name", ndfc_text(name)}, {"sdk_cflags", ndfc_text_take(cflags.data)},
                    {"sdk_libs", ndfc_text_take(libs.data)});
}

static bool write_plugin(const language *language, const char *folder, const char *name,
                         ndfc_error *error)
{
    char *root = paths_sdk_dir();
    char *template = ndfc_format("%s/templates/%s", root, language->name);
    ndfc_value *blanks = blanks_for(name);
    bool written = template_copy(template, folder, blanks, error);
    if (written && language->sdk) {
        char *from = ndfc_format("%s/%s", root, language->sdk);
        char *to = ndfc_format("%s/ndfc", folder);
        written = template_copy(from, to, NULL, error);
        free(from);
        free(to);
    }
    ndfc_free(blanks);
    free(template);
    free(root);
    return written;
}

static void tell_next_steps(const language *language, const char *folder)
{
    char *word = quote(folder, false);
    char *path = ndfc_format("%s/%s", word, language->program);
    ndfc_value *blanks = NDFC_MAP({"folder", ndfc_text_take(word)});
    char *prepare = ndfc_render(language->prepare, blanks);
    char *spec = quote(path, false); /* again, since the host splits a SPEC into words */
    display_print(stdout, STYLE_PLAIN,
                  "Wrote %s/%s, which signs every reply. Next:\n\n"
                  "  %s\n  ndfc-host plugin check %s\n  ndfc-host chat --plugin %s\n",
                  folder, language->source, prepare, spec, spec);
    free(spec);
    free(prepare);
    ndfc_free(blanks);
    free(path);
}

static bool check_name(const char *name, ndfc_error *error)
{
    ndfc_value *manifest =
        NDFC_MAP({"name", ndfc_text(name)}, {"protocol", ndfc_int(CODEC_PROTOCOL)});
    char *bundled = paths_bundled_plugin(name);
    bool usable = hooks_check_manifest(NULL, manifest, error) &&
                  (!bundled || ndfc_fail(error, "%s is the name of a bundled plugin", name));
    free(bundled);
    ndfc_free(manifest);
    return usable;
}

static cli_exit run(cli_call *call)
{
    const language *language = &languages[0];
    for (size_t i = 0; i < NDFC_COUNT(languages); i++)
        if (ndfc_is(call->flags, "lang", languages[i].name))
            language = &languages[i];

    char *folder = ndfc_strdup(cli_argument(call, 0));
    const char *name = basename(folder); /* which also drops a slash at the end of `folder` */
    cli_exit status = CLI_OK;
    ndfc_error error;
    if (!check_name(name, &error))
        status = cli_misuse(call, "%s", error.text);
    else if (!write_plugin(language, folder, name, &error))
        status = cli_fail("%s", error.text);
    else
        tell_next_steps(language, folder);
    free(folder);
    return status;
}

const cli_command cli_plugin_new = {
    .name = "plugin new",
    .arguments = "NAME",
    .summary = "Write a plugin that runs, to start from",
    .details = "Makes the folder NAME, which must not exist. A Python or Node plugin gets its\n"
               "own copy of the SDK, and a test.",
    .least = 1,
    .most = 1,
    .flags =
        (const cli_flag[]){{"lang", CLI_TEXT, "c|python|node", "Its language. Default: python"},
                           {0}},
    .run = run,
};
