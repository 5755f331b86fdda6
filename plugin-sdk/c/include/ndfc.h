/* libndfc: write a plugin for ndfc-host in C.
 *
 *     static ndfc_answer sign(ndfc_call *call)
 *     {
 *         const char *text = ndfc_get_text(ndfc_params(call), "text");
 *         ndfc_change_take(call, "text", ndfc_textf("%s -- the bot", text));
 *         return ndfc_success(call);
 *     }
 *
 *     int main(void)
 *     {
 *         ndfc_plugin *plugin = ndfc_plugin_new("sign", NULL);
 *         ndfc_on(plugin, "review_reply", 100, sign);
 *         return ndfc_run(plugin);
 *     }
 *
 * Everything runs on one thread. Parameters are borrowed unless the name says _take. What you
 * print goes to the host's log. */
#ifndef NDFC_H
#define NDFC_H

#include <ndfc/codes.h>
#include <ndfc/json.h>
#include <ndfc/memory.h>
#include <ndfc/text.h>
#include <ndfc/value.h>

typedef struct ndfc_plugin ndfc_plugin;
typedef struct ndfc_call ndfc_call;
typedef struct ndfc_subscription ndfc_subscription;

/* Proof that a call was answered or deferred. Only the functions below give one, so a handler
 * that forgets to answer does not compile. */
typedef struct ndfc_answer {
    char given;
} ndfc_answer;

typedef ndfc_answer ndfc_handler(ndfc_call *call);

/* Describing the plugin. ndfc_on, ndfc_tool and ndfc_command also work in the start function, once
 * the settings and the language are known. */

ndfc_plugin *ndfc_plugin_new(const char *name, void *context);

/* `event` needs no prefix. Higher weights run earlier; below 0 runs after the default. One event
 * may have several handlers, at different weights. */
ndfc_subscription *ndfc_on(ndfc_plugin *plugin, const char *event, int weight,
                           ndfc_handler *handler);
void ndfc_only_fields(ndfc_subscription *subscription, const char *names); /* "text roll" */
void ndfc_only_when_take(ndfc_subscription *subscription, const char *field, ndfc_value *value);
void ndfc_deadline(ndfc_subscription *subscription, int milliseconds);

/* `parameters` is a JSON Schema as text. The handler reads "args" and changes "result". Returns
 * the tool's declaration, in which you may set "action", "fleeting", "senders" or "timeout_ms". */
ndfc_value *ndfc_tool(ndfc_plugin *plugin, const char *name, const char *description,
                      const char *parameters, ndfc_handler *handler);
void ndfc_clear_tools(ndfc_plugin *plugin);
void ndfc_announce_tools(ndfc_plugin *plugin); /* tells the host of changes made after the start */

/* A command that people type in a chat. The handler reads "args", "message" and "role", and
 * answers with ndfc_reply. Returns the command's declaration, in which you may set "role",
 * "aliases" or "timeout_ms". */
ndfc_value *ndfc_command(ndfc_plugin *plugin, const char *name, const char *help,
                         ndfc_handler *handler);

/* Handles every job of ndfc_schedule_take when it is due. The handler reads "key", "data" and
 * "due", and may answer with ndfc_reply. */
ndfc_subscription *ndfc_on_timer(ndfc_plugin *plugin, ndfc_handler *handler);

/* Makes this the platform's adapter. The handler changes "status" and "message_id". To offer the
 * platform's own API too, handle "call_platform" with ndfc_on. */
void ndfc_adapter(ndfc_plugin *plugin, const char *platform, ndfc_handler *deliver);
void ndfc_accepts(ndfc_plugin *plugin, const char *kinds); /* of attachments: "image audio file" */

/* A setting of the type of its default. Returns its declaration, in which you may set "min",
 * "max", "choices", "aliases", "secret" or "by_chat". */
ndfc_value *ndfc_option_take(ndfc_plugin *plugin, const char *name, ndfc_value *fallback,
                             const char *help);
void ndfc_option_range(ndfc_value *option, double least, double greatest);
ndfc_value *ndfc_by_chat(ndfc_value *option); /* [chat.PATTERN] may set it; returns `option` */

/* Sets any other key of the manifest: "version", "description", "section", "state_version",
 * "batch", "max_in_flight", "reload", "idempotent", "pure_init" or "dry_init". "batch" starts true.
 * A frame is in flight until all its calls are answered, so raise "max_in_flight" if you defer
 * calls for long. "batch" and "max_in_flight" can also be set in the start function. */
void ndfc_manifest_take(ndfc_plugin *plugin, const char *key, ndfc_value *value);

/* Runs for `init`. Answer with ndfc_pass, or with ndfc_refuse to say why you cannot start. */
void ndfc_on_start(ndfc_plugin *plugin, ndfc_handler *start);

/* Runs when no more calls will come, if the plugin has started. Requests and timers still work, so
 * hand the host what it would otherwise lose, then call ndfc_leave. After 2 s that is done for you.
 */
void ndfc_on_leave(ndfc_plugin *plugin, void (*leave)(ndfc_plugin *plugin));
void ndfc_leave(ndfc_plugin *plugin);

/* Runs once at the end, whether or not the plugin started. Close your own libuv handles here. */
void ndfc_on_stop(ndfc_plugin *plugin, void (*stop)(ndfc_plugin *plugin));

/* Follows published events, which are dropped if you fall behind. NULL stops. */
typedef void ndfc_watcher(ndfc_plugin *plugin, const char *event, const ndfc_value *params);
void ndfc_watch(ndfc_plugin *plugin, ndfc_watcher *watcher);

