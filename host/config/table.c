#include "config/table.h"

#include "config/chats.h"
#include "config/options.h"

#define AT(field) offsetof(config, field)
#define CHAT(field) offsetof(chat_config, field)
#define MODEL(field) offsetof(model_config, field)
#define PERSONA(field) offsetof(persona_config, field)
#define PROCESS(field) offsetof(process_config, field)

enum {
    DERIVED = -1,
    MINUTES_A_YEAR = 525600,
    MIB = 1 << 20
};

static const setting host_settings[] = {
    {"plugins", SETTING_LIST, "guard, wakeword, alive, bypass, subagent", AT(host.plugins),
     "The plugins to start: bundled names, paths or commands."},
    {"durability", SETTING_TEXT, "normal", DERIVED,
     "normal survives a crash of the host; full also survives a loss of power.",
     .choices = "normal, full"},
    {"log_level", SETTING_TEXT, "info", DERIVED, "The least important lines that are logged.",
     .choices = "debug, info, warning, error"},
    {"keep_days", SETTING_FLOAT, "30", AT(host.keep_days),
     "Days to keep reply records, traces, prompts and images. 0 keeps them for ever.", 0, 36500},
    {"keep_history_days", SETTING_FLOAT, "0", AT(host.keep_history_days),
     "Days to keep messages. 0 keeps them for ever.", 0, 36500},
    {0},
};

static const setting bot_settings[] = {
    {"name", SETTING_TEXT, "Neo", AT(bot.name), "What the bot is called."},
    {"aliases", SETTING_LIST, "", AT(bot.aliases), "Other names that people call it by."},
    {"language", SETTING_TEXT, "en", AT(bot.language), "The language of its prompts.",
     .choices = "en, zh"},
    {"persona", SETTING_TEXT, "default", AT(bot.persona),
     "The persona that answers unless a wake word calls another."},
    {"time_format", SETTING_TEXT, "%H:%M", AT(bot.time_format),
     "How the model is shown a message's time, as for strftime."},
    {"timezone", SETTING_WORD, "", AT(bot.timezone),
     "The zone of every local time, such as Asia/Shanghai. Empty is the system's."},
    {"owners", SETTING_LIST, "", AT(bot.owners),
     "Who runs the bot, each as platform:id. They get alerts, and may use every command in any "
     "chat."},
    {"command_prefix", SETTING_WORD, "/", AT(bot.command_prefix), "What a command starts with."},
    {0},
};

static const setting model_settings[] = {
    {"base_url", SETTING_WORD, "", MODEL(base_url),
     "The endpoint, such as http://127.0.0.1:8080/v1. Empty is the offline rehearsal."},
    {"api", SETTING_TEXT, "chat", MODEL(api),
     "What it speaks: chat completions, Anthropic's Messages or OpenAI's Responses.",
     .choices = "chat, anthropic, responses"},
    {"model", SETTING_TEXT, "", MODEL(model), "The model's name at that endpoint."},
    {"api_key_env", SETTING_WORD, "", DERIVED, "The environment variable that holds the key."},
    {"fallback", SETTING_TEXT, "", MODEL(fallback), "The task to ask when this one fails."},
    {"temperature", SETTING_FLOAT, NULL, DERIVED, "Sent only where set.", 0, 2},
    {"max_tokens", SETTING_INT, NULL, DERIVED, "The longest answer. Sent only where set.", 1, 1e7},
    {"extra_body", SETTING_TEXT, "", DERIVED, "A JSON object of more fields for every request."},
    {"tools", SETTING_BOOL, "true", MODEL(tools),
     "false for a model that cannot call tools; its plain text is then the reply."},
    {"stream", SETTING_BOOL, "false", MODEL(stream),
     "Asks for the answer as an event stream, for a model that offers nothing else."},
    {"price_in", SETTING_FLOAT, "0", MODEL(price_in),
     "The price of a million tokens of prompt, in a currency of your choice.", 0, 1e9},
    {"price_cached", SETTING_FLOAT, NULL, MODEL(price_cached),
     "The same for tokens read from the cache. Where it is not set, price_in applies.", 0, 1e9},
    {"price_cache_write", SETTING_FLOAT, NULL, MODEL(price_cache_write),
     "The same for tokens written to the cache, which cost more at Anthropic.", 0, 1e9},
    {"price_out", SETTING_FLOAT, "0", MODEL(price_out),
     "The price of a million tokens of answer, reasoning included.", 0, 1e9},
    {"timeout_seconds", SETTING_FLOAT, "120", MODEL(timeout_seconds),
     "The deadline of one request.", 0.01, 86400},
    {"max_in_flight", SETTING_INT, "256", MODEL(max_in_flight),
     "Requests at once. The rest wait their turn.", 1, 100000},
    {0},
};

