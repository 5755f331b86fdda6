#include "config/stamp.h"

#include <fcntl.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include <ndfc/json.h>

#include "base/log.h"

enum {
    STAMP_LETTERS = 16
};

static uint8_t key[32];
static bool has_key;

static bool make_key(int descriptor)
{
    return getentropy(key, sizeof key) == 0 && pwrite(descriptor, key, sizeof key, 0) == sizeof key;
}

void stamp_use_key_file(const char *path)
{
    if (has_key)
        return;
    has_key = true;
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (read(descriptor, key, sizeof key) != sizeof key && !make_key(descriptor))
        log_warning("cannot write %s, so a settings page must be loaded again after a restart",
                    path);
    if (descriptor >= 0)
        close(descriptor);
}

ndfc_value *stamp_of_take(ndfc_value *value)
{
    char *json = ndfc_json_write(value, NDFC_JSON_SORTED);
    SHA2_CTX digest;
    SHA256Init(&digest);
    SHA256Update(&digest, key, sizeof key);
    SHA256Update(&digest, (const uint8_t *)json, strlen(json));
    char letters[SHA256_DIGEST_STRING_LENGTH];
    SHA256End(&digest, letters);
    free(json);
    ndfc_free(value);
    return ndfc_text_sized(letters, STAMP_LETTERS);
}
