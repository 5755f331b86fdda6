/* Reads a body of server-sent events. The host sends no reply before it is whole, so a stream is
 * read once it has ended. Pure. */
#ifndef HOST_LLM_STREAM_H
#define HOST_LLM_STREAM_H

#include <ndfc/value.h>

/* The body that the endpoint would have sent without streaming. That is an error if the stream
 * holds one, is damaged or ends early. NULL if the text is no event stream. */
ndfc_value *stream_read(const char *text);

/* Whether the event is the [DONE] with which chat completions end. */
bool stream_is_done(const ndfc_value *event);

#endif
