#include "plugins/halo/version.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/halo/html.h"

#define LEAST_VERSION "2.21.7"

bool version_check(const char *page, size_t size, ndfc_error *error)
{
    char *version = html_generator(page, size, "Halo ");
    bool is_too_old =
        version && isdigit((unsigned char)*version) && strverscmp(version, LEAST_VERSION) < 0;
    if (is_too_old)
        ndfc_fail(error,
                  "the blog runs Halo %.*s, which shows comments as plain text: update it "
                  "to " LEAST_VERSION " or later",
                  (int)strspn(version, "0123456789."), version);
    free(version);
    return !is_too_old;
}
