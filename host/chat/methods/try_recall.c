/* `try_recall`: asks one plugin what it would recall for a message. No turn is taken, and the call
 * carries no state. */
#include "chat/conversation/conversation.h"
#include "chat/methods/methods.h"

static void answered(void *context)
{
    request *request = context;
    const seam *seam = &request->call->seam;
    const ndfc_value *step = ndfc_last(seam->scope->steps);
    if (seam->failure || seam->skipped)
        request_refuse(request, "%s did not answer: %s", seam->scope->owner,
                       ndfc_get_text(step, "failure"));
    else
        request_answer_take(
            request,
            NDFC_MAP({FIELD_RECALLED, ndfc_text(ndfc_get_text(seam->params, FIELD_RECALLED))},
                     {"note", ndfc_share(ndfc_get(step, "note"))}));
}

static ndfc_value *prompt_params(const ndfc_value *message)
{
    return NDFC_MAP({FIELD_NAME, ndfc_text("user")}, {FIELD_PERSONA, ndfc_text("")},
                    {FIELD_HAS_TOOLS, ndfc_bool(true)}, {FIELD_TEMPLATE, ndfc_text("")},
                    {FIELD_VALUES, ndfc_map()}, {FIELD_UNREADS, NDFC_LIST(ndfc_share(message))});
}

void method_try_recall(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const conversation *conversation = request_conversation(request, params);
    if (!conversation)
        return;
    const char *plugin = ndfc_get_text(params, FIELD_NAME);
    if (!hooks_room(chat->hooks, plugin)) {
        request_refuse_not_found(request, "the plugin %.200s is not running", plugin);
        return;
    }
    ndfc_value *message =
        NDFC_MAP({FIELD_ID, ndfc_text("trial")}, {FIELD_SENDER_ID, ndfc_text("operator")},
                 {FIELD_TEXT, ndfc_share(ndfc_get(params, FIELD_TEXT))},
                 {FIELD_MENTIONS_BOT, ndfc_bool(true)});
    ndfc_value *steps = ndfc_list();
    request->kept = NDFC_MAP({"plugin", ndfc_text(plugin)}, {"steps", steps});
    plugin_call *call = request->call = ndfc_alloc(sizeof *call);
    call->scope = (seam_scope){
        .hooks = chat->hooks,
        .common = conversation_common(conversation, message, clock_now_ms(chat->clock)),
        .seed = chat->seed,
        .steps = steps,
        .owner = ndfc_get_text(request->kept, "plugin"),
    };
    seam_open_take(&call->seam, &call->scope, EVENT_ON_PROMPT_BUILD, prompt_params(message));
    ndfc_free(message);
    if (!seam_offer(&call->seam, SEAM_BELOW, answered, request))
        answered(request);
}
