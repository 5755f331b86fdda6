#include "chat/tools/actions.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "chat/outbox/review.h"

/* Small models write text as numbers. */
static char *text_argument(const run *run, const char *name)
{
    const ndfc_value *value = ndfc_get(run->tools->call.args, name);
    if (ndfc_type_of(value) == NDFC_TYPE_INT || ndfc_type_of(value) == NDFC_TYPE_FLOAT)
        return ndfc_json_write(value, NDFC_JSON_COMPACT);
    return ndfc_text_trim(ndfc_as_text(value));
}

/* They also write numbers as text. */
static double number_argument(const run *run, const char *name, double fallback)
{
    const ndfc_value *value = ndfc_get(run->tools->call.args, name);
    if (ndfc_type_of(value) == NDFC_TYPE_INT || ndfc_type_of(value) == NDFC_TYPE_FLOAT)
        return ndfc_as_float(value);
    char *end = NULL;
    double number = strtod(ndfc_as_text(value), &end);
    return end == ndfc_as_text(value) ? fallback : number;
}

static void send_text(run *run)
{
    char *text = text_argument(run, "content");
    const ndfc_value *attachments =
        made_choose(run, ndfc_get(run->tools->call.args, FIELD_ATTACHMENTS));
    if (!*text && !attachments) {
        call_conclude(run, "result_empty", NULL);
        run->tools->call.must_read = true;
    } else if (strcmp(text, chat_phrase(run->chat, "suspend")) == 0) {
        call_conclude(run, "result_dropped", NULL);
    } else if (review_is_full(run)) {
        call_conclude(run, "result_too_many", NULL);
    } else {
        char *reply_to = text_argument(run, "reply_to");
        char *at = text_argument(run, "at");
        review_propose(run, text, reply_to, at, attachments);
        free(reply_to);
        free(at);
    }
    free(text);
}

void actions_conclude_by_verdict(run *run)
{
    static const char *const phrases[] = {
        [VERDICT_SEND] = "result_sent",
        [VERDICT_DRAFT] = "result_held",
        [VERDICT_RETRY] = "result_retry",
        [VERDICT_DROP] = "result_dropped",
    };
    call_conclude(run, phrases[run->review->verdict], NULL);
}

void actions_report(run *run, const seam *seam)
{
    (void)seam;
    actions_conclude_by_verdict(run);
    made_settle(run);
    run->tools->call.repeatable = run->review->rejection != NULL;
}

static void pass_and_wait(run *run)
{
    run->tools->pause.passed = true;
    run->tools->pause.wait_seconds = number_argument(run, "seconds", 0);
    run->tools->call.kind = RESULT_KIND_PASS;
    call_conclude(run, "result_pass", NULL);
}

static void stop_conversation(run *run)
{
    run->tools->pause.stopped = true;
    run->tools->pause.stop_minutes =
        number_argument(run, "minutes", run->chat->config->chatter.default_stop_minutes);
    run->tools->call.kind = RESULT_KIND_STOP;
    call_conclude(run, "result_stop", NULL);
}

/* The phrases NAME and NAME_PARAMETER describe them. */
typedef struct action {
    const char *name;
    void (*run)(run *run);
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

void actions_run(run *run, seam *seam)
{
    (void)seam;
    find(call_name(run))->run(run);
}

static void add_parameter(ndfc_value *properties, const chat *chat, const action *action,
                          const char *name)
{
    char *key = ndfc_format("%s_%s", action->name, name);
    ndfc_set_take(properties, name,
                  NDFC_MAP({"type", ndfc_text(action->type)},
                           {"description", ndfc_text(chat_phrase(chat, key))}));
    free(key);
}

static ndfc_value *declare(const chat *chat, const action *action)
{
    ndfc_value *properties = ndfc_map();
    for (const char *const *name = action->parameters; *name; name++)
        add_parameter(properties, chat, action, *name);
    ndfc_value *schema = NDFC_MAP({"type", ndfc_text("object")}, {"properties", properties});
    if (action->needs_first)
        ndfc_set_take(schema, "required", NDFC_LIST(ndfc_text(action->parameters[0])));
    return NDFC_MAP({FIELD_NAME, ndfc_text(action->name)},
                    {FIELD_DESCRIPTION, ndfc_text(chat_phrase(chat, action->name))},
                    {FIELD_PARAMETERS, schema}, {FIELD_ACTION, ndfc_bool(true)});
}

ndfc_value *actions_declare(const chat *chat)
{
    ndfc_value *tools = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(actions); i++)
        ndfc_push_take(tools, declare(chat, &actions[i]));
    return tools;
}

/* Puts a copy in the place of this item of a map, and lends it to be changed. */
static ndfc_value *open_map(ndfc_value *map, const char *key)
{
    ndfc_value *copy = ndfc_map();
    ndfc_set_all(copy, ndfc_get(map, key));
    ndfc_set_take(map, key, copy);
    return copy;
}

ndfc_value *actions_with_choice_take(const chat *chat, ndfc_value *declarations)
{
    const action *sending = find("send_text");
    ndfc_value *changed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(declarations); i++) {
        ndfc_value *tool = ndfc_copy(ndfc_at(declarations, i));
        if (ndfc_is(ndfc_get(tool, "function"), "name", sending->name)) {
            ndfc_value *parameters = open_map(open_map(tool, "function"), "parameters");
            add_parameter(open_map(parameters, "properties"), chat, sending, FIELD_ATTACHMENTS);
        }
        ndfc_push_take(changed, tool);
    }
    ndfc_free(declarations);
    return changed;
}
