/* What commands and operators set for one conversation, and the list of commands. */
#include <math.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "chat/conversation/date.h"
#include "chat/conversation/mute.h"
#include "chat/methods/methods.h"
#include "chat/turn/interruption.h"
#include "hook/commands.h"
#include "store/conversations.h"

enum {
    MAX_NAME_SIZE = 256
};

static ndfc_value *controls_of(const conversation *conversation)
{
    bool answering = conversation->runs[LANE_TURN] || conversation->parked_turn;
    return NDFC_MAP({FIELD_PERSONA, ndfc_text(conversation_persona(conversation))},
                    {"persona_chosen", ndfc_bool(conversation->persona != NULL)},
                    {"mute", mute_holds(conversation) ? mute_show(conversation->mute) : NULL},
                    {"answering", ndfc_bool(answering)},
                    {"reset_at", ndfc_float((double)conversation->reset_ms / SECOND_MS)},
                    {FIELD_CHAT_TYPE, ndfc_text(chat_type_name(conversation->type))},
                    {FIELD_ENABLED, ndfc_bool(conversation->settings.enabled)},
                    {"muted_until", chat_seconds_or_nil(conversation->muted_until_ms)},
                    {"cooldown_until", chat_seconds_or_nil(conversation->session.cooldown_ms)});
}

/* NULL if the request is over. A replay takes what was changed from the recording. */
static conversation *conversation_to_change(request *request, const ndfc_value *params)
{
    conversation *conversation = request_conversation(request, params);
    if (!conversation || !request->chat->replayer)
        return conversation;
    request_answer_take(request, controls_of(conversation));
    return NULL;
}

void method_reset(request *request, const ndfc_value *params)
{
    conversation *conversation = conversation_to_change(request, params);
    if (!conversation)
        return;
    const ndfc_value *expected = ndfc_get(params, "if_reset_at");
    if (expected && round(ndfc_as_float(expected) * SECOND_MS) != (double)conversation->reset_ms) {
        request_refuse(request, "the conversation has been reset meanwhile, so nothing was done");
        return;
    }
    interrupt_for_reset(conversation, "The conversation was reset.");
    request_answer_when_stored_take(request, ndfc_map());
}

void method_mute(request *request, const ndfc_value *params)
{
    const ndfc_value *seconds = ndfc_get(params, FIELD_SECONDS);
    int64_t length_ms = chat_duration_ms(ndfc_as_float(seconds), LONGEST_MUTE_MS);
    if (seconds && !length_ms) {
        request_refuse(request, "seconds must be above 0; leave it out for a mute with no end");
        return;
    }
    conversation *conversation = conversation_to_change(request, params);
    if (!conversation)
        return;
    const char *by = ndfc_get_text(params, FIELD_BY);
    char *name = ndfc_format("%.*s", (int)ndfc_text_fit(by, MAX_NAME_SIZE), by);
    mute_set(conversation, *name ? name : NULL,
             length_ms ? chat_now_ms(request->chat) + length_ms : 0);
    char *mute = mute_describe(conversation);
    char *reason = ndfc_format("%s.", mute);
    interrupt_for_mute(conversation, reason);
    request_answer_when_stored_take(request, controls_of(conversation));
    free(reason);
    free(mute);
    free(name);
}

void method_unmute(request *request, const ndfc_value *params)
{
    conversation *conversation = conversation_to_change(request, params);
    if (!conversation)
        return;
    bool was_muted = mute_holds(conversation);
    mute_end(conversation);
    request_answer_when_stored_take(request, NDFC_MAP({"was_muted", ndfc_bool(was_muted)}));
}

void method_set_persona(request *request, const ndfc_value *params)
{
    const char *wanted = optional_text(params, FIELD_PERSONA);
    const persona_config *persona = wanted ? config_persona(request->chat->config, wanted) : NULL;
    if (wanted && !persona) {
        request_refuse_not_found(request, "there is no [persona.%.100s]", wanted);
        return;
    }
    conversation *conversation = conversation_to_change(request, params);
    if (!conversation)
        return;
    /* To choose the config's own is to follow the config again. */
    ndfc_assign(&conversation->persona, NULL);
    if (persona && strcmp(persona->id, conversation_persona(conversation)) != 0)
        ndfc_assign(&conversation->persona, persona->id);
    conversation->persona_ms = chat_now_ms(request->chat);
    store_set_persona(request->chat->store, conversation->id, conversation->persona,
                      conversation->persona_ms);
    request_answer_when_stored_take(request, controls_of(conversation));
}

void method_controls(request *request, const ndfc_value *params)
{
    const conversation *conversation = request_conversation(request, params);
    if (!conversation)
        return;
    ndfc_value *controls = controls_of(conversation);
    if (ndfc_get_bool(params, FIELD_PAGE))
        ndfc_set_take(controls, FIELD_PAGE, store_page(request->chat->store, conversation->id));
    request_answer_read_take(request, controls);
}

void method_commands(request *request, const ndfc_value *params)
{
    command_role role = command_role_named(ndfc_get_text(params, FIELD_ROLE));
    ndfc_value *all = hooks_commands(request->chat->hooks);
    ndfc_value *allowed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(all); i++)
        if (!role || command_role_named(ndfc_get_text(ndfc_at(all, i), FIELD_ROLE)) <= role)
            ndfc_push(allowed, ndfc_at(all, i));
    ndfc_free(all);
    request_answer_take(request, allowed);
}