static const setting persona_settings[] = {
    {"prompt", SETTING_TEXT, "", PERSONA(prompt),
     "Who the bot is and how it speaks. Empty uses the default persona's."},
    {"prompt_file", SETTING_TEXT, "", PERSONA(prompt_file),
     "A text file that holds the prompt instead, relative to the config's folder."},
    {"wake_word", SETTING_TEXT, "", PERSONA(wake_word),
     "A message that starts with this wakes the persona. Empty for none."},
    {"name", SETTING_TEXT, "", PERSONA(name),
     "The name shown. Empty uses the section's, or the bot's for the persona \"default\"."},
    {0},
};

static const setting chat_settings[] = {
    {"enabled", SETTING_BOOL, NULL, CHAT(enabled),
     "false ignores the chat: no turn, no model call, and no command but an owner's."},
    {"persona", SETTING_TEXT, NULL, CHAT(persona),
     "The persona that answers there unless a wake word calls another."},
    {"model", SETTING_TEXT, NULL, CHAT(model),
     "The [model.TASK] that holds the conversation there."},
    {"quiet_hours", SETTING_LIST, NULL, CHAT(quiet_hours),
     "When it speaks only if it is addressed, such as 23:00-07:00. Empty for never."},
    {"tools", SETTING_LIST, NULL, CHAT(tools),
     "The plugins' tools that the model gets, by name or pattern. !NAME leaves out. Empty for "
     "none."},
    {0},
};

static const setting process_settings[] = {
    {"command", SETTING_TEXT, "", PROCESS(command),
     "Starts the plugin, like --plugin. Empty for one that is started some other way."},
    {"required", SETTING_BOOL, "false", PROCESS(required),
     "While the plugin is down, turns wait for it instead of skipping it."},
    {"timeout_ms", SETTING_INT, "0", PROCESS(timeout_ms),
     "The deadline of its handlers. 0 keeps its own.", 0, 86400000},
    {0},
};

static const setting reply_settings[] = {
    {"auto_publish", SETTING_BOOL, "true", AT(reply.auto_publish),
     "false holds each reply as a draft until it is approved."},
    {"max_retries", SETTING_INT, "3", AT(reply.max_retries),
     "Further tries after a failed or empty generation.", 0, 10},
    {"retry_delays", SETTING_NUMBERS, "5, 15, 30", AT(reply.retry_delays),
     "Seconds before each of those tries. Past the last, the delay doubles up to 300.", 0, 86400},
    {"catch_up_minutes", SETTING_FLOAT, "10", AT(reply.catch_up_minutes),
     "A message written while the host was down is answered if it is younger than this.", 0,
     MINUTES_A_YEAR},
    {"expire_minutes", SETTING_FLOAT, "60", AT(reply.expire_minutes),
     "A reply that could not be delivered in this time is given up. 0 for never.", 0,
     MINUTES_A_YEAR},
    {"debounce_ms", SETTING_INT, "0", AT(reply.debounce_ms),
     "How long to wait for a sender's next message before answering.", 0, 600000},
    {"plain_text", SETTING_TEXT, "send", DERIVED,
     "What becomes of a model's answer that calls no tool.", .choices = "send, drop"},
    {"max_tool_rounds", SETTING_INT, "24", AT(reply.max_tool_rounds), "Model calls in one turn.", 1,
     1000},
    {"max_sends", SETTING_INT, "8", AT(reply.max_sends), "Replies in one turn.", 1, 1000},
    {"max_chars", SETTING_INT, "0", AT(reply.max_chars),
     "A model's reply is cut at this many characters. 0 for no limit.", 0, 1e7},
    {"max_repeats", SETTING_INT, "500", AT(reply.max_repeats),
     "A reply that says one thing more often than this in a row is cut there. 0 for no limit.", 0,
     1e7},
    {0},
};

