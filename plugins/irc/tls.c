#include "plugins/irc/tls.h"

#include <string.h>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "proto/net/route.h"

enum {
    CHUNK_BYTES = 4096,
};

static const char *library_reason(void)
{
    unsigned long code = ERR_peek_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    return reason ? reason : "unknown error";
}

tls_trust *tls_trust_new(const char *ca_file, ndfc_error *error)
{
    SSL_CTX *trust = ndfc_must(SSL_CTX_new(TLS_client_method()));
    SSL_CTX_set_min_proto_version(trust, TLS1_2_VERSION);
    SSL_CTX_set_verify(trust, SSL_VERIFY_PEER, NULL);
    /* As libcurl does, trust a listed certificate even if it is not a root. */
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(trust), X509_V_FLAG_PARTIAL_CHAIN);
    const char *file = *ca_file ? ca_file : route_ca_file();
    if (file ? SSL_CTX_load_verify_locations(trust, file, NULL)
             : SSL_CTX_set_default_verify_paths(trust))
        return trust;
    ndfc_fail(error, "cannot read certificates from %s %s: %s",
              *ca_file ? "ca_file" : "SSL_CERT_FILE", file ? file : "(not set)", library_reason());
    SSL_CTX_free(trust);
    return NULL;
}

void tls_trust_free(tls_trust *trust)
{
    SSL_CTX_free(trust);
}

tls *tls_new(tls_trust *trust, const char *host, ndfc_error *error)
{
    SSL *session = ndfc_must(SSL_new(trust));
    SSL_set_bio(session, ndfc_must(BIO_new(BIO_s_mem())), ndfc_must(BIO_new(BIO_s_mem())));
    SSL_set_connect_state(session);
    SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host);
    if (is_address || (SSL_set1_host(session, host) && SSL_set_tlsext_host_name(session, host)))
        return session;
    ndfc_fail(error, "no certificate can name this host");
    SSL_free(session);
    return NULL;
}

void tls_free(tls *session)
{
    SSL_free(session);
}

bool tls_receive(tls *session, const char *data, size_t size, ndfc_buffer *plain, ndfc_error *error)
{
    ERR_clear_error();
    if (size > 0)
        BIO_write(SSL_get_rbio(session), data, (int)size);
    char chunk[CHUNK_BYTES];
    int got = 0;
    while ((got = SSL_read(session, chunk, sizeof chunk)) > 0)
        ndfc_buffer_add(plain, chunk, (size_t)got);

    int problem = SSL_get_error(session, got);
    long verdict = SSL_get_verify_result(session);
    if (problem == SSL_ERROR_WANT_READ)
        return true;
    if (problem == SSL_ERROR_ZERO_RETURN)
        return ndfc_fail(error, "the server closed the connection");
    if (verdict != X509_V_OK)
        return ndfc_fail(error, "its certificate is not trusted: %s",
                         X509_verify_cert_error_string(verdict));
    return ndfc_fail(error, "TLS failed: %s%s", library_reason(),
                     tls_is_ready(session) ? "" : " (a plain port needs tls = false)");
}

bool tls_is_ready(const tls *session)
{
    return SSL_is_init_finished(session);
}

bool tls_send(tls *session, const char *data, size_t size)
{
    return SSL_write(session, data, (int)size) > 0;
}

void tls_drain(tls *session, ndfc_buffer *output)
{
    char chunk[CHUNK_BYTES];
    int got = 0;
    while ((got = BIO_read(SSL_get_wbio(session), chunk, sizeof chunk)) > 0)
        ndfc_buffer_add(output, chunk, (size_t)got);
}
