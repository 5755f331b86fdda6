#include "proto/net/guard.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>

#include "proto/net/ranges.h"
#include "proto/net/route.h"

enum {
    LOOKUP_MS = 2000, /* a network with no DNS of its own may never answer */
};

/* It is freed once libuv has let go of both the timer and the lookup. */
struct guard_check {
    uv_timer_t timer;
    uv_getaddrinfo_t lookup;
    bool is_looking_up;
    bool is_closed;
    bool is_allowed;
    guard_checked *checked; /* NULL once it has ended */
    void *context;
};

curl_socket_t guard_open_socket(void *was_refused, curlsocktype purpose, struct curl_sockaddr *peer)
{
    (void)purpose;
    if (address_is_public(&peer->addr))
        return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
    *(bool *)was_refused = true;
    return CURL_SOCKET_BAD;
}

/* A public name has a dot, and its last label starts with a letter. That also rules out the odd
 * spellings of an address, such as 0x7f.1, which a proxy might accept. */
static bool may_be_public_name(const char *host)
{
    static const char *const local_domains[] = {"home.arpa", "internal",    "lan",
                                                "local",     "localdomain", "localhost"};
    for (size_t i = 0; i < NDFC_COUNT(local_domains); i++)
        if (host_is_within(host, local_domains[i]))
            return false;
    const char *dot = strrchr(host, '.');
    return dot && isalpha((unsigned char)dot[1]);
}

static void on_closed(uv_handle_t *timer)
{
    guard_check *check = timer->data;
    check->is_closed = true;
    if (!check->is_looking_up)
        free(check);
}

void guard_check_cancel(guard_check *check)
{
    if (!check)
        return;
    check->checked = NULL;
    if (check->is_looking_up)
        uv_cancel((uv_req_t *)&check->lookup);
    uv_close((uv_handle_t *)&check->timer, on_closed);
}

static void conclude(uv_timer_t *timer)
{
    guard_check *check = timer->data;
    guard_checked *checked = check->checked;
    guard_check_cancel(check);
    checked(check->context, check->is_allowed);
}

static void on_looked_up(uv_getaddrinfo_t *lookup, int status, struct addrinfo *addresses)
{
    (void)status;
    guard_check *check = lookup->data;
    check->is_looking_up = false;
    for (const struct addrinfo *each = addresses; each; each = each->ai_next)
        if (!address_is_public(each->ai_addr))
            check->is_allowed = false;
    uv_freeaddrinfo(addresses);
    if (check->checked)
        conclude(&check->timer);
    else if (check->is_closed)
        free(check);
}

guard_check *guard_check_begin(uv_loop_t *loop, const char *url, int64_t timeout_ms,
                               guard_checked *checked, void *context)
{
    guard_check *check = ndfc_alloc(sizeof *check);
    *check = (guard_check){
        .timer.data = check, .lookup.data = check, .checked = checked, .context = context};
    uv_timer_init(loop, &check->timer);

    char *host = route_host(url);
    struct sockaddr_storage address;
    if (address_read(host, &address)) {
        check->is_allowed = address_is_public((struct sockaddr *)&address);
    } else if (may_be_public_name(host)) {
        const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
        check->is_looking_up =
            uv_getaddrinfo(loop, &check->lookup, on_looked_up, host, NULL, &hints) == 0;
        check->is_allowed = check->is_looking_up;
    }
    free(host);
    int64_t wait_ms = timeout_ms > 0 && timeout_ms < LOOKUP_MS ? timeout_ms : LOOKUP_MS;
    uv_timer_start(&check->timer, conclude, check->is_looking_up ? (uint64_t)wait_ms : 0, 0);
    return check;
}
