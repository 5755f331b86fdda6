/* The built-in actions: send_text, pass_and_wait and stop_conversation. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "chat/steps.h"

/* Small models write numbers as text. */
static double number_argument(const turn *turn, const char *name, double fallback)
{
    const ndfc_value *value = ndfc_get(turn->call.args, name);
    if (ndfc_type_of(value) == NDFC_TYPE_INT || ndfc_type_of(value) == NDFC_TYPE_FLOAT)
        return ndfc_as_float(value);
    char *end = NULL;
    double number = strtod(ndfc_as_text(value), &end);
    return end == ndfc_as_text(value) ? fallback : number;
}

static void send_text(turn *turn)
{
    char *text = review_text_of(ndfc_get(turn->call.args, "content"));
    if (!*text) {
        call_settle(turn, "result_empty", NULL);
        turn->call.must_read = true;
    } else if (strcmp(text, chat_phrase(turn->chat, "suspend")) == 0) {
        call_settle(turn, "result_dropped", NULL);
    } else if (turn->sent + turn->drafted >= turn->chat->config->reply.max_sends) {
        call_settle(turn, "result_too_many", NULL);
    } else {
        turn->reply = review_new_reply(turn, text, turn->call.args);
    }
    free(text);
}

void actions_report(turn *turn, const seam *seam)
{
    (void)seam;
    static const char *const phrases[][2] = {
        {"send", "result_sent"},
        {"draft", "result_held"},
        {"retry", "result_retry"},
        {"drop", "result_dropped"},
    };
    for (size_t i = 0; i < NDFC_COUNT(phrases); i++)
        if (ndfc_is(ndfc_last(turn->spoken), "verdict", phrases[i][0]))
            call_settle(turn, phrases[i][1], NULL);
    turn->call.repeatable = turn->rejection != NULL;
}

static void pass_and_wait(turn *turn)
{
    turn->passed = true;
    turn->wait_seconds = number_argument(turn, "seconds", 0);
    turn->call.kind = "pass";
    call_settle(turn, "result_pass", NULL);
}

static void stop_conversation(turn *turn)
{
    turn->stopped = true;
    turn->stop_minutes =
        number_argument(turn, "minutes", turn->chat->config->chatter.default_stop_minutes);
    turn->call.kind = "stop";
    call_settle(turn, "result_stop", NULL);
}

/* The phrases NAME and NAME_PARAMETER describe them. */
typedef struct action {
    const char *name;
    void (*run)(turn *turn);
    const char *type; /* of its parameters */
    const char *parameters[4];
    bool needs_first;
} action;

static const action actions[] = {
    {"send_text", send_text, "string", {"content", "reply_to", "at"}, true},
    {"pass_and_wait", pass_and_wait, "number", {"seconds"}},
    {"stop_conversation", stop_conversation, "number", {"minutes"}},
};

static const action *find(const char *name)
{
    for (size_t i = 0; i < NDFC_COUNT(actions); i++)
        if (strcmp(actions[i].name, name) == 0)
            return &actions[i];
    return NULL;
}

bool actions_have(const char *name)
{
    return find(name) != NULL;
}

void actions_run(turn *turn, seam *seam)
{
    (void)seam;
    find(call_name(turn))->run(turn);
}

static ndfc_value *declare(const chat *chat, const action *action)
{
    ndfc_value *properties = ndfc_map();
    for (const char *const *name = action->parameters; *name; name++) {
        char *key = ndfc_format("%s_%s", action->name, *name);
        ndfc_set_take(properties, *name,
                      NDFC_MAP({"type", ndfc_text(action->type)},
                               {"description", ndfc_text(chat_phrase(chat, key))}));
        free(key);
    }
    ndfc_value *schema = NDFC_MAP({"type", ndfc_text("object")}, {"properties", properties});
    if (action->needs_first)
        ndfc_set_take(schema, "required", NDFC_LIST(ndfc_text(action->parameters[0])));
    return NDFC_MAP({"name", ndfc_text(action->name)},
                    {"description", ndfc_text(chat_phrase(chat, action->name))},
                    {"parameters", schema}, {"action", ndfc_bool(true)});
}

ndfc_value *actions_declare(const chat *chat)
{
    ndfc_value *tools = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(actions); i++)
        ndfc_push_take(tools, declare(chat, &actions[i]));
    return tools;
}
