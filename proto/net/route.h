/* The one rule for proxies and certificates, which docs/configuration.md states for users. */
#ifndef PROTO_NET_ROUTE_H
#define PROTO_NET_ROUTE_H

/* The proxy that the environment names for `url`, or "" to connect directly. Loopback is always
 * direct, and so is a URL that does not parse. libcurl must be loaded. */
const char *route_proxy(const char *url);

/* The host of `url` in ASCII, with no brackets and no dot at its end, to free(). It is "" if the
 * URL does not parse. libcurl must be loaded. */
char *route_host(const char *url);

/* The file of certificates to trust in place of the system's, or NULL. Each certificate in it is
 * trusted, whether or not it is a root. */
const char *route_ca_file(void);

#endif
