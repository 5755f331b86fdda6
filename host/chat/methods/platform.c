/* `platform_call`: a plugin's request, handed to an adapter as `call_platform`. Nothing of it is
 * stored, so it is never made twice. */
#include <stdlib.h>
#include <string.h>

#include "chat/conversation/conversation.h"
#include "chat/inbox/limits.h"
#include "chat/methods/methods.h"

static void answered(void *context)
{
    request *request = context;
    const seam *seam = &request->call->seam;
    seam_publish(seam);
    if (seam->failure == SEAM_UNREACHED)
        request_refuse_for_now(request, "%s", seam->problem);
    else if (seam->failure)
        request_refuse(request, "%s", seam->problem);
    else if (!seam->acted)
        request_refuse(request, "the adapter for %s does not take call_platform",
                       ndfc_get_text(seam->scope->common, FIELD_PLATFORM));
    else
        request_answer_take(request, ndfc_share(ndfc_get(seam->params, FIELD_RESULT)));
}

/* A stream in which nobody has written yet counts as a group. */
static ndfc_value *common_fields(chat *chat, const char *stream)
{
    const conversation *known = conversation_open(chat, stream, CHAT_TYPE_NONE);
    return NDFC_MAP(
        {FIELD_STREAM_ID, ndfc_text(stream)},
        {FIELD_PLATFORM, ndfc_text_sized(stream, strcspn(stream, ":"))},
        {FIELD_CHAT_TYPE, ndfc_text(chat_type_name(known ? known->type : CHAT_TYPE_GROUP))},
        {FIELD_NOW, ndfc_float((double)clock_now_ms(chat->clock) / SECOND_MS)});
}

void method_platform_call(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *stream = ndfc_get_text(params, FIELD_STREAM_ID);
    ndfc_error error = {"the action is empty"};
    if (!limits_check_stream(stream, &error) || !optional_text(params, FIELD_ACTION)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    if (chat->replayer) { /* A replay must not act on the platform. */
        request_answer_take(request, NULL);
        return;
    }
    plugin_call *call = request->call = ndfc_alloc(sizeof *call);
    call->scope = (seam_scope){chat->hooks, common_fields(chat, stream), chat->seed};
    const char *platform = ndfc_get_text(call->scope.common, FIELD_PLATFORM);
    if (!hooks_adapter(chat->hooks, platform)) {
        request_refuse_not_found(request, "no adapter for the platform %s is running", platform);
        return;
    }
    const ndfc_value *given = ndfc_get(params, FIELD_PARAMS);
    seam_open_take(&call->seam, &call->scope, EVENT_CALL_PLATFORM,
                   NDFC_MAP({FIELD_ACTION, ndfc_share(ndfc_get(params, FIELD_ACTION))},
                            {FIELD_PARAMS, given ? ndfc_share(given) : ndfc_map()}));
    if (!seam_offer(&call->seam, SEAM_ABOVE, answered, request))
        answered(request);
}
