#include <criterion/criterion.h>
#include <stdlib.h>

#include "plugins/kit/url.h"

Test(url, a_base_loses_its_slashes_or_is_refused)
{
    static const char *const wrong[] = {"",
                                        "example.org",
                                        "ftp://example.org",
                                        "https://",
                                        "https://a:b@example.org",
                                        "https://example.org/?a"};
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_assert_null(kit_base_url(wrong[i], NULL), "%s", wrong[i]);
    char *url = kit_base_url("HTTPS://example.org/blog//", NULL);
    cr_assert_str_eq(url, "HTTPS://example.org/blog");
    free(url);
}
