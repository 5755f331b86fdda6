/* The host's settings: ini text, checked and typed. A config never changes; reading the file
 * again makes a new one. No string in it is NULL. */
#ifndef HOST_CONFIG_CONFIG_H
#define HOST_CONFIG_CONFIG_H

#include <ndfc/value.h>

#include "base/log.h"

/* [model.TASK] */
typedef struct model_config {
    const char *task;
    const char *base_url; /* "" is the offline rehearsal provider */
    const char *model;
    const char *api_key;  /* the value of the variable that api_key_env names */
    const char *fallback; /* the task to ask when this one fails, or "" */
    const ndfc_value
        *body;  /* temperature and max_tokens, where set, and the fields of extra_body */
    bool tools; /* true */
    double timeout_seconds; /* 120 */
    int64_t max_in_flight;  /* 256 */
    const char *api;        /* chat, anthropic or responses */
    bool stream;

    /* For a million tokens. The cache's two are price_in where they are not set. */
    double price_in, price_cached, price_cache_write, price_out;
} model_config;

bool model_config_has_price(const model_config *model); /* accepts NULL */

/* [persona.NAME] */
typedef struct persona_config {
    const char *id;
    const char *name;        /* NAME as written; the bot's name for the persona "default" */
    const char *prompt;      /* "" uses the default persona's, and then the `persona` phrase */
    const char *prompt_file; /* "", or the full path of the file that `prompt` was read from */
    const char *wake_word;
} persona_config;

/* [process.NAME] */
typedef struct process_config {
    const char *name;
    const char *command; /* "" only sets the other keys, for a plugin started some other way */
    bool required;
    int64_t timeout_ms; /* 0 keeps the plugin's own deadlines */
} process_config;

typedef struct config {
    const char *file; /* "" with no file */

    struct {
        const ndfc_value *plugins; /* guard, wakeword, alive, bypass, subagent */
        bool full_durability;      /* durability = normal | full */
        log_level log_level;
        double keep_days;         /* 30: records, replies, traces, prompts and images; 0 for ever */
        double keep_history_days; /* 0: messages */
    } host;

    struct {
        const char *name;
        const ndfc_value *aliases;
        const char *language;
        const char *persona;        /* "default": the id of the one that answers unless woken */
        const char *time_format;    /* "%H:%M" */
        const ndfc_value *owners;   /* each platform:id */
        const char *timezone;       /* "" for the system's; give it to zone_use */
        const char *command_prefix; /* "/" */
    } bot;

    /* [plugin] and [plugin.theme_guide] */
    struct {
        bool enabled;
        bool native_multimodal;
        const char *image_placeholder_template;
        bool enable_stop_direct_message_wake;
        double stop_direct_message_wake_probability;
        bool reinforce_negative_behaviors;
        bool opening_exchange;
        double default_stop_minutes;
        double max_stop_minutes;
        bool always_wake_when_addressed;
        bool silent_when_gate_fails;
        bool enable_cooldown;
        bool enable_action_suspend;
        const char *actor_task_name;
        const char *private_guide; /* the phrase theme_private where the key is absent */
        const char *group_guide;
        const char *comment_guide;
    } chatter;

    struct {
        bool auto_publish;              /* true */
        int64_t max_retries;            /* 3, from 0 to 10 */
        const ndfc_value *retry_delays; /* seconds, as numbers: 5, 15, 30 */
        double catch_up_minutes;        /* 10 */
        double expire_minutes;          /* 60; 0 for never */
        int64_t debounce_ms;            /* 0 */
        bool send_plain_text;           /* plain_text = send | drop */
        int64_t max_tool_rounds;        /* 24 */
        int64_t max_sends;              /* 8 */
        int64_t max_chars;              /* 0: no limit */
        int64_t max_repeats;            /* 500; 0 for no limit */
    } reply;

    struct {
        int64_t max_tokens;       /* 16,000 */
        int64_t max_bytes;        /* 262,144 */
        int64_t history_messages; /* 30: shown when a session starts */
        int64_t comment_replies;  /* 5 */
        int64_t page_chars;       /* 6,000 */
        int64_t max_unread;       /* 50: shown in one turn */
        int64_t max_images;       /* 8: in one request */
        int64_t max_image_bytes;  /* 22 MiB: of those together */
    } context;

    struct {
        int64_t message_bytes;       /* 65,536 */
        int64_t image_bytes;         /* 10 MiB */
        int64_t media_bytes;         /* 48 MiB: see chat/conversation/media.h */
        int64_t backlog;             /* 2,000: messages not yet taken in, in one conversation */
        int64_t posts_per_second;    /* 5,000: in one conversation; 0 for no limit */
        int64_t commands_per_minute; /* 20: see chat/command/admit.c; 0 for no limit */
        int64_t query_ms;            /* 1,500: see chat/meaning/query.h */
    } limits;

    const model_config *models;
    size_t model_count;
    const persona_config *personas; /* always holds the one that bot.persona names */
    size_t persona_count;
    const process_config *processes;
    size_t process_count;

    /* Every key of prompts/LANGUAGE/host.ini, with the operator's changes. */
    const ndfc_value *phrases;

    struct config_source *source; /* what was read, for the functions below */
} config;

