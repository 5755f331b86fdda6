#include "plugins/kit/address.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

#include "proto/prefix.h"

static bool is_loopback(const struct sockaddr_storage *address)
{
    if (address->ss_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 ==
               IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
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

    listen->is_loopback = is_loopback(&listen->address);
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
    const char *given = after_prefix_in_any_case(header, "Bearer ");
    return given && kit_token_matches(given + strspn(given, " "), token);
}
