#include "proto/wire.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/codes.h>

#include "proto/wire_side.h"

enum {
    LONGEST_PATH = 107 /* what a Unix socket address holds */
};

void wire_close(wire *wire)
{
    if (wire)
        wire->side->close(wire);
}

/* Frames */

bool wire_encode(const ndfc_value *frame, ndfc_buffer *out, size_t uncounted, ndfc_error *error)
{
    if (codec_depth(frame) > CODEC_MAX_DEPTH)
        return ndfc_fail(error, "the frame is nested over %d deep", CODEC_MAX_DEPTH);
    codec_encode(frame, out);
    size_t size = out->size - uncounted;
    return size <= CODEC_MAX_FRAME ||
           ndfc_fail(error, "a frame of %zu bytes is over the limit of 32 MiB", size);
}

void wire_decode(const void *data, size_t size, wire_frame *frame)
{
    frame->is_read = codec_decode(data, size, &frame->value, &frame->problem);
}

/* Calls */

wire_call *wire_send(wire *wire, const ndfc_value *frame, wire_answered *answered, void *context)
{
    return wire->side->send(wire, frame, answered, context);
}

void wire_cancel(wire_call *call)
{
    call->answered = NULL;
    if (call->wire->side->cancel)
        call->wire->side->cancel(call);
}

void wire_end_call(wire_call call, wire_frame *frame)
{
    if (call.answered && call.refusal)
        call.answered(call.context, WIRE_REFUSED, NULL, call.refusal);
    else if (call.answered && !frame)
        call.answered(call.context, WIRE_LOST, NULL, "the connection closed");
    else if (call.answered && frame->is_read)
        call.answered(call.context, WIRE_ANSWERED, frame->value, NULL);
    else if (call.answered)
        call.answered(call.context, WIRE_UNREADABLE, NULL, frame->problem.text);
    if (frame)
        ndfc_free(frame->value);
    free(call.refusal);
}

/* Requests */

void wire_hand_over(wire_request *request, wire_frame *frame)
{
    const wire *wire = request->wire;
    wire->handlers.requested(wire->context, request, frame->value,
                             frame->is_read ? NULL : frame->problem.text);
    ndfc_free(frame->value);
}

/* A list stands for a batch, and each of its requests needs an answer. */
static void answer_with_error(wire_request *request, const ndfc_value *frame, const char *problem)
{
    const wire_side *side = request->wire->side;
    ndfc_value *error = NDFC_MAP({"error", ndfc_textf("the answer cannot be sent: %s", problem)});
    ndfc_value *errors = ndfc_list();
    bool batch = ndfc_type_of(frame) == NDFC_TYPE_LIST;
    if (batch)
        ndfc_set_take(error, "code", ndfc_text(NDFC_CODE_ALONE));
    for (size_t i = 0; batch && i < ndfc_count(frame); i++)
        ndfc_push(errors, error);
    if (!batch || !side->answer(request, errors, NULL))
        side->answer(request, error, NULL);
    ndfc_free(errors);
    ndfc_free(error);
}

void wire_answer(wire_request *request, const ndfc_value *frame)
{
    ndfc_error error;
    if (!request->wire->side->answer(request, frame, &error))
        answer_with_error(request, frame, error.text);
}

/* Paths */

char *wire_short_path(const char *path, int *folder)
{
    *folder = -1;
    const char *slash = strrchr(path, '/');
    if (strlen(path) <= LONGEST_PATH || !slash)
        return ndfc_strdup(path);
    char *name = ndfc_format("%.*s/", (int)(slash - path), path);
    *folder = open(name, O_PATH | O_DIRECTORY | O_CLOEXEC);
    free(name);
    return *folder < 0 ? NULL : ndfc_format("/proc/self/fd/%d%s", *folder, slash);
}
