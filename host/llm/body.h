/* Writes the JSON of a request's body. A picture's base64 is shared with the request, not copied.
 */
#ifndef HOST_LLM_BODY_H
#define HOST_LLM_BODY_H

#include <ndfc/text.h>

/* Start from {0}. What is written so far is the `parts` and then the `text`. */
typedef struct request_body {
    ndfc_value *parts; /* a list of texts; NULL until there is a picture */
    ndfc_buffer text;
} request_body;

void body_add_json(request_body *body, const ndfc_value *value);

/* If there are parts, makes the text the last of them. */
void body_finish(request_body *body);

#endif
