/* proto/net/http.h with no network: the test sees each POST and answers it. */
#ifndef TEST_LLM_WIRES_H
#define TEST_LLM_WIRES_H

#include "proto/net/http.h"

size_t wires_open(void);

/* These concern the oldest open transfer. */
const char *wires_url(void);
const char *wires_key(void);
const ndfc_value *wires_body(void);
void wires_answer(long status, const char *quoted_body, int64_t retry_after_seconds);
void wires_break(const char *error);

#endif
