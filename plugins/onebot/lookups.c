#include "plugins/onebot/lookups.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PATIENCE = 3,    /* Once the client has answered, this many timeouts in a row are waited out. */
    SLOW_FACTOR = 3, /* for what the client has to download */
    MAX_OPEN = 1024,
};

struct lookups {
    ndfc_plugin *plugin;
    clients *clients;
    ndfc_value *patience; /* by account and action; 1 where it is absent */
    size_t open;
};

typedef struct question {
    lookups *lookups;
    char *kind;
    char *key;
    lookups_found *found; /* NULL if nothing waits */
    void *context;
} question;

lookups *lookups_new(ndfc_plugin *plugin, clients *clients)
{
    lookups *self = ndfc_alloc(sizeof *self);
    *self = (lookups){plugin, clients, ndfc_map()};
    return self;
}

void lookups_free(lookups *self)
{
    if (!self)
        return;
    ndfc_free(self->patience);
    free(self);
}

static int64_t patience_for(const lookups *self, const char *kind)
{
    return ndfc_has(self->patience, kind) ? ndfc_get_int(self->patience, kind) : 1;
}

static void question_free(question *asked)
{
    asked->lookups->open--;
    free(asked->kind);
    free(asked->key);
    free(asked);
}

static void on_answer(void *context, const ndfc_value *answer, const char *problem)
{
    question *asked = context;
    lookups *self = asked->lookups;
    int64_t patience = patience_for(self, asked->kind);
    if (answer || (asked->found && patience > 0))
        ndfc_set_take(self->patience, asked->kind, ndfc_int(answer ? PATIENCE : patience - 1));
    if (!answer && asked->found && patience == 1)
        ndfc_log("messages go on without %s until it is answered again: %s", asked->kind, problem);
    if (asked->found)
        asked->found(asked->context, asked->key,
                     ndfc_is(answer, "status", "ok") ? ndfc_get(answer, "data") : NULL);
    question_free(asked);
}

static int64_t timeout_for(const lookups *self, const ndfc_value *action)
{
    bool is_slow =
        ndfc_is(action, "action", "get_record") || ndfc_is(action, "action", "get_forward_msg");
    return ndfc_get_int(ndfc_config(self->plugin), "lookup_timeout_ms") *
           (is_slow ? SLOW_FACTOR : 1);
}

bool lookups_ask(lookups *self, int64_t account, const char *key, const ndfc_value *action,
                 lookups_found *found, void *context)
{
    int64_t timeout_ms = timeout_for(self, action);
    if (timeout_ms == 0 || self->open == MAX_OPEN)
        return false;
    char *kind = ndfc_format("%s of account %" PRId64, ndfc_get_text(action, "action"), account);
    bool is_awaited = patience_for(self, kind) > 0;
    question *asked = ndfc_alloc(sizeof *asked);
    *asked = (question){self, kind, ndfc_strdup(key), is_awaited ? found : NULL, context};
    self->open++;
    if (clients_call_take(self->clients, account, ndfc_copy(action), timeout_ms, on_answer, asked))
        return is_awaited;
    question_free(asked);
    return false;
}
