#include "plugin/control.h"

#include <stdlib.h>
#include <string.h>

#include "base/secret.h"
#include "plugin/unknown_params.h"
#include "proto/schema.h"
#include "proto/wire.h"

enum {
    MOST_IN_FRAME = 10000
};

typedef struct offer {
    const schema_shape *shape;
    control_method *method;
    void *context;
} offer;

struct control {
    wire *wire;
    offer *offers;
    size_t count;
    ndfc_value *unknown_params; /* those that were logged */
};

struct control_request {
    struct bundle *bundle;
    ndfc_value *answer;
};

/* The requests of one frame. */
typedef struct bundle {
    wire_request *asker;
    bool is_list;
    size_t count;
    size_t open; /* one more while they are being begun */
    control_request requests[];
} bundle;

static void settle(bundle *bundle)
{
    if (--bundle->open > 0)
        return;
    ndfc_value *answers = ndfc_list();
    for (size_t i = 0; i < bundle->count; i++)
        ndfc_push_take(answers, bundle->requests[i].answer);
    wire_answer(bundle->asker, bundle->is_list ? answers : ndfc_at(answers, 0));
    ndfc_free(answers);
    free(bundle);
}

void control_answer_take(control_request *request, ndfc_value *answer)
{
    request->answer = NDFC_MAP({"ok", answer});
    settle(request->bundle);
}

void control_refuse_with_code(control_request *request, const char *code, const char *text)
{
    request->answer = NDFC_MAP({"error", ndfc_text_take(secret_redact(text))});
    if (code)
        ndfc_set_take(request->answer, "code", ndfc_text(code));
    settle(request->bundle);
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

static const offer *find_offer(const control *control, const char *name)
{
    for (size_t i = 0; i < control->count; i++)
        if (strcmp(control->offers[i].shape->name, name) == 0)
            return &control->offers[i];
    return NULL;
}

static void begin(const control *control, control_request *request, const ndfc_value *asked)
{
    const char *name = ndfc_get_text(asked, "method");
    const offer *offer = find_offer(control, name);
    const ndfc_value *given = ndfc_get(asked, "params");
    ndfc_value *params = given ? ndfc_share(given) : ndfc_map();
    if (offer)
        unknown_params_log(control->unknown_params, offer->shape, params);
    ndfc_error error;
    if (!*name)
        control_refuse(request, "a request is a map with \"method\", as text, and \"params\"");
    else if (!offer)
        control_refuse(request, "there is no method \"%.80s\"", name);
    else if (!schema_check(offer->shape, params, &error))
        control_refuse(request, "%s", error.text);
    else
        offer->method(offer->context, request, params);
    ndfc_free(params);
}

static void on_request(void *context, wire_request *asker, const ndfc_value *frame,
                       const char *problem)
{
    bool is_list = ndfc_type_of(frame) == NDFC_TYPE_LIST;
    if (is_list && ndfc_count(frame) > MOST_IN_FRAME) {
        problem = "it holds over 10,000 requests";
        is_list = false;
    }
    size_t count = is_list ? ndfc_count(frame) : 1;
    bundle *bundle = ndfc_alloc(sizeof *bundle + count * sizeof(control_request));
    *bundle = (struct bundle){asker, is_list, count, count + 1};
    for (size_t i = 0; i < count; i++) {
        control_request *request = &bundle->requests[i];
        request->bundle = bundle;
        if (problem)
            control_refuse(request, "the frame is refused: %s", problem);
        else
            begin(context, request, is_list ? ndfc_at(frame, i) : frame);
    }
    settle(bundle);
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
    free(control->offers);
    free(control);
}

void control_add(control *control, const char *name, control_method *method, void *context)
{
    control->offers = ndfc_resize(control->offers, control->count + 1, sizeof(offer));
    control->offers[control->count++] = (offer){schema_method(name), method, context};
}
