/* A session's brief: its model, its system prompt and its tools. It is written when the session
 * starts or is refreshed, and stored once for all the conversations whose briefs are the same. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "base/log.h"
#include "chat/lines.h"
#include "chat/steps.h"
#include "chat/trace.h"
#include "store/conversations.h"
#include "store/messages.h"
#include "store/values.h"

static const double history_share = 0.25;

ndfc_value *session_brief(const turn *turn)
{
    int64_t brief = turn->conversation->session.brief;
    return brief ? store_blob(turn->chat->store, brief) : NULL;
}

static void choose_persona(turn *turn)
{
    const config *config = turn->chat->config;
    const char *wanted = turn->persona ? turn->persona : turn->conversation->session.persona;
    const persona_config *persona = wanted && *wanted ? config_persona(config, wanted) : NULL;
    if (!persona && wanted && *wanted) {
        log_warning("there is no [persona.%s]; %s answers in %s", wanted, config->bot.persona,
                    turn->conversation->stream);
        trace_note(turn, "There is no persona %s, so the usual one answers.", wanted);
    }
    ndfc_assign(&turn->persona, persona ? persona->id : config->bot.persona);
}

/* A refresh keeps the context, unless a plugin has a say in the history that opened it. */
static void examine(turn *turn, seam *seam)
{
    (void)seam;
    chat *chat = turn->chat;
    conversation *conversation = turn->conversation;
    const session *session = &conversation->session;
    choose_persona(turn);
    turn->epoch = chat->epoch;
    ndfc_value *brief = session_brief(turn);
    bool whole = context_load(&conversation->context, chat->store, conversation->id);
    turn->refreshed =
        session->epoch != chat->epoch || turn->began_ms - session->briefed_ms > DAY_MS;
    turn->opens_session =
        !brief || !whole || conversation_is(conversation, "comment") ||
        strcmp(session->persona, turn->persona) != 0 ||
        (turn->refreshed &&
         (session->history_by_plugin || hooks_handle(chat->hooks, EVENT_BUILD_HISTORY_TEXT)));
    ndfc_free(brief);
}

static bool needs_brief(const turn *turn)
{
    return turn->opens_session || turn->refreshed;
}

static ndfc_value *propose_request(turn *turn)
{
    return NDFC_MAP({"task_name", ndfc_text(turn->chat->config->chatter.actor_task_name)},
                    {"request_name", ndfc_text("neo_default_chatter")}, {"request", ndfc_map()});
}

static void take_request(turn *turn, const seam *seam)
{
    turn->brief = ndfc_copy(seam->params);
}

static const char *theme_guide(const turn *turn)
{
    const config *config = turn->chat->config;
    if (conversation_is(turn->conversation, "private"))
        return config->chatter.private_guide;
    return conversation_is(turn->conversation, "group") ? config->chatter.group_guide
                                                        : config->chatter.comment_guide;
}

static size_t size_of_characters(const char *text, int64_t characters)
{
    size_t size = 0;
    for (; text[size]; size++)
        if ((text[size] & 0xc0) != 0x80 && characters-- == 0)
            break;
    return size;
}

static ndfc_value *page_text(const turn *turn)
{
    const chat *chat = turn->chat;
    ndfc_value *page = store_page(chat->store, turn->conversation->id);
    const char *body = ndfc_get_text(page, "text");
    size_t size = size_of_characters(body, chat->config->context.page_chars);
    ndfc_buffer text = {0};
    ndfc_buffer_add_text(&text, ndfc_get_text(page, "title"));
    if (size)
        ndfc_buffer_printf(&text, "%s%.*s%s", text.size ? "\n" : "", (int)size, body,
                           body[size] ? chat_phrase(chat, "cut") : "");
    char *section = text.size ? chat_phrase_with(chat, "page", "text", text.data) : NULL;
    free(text.data);
    ndfc_free(page);
    return section ? ndfc_text_take(section) : ndfc_text("");
}

static ndfc_value *propose_system_prompt(turn *turn)
{
    const chat *chat = turn->chat;
    const persona_config *usual = config_persona(chat->config, chat->config->bot.persona);
    const persona_config *persona = config_persona(chat->config, turn->persona);
    persona = persona ? persona : usual; /* the config may have been read again meanwhile */
    const char *prompt = *persona->prompt ? persona->prompt : usual->prompt;
    return prompt_params_take(
        turn, "system",
        NDFC_MAP({"name", ndfc_text(persona->name)},
                 {"persona", ndfc_text(*prompt ? prompt : chat_phrase(chat, "persona"))},
                 {"theme_guide", ndfc_text(theme_guide(turn))}, {"page", page_text(turn)},
                 {"conduct", ndfc_text(chat_phrase(chat, "conduct"))}));
}

static void set_json_take(ndfc_value *brief, const char *key, ndfc_value *value)
{
    ndfc_set_take(brief, key, ndfc_text_take(ndfc_json_write(value, NDFC_JSON_COMPACT)));
    ndfc_free(value);
}

static void take_system_prompt(turn *turn, const seam *seam)
{
    set_json_take(
        turn->brief, "system",
        NDFC_MAP({"role", ndfc_text("system")}, {"content", ndfc_text_take(prompt_render(seam))}));
}

/* History that has come about since the last turn without passing through the context: messages
 * that were ignored or grew too many, and what the bot was told to say. */
static ndfc_value *missed_history(const turn *turn)
{
    const conversation *conversation = turn->conversation;
    ndfc_value *rows =
        store_history(turn->chat->store, conversation->id, conversation->session.shown_seq,
                      turn->chat->config->context.history_messages);
    ndfc_value *missed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *row = ndfc_at(rows, i);
        const ndfc_value *message = ndfc_get(row, "body");
        bool seen = ndfc_is(row, "origin", "own")
                        ? !ndfc_get_bool(ndfc_get(message, "extra"), "scripted")
                        : ndfc_get_int(row, "seq") == turn->record;
        if (!seen && ndfc_get_int(row, "seq") <= turn->horizon)
            ndfc_push(missed, message);
    }
    ndfc_free(rows);
    return missed;
}

