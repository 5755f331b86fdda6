/* The socket on which plugins and subcommands ask the host.
 *
 * A frame is one request, or a list of them, which are begun in order and answered by a list when
 * all are done. Params are checked against the schema before a method sees them. */
#ifndef HOST_PLUGIN_CONTROL_H
#define HOST_PLUGIN_CONTROL_H

#include <ndfc/codes.h>
#include <ndfc/value.h>

struct uv_loop_s;

typedef struct control control;
typedef struct control_request control_request;

/* Must answer `request` exactly once, now or later. `params` is borrowed until it returns. */
typedef void control_method(void *context, control_request *request, const ndfc_value *params);

control *control_new(struct uv_loop_s *loop, const char *path, ndfc_error *error);

/* Every request must have been answered. */
void control_free(control *control);

void control_add(control *control, const char *name, control_method *method, void *context);

int control_request_pid(const control_request *request); /* of the asker; 0 if unknown */

void control_answer_take(control_request *request, ndfc_value *answer);
void control_refuse(control_request *request, const char *format, ...) NDFC_PRINTF(2, 3);

/* `code` is one of ndfc/codes.h, or NULL for none. */
void control_refuse_with_code(control_request *request, const char *code, const char *text);

#endif
