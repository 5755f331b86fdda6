/* The methods that only read, which the table in report.c lists. They need nothing but a store, so
 * they also work while the host is down. */
#ifndef HOST_CHAT_METHODS_REPORT_H
#define HOST_CHAT_METHODS_REPORT_H

#include "store/store.h"

bool report_has_method(const char *method);

/* For the running host: reads in the background, and then ends the request. */
struct request;
void report_answer(struct request *request, const char *method, const ndfc_value *params);

/* Reads at once. `params` have passed schema_check. Returns NULL on failure. */
ndfc_value *report_ask(store *store, const char *method, const ndfc_value *params,
                       ndfc_error *error);

#endif
