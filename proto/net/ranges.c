#include "proto/net/ranges.h"

#include <netinet/in.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/memory.h>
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
            (rest == 0 || (bytes[whole] ^ range->start[whole]) >> (8 - rest) == 0))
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

bool address_is_public(const struct sockaddr *address)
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

bool address_read(const char *text, struct sockaddr_storage *address)
{
    return uv_ip4_addr(text, 0, (struct sockaddr_in *)address) == 0 ||
           uv_ip6_addr(text, 0, (struct sockaddr_in6 *)address) == 0;
}

static bool read_range(const char *text, int family, range *range)
{
    size_t all_bits = family == AF_INET ? 32 : 128;
    const char *slash = strchrnul(text, '/');
    char *start = ndfc_format("%.*s", (int)(slash - text), text);
    bool is_address = uv_inet_pton(family, start, range->start) == 0;
    free(start);
    range->bits = *slash ? strtoul(slash + 1, NULL, 10) : all_bits;
    return is_address && range->bits <= all_bits;
}

bool host_is_within(const char *host, const char *scope)
{
    struct sockaddr_storage address;
    if (address_read(host, &address)) {
        range range;
        return read_range(scope, address.ss_family, &range) &&
               within(bytes_of((struct sockaddr *)&address), &range, 1);
    }
    if (!*scope || strlen(scope) > strlen(host))
        return false;
    const char *tail = host + strlen(host) - strlen(scope);
    return strcasecmp(tail, scope) == 0 && (tail == host || tail[-1] == '.');
}
