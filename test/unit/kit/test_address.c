/* Addresses are only parsed and judged here: nothing connects or listens. */
#include <criterion/criterion.h>
#include <string.h>
#include <uv.h>

#include "plugins/kit/address.h"
#include "plugins/kit/ranges.h"

static bool is_public(const char *text)
{
    struct sockaddr_storage address;
    cr_assert(uv_ip4_addr(text, 0, (struct sockaddr_in *)&address) == 0 ||
              uv_ip6_addr(text, 0, (struct sockaddr_in6 *)&address) == 0);
    return kit_address_is_public((struct sockaddr *)&address);
}

Test(address, private_ranges_end_where_they_should)
{
    static const char *const closed[] = {
        "0.0.0.0",
        "10.0.0.0",
        "100.64.0.0",
        "100.127.255.255",
        "127.9.9.9",
        "169.254.0.1",
        "172.16.0.0",
        "172.31.255.255",
        "192.168.0.0",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "fe80::1",
        "fd00::1",
        "ff02::1",
        "::ffff:127.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:7f00:1::",
    };
    static const char *const open[] = {
        "11.0.0.0",        "100.63.255.255", "100.128.0.0", "172.15.255.255",  "172.32.0.0",
        "223.255.255.255", "2400::1",        "2001:200::1", "::ffff:11.0.0.0", "64:ff9b::11.0.0.0",
    };
    for (size_t i = 0; i < NDFC_COUNT(closed); i++)
        cr_assert_not(is_public(closed[i]), "%s", closed[i]);
    for (size_t i = 0; i < NDFC_COUNT(open); i++)
        cr_assert(is_public(open[i]), "%s", open[i]);
}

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
