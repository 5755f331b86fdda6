/* Addresses are only parsed and judged here: nothing is looked up, connects or listens. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <uv.h>

#include <ndfc/memory.h>

#include "proto/net/libcurl.h"
#include "proto/net/ranges.h"
#include "proto/net/route.h"

static bool is_public(const char *text)
{
    struct sockaddr_storage address;
    cr_assert(uv_ip4_addr(text, 0, (struct sockaddr_in *)&address) == 0 ||
              uv_ip6_addr(text, 0, (struct sockaddr_in6 *)&address) == 0);
    return address_is_public((struct sockaddr *)&address);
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

static void set_up(void)
{
    clearenv();
    cr_assert(libcurl_load());
}

TestSuite(route, .init = set_up);

Test(route, each_scheme_has_its_variable_and_all_proxy_serves_the_rest)
{
    setenv("HTTP_PROXY", "ignored", 1);
    cr_expect_str_eq(route_proxy("http://a.example"), "");
    setenv("ALL_PROXY", "general", 1);
    setenv("HTTPS_PROXY", "upper", 1);
    setenv("http_proxy", "", 1);
    cr_expect_str_eq(route_proxy("http://a.example"), "general");
    cr_expect_str_eq(route_proxy("HTTPS://a.example"), "upper");
    setenv("https_proxy", "secure", 1);
    setenv("http_proxy", "plain", 1);
    cr_expect_str_eq(route_proxy("https://a.example"), "secure");
    cr_expect_str_eq(route_proxy("a.example/v1"), "plain");
}

Test(route, loopback_and_the_entries_of_no_proxy_are_direct)
{
    static const char *const direct[] = {
        "http://127.0.0.1:8080/v1",  "http://127.8.9.10",   "http://127.1",
        "http://LocalHost.",         "http://a.localhost",  "http://[::1]:80",
        "http://[::ffff:127.0.0.2]", "http://0.0.0.0:8000", "localhost:8080/v1",
        "http://a.example",          "http://x.A.example.", "http://b.example",
        "http://10.1.255.255",       "http://192.0.2.7",    "http://[fd00::5]",
    };
    static const char *const proxied[] = {
        "http://aa.example", "http://localhost.example",   "http://127.0.0.1.example",
        "http://10.2.0.0",   "http://192.0.2.70",          "http://[fe00::5]",
        "http://[::2]",      "http://localhost@c.example",
    };
    setenv("all_proxy", "proxy", 1);
    setenv("no_proxy", "a.example, .b.example.,,10.1.0.0/16 192.0.2.7,fd00::/8,10.0.0.0/99", 1);
    for (size_t i = 0; i < NDFC_COUNT(direct); i++)
        cr_expect_str_eq(route_proxy(direct[i]), "", "%s", direct[i]);
    for (size_t i = 0; i < NDFC_COUNT(proxied); i++)
        cr_expect_str_eq(route_proxy(proxied[i]), "proxy", "%s", proxied[i]);
    unsetenv("no_proxy");
    setenv("NO_PROXY", "*", 1);
    cr_expect_str_eq(route_proxy("http://c.example"), "");
}
