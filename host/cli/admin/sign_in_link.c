#include "cli/admin/sign_in_link.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <ndfc/text.h>

#include "proto/prefix.h"

#define FILE_PREFIX "web-link-"

enum {
    SECRET_BYTES = 20
};

static void remove_expired(DIR *folder)
{
    struct stat facts;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (has_prefix(entry->d_name, FILE_PREFIX) &&
            fstatat(dirfd(folder), entry->d_name, &facts, 0) == 0 && facts.st_mtime < time(NULL))
            unlinkat(dirfd(folder), entry->d_name, 0);
}

static bool record(DIR *folder, const char *secret)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    char *name =
        ndfc_format(FILE_PREFIX "%s", SHA256Data((const uint8_t *)secret, strlen(secret), digest));
    int file = openat(dirfd(folder), name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    free(name);
    const struct timespec end = {.tv_sec = time(NULL) + (time_t)SIGN_IN_LINK_MINUTES * 60};
    bool recorded = file >= 0 && futimens(file, (struct timespec[]){end, end}) == 0;
    if (file >= 0)
        close(file);
    return recorded;
}

static char *make_secret(void)
{
    unsigned char bytes[SECRET_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return NULL;
    ndfc_buffer secret = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
        ndfc_buffer_printf(&secret, "%02x", bytes[i]);
    return ndfc_buffer_finish(&secret);
}

static const char *port_of(const char *listen)
{
    const char *colon = strrchr(listen, ':');
    return colon ? colon + 1 : listen;
}

/* A console that listens on every address is reached on loopback. */
static char *link_to(const char *listen, const char *secret)
{
    const char *colon = strrchr(listen, ':');
    char *host = ndfc_format("%.*s", colon ? (int)(colon - listen) : 0, listen);
    if (!*host || strcmp(host, "0.0.0.0") == 0 || strcasecmp(host, "localhost") == 0)
        ndfc_assign(&host, "127.0.0.1");
    else if (strcmp(host, "[::]") == 0)
        ndfc_assign(&host, "[::1]");
    char *link = ndfc_format("http://%s:%s/login#link=%s", host, port_of(listen), secret);
    free(host);
    return link;
}

char *sign_in_link_new(const char *state_dir, const char *listen, ndfc_error *error)
{
    if (strtol(port_of(listen), NULL, 10) == 0) {
        ndfc_fail(error, "a link needs a fixed port, and listen is %s", listen);
        return NULL;
    }
    DIR *folder = opendir(state_dir);
    char *secret = folder ? make_secret() : NULL;
    char *link = secret && record(folder, secret) ? link_to(listen, secret) : NULL;
    if (link)
        remove_expired(folder);
    else
        ndfc_fail(error, "cannot keep a link in %s: %s", state_dir, strerror(errno));
    if (folder)
        closedir(folder);
    free(secret);
    return link;
}
