/* The JSON that crosses the WebSocket. */
#ifndef PLUGINS_ONEBOT_FRAME_H
#define PLUGINS_ONEBOT_FRAME_H

#include <ndfc/value.h>

/* Each forward within a forward is five levels of JSON, so a frame may be nested more deeply than a
 * value can be. What lies too deep to hand to the host is read as null. */
bool frame_read(const char *text, size_t size, ndfc_value **frame, ndfc_error *error);

/* Bytes are written as `base64://...`, which is how OneBot takes a file. free() the result. */
char *frame_write(const ndfc_value *frame);

bool frame_holds_bytes(const ndfc_value *value);

#endif
