/* Returns vendor fields, which message.h describes, to the endpoint that sent them. Pure. */
#ifndef HOST_LLM_VENDOR_H
#define HOST_LLM_VENDOR_H

#include <ndfc/value.h>

/* The messages of a request as that endpoint is to get them. An item that needs no change is not
 * parsed. */
ndfc_value *vendor_return(const ndfc_value *items, const char *origin, unsigned quirks);

#endif
