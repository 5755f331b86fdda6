#include "cli/chat/received.h"

#include <errno.h>
#include <fcntl.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ndfc/media.h>
#include <ndfc/text.h>
#include <utf8proc.h>

#include "base/paths.h"
#include "cli/output/display.h"

enum {
    LONGEST_NAME = 200, /* bytes, which leaves room for the digest */
    NAME_COLUMNS = 60,
    PICTURE_ROWS = 10,
    KITTY_CHUNK = 4096,
};

/* Saving */

/* Only letters, digits, dots and dashes stay, so that a shell takes the path as it is printed. */
static char *safe_name(const char *name)
{
    ndfc_buffer safe = {0};
    while (*name && safe.size < LONGEST_NAME) {
        int32_t point = 0;
        size_t size = (size_t)utf8proc_iterate((const uint8_t *)name, -1, &point);
        if (strchr("LMN", *utf8proc_category_string(point)) || point == '.' || point == '-')
            ndfc_buffer_add(&safe, name, size);
        else
            ndfc_buffer_add_text(&safe, "_");
        name += size;
    }
    return ndfc_buffer_finish(&safe);
}

static bool write_file(const char *path, const ndfc_value *data, ndfc_error *error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    FILE *file = descriptor < 0 ? NULL : ndfc_must(fdopen(descriptor, "w"));
    bool written = file && fwrite(ndfc_as_bytes(data), 1, ndfc_size(data), file) == ndfc_size(data);
    if (file && fclose(file) != 0)
        written = false;
    return written || ndfc_fail(error, "cannot write %s: %s", path, strerror(errno));
}

static ndfc_value *save(const char *folder, const ndfc_value *attachment, ndfc_error *error)
{
    const ndfc_value *data = ndfc_get(attachment, "data");
    char digest[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data(ndfc_as_bytes(data), ndfc_size(data), digest);
    char *name = safe_name(ndfc_get_text(attachment, "name"));
    char *path = ndfc_format("%s/%.*s-%s", folder, PATHS_DIGEST_LETTERS, digest, name);
    ndfc_value *saved = write_file(path, data, error) ? ndfc_copy(attachment) : NULL;
    if (saved)
        ndfc_set_take(saved, "path", ndfc_text(path));
    free(path);
    free(name);
    return saved;
}

ndfc_value *received_save(const char *state_dir, const ndfc_value *attachments, ndfc_error *error)
{
    char *state = paths_state_dir(state_dir);
    char *folder = ndfc_format("%s/" PATHS_CHAT_FILES, state);
    bool has_folder = !ndfc_count(attachments) || paths_make_folder(folder, error);
    ndfc_value *all = has_folder ? ndfc_list() : NULL;
    for (size_t i = 0; all && i < ndfc_count(attachments); i++) {
        ndfc_value *saved = save(folder, ndfc_at(attachments, i), error);
        if (saved)
            ndfc_push_take(all, saved);
        else
            ndfc_replace_take(&all, NULL);
    }
    free(folder);
    free(state);
    return all;
}

/* Showing */

static bool variable_is(const char *name, const char *value)
{
    const char *found = getenv(name);
    return found && strcmp(found, value) == 0;
}

/* q=2 keeps the terminal from answering, which would be read as typing. */
static void draw_for_kitty(const char *encoded)
{
    size_t size = strlen(encoded);
    for (size_t at = 0; at < size; at += KITTY_CHUNK) {
        fputs("\033_G", stdout);
        if (at == 0)
            printf("a=T,f=100,r=%d,", PICTURE_ROWS);
        printf("q=2,m=%d;%.*s\033\\", at + KITTY_CHUNK < size, KITTY_CHUNK, encoded + at);
    }
    putchar('\n');
}

/* Only base64 goes into these sequences, so nothing in a file can end one early. */
static void draw(const ndfc_value *data)
{
    ndfc_media media = ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data));
    bool is_kitty = variable_is("TERM", "xterm-kitty") || variable_is("TERM", "xterm-ghostty");
    bool is_iterm = variable_is("TERM_PROGRAM", "WezTerm") || variable_is("LC_TERMINAL", "iTerm2");
    if (!media.is_picture || !isatty(STDOUT_FILENO) || getenv("TMUX") || getenv("STY"))
        return;
    char *encoded = ndfc_base64(ndfc_as_bytes(data), ndfc_size(data));
    if (is_kitty && strcmp(media.type, "image/png") == 0)
        draw_for_kitty(encoded);
    else if (is_iterm)
        printf("\033]1337;File=inline=1;height=%d;size=%zu:%s\a\n", PICTURE_ROWS, ndfc_size(data),
               encoded);
    free(encoded);
}

void received_print(const ndfc_value *saved)
{
    for (size_t i = 0; i < ndfc_count(saved); i++) {
        const ndfc_value *attachment = ndfc_at(saved, i);
        const ndfc_value *data = ndfc_get(attachment, "data");
        char *name = display_excerpt(ndfc_get_text(attachment, "name"), NAME_COLUMNS);
        display_print(stdout, STYLE_FAINT, "  %s %s (%s): %s\n", ndfc_get_text(attachment, "kind"),
                      name, display_size(ndfc_size(data)).text, ndfc_get_text(attachment, "path"));
        if (ndfc_is(attachment, "kind", "image"))
            draw(data);
        free(name);
    }
}
