/* What the files of the Discord adapter share. */
#ifndef PLUGINS_DISCORD_DISCORD_H
#define PLUGINS_DISCORD_DISCORD_H

#include "plugins/discord/buckets.h"
#include "plugins/discord/directory.h"
#include "plugins/kit/adapter.h"
#include "plugins/kit/media.h"
#include "plugins/kit/rounds.h"
#include "plugins/kit/websocket.h"
#include "proto/net/http.h"

enum {
    INTENT_MEMBERS = 1 << 1,
    INTENT_CONTENT = 1 << 15,
    LOOKUP_TIMEOUT_MS = 10 * 1000,
};

typedef struct job job;

typedef struct event {
    char *type;
    ndfc_value *data;
    ndfc_value *session;
    int64_t sequence;
    int64_t queued_at;
    bool was_held;
    job *job;     /* keeps the saved position before it while it is held; or NULL */
    bool is_late; /* it is a message from the history */
    int64_t gaps; /* not 0 if it marks the end of a catch-up; see bookmarks_close_gaps */
    struct event *prev, *next;
} event;

/* The state of one connection, which gateway.c keeps. */
typedef struct connection {
    kit_websocket *socket;
    ndfc_timer *heartbeat;
    int64_t interval_ms; /* 0 until the gateway has said hello */
    bool awaits_ack;
    bool awaits_save; /* before it may identify */
    bool is_ready;
} connection;

/* What outlasts a restart, besides the position. */
typedef struct saved_state {
    kit_pace identifies;  /* in Unix milliseconds */
    ndfc_value *commands; /* the names of our slash commands; NULL if there never were any */
    ndfc_value *bookmarks;
    ndfc_timer *timer; /* until the next save */
} saved_state;

typedef struct discord {
    kit_adapter adapter;
    ndfc_plugin *plugin;
    char *api_url;
    char *token;
    http_client *http; /* NULL once the adapter has hung up */
    buckets buckets;
    struct open_call *calls;
    kit_media *media;
    kit_rounds rounds;

    ndfc_value *me;
    directory *directory; /* NULL until the saved state is loaded too */
    saved_state saved;

    ndfc_value *session; /* {id, url, application, api_url, intents}, or NULL if there is none */
    int64_t sequence;    /* of the last event received */
    connection connection;
    kit_pace connections;
    int64_t refused_intents; /* those that are not turned on for the application */
    bool asks_for_gateway;   /* the session's own address has not answered */
    bool is_paused;

    event *events; /* received, and not yet read */
    char *lookup;  /* the path that they wait for, or NULL */
    struct hold *holds;
    ndfc_value *position; /* {session, sequence, timeouts} after the last event that was read */
    job *jobs;

    kit_backoff command_checks;
    bool watches_commands;
    ndfc_value *registered; /* the commands as they were last brought up to date, or NULL */
    struct placeholder *placeholders;
} discord;

/* api.c */

typedef struct api_answer {
    bool is_ok;
    int status;   /* 0 if none came */
    int64_t code; /* Discord's own, for a refusal */
    bool never_sent;
    int64_t retry_after_ms;
    const ndfc_value *result;
    ndfc_error problem; /* never holds the token or the path */
} api_answer;

typedef struct api_call {
    const char *method; /* a literal */
    char *path;         /* below the API's address */
    ndfc_value *body;   /* or NULL */
    ndfc_value *files;  /* a list of {name, data}, or NULL */
    int64_t delay_ms;
    int64_t timeout_ms;
    bool repeatable;
    bool is_urgent; /* it is of no use later, so it does not wait for a rate limit */
    void (*answered)(void *context, const api_answer *answer); /* may be NULL */
    void (*dropped)(void *context);                            /* runs instead, at api_hang_up */
    void *context;
} api_call;

/* Takes the path, the body and the files. `answered` never runs from inside this call. A call that
 * a rate limit would hold for long is answered as if with HTTP 429. */
void api_call_take(discord *bot, api_call call);

/* The same with the chat's channel for {channel_id} in the path. It opens a private one first. */
void api_call_in_take(discord *bot, const discord_chat *chat, api_call call);

bool api_is_final(const api_answer *answer); /* a refusal that would only come again */

/* The stream's chat, unless it is another bot's. */
bool api_chat(const discord *bot, const char *stream_id, discord_chat *chat, ndfc_error *error);

void api_hang_up(discord *bot);

/* commands.c */

void commands_watch(discord *bot);

/* dial.c */

void dial_begin(void *context);
void dial_count_identify(discord *bot);
void dial_keep_gap(discord *bot); /* delays the next identify by Discord's least gap */

/* gateway.c */

void gateway_check_session(discord *bot); /* forgets one that was made with other settings */
void gateway_open(discord *bot, const char *named);

/* Discord bans an address that goes on asking with a bad token, so nothing is asked after this. */
void gateway_refuse_token(discord *bot);

void gateway_pause(void *context, bool is_paused);
void gateway_close(discord *bot);

/* holds.c */

/* Teaches the directory the bookmarks' conversations, and catches up those that have a gap. */
void holds_catch_up(discord *bot);
bool holds_wants(const discord *bot, const event *event);
void holds_add(discord *bot, event *event); /* which comes back through intake_put_back */
void holds_free_all(discord *bot);

/* intake.c */

event *event_new(const discord *bot, const char *type, const ndfc_value *data);
void event_free(event **list, event *event);

void intake_add(discord *bot, const char *type, const ndfc_value *data);
void intake_put_back(discord *bot, event *events); /* before all others */
void intake_advance(discord *bot);
void intake_free_all(discord *bot);

/* jobs.c */

/* What the end of a job means for a channel's bookmark. */
typedef struct progress {
    discord_id channel;
    discord_id message;
    int64_t gaps;
} progress;

/* The new job has the position of `beside`, or the present one if that is NULL. */
job *jobs_add(discord *bot, job *beside);
void jobs_remove(discord *bot, job *job);

/* The job ends once the host has all that the poster now holds of this stream. */
void jobs_await(job *job, const char *stream_id, progress progress);

/* The position before the first event of which the host still lacks something. */
const ndfc_value *jobs_stored_position(const discord *bot);

/* placeholders.c */

/* Has Discord show that the bot is at work on a slash command, and then posts that. */
void placeholders_post_take(discord *bot, const ndfc_value *event, kit_place *place,
                            ndfc_value *params);

/* The path of the placeholder for the answer to this message, once, or NULL. free() it. */
char *placeholders_claim(discord *bot, const char *message_id);
void placeholders_free_all(discord *bot);

/* platform.c */

ndfc_handler platform_call;

/* saved.c */

void saved_load(discord *bot); /* and then begins the next round */

/* `stored` is given the bot, and with NULL a failure is tried again. */
void saved_store(discord *bot, ndfc_asked *stored);
void saved_store_next(discord *bot); /* once the loop has done what is at hand */
void saved_store_soon(discord *bot);

/* send.c */

ndfc_handler send_reply;
kit_send_piece send_piece;
kit_show_typing send_typing;

#endif
