/* The keys and tokens that this process knows, so that they can be blanked wherever text from
 * outside might quote them. */
#ifndef PROTO_SECRET_H
#define PROTO_SECRET_H

#include <ndfc/value.h>

/* Placeholders of under 8 bytes, such as the key "none" that local servers take, are ignored,
 * because blanking them would blank ordinary words too. A key that was pasted with more around it
 * is also blanked by itself, since a server may quote it so. */
void secret_add(const char *secret);

/* A list of what may be keys in the first URL of `text` and after it: a password, the value of a
 * parameter that is named like a key, and any long part but the host that has a digit. */
ndfc_value *secret_keys_in_url(const char *text);

char *secret_redact(const char *text);
ndfc_value *secret_redact_value(const ndfc_value *value); /* every text and key within it */

/* Like secret_redact, and each URL loses its user, password and query too. */
char *secret_redact_with_urls(const char *text);

#endif
