/* Addresses are only parsed and judged here: nothing connects or listens. */
#include <criterion/criterion.h>
#include <string.h>
#include <uv.h>

#include "plugins/kit/address.h"

Test(listen, loopback_needs_no_token)
{
    static const char *const texts[] = {"127.0.0.1:80", "LocalHost:80", "80", ":80", "[::1]:80"};
    for (size_t i = 0; i < NDFC_COUNT(texts); i++) {
        kit_listen listen;
        cr_assert(kit_listen_read(texts[i], "", &listen, NULL), "%s", texts[i]);
        cr_assert_eq(listen.port, 80);
        cr_assert_str_eq(listen.host, texts[i][0] == '[' ? "[::1]" : "127.0.0.1");
    }
}

Test(listen, any_other_address_does)
{
    static const char *const texts[] = {"0.0.0.0:80", "[::]:80", "192.0.2.1:80"};
    for (size_t i = 0; i < NDFC_COUNT(texts); i++) {
        kit_listen listen;
        ndfc_error error;
        cr_assert_not(kit_listen_read(texts[i], "", &listen, &error));
        cr_assert(strstr(error.text, "token_env"));
        cr_assert(kit_listen_read(texts[i], "secret", &listen, NULL));
        cr_assert_not(listen.is_loopback);
    }
}

Test(listen, a_mistake_is_shown_the_form)
{
    static const char *const texts[] = {"",       "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536",
                                        "::1:80", "[]:80",     ":-1",        "ws://127.0.0.1:80"};
    for (size_t i = 0; i < NDFC_COUNT(texts); i++) {
        kit_listen listen;
        ndfc_error error;
        cr_assert_not(kit_listen_read(texts[i], "secret", &listen, &error), "%s", texts[i]);
        cr_assert(strstr(error.text, "such as 127.0.0.1:8080"));
    }
}

Test(token, matches_only_itself)
{
    static const char *const wrong[] = {NULL, "", "secre", "secrets", "Secret", "secretsecret"};
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_assert_not(kit_token_matches(wrong[i], "secret"));
    cr_assert(kit_token_matches("secret", "secret"));
    cr_assert(kit_bearer_matches("bearer  secret", "secret"));
    cr_assert_not(kit_bearer_matches("secret", "secret"));
    cr_assert_not(kit_bearer_matches(NULL, "secret"));
}
