/* The client's side of TLS, as a filter on bytes. The server's certificate must chain to a trusted
 * one and name the host; nothing turns that off. */
#ifndef PLUGINS_IRC_TLS_H
#define PLUGINS_IRC_TLS_H

#include <ndfc/text.h>

typedef struct ssl_ctx_st tls_trust;
typedef struct ssl_st tls;

/* Trusts the certificates in `ca_file`, or if it is "", those that proto/net/route.h names. */
tls_trust *tls_trust_new(const char *ca_file, ndfc_error *error);
void tls_trust_free(tls_trust *trust);

tls *tls_new(tls_trust *trust, const char *host, ndfc_error *error);
void tls_free(tls *session);

/* Takes bytes from the server, or none to begin, and adds their plaintext to `plain`. False ends
 * the session, but `plain` may still have gained data. */
bool tls_receive(tls *session, const char *data, size_t size, ndfc_buffer *plain,
                 ndfc_error *error);

bool tls_is_ready(const tls *session);
bool tls_send(tls *session, const char *data, size_t size); /* once it is ready */

/* Call it after tls_receive or tls_send. It moves the bytes for the server into `output`. */
void tls_drain(tls *session, ndfc_buffer *output);

#endif
