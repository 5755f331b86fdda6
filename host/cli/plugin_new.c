/* `plugin new`: a folder with a plugin that runs. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ndfc/text.h>

#include "cli/cli.h"
#include "cli/display.h"
#include "cli/input.h"
#include "daemon/paths.h"
#include "hook/hooks.h"
#include "proto/codec.h"

/* A library that was built with a sanitizer loads only into a program that was. */
#ifdef __SANITIZE_ADDRESS__
#define SANITIZER_FLAGS "-fsanitize=address,undefined"
#else
#define SANITIZER_FLAGS ""
#endif

enum {
    LARGEST_FILE = 1024 * 1024
};

typedef struct language {
    const char *name;
    const char *source;
    const char *program;
    const char *sdk;     /* the folder that is copied in as ndfc/, or NULL */
    const char *prepare; /* the command that comes first */
} language;

static const language languages[] = {
    {"python", "plugin.py", "plugin.py", "python/ndfc",
     "python3 -c 'import msgpack'   # else install python3-msgpack, or msgpack with pip"},
    {"node", "plugin.js", "plugin.js", "node", "npm install --prefix {folder}"},
    {"c", "plugin.c", "plugin", NULL, "make -C {folder}"},
};

static bool copy_file(const char *from, const char *to, mode_t mode, const ndfc_value *blanks,
                      ndfc_error *error)
{
    ndfc_buffer pattern = {0};
    if (!input_bytes(from, LARGEST_FILE, &pattern, error)) {
        free(pattern.data);
        return false;
    }
    char *text = ndfc_render(pattern.data, blanks);
    int file = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0777 : 0666);
    bool written = file >= 0 && dprintf(file, "%s", text) >= 0;
    if (!written)
        ndfc_fail(error, "cannot write %s: %s", to, strerror(errno));
    if (file >= 0)
        close(file);
    free(text);
    free(pattern.data);
    return written;
}

static bool is_litter(const char *name)
{
    return name[0] == '.' || strcmp(name, "__pycache__") == 0 || strcmp(name, "node_modules") == 0;
}

/* Never writes over anything. Each {name} that `blanks` holds is filled in. */
static bool copy(const char *from, const char *to, const ndfc_value *blanks, ndfc_error *error)
{
    struct stat facts;
    if (stat(from, &facts) == 0 && !S_ISDIR(facts.st_mode))
        return copy_file(from, to, facts.st_mode, blanks, error);
    DIR *folder = opendir(from);
    if (!folder)
        return ndfc_fail(error, "cannot read %s: %s", from, strerror(errno));
    bool copied = mkdir(to, 0777) == 0 ||
                  ndfc_fail(error, "cannot make the folder %s: %s", to, strerror(errno));
    for (const struct dirent *entry = readdir(folder); copied && entry; entry = readdir(folder)) {
        char *source = ndfc_format("%s/%s", from, entry->d_name);
        char *target = ndfc_format("%s/%s", to, entry->d_name);
        copied = is_litter(entry->d_name) || copy(source, target, blanks, error);
        free(source);
        free(target);
    }
    closedir(folder);
    return copied;
}

/* As one word of a shell; in a Makefile, also safe from make. */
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
    bool written = copy(template, folder, blanks, error);
    if (written && language->sdk) {
        char *from = ndfc_format("%s/%s", root, language->sdk);
        char *to = ndfc_format("%s/ndfc", folder);
        written = copy(from, to, NULL, error);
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
               "own copy of the SDK.",
    .least = 1,
    .most = 1,
    .flags =
        (const cli_flag[]){{"lang", CLI_TEXT, "c|python|node", "Its language. Default: python"},
                           {0}},
    .run = run,
};
