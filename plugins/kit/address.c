#include "plugins/kit/address.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

typedef struct range {
    uint8_t start[16];
    size_t bits;
} range;

/* From IANA's registries of special-purpose addresses. */
static const range reserved_v4[] = {
    {{0}, 8},             /* this network */
    {{10}, 8},            /* private */
    {{100, 64}, 10},      /* carrier NAT */
    {{127}, 8},           /* loopback */
    {{169, 254}, 16},     /* link-local */
    {{172, 16}, 12},      /* private */
    {{192, 0, 0}, 24},    /* protocol assignments */
    {{192, 0, 2}, 24},    /* documentation */
    {{192, 168}, 16},     /* private */
    {{198, 18}, 15},      /* benchmarks */
    {{198, 51, 100}, 24}, /* documentation */
    {{203, 0, 113}, 24},  /* documentation */
    {{224}, 3},           /* multicast and reserved */
};
static const range global_v6 = {{0x20}, 3};
static const range reserved_v6[] = {
    {{0x20, 0x01}, 23},             /* protocol assignments, Teredo among them */
    {{0x20, 0x01, 0x0d, 0xb8}, 32}, /* documentation */
    {{0x20, 0x02}, 16},             /* 6to4 */
};
static const range wrapping_v4[] = {
    {{[10] = 0xff, 0xff}, 96},      /* mapped */
    {{0x00, 0x64, 0xff, 0x9b}, 96}, /* NAT64 */
};

static bool within(const uint8_t *bytes, const range *ranges, size_t count)
{
    for (const range *range = ranges; range < ranges + count; range++) {
        size_t whole = range->bits / 8;
        size_t rest = range->bits % 8;
        if (memcmp(bytes, range->start, whole) == 0 &&
            (bytes[whole] ^ range->start[whole]) >> (8 - rest) == 0)
            return true;
    }
    return false;
}

static const uint8_t *bytes_of(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return (const uint8_t *)&((const struct sockaddr_in *)address)->sin_addr;
    return ((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr;
}

bool kit_address_is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return bytes_of(address)[0] == 127;
    return address->sa_family == AF_INET6 &&
           memcmp(bytes_of(address), &in6addr_loopback, sizeof in6addr_loopback) == 0;
}

bool kit_address_is_public(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return !within(bytes_of(address), reserved_v4, NDFC_COUNT(reserved_v4));
    if (address->sa_family != AF_INET6)
        return false;

    const uint8_t *bytes = bytes_of(address);
    if (within(bytes, wrapping_v4, NDFC_COUNT(wrapping_v4)))
        return !within(bytes + 12, reserved_v4, NDFC_COUNT(reserved_v4));
    return within(bytes, &global_v6, 1) && !within(bytes, reserved_v6, NDFC_COUNT(reserved_v6));
}

static bool read_port(const char *text, int *port)
{
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 5 || text[digits])
        return false;
    *port = (int)strtol(text, NULL, 10);
    return *port <= UINT16_MAX;
}

static bool read_host(kit_listen *listen)
{
    size_t size = strlen(listen->host);
    if (size < 2 || listen->host[0] != '[' || listen->host[size - 1] != ']')
        return uv_ip4_addr(listen->host, listen->port, (struct sockaddr_in *)&listen->address) == 0;

    char bare[sizeof listen->host] = "";
    memcpy(bare, listen->host + 1, size - 2);
    return uv_ip6_addr(bare, listen->port, (struct sockaddr_in6 *)&listen->address) == 0;
}

bool kit_listen_read(const char *text, const char *token, kit_listen *listen, ndfc_error *error)
{
    *listen = (kit_listen){0};
    const char *colon = strrchr(text, ':');
    if (colon)
        snprintf(listen->host, sizeof listen->host, "%.*s", (int)(colon - text), text);
    if (!listen->host[0] || strcasecmp(listen->host, "localhost") == 0)
        snprintf(listen->host, sizeof listen->host, "127.0.0.1");

    if (!read_port(colon ? colon + 1 : text, &listen->port) || !read_host(listen))
        return ndfc_fail(
            error, "listen = %s is not an address and a port, such as 127.0.0.1:8080 or [::1]:8080",
            text);

    listen->is_loopback = kit_address_is_loopback((const struct sockaddr *)&listen->address);
    if (!listen->is_loopback && !token[0])
        return ndfc_fail(error,
                         "listen = %s is open to other machines, so it needs a token: set "
                         "token_env to the name of a variable that holds one",
                         text);
    return true;
}

bool kit_token_matches(const char *given, const char *token)
{
    if (!given)
        return false;

    size_t size = strlen(given);
    size_t token_size = strlen(token);
    volatile size_t difference = size ^ token_size;
    for (size_t i = 0; i < size; i++)
        difference |= (unsigned char)(given[i] ^ token[i % (token_size + 1)]);
    return difference == 0;
}

bool kit_bearer_matches(const char *header, const char *token)
{
    static const char scheme[] = "Bearer ";
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0)
        return false;
    const char *given = header + strlen(scheme);
    return kit_token_matches(given + strspn(given, " "), token);
}