static void collect_history(turn *turn, seam *seam)
{
    (void)seam;
    turn->history = turn->opens_session ? turn_history(turn) : missed_history(turn);
}

static bool needs_history(const turn *turn)
{
    return turn->opens_session || ndfc_count(turn->history) > 0;
}

static ndfc_value *propose_history(turn *turn)
{
    return NDFC_MAP({"history", ndfc_share(turn->history)}, {"lines", ndfc_list()});
}

static void write_history(turn *turn, seam *seam)
{
    seam_fill_take(seam, "lines", lines_of(turn->chat, turn->history, turn->began_ms));
}

static void take_history(turn *turn, const seam *seam)
{
    ndfc_value *lines =
        context_fit_texts(ndfc_get(seam->params, "lines"), turn->chat->config, history_share);
    char *text = ndfc_text_join(lines, "\n");
    if (*text)
        turn->history_text = chat_phrase_with(turn->chat, "history", "lines", text);
    free(text);
    ndfc_free(lines);
}

static ndfc_value *propose_tools(turn *turn)
{
    (void)turn;
    return NDFC_MAP({"tool_registry", ndfc_list()}, {"extra_tools", ndfc_list()});
}

static void add_tools(ndfc_value *registry, const ndfc_value *tools)
{
    for (size_t i = 0; i < ndfc_count(tools); i++) {
        const char *name = ndfc_get_text(ndfc_at(tools, i), "name");
        if (!schema_is_tool_name(name))
            log_warning("the tool \"%.80s\" is not offered: providers refuse such a name", name);
        else if (ndfc_find(registry, "name", name))
            log_warning("the tool %s is offered twice; the first counts", name);
        else
            ndfc_push(registry, ndfc_at(tools, i));
    }
}

static void gather_tools(turn *turn, seam *seam)
{
    ndfc_value *registry = actions_declare(turn->chat);
    ndfc_value *others = hooks_tools(turn->chat->hooks);
    add_tools(registry, others);
    ndfc_free(others);
    seam_fill_take(seam, "tool_registry", registry);
}

static ndfc_value *as_function(const ndfc_value *tool)
{
    const ndfc_value *given = ndfc_get(tool, "parameters");
    ndfc_value *parameters =
        ndfc_count(given) ? ndfc_share(given)
                          : NDFC_MAP({"type", ndfc_text("object")}, {"properties", ndfc_map()});
    return NDFC_MAP(
        {"type", ndfc_text("function")},
        {"function", NDFC_MAP({"name", ndfc_share(ndfc_get(tool, "name"))},
                              {"description", ndfc_text(ndfc_get_text(tool, "description"))},
                              {"parameters", parameters})});
}

/* What the host needs in order to run it. */
static ndfc_value *as_entry(const ndfc_value *tool)
{
    return NDFC_MAP({"name", ndfc_share(ndfc_get(tool, "name"))},
                    {"action", ndfc_share(ndfc_get(tool, "action"))},
                    {"senders", ndfc_share(ndfc_get(tool, "senders"))});
}

static void take_tools(turn *turn, const seam *seam)
{
    ndfc_value *registry = ndfc_list();
    add_tools(registry, ndfc_get(seam->params, "tool_registry"));
    add_tools(registry, ndfc_get(seam->params, "extra_tools"));
    if (ndfc_count(registry))
        set_json_take(turn->brief, "tools", ndfc_transform(registry, as_function));
    ndfc_set_take(turn->brief, "registry", ndfc_transform(registry, as_entry));
    ndfc_free(registry);
}

const step session_steps[] = {
    {"examine it", .act = examine},
    {"choose the model", needs_brief, .event = EVENT_CREATE_REQUEST, propose_request,
     .resume = take_request},
    {"write the system prompt", needs_brief, .event = EVENT_ON_PROMPT_BUILD, propose_system_prompt,
     .resume = take_system_prompt},
    {"collect history", .act = collect_history},
    {"write it", needs_history, .event = EVENT_BUILD_HISTORY_TEXT, propose_history, write_history,
     .resume = take_history},
    {"choose the tools", needs_brief, .event = EVENT_INJECT_USABLES, propose_tools, gather_tools,
     .resume = take_tools},
    {0},
};

void session_install(turn *turn)
{
    chat *chat = turn->chat;
    session *session = &turn->conversation->session;
    context *context = &turn->conversation->context;
    if (turn->opens_session) {
        context_empty(context);
        session->history_by_plugin = hooks_handle(chat->hooks, EVENT_BUILD_HISTORY_TEXT);
    }
    if (turn->brief) {
        session->brief = store_add_blob(chat->store, turn->brief);
        session->briefed_ms = turn->began_ms;
        session->epoch = turn->epoch;
        ndfc_assign(&session->persona, turn->persona);
    }
    turn->question = context->end;
    context_add_take(context, PASSAGE_USER,
                     NDFC_MAP({"role", ndfc_text("user")}, {"content", ndfc_text(turn->lasting)}));

    /* Thousands of turns may wait for the model at once. */
    ndfc_replace_take(&turn->brief, NULL);
    ndfc_replace_take(&turn->history, NULL);
    ndfc_replace_take(&turn->arrivals, NULL);
}

void session_end(conversation *conversation)
{
    conversation->session.brief = 0;
    context_save(&conversation->context, conversation->chat->store, conversation->id);
    context_empty(&conversation->context);
}
