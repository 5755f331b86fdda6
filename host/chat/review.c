/* A reply on its way to the outbox: whom it addresses, and what plugins make of it. */
#include <stdlib.h>
#include <strings.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/secret.h"
#include "chat/steps.h"
#include "store/messages.h"

char *review_text_of(const ndfc_value *argument)
{
    ndfc_type type = ndfc_type_of(argument);
    if (type == NDFC_TYPE_INT || type == NDFC_TYPE_FLOAT)
        return ndfc_json_write(argument, NDFC_JSON_COMPACT);
    return ndfc_text_trim(ndfc_as_text(argument));
}

/* Models invent ids, and a platform refuses a reply that quotes one. */
static ndfc_value *quoted_id(const turn *turn, const ndfc_value *argument)
{
    char *text = review_text_of(argument);
    const char *id = text + (*text == '#');
    ndfc_value *row = *id ? store_message(turn->chat->store, turn->conversation->id, id) : NULL;
    ndfc_value *quoted = row || (*id && turn_has_cause(turn, "send")) ? ndfc_text(id) : NULL;
    ndfc_free(row);
    free(text);
    return quoted;
}

static const ndfc_value *message_from(const ndfc_value *messages, const char *person)
{
    const ndfc_value *found = ndfc_find(messages, "sender_id", person);
    return found ? found : ndfc_find(messages, "sender_name", person);
}

/* The model knows people by name. It may not call on everyone at once. */
static ndfc_value *mentioned_id(const turn *turn, const ndfc_value *argument)
{
    char *text = review_text_of(argument);
    const char *person = text + (*text == '@');
    ndfc_value *mentioned = NULL;
    if (*person && strcasecmp(person, "all") != 0 && strcasecmp(person, "everyone") != 0) {
        ndfc_value *history = turn_history(turn);
        const ndfc_value *message = message_from(turn->unreads, person);
        message = message ? message : message_from(history, person);
        mentioned = ndfc_text(message ? ndfc_get_text(message, "sender_id") : person);
        ndfc_free(history);
    }
    free(text);
    return mentioned;
}

static const persona_config *speaker(const turn *turn)
{
    const config *config = turn->chat->config;
    const persona_config *persona = config_persona(config, turn->persona);
    return persona ? persona : config_persona(config, config->bot.persona);
}

ndfc_value *review_new_reply(const turn *turn, const char *text, const ndfc_value *addressing)
{
    const ndfc_value *trigger = turn->trigger ? turn->trigger : ndfc_last(turn->unreads);
    ndfc_value *reply_to = quoted_id(turn, ndfc_get(addressing, "reply_to"));
    if (!reply_to && conversation_is(turn->conversation, "comment"))
        reply_to = ndfc_share(ndfc_get(trigger, "id"));
    return NDFC_MAP({"text", ndfc_text(text)}, {"reply_to", reply_to},
                    {"at", mentioned_id(turn, ndfc_get(addressing, "at"))},
                    {"persona", ndfc_text(speaker(turn)->name)}, {"trigger", ndfc_share(trigger)});
}

bool review_is_due(const turn *turn)
{
    return turn->reply != NULL;
}

static ndfc_value *propose(turn *turn)
{
    return NDFC_MAP({"persona", ndfc_text(speaker(turn)->id)},
                    {"text", secret_redact_value(ndfc_get(turn->reply, "text"))},
                    {"parts", ndfc_list()}, {"verdict", ndfc_text("send")},
                    {"reason", ndfc_text("")});
}

static ndfc_value *parts_with_text(const ndfc_value *parts)
{
    ndfc_value *kept = ndfc_list();
    for (size_t i = 0; i < ndfc_count(parts); i++)
        if (*ndfc_get_text(ndfc_at(parts, i), "text"))
            ndfc_push_take(kept, secret_redact_value(ndfc_at(parts, i)));
    return kept;
}

static const char *final_verdict(const turn *turn, const ndfc_value *review)
{
    bool empty =
        !*ndfc_get_text(turn->reply, "text") && !ndfc_count(ndfc_get(turn->reply, "parts"));
    if (empty && !ndfc_is(review, "verdict", "retry"))
        return "drop";
    if (ndfc_is(review, "verdict", "send") && !turn->chat->config->reply.auto_publish)
        return "draft";
    return ndfc_get_text(review, "verdict");
}

static void note_refusal(char **slot, const seam *seam, const char *what)
{
    const char *reason = ndfc_get_text(seam->params, "reason");
    free(*slot);
    *slot = ndfc_format("%s %s%s%s", seam->decided_by, what, *reason ? ": " : "", reason);
}

static void heed(turn *turn, const seam *seam)
{
    ndfc_value *reply = turn->reply;
    ndfc_set_take(reply, "text", secret_redact_value(ndfc_get(seam->params, "text")));
    ndfc_set_take(reply, "parts", parts_with_text(ndfc_get(seam->params, "parts")));
    ndfc_value *spoken = NDFC_MAP({"text", ndfc_share(ndfc_get(reply, "text"))},
                                  {"parts", ndfc_share(ndfc_get(reply, "parts"))},
                                  {"verdict", ndfc_text(final_verdict(turn, seam->params))},
                                  {"reason", ndfc_share(ndfc_get(seam->params, "reason"))});
    ndfc_push_take(turn->spoken, spoken);
    turn->reply = NULL;

    bool is_draft = ndfc_is(spoken, "verdict", "draft");
    if (is_draft || ndfc_is(spoken, "verdict", "send")) {
        ndfc_push_take(turn->replies,
                       NDFC_MAP({"draft", ndfc_bool(is_draft)}, {"body", ndfc_share(reply)}));
        turn->drafted += is_draft;
        turn->sent += !is_draft;
    } else if (ndfc_is(spoken, "verdict", "retry")) {
        note_refusal(&turn->rejection, seam, "turned the reply down");
    } else {
        note_refusal(&turn->dropped, seam, "dropped the reply");
    }
    ndfc_free(reply);
}

const step review_steps[] = {
    {"review it", .event = EVENT_REVIEW_REPLY, propose, .resume = heed},
    {0},
};
