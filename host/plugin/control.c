#include "plugin/control.h"

#include <stdlib.h>
#include <string.h>

#include "plugin/unknown_params.h"
#include "proto/schema.h"
#include "proto/secret.h"
#include "proto/wire.h"

enum {
    MOST_IN_FRAME = 10000
};

typedef struct route {
    const schema_shape *shape;
    control_method *method;
    void *context;
} route;

struct control {
    wire *wire;
    route *routes;
    size_t count;
    ndfc_value *unknown_params; /* those that were logged */
};

struct control_request {
    struct batch *batch;
    ndfc_value *answer;
};

/* The requests of one frame. */
typedef struct batch {
    wire_request *frame_request;
    bool is_list;
    size_t count;
    size_t open; /* unanswered requests, plus one until all have begun */
    control_request requests[];
} batch;

static void release_batch(batch *batch)
{
    if (--batch->open > 0)
        return;
    ndfc_value *answers = ndfc_list();
    for (size_t i = 0; i < batch->count; i++)
        ndfc_push_take(answers, batch->requests[i].answer);
    wire_answer(batch->frame_request, batch->is_list ? answers : ndfc_at(answers, 0));
    ndfc_free(answers);
    free(batch);
}

int control_request_pid(const control_request *request)
{
    return wire_request_pid(request->batch->frame_request);
}

void control_answer_take(control_request *request, ndfc_value *answer)
{
    request->answer = NDFC_MAP({"ok", answer});
    release_batch(request->batch);
}

void control_refuse_with_code(control_request *request, const char *code, const char *text)
{
    request->answer = NDFC_MAP({"error", ndfc_text_take(secret_redact(text))});
    if (code)
        ndfc_set_take(request->answer, "code", ndfc_text(code));
    release_batch(request->batch);
}

void control_refuse(control_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    control_refuse_with_code(request, NULL, text);
    free(text);
}

static const route *find_route(const control *control, const char *name)
{
    for (size_t i = 0; i < control->count; i++)
        if (strcmp(control->routes[i].shape->name, name) == 0)
            return &control->routes[i];
    return NULL;
}

static void begin(const control *control, control_request *request, const ndfc_value *asked)
{
    const char *name = ndfc_get_text(asked, "method");
    const route *route = find_route(control, name);
    const ndfc_value *given = ndfc_get(asked, "params");
    ndfc_value *params = given ? ndfc_share(given) : ndfc_map();
    if (route)
        unknown_params_log(control->unknown_params, route->shape, params);
    ndfc_error error;
    if (!*name)
        control_refuse(request, "a request is a map with \"method\", as text, and \"params\"");
    else if (!route)
        control_refuse(request, "there is no method \"%.80s\"", name);
    else if (!schema_check(route->shape, params, &error))
        control_refuse(request, "%s", error.text);
    else
        route->method(route->context, request, params);
    ndfc_free(params);
}

static void on_request(void *context, wire_request *frame_request, const ndfc_value *frame,
                       const char *problem)
{
    bool is_list = ndfc_type_of(frame) == NDFC_TYPE_LIST;
    if (is_list && ndfc_count(frame) > MOST_IN_FRAME) {
        problem = "it holds over 10,000 requests";
        is_list = false;
    }
    size_t count = is_list ? ndfc_count(frame) : 1;
    batch *batch = ndfc_alloc(sizeof *batch + count * sizeof(control_request));
    *batch = (struct batch){frame_request, is_list, count, count + 1};
    for (size_t i = 0; i < count; i++) {
        control_request *request = &batch->requests[i];
        request->batch = batch;
        if (problem)
            control_refuse(request, "the frame is refused: %s", problem);
        else
            begin(context, request, is_list ? ndfc_at(frame, i) : frame);
    }
    release_batch(batch);
}

control *control_new(struct uv_loop_s *loop, const char *path, ndfc_error *error)
{
    control *control = ndfc_alloc(sizeof *control);
    control->wire = wire_listen(loop, WIRE_REP, path, &(wire_handlers){.requested = on_request},
                                control, error);
    control->unknown_params = ndfc_list();
    if (control->wire)
        return control;
    control_free(control);
    return NULL;
}

void control_free(control *control)
{
    if (!control)
        return;
    wire_close(control->wire);
    ndfc_free(control->unknown_params);
    free(control->routes);
    free(control);
}

void control_add(control *control, const char *name, control_method *method, void *context)
{
    control->routes = ndfc_resize(control->routes, control->count + 1, sizeof(route));
    control->routes[control->count++] = (route){schema_method(name), method, context};
}