/* Serves until the host lets go, frees the plugin, and returns an exit status. Started by hand,
 * it attaches to the host that is running. */
int ndfc_run(ndfc_plugin *plugin);

/* The running plugin */

void *ndfc_context(const ndfc_plugin *plugin);
const ndfc_value *ndfc_setup(const ndfc_plugin *plugin);              /* all the params of `init` */
const char *ndfc_secret(const ndfc_plugin *plugin, const char *name); /* NAME_env's value, or "" */
const char *ndfc_phrase(const ndfc_plugin *plugin, const char *key);  /* in the bot's language */
struct uv_loop_s *ndfc_loop(const ndfc_plugin *plugin); /* for your own sockets and children */
void ndfc_log(const char *format, ...) NDFC_PRINTF(1, 2);

/* The settings. While a handler runs they are those of its call's chat, and last as long as the
 * call; at other times they are the plugin's own. After ndfc_defer, use ndfc_call_config. */
const ndfc_value *ndfc_config(const ndfc_plugin *plugin);

/* Whether a setting is true, above 0 or not empty, in the plugin's own section or in some chat. */
bool ndfc_set_anywhere(const ndfc_plugin *plugin, const char *name);

/* Sets the health that `status` shows: "ok", "connecting", "down" or "unauthorized". Repeating
 * yourself is free, and the host logs each change. */
void ndfc_report(ndfc_plugin *plugin, const char *health, const char *format, ...)
    NDFC_PRINTF(3, 4);

/* The same for an adapter that can write to people in private now. `private_chats` lists a stream
 * id for each of its accounts, with {id} for the person's: "chat:42:private:{id}". */
void ndfc_report_chats_take(ndfc_plugin *plugin, ndfc_value *private_chats, const char *health,
                            const char *format, ...) NDFC_PRINTF(4, 5);

/* A timer fires once and is then gone; cancel it only before that. */
typedef struct ndfc_timer ndfc_timer;
ndfc_timer *ndfc_after(ndfc_plugin *plugin, int64_t milliseconds, void (*fire)(void *context),
                       void *context);
void ndfc_timer_cancel(ndfc_timer *timer); /* accepts NULL */

/* A call */

ndfc_plugin *ndfc_plugin_of(const ndfc_call *call);
const ndfc_value *ndfc_params(const ndfc_call *call);
const ndfc_value *ndfc_call_config(const ndfc_call *call); /* the settings that hold in its chat */
void ndfc_change_take(ndfc_call *call, const char *field, ndfc_value *value);

/* An item of any "attachments". `kind` is "image", "audio" or "file", and `name` may be NULL. */
ndfc_value *ndfc_attachment(const char *kind, const char *name, const void *data, size_t size);

/* Adds one to the call's "attachments": to what a tool has made, or to a reply. */
void ndfc_attach_take(ndfc_call *call, ndfc_value *attachment);

/* With a "state_version": what the host keeps for this conversation, and for this sender in it.
 * NULL at first. */
const ndfc_value *ndfc_state(const ndfc_call *call);
const ndfc_value *ndfc_sender_state(const ndfc_call *call);
void ndfc_keep_state_take(ndfc_call *call, ndfc_value *state);
void ndfc_keep_sender_state_take(ndfc_call *call, ndfc_value *state);

/* Each of the first four ends the call and frees it. */
ndfc_answer ndfc_pass(ndfc_call *call);    /* no change */
ndfc_answer ndfc_success(ndfc_call *call); /* the changes hold, and later handlers run */
ndfc_answer ndfc_stop(ndfc_call *call);    /* the changes hold, and nothing later runs */
ndfc_answer ndfc_refuse(ndfc_call *call, const char *format, ...) NDFC_PRINTF(2, 3);
ndfc_answer ndfc_defer(ndfc_call *call); /* one of the four follows later */

/* Changes the "reply" of a command, a timer or a notice, and ends the call as ndfc_success does. */
ndfc_answer ndfc_reply(ndfc_call *call, const char *format, ...) NDFC_PRINTF(2, 3);

/* A line for the trace, whatever the decision: the sum and the die, say. */
void ndfc_note(ndfc_call *call, const char *format, ...) NDFC_PRINTF(2, 3);

/* Asking the host */

/* Runs exactly once and never from inside ndfc_ask_take: with `error` NULL and the answer, or with
 * an error. Just before the stop function, every open request ends with "try again: the plugin is
 * stopping": that is no refusal, and the host may have carried it out. */
typedef void ndfc_asked(void *context, const ndfc_value *answer, const char *error);

/* Inside an ndfc_asked: its error's code, from ndfc/codes.h, or "" if there is none. The code is
 * also NDFC_CODE_AGAIN if the plugin is stopping, or the host is out of reach. */
const char *ndfc_error_code(const ndfc_plugin *plugin);

/* With `asked` NULL an error is logged. Requests reach the host in the order asked, and quick
 * ones made in one pass of the loop share a frame. */
void ndfc_ask_take(ndfc_plugin *plugin, const char *method, ndfc_value *params, ndfc_asked *asked,
                   void *context);

/* Asks `schedule` in this plugin's name, also from the start function. `job` has its other params:
 * "key", and "at" or "cron", without which the job is cancelled. */
void ndfc_schedule_take(ndfc_plugin *plugin, ndfc_value *job, ndfc_asked *asked, void *context);

#endif
