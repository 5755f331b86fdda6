/* Every conversation: its inbox, its state machine and its outbox. conversation/run.h explains
 * how they work together.
 *
 * Nothing here blocks or touches a socket. Plugins, the model, time and the database come in
 * through chat_setup. */
#ifndef HOST_CHAT_CHAT_H
#define HOST_CHAT_CHAT_H

#include "base/clock.h"
#include "base/troubles.h"
#include "config/config.h"
#include "hook/hooks.h"
#include "llm/model.h"
#include "store/erasure.h"

typedef struct chat chat;

/* All are borrowed, and outlive the chat. */
typedef struct chat_setup {
    const config *config;
    host_clock *clock;
    store *store;
    hooks *hooks;
    model *model;
    uint64_t seed;
    troubles *troubles; /* or NULL */
    erasure_files files;
} chat_setup;

/* Messages are accepted and stored from now on; no turn begins before chat_start. */
chat *chat_new(const chat_setup *setup);

/* Takes up whatever the last host left unfinished. Call it once the plugins are up. */
void chat_start(chat *chat);

/* Starts no further turn or delivery, and calls `drained` when none with effects is in flight. */
void chat_drain(chat *chat, void (*drained)(void *context), void *context);

/* Withdraws every call to plugins and the model, and answers every open request. Unfinished turns
 * go on at the next start. From now on it takes only what adapters hand over as they leave. */
void chat_stop(chat *chat);

void chat_free(chat *chat); /* stops it first */

/* The old config may be freed when this returns. */
void chat_reconfigure(chat *chat, const config *config);

/* Runs exactly once, perhaps before chat_ask returns. `error` is NULL if there is an answer.
 * `code` is one of ndfc/codes.h, or NULL. */
typedef void chat_answered(void *context, const ndfc_value *answer, const char *error,
                           const char *code);

/* The protocol's methods that concern conversations, with params that passed schema_check. */
bool chat_has_method(const char *method);
void chat_ask(chat *chat, const char *method, const ndfc_value *params, chat_answered *answered,
              void *context);

/* The same, from a known process. `complete`, `count` and `schedule` need that, to find the run
 * that waits for the plugin that asks. */
bool chat_method_needs_pid(const char *method);
void chat_ask_from(chat *chat, int pid, const char *method, const ndfc_value *params,
                   chat_answered *answered, void *context);

/* Sends `on_trouble`, if anyone would see it. */
void chat_announce_troubles(chat *chat);

/* {active, store_error, vectors}. The rest of the `chat` part of `status` is the answer to
 * "totals". */
ndfc_value *chat_status(chat *chat);

#endif
