#include "chat/prompt/system.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "base/characters.h"
#include "store/conversations.h"

static const char *way_to_speak(const chat *chat, bool has_tools)
{
    if (!has_tools)
        return "speak_without_tools";
    return chat->config->reply.send_plain_text ? "speak" : "speak_by_tool";
}

static ndfc_value *conduct(const run *run, bool has_tools)
{
    const chat *chat = run->chat;
    ndfc_value *values =
        NDFC_MAP({"note_mark", ndfc_text(chat_phrase(chat, "note_mark"))},
                 {"speak", ndfc_text(chat_phrase(chat, way_to_speak(chat, has_tools)))});
    char *rules = ndfc_render(chat_phrase(chat, "conduct"), values);
    ndfc_free(values);
    return ndfc_text_take(rules);
}

static const char *theme_guide(const run *run)
{
    const config *config = run->chat->config;
    if (run->conversation->type == CHAT_TYPE_PRIVATE)
        return config->chatter.private_guide;
    return run->conversation->type == CHAT_TYPE_GROUP ? config->chatter.group_guide
                                                      : config->chatter.comment_guide;
}

static ndfc_value *page_section(const run *run)
{
    const chat *chat = run->chat;
    ndfc_value *page = store_page(chat->store, run->conversation->id);
    const char *body = page_text(page);
    size_t size = size_of_characters(body, chat->config->context.page_chars);
    ndfc_buffer text = {0};
    ndfc_buffer_add_text(&text, page_title(page));
    if (size)
        ndfc_buffer_printf(&text, "%s%.*s%s", text.size ? "\n" : "", (int)size, body,
                           body[size] ? chat_phrase(chat, "cut") : "");
    char *section = text.size ? chat_phrase_with(chat, "page", "text", text.data) : NULL;
    free(text.data);
    ndfc_free(page);
    return section ? ndfc_text_take(section) : ndfc_text("");
}

ndfc_value *system_values(const run *run, bool has_tools)
{
    const chat *chat = run->chat;
    const persona_config *usual = config_persona(chat->config, chat->config->bot.persona);
    const persona_config *persona = run_persona(run);
    const char *prompt = *persona->prompt ? persona->prompt : usual->prompt;
    return NDFC_MAP({"name", ndfc_text(persona->name)},
                    {"persona", ndfc_text(*prompt ? prompt : chat_phrase(chat, "persona"))},
                    {"theme_guide", ndfc_text(theme_guide(run))}, {"page", page_section(run)},
                    {"conduct", conduct(run, has_tools)});
}