static const setting context_settings[] = {
    {"max_tokens", SETTING_INT, "16000", AT(context.max_tokens),
     "Estimated tokens in a request, past which old turns are dropped.", 100, 1e7},
    {"max_bytes", SETTING_INT, "262144", AT(context.max_bytes), "The same bound in bytes.", 1000,
     16 * MIB},
    {"history_messages", SETTING_INT, "30", AT(context.history_messages),
     "Earlier messages shown when a session starts.", 0, 10000},
    {"comment_replies", SETTING_INT, "5", AT(context.comment_replies),
     "Earlier replies shown in a comment thread.", 0, 1000},
    {"page_chars", SETTING_INT, "6000", AT(context.page_chars),
     "Characters shown of the page that a comment belongs to.", 0, 1e6},
    {"max_unread", SETTING_INT, "50", AT(context.max_unread), "Unread messages shown in one turn.",
     1, 10000},
    {"max_images", SETTING_INT, "8", AT(context.max_images), "Images in one request.", 0, 100},
    {"max_image_bytes", SETTING_INT, "23068672", AT(context.max_image_bytes),
     "Their size together. Base64 adds a third to it.", 1, 1024 * MIB},
    {0},
};

static const setting limits_settings[] = {
    {"message_bytes", SETTING_INT, "65536", AT(limits.message_bytes),
     "The longest text of a message.", 1, 16 * MIB},
    {"image_bytes", SETTING_INT, "10485760", AT(limits.image_bytes), "The largest image.", 1,
     30 * MIB},
    {"media_bytes", SETTING_INT, "50331648", AT(limits.media_bytes),
     "Pictures and sounds in all model requests under way. Further ones wait.", 1, 1024 * MIB},
    {"backlog", SETTING_INT, "2000", AT(limits.backlog),
     "Messages of one conversation that may wait to be taken in.", 1, 1e7},
    {"posts_per_second", SETTING_INT, "5000", AT(limits.posts_per_second),
     "Messages a second in one conversation. 0 for no limit.", 0, 1e7},
    {"commands_per_minute", SETTING_INT, "20", AT(limits.commands_per_minute),
     "Commands that a group's members may give, each of them half as many. 0 for no limit.", 0,
     1e6},
    {"query_embedding_ms", SETTING_INT, "1500", AT(limits.query_ms),
     "How long a search waits for [model.embedding] before it goes by words alone.", 1, 600000},
    {0},
};

static const setting chatter_settings[] = {
    {"enabled", SETTING_BOOL, "true", AT(chatter.enabled),
     "false stores messages and starts no turn."},
    {"native_multimodal", SETTING_BOOL, "false", AT(chatter.native_multimodal),
     "Sends images to the actor model itself. Otherwise [model.vision] describes them."},
    {"image_placeholder_template", SETTING_TEXT, "[图片-{idx}]",
     AT(chatter.image_placeholder_template),
     "Stands for an image in text. {idx} counts from 1. auto follows the bot's language."},
    {"enable_stop_direct_message_wake", SETTING_BOOL, "false",
     AT(chatter.enable_stop_direct_message_wake),
     "A private message or a mention may end a cooldown early."},
    {"stop_direct_message_wake_probability", SETTING_FLOAT, "0.5",
     AT(chatter.stop_direct_message_wake_probability), "The chance that it does.", 0, 1},
    {"reinforce_negative_behaviors", SETTING_BOOL, "true", AT(chatter.reinforce_negative_behaviors),
     "Reminds the model in every turn of what it must not do."},
    {"opening_exchange", SETTING_BOOL, "false", AT(chatter.opening_exchange),
     "Starts each session with a greeting in the model's name, which keeps a small one talking."},
    {"default_stop_minutes", SETTING_FLOAT, "5", AT(chatter.default_stop_minutes),
     "The cooldown when the model stops a conversation and names no time.", 0, MINUTES_A_YEAR},
    {"max_stop_minutes", SETTING_FLOAT, "10080", AT(chatter.max_stop_minutes),
     "The longest cooldown that the model may ask for.", 0, 10080},
    {"always_wake_when_addressed", SETTING_BOOL, "false", AT(chatter.always_wake_when_addressed),
     "A stop never silences a private chat, a mention or a wake word."},
    {"silent_when_gate_fails", SETTING_BOOL, "false", AT(chatter.silent_when_gate_fails),
     "A gate that fails keeps the bot silent in a group, unless it is addressed."},
    {"enable_cooldown", SETTING_BOOL, "true", AT(chatter.enable_cooldown),
     "false lets the next message start a turn straight after a stop."},
    {"enable_action_suspend", SETTING_BOOL, "true", AT(chatter.enable_action_suspend),
     "A round of actions alone ends the turn. false asks the model again."},
    {"actor_task_name", SETTING_TEXT, "actor", AT(chatter.actor_task_name),
     "The [model.TASK] that holds the conversation."},
    {0},
};