/* Reads `file` and the env file beside it; NULL gives the defaults. `data_dir` holds prompts/. Each
 * warning is added to the list `warnings` (which may be NULL); an error names the file, the line
 * and what is allowed. Secrets found are given to secret_add. */
config *config_load(const char *file, const char *data_dir, ndfc_value *warnings,
                    ndfc_error *error);

/* The same, with `text` standing for the file's contents. */
config *config_parse(const char *text, const char *file, const char *data_dir, ndfc_value *warnings,
                     ndfc_error *error);

/* The same, with `env_text` standing for the env file's too, unless it is NULL. */
config *config_parse_with_env(const char *text, const char *env_text, const char *file,
                              const char *data_dir, ndfc_value *warnings, ndfc_error *error);

void config_free(config *config);

/* Each gives NULL where there is none. Names match in any letter case. */
const model_config *config_model(const config *config, const char *task);
const persona_config *config_persona(const config *config, const char *id);
const process_config *config_process(const config *config, const char *name);

/* Whether [bot] owners names this person. The id must match to the letter. */
bool config_is_owner(const config *config, const char *platform, const char *sender_id);

/* A warning if a persona with this prompt leaves too little of [context] for the chat, or NULL.
 * free() it. */
char *config_prompt_warning(const config *config, const char *prompt);

/* Whether `model` is the task `first`, or one that it falls back to. */
bool config_task_serves(const config *config, const model_config *model, const char *first);

/* Whether it serves [model.speech], and no task that the host asks to chat. */
bool config_task_transcribes(const config *config, const model_config *model);

#define CONFIG_SUMMARY_TASK "summary"
#define CONFIG_EMBEDDING_TASK "embedding"

/* Whether it serves [model.embedding], and no task that the host asks to chat. */
bool config_task_embeds(const config *config, const model_config *model);

/* Whether its fallback names the same model with the same extra_body, and so gives the same
 * vectors. */
bool config_falls_back_to_twin(const config *config, const model_config *model);

/* The name of the section that holds this plugin's settings. */
char *plugin_section_name(const ndfc_value *manifest);

/* The params of `init` for the plugin with this manifest, less `state_dir` and `seed`: its section
 * checked against its options, its secrets, its phrases. A plugin needs a restart exactly when
 * this changes. */
ndfc_value *config_for_plugin(const config *config, const ndfc_value *manifest,
                              ndfc_value *warnings, ndfc_error *error);

/* Warns of each [plugin.NAME] that is near in name to, but not, a section of these manifests,
 * and of each PLUGIN.KEY in a [chat.PATTERN] that names none of them. */
void config_check_sections(const config *config, const ndfc_value *manifests, ndfc_value *warnings);

/* The bundled plugins that a setting starts, whether or not [host] plugins lists them. */
ndfc_value *config_implied_plugins(const config *config);

/* The NAME of each [plugin.NAME] or [plugin.NAME.MORE] that sets a key. */
ndfc_value *config_plugin_names(const config *config);

/* The variables that any *_env key names, which no plugin may inherit. */
const ndfc_value *config_secret_variables(const config *config);

#endif
