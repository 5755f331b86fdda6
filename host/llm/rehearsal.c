#include "llm/rehearsal.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "llm/message.h"
#include "proto/schema.h"

#define TOOL_COMMAND "!tool "

enum {
    MAX_ECHO = 400,
};

typedef struct wording {
    const char *echo;
    const char *result;
    const char *verdict;
} wording;

static const wording english = {
    .echo = "I am not a model, only the offline rehearsal. I read: \"{text}\". To connect a model, "
            "set OPENAI_BASE_URL, OPENAI_API_KEY and NDFC_MODEL, or fill in [model.actor] in the "
            "config.",
    .result = "Rehearsal, not a model. {name} returned: {text}",
    .verdict = "the offline rehearsal is not a model and always says yes",
};

static const wording chinese = {
    .echo = "我不是模型，只是离线演练。我读到：“{text}”。"
            "要接入模型，请设置 OPENAI_BASE_URL、OPENAI_API_KEY 和 NDFC_MODEL，"
            "或填写配置中的 [model.actor]。",
    .result = "离线演练，不是模型。{name} 返回：{text}",
    .verdict = "离线演练不是模型，总是同意回复",
};

/* The text of the last line that reads `[12:03] Ada (#m1): text`, or NULL. */
static char *last_unread(char *prompt)
{
    const char *found = NULL;
    char *rest = NULL;
    for (char *line = strtok_r(prompt, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *id = line[0] == '[' ? strstr(line, " (#") : NULL;
        const char *id_end = id ? strchr(id, ')') : NULL;
        const char *colon = id_end ? strstr(id_end, ": ") : NULL;
        if (colon)
            found = colon + strlen(": ");
    }
    return ndfc_strdup(found);
}

/* Finds the last unread line, which notes may follow. Without one, it uses the last message. */
static char *text_to_echo(const ndfc_value *messages)
{
    char *line = NULL;
    for (size_t i = ndfc_count(messages); !line && i--;) {
        if (!ndfc_is(ndfc_at(messages, i), "role", "user"))
            break;
        char *prompt = message_content_text(ndfc_get(ndfc_at(messages, i), "content"));
        line = last_unread(prompt);
        free(prompt);
    }
    if (line)
        return line;
    line = message_content_text(ndfc_get(ndfc_last(messages), "content"));
    line[strcspn(line, "\n")] = '\0';
    return line;
}

static ndfc_value *quote(const char *pattern, const char *name, const char *text)
{
    size_t shown = ndfc_text_fit(text, MAX_ECHO);
    ndfc_value *values =
        NDFC_MAP({"name", ndfc_text(name)},
                 {"text", ndfc_textf("%.*s%s", (int)shown, text, text[shown] ? "…" : "")});
    ndfc_value *quoted = ndfc_text_take(ndfc_render(pattern, values));
    ndfc_free(values);
    return quoted;
}

static ndfc_value *call_take(ndfc_value *name, ndfc_value *arguments)
{
    ndfc_value *function = NDFC_MAP({"name", name}, {"arguments", arguments});
    return NDFC_MAP({"tool_calls", NDFC_LIST(NDFC_MAP({"function", function}))});
}

static bool offers(const ndfc_value *tools, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < ndfc_count(tools) && !found; i++)
        found = ndfc_is(ndfc_get(ndfc_at(tools, i), "function"), "name", name);
    return found;
}

static ndfc_value *say_take(const ndfc_value *tools, ndfc_value *text)
{
    ndfc_value *said = NDFC_MAP({"content", text});
    return offers(tools, "send_text") ? call_take(ndfc_text("send_text"), said) : said;
}

static ndfc_value *follow_up(const ndfc_value *messages, const ndfc_value *tools,
                             const wording *words)
{
    const ndfc_value *result = ndfc_last(messages);
    const ndfc_value *call = NULL;
    for (size_t i = ndfc_count(messages); !call && i--;)
        call = ndfc_find(ndfc_get(ndfc_at(messages, i), "tool_calls"), "id",
                         ndfc_get_text(result, "tool_call_id"));
    const char *name = ndfc_get_text(ndfc_get(call, "function"), "name");
    if (schema_is_action(name))
        return offers(tools, "pass_and_wait") ? call_take(ndfc_text("pass_and_wait"), NULL)
                                              : ndfc_map();
    char *text = message_content_text(ndfc_get(result, "content"));
    ndfc_value *answer = say_take(tools, quote(words->result, name, text));
    free(text);
    return answer;
}

static ndfc_value *first_answer(const ndfc_value *messages, const ndfc_value *tools,
                                const wording *words)
{
    char *line = text_to_echo(messages);
    const char *command = ndfc_count(tools) ? strstr(line, TOOL_COMMAND) : NULL;
    ndfc_value *answer = NULL;
    if (command) {
        const char *name = command + strlen(TOOL_COMMAND);
        name += strspn(name, " ");
        size_t size = strcspn(name, " {");
        answer = call_take(ndfc_text_sized(name, size), ndfc_text(name + size));
    } else {
        answer = say_take(tools, quote(words->echo, "", line));
    }
    free(line);
    return answer;
}

/* The sub-agent's task and label are configurable, so it is recognised by the key in its prompt. */
static bool asks_verdict(const ndfc_value *messages)
{
    bool found = false;
    for (size_t i = 0; i < ndfc_count(messages) && !found; i++)
        found = strstr(ndfc_get_text(ndfc_at(messages, i), "content"), "\"respond\"");
    return found;
}

static ndfc_value *verdict(const wording *words)
{
    ndfc_value *yes = NDFC_MAP({"respond", ndfc_bool(true)}, {"reason", ndfc_text(words->verdict)});
    ndfc_replace_take(&yes, ndfc_text_take(ndfc_json_write(yes, NDFC_JSON_COMPACT)));
    return NDFC_MAP({"content", yes});
}

ndfc_value *rehearsal_answer(const model_request *request, const char *language)
{
    const wording *words = strcmp(language, "zh") == 0 ? &chinese : &english;
    ndfc_value *messages = ndfc_transform(request->messages, message_open);
    ndfc_value *tools = ndfc_type_of(request->tools) == NDFC_TYPE_TEXT
                            ? ndfc_json(ndfc_as_text(request->tools))
                            : ndfc_share(request->tools);
    ndfc_value *answer = NULL;
    if (!ndfc_count(tools) && asks_verdict(messages))
        answer = verdict(words);
    else if (ndfc_is(ndfc_last(messages), "role", "tool"))
        answer = follow_up(messages, tools, words);
    else
        answer = first_answer(messages, tools, words);
    ndfc_free(tools);
    ndfc_free(messages);
    return answer;
}