static const setting guide_settings[] = {
    {"private", SETTING_TEXT, NULL, AT(chatter.private_guide),
     "Guidance for private chats, in place of the shipped phrase. Empty for none."},
    {"group", SETTING_TEXT, NULL, AT(chatter.group_guide), "The same for groups."},
    {"comment", SETTING_TEXT, NULL, AT(chatter.comment_guide), "The same for comment threads."},
    {0},
};

const section_kind section_kinds[] = {
    {"bot", bot_settings},
    {"model", model_settings, "model.TASK"},
    {"persona", persona_settings, "persona.NAME"},
    {"chat", chat_settings, "chat.PATTERN"},
    {"host", host_settings},
    {"process", process_settings, "process.NAME"},
    {"reply", reply_settings},
    {"context", context_settings},
    {"limits", limits_settings},
    {"plugin", chatter_settings},
    {"plugin.theme_guide", guide_settings},
    {0},
};

const section_kind *table_kind(const char *section)
{
    for (const section_kind *kind = section_kinds; kind->name; kind++) {
        size_t size = strlen(kind->name);
        if (!strncasecmp(section, kind->name, size) &&
            (kind->pattern ? section[size] == '.' && section[size + 1] : !section[size]))
            return kind;
    }
    return NULL;
}

static ndfc_value *option_of(const setting *setting)
{
    static const char *const type_names[] = {
        [SETTING_BOOL] = "bool",    [SETTING_INT] = "int",   [SETTING_FLOAT] = "float",
        [SETTING_TEXT] = "text",    [SETTING_WORD] = "text", [SETTING_LIST] = "list",
        [SETTING_NUMBERS] = "list",
    };
    ndfc_value *option =
        NDFC_MAP({"name", ndfc_text(setting->name)}, {"type", ndfc_text(type_names[setting->type])},
                 {"help", ndfc_text(setting->help)});
    if (setting->least < setting->greatest) {
        ndfc_set_take(option, "min", ndfc_float(setting->least));
        ndfc_set_take(option, "max", ndfc_float(setting->greatest));
    }
    if (setting->choices)
        ndfc_set_take(option, "choices", literal_split(setting->choices));
    if (setting->type == SETTING_WORD)
        ndfc_set_take(option, "word", ndfc_bool(true));
    if (setting->type == SETTING_NUMBERS)
        ndfc_set_take(option, "numbers", ndfc_bool(true));
    if (setting->fallback)
        ndfc_set_take(option, "default", option_read(option, setting->fallback));
    return option;
}

ndfc_value *table_options(const section_kind *kind)
{
    ndfc_value *options = ndfc_list();
    for (const setting *setting = kind->settings; setting->name; setting++)
        ndfc_push_take(options, option_of(setting));
    return options;
}

void table_store(const section_kind *kind, const ndfc_value *values, void *target)
{
    for (const setting *setting = kind->settings; setting->name; setting++) {
        const ndfc_value *value = ndfc_get(values, setting->name);
        if (setting->offset == DERIVED || !value)
            continue;
        void *field = (char *)target + setting->offset;
        switch (setting->type) {
        case SETTING_BOOL:
            *(bool *)field = ndfc_as_bool(value);
            break;
        case SETTING_INT:
            *(int64_t *)field = ndfc_as_int(value);
            break;
        case SETTING_FLOAT:
            *(double *)field = ndfc_as_float(value);
            break;
        case SETTING_TEXT:
        case SETTING_WORD:
            *(const char **)field = ndfc_as_text(value);
            break;
        case SETTING_LIST:
        case SETTING_NUMBERS:
            *(const ndfc_value **)field = value;
            break;
        }
    }
}
