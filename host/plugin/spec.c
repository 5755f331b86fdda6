#include "plugin/spec.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ndfc/text.h>

#include "base/paths.h"
#include "proto/program.h"

/* Gives the place after the word, or NULL if a quote stays open. */
static const char *read_word(const char *next, ndfc_buffer *word)
{
    char quote = 0;
    for (; *next && (quote || !isspace((unsigned char)*next)); next++) {
        bool escapes = *next == '\\' && next[1] &&
                       (!quote || (quote == '"' && strchr("\"\\$`", next[1]) != NULL));
        if (escapes)
            ndfc_buffer_add(word, ++next, 1);
        else if (*next == quote)
            quote = 0;
        else if (!quote && (*next == '"' || *next == '\''))
            quote = *next;
        else
            ndfc_buffer_add(word, next, 1);
    }
    return quote ? NULL : next;
}

ndfc_value *spec_split(const char *spec, ndfc_error *error)
{
    ndfc_value *words = ndfc_list();
    const char *next = spec;
    while (next && *next) {
        if (isspace((unsigned char)*next)) {
            next++;
            continue;
        }
        ndfc_buffer word = {0};
        next = read_word(next, &word);
        ndfc_push_take(words, ndfc_text_take(ndfc_buffer_finish(&word)));
    }
    if (next && ndfc_count(words) > 0)
        return words;
    ndfc_fail(error, next ? "the command is empty" : "a quote is not closed");
    ndfc_free(words);
    return NULL;
}

/* The absolute path, or NULL where there is no such file. */
static char *find_file(const char *directory, const char *name)
{
    char *joined = directory && name[0] != '/' ? ndfc_format("%s/%s", directory, name) : NULL;
    char *path = paths_absolute(joined ? joined : name);
    free(joined);
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
        return path;
    free(path);
    return NULL;
}

static char *find_program(const char *name, const char *directory, ndfc_error *error)
{
    char *path = paths_bundled_plugin(name);
    if (path)
        return path;
    if (!strchr(name, '/') && program_is_on_path(AT_FDCWD, name))
        return ndfc_strdup(name);
    path = find_file(directory, name);
    if (path && access(path, X_OK) == 0)
        return path;
    if (path)
        ndfc_fail(error, "%s is not executable: use chmod +x, or put its interpreter first", path);
    else if (strchr(name, '/'))
        ndfc_fail(error, "there is no file %s", name);
    else
        ndfc_fail(error, "there is no bundled plugin, program or file named %s", name);
    free(path);
    return NULL;
}

ndfc_value *spec_command(const char *spec, const char *directory, ndfc_error *error)
{
    /* A path with a space in it needs no second pair of quotes. */
    char *whole = find_file(directory, spec);
    ndfc_value *words = whole ? NDFC_LIST(ndfc_text(spec)) : spec_split(spec, error);
    free(whole);
    char *program = words ? find_program(ndfc_as_text(ndfc_at(words, 0)), directory, error) : NULL;
    ndfc_value *command = program ? NDFC_LIST(ndfc_text_take(program)) : NULL;
    for (size_t i = 1; command && i < ndfc_count(words); i++)
        ndfc_push(command, ndfc_at(words, i));
    ndfc_free(words);
    return command;
}

ndfc_value *spec_files(const char *spec, const char *directory)
{
    ndfc_value *words = spec_command(spec, directory, NULL);
    ndfc_value *files = ndfc_list();
    for (size_t i = 0; i < ndfc_count(words); i++) {
        char *path = find_file(directory, ndfc_as_text(ndfc_at(words, i)));
        if (path)
            ndfc_push_take(files, ndfc_text_take(path));
    }
    ndfc_free(words);
    return files;
}

/* A file named plugin, as `plugin new` writes it, goes by its folder. */
static char *name_of_path(const char *path)
{
    char *copy = ndfc_strdup(path);
    char *name = basename(copy);
    bool has_folder = name != copy;
    name[strcspn(name, ".")] = '\0';
    if (has_folder && strcmp(name, "plugin") == 0) {
        name[-1] = '\0';
        char *folder = basename(copy);
        name = *folder && *folder != '.' ? folder : name;
    }
    char *guess = ndfc_strdup(name);
    free(copy);
    return guess;
}

char *spec_guess_name(const char *spec)
{
    ndfc_value *words = spec_split(spec, NULL);
    const char *name = words ? ndfc_as_text(ndfc_at(words, 0)) : spec;
    for (size_t i = 1; i < ndfc_count(words); i++) {
        const char *word = basename(ndfc_as_text(ndfc_at(words, i)));
        if (word[0] != '-' && word[0] != '.' && strchr(word, '.')) {
            name = ndfc_as_text(ndfc_at(words, i));
            break;
        }
    }
    char *guess = name_of_path(name);
    ndfc_free(words);
    return guess;
}
