/* What the files of the Telegram adapter share. */
#ifndef PLUGINS_TELEGRAM_TELEGRAM_H
#define PLUGINS_TELEGRAM_TELEGRAM_H

#include "plugins/kit/adapter.h"
#include "plugins/kit/media.h"
#include "plugins/kit/rounds.h"
#include "plugins/telegram/chat.h"
#include "proto/net/http.h"

enum {
    ALBUM_SECONDS = 2, /* an album is complete when no part has come for this long */
};

typedef struct telegram {
    kit_adapter adapter;
    ndfc_plugin *plugin;
    char *base_url;
    char *token;
    http_client *http;
    kit_media *media;
    kit_rounds rounds;

    account account; /* its `me` is NULL until the saved state is loaded too */
    ndfc_value *loading_me;
    int64_t offset;      /* what the next poll acknowledges: the host has everything below it */
    bool is_unsaved;     /* the offset or the jobs have changed, so a save must precede that poll */
    bool has_saved_jobs; /* the saved state holds some, which may be done by now */
    ndfc_timer *grace;   /* until a round goes on without its slow jobs */
    ndfc_value *recent_joins; /* who has just joined or left, as notice.h describes */
    ndfc_value *mutes; /* for each chat that has muted the bot: the update, and who was told */
    int64_t last_refused_chat;
    struct job *jobs;
    struct admin_list *admin_lists;
} telegram;

/* api.c */

typedef struct api_answer {
    int status; /* 200 only with a result; 0 if nothing readable came */
    bool never_sent;
    int64_t retry_after_ms;
    bool has_moved; /* the call was refused, because its group has become a supergroup */
    const ndfc_value *result;
    ndfc_error problem; /* never holds the token */
} api_answer;

typedef struct api_call {
    const char *method;
    ndfc_value *arguments; /* a file among them is {name, data} */
    int64_t timeout_ms;
    bool repeatable;
    void (*answered)(void *context, const api_answer *answer); /* may be NULL */
    void (*dropped)(void *context);                            /* as in http_request */
    void *context;
} api_call;

void api_call_take(telegram *bot, api_call call); /* takes the arguments */

/* Whether `text` holds the token's secret. */
bool api_is_secret(const telegram *bot, const char *text);

/* The stream's address, if this bot can act there. */
bool api_address(const telegram *bot, const char *stream_id, chat_address *address,
                 ndfc_error *error);

/* intake.c */

void intake_updates(telegram *bot, const ndfc_value *updates);

/* jobs.c */

/* `album` is the message's media_group_id, or "". */
void jobs_add_take(telegram *bot, const char *method, ndfc_value *params, const char *album);

/* Once a round: whether an album has become complete. It takes no more parts, and starts at
 * jobs_saved, so that a restart cannot add a late part to a message that the host already has. */
bool jobs_close_albums(telegram *bot);

typedef struct jobs_summary {
    size_t count;
    bool has_fresh; /* some of this round's jobs may yet be done soon */
    bool has_slow;  /* one depends on Telegram, and not only on the host */
    bool has_album; /* an album has not started */
} jobs_summary;

jobs_summary jobs_summarize(const telegram *bot);
ndfc_value *jobs_to_save(const telegram *bot);
void jobs_saved(telegram *bot);
void jobs_restore(telegram *bot, const ndfc_value *saved);
void jobs_free_all(telegram *bot);

/* files.c */

/* Hands a `post` to the kit, once Telegram has said where its files are. */
void files_post_take(telegram *bot, kit_place *place, ndfc_value *params);
bool files_are_wanted(const ndfc_value *params);

/* platform.c */

ndfc_handler platform_call;

/* poll.c */

void poll_begin(void *context);
void poll_job_done(telegram *bot);

/* Saves the state as it is. `saved` is given the bot, and may be NULL. */
void poll_save(telegram *bot, ndfc_asked *saved);

/* roles.c */

/* `role` is NULL if Telegram would not say. It may run at once, and never once the plugin stops. */
typedef void roles_told(void *context, const char *role);
void roles_ask(telegram *bot, int64_t chat, int64_t user, roles_told *told, void *context);
void roles_note_change(telegram *bot, const ndfc_value *change); /* a ChatMemberUpdated */
void roles_free_all(telegram *bot);

/* send.c */

ndfc_handler send_reply;
kit_send_piece send_piece;
kit_show_typing send_typing;

#endif
