#include "chat/conversation/states.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "chat/conversation/conversation.h"
#include "chat/conversation/packing.h"
#include "store/conversations.h"

typedef struct plugin_state {
    char *plugin;
    char *sender; /* "" for the conversation's own */
    int64_t version;
    ndfc_value *value;
    state_changes *changed_by; /* NULL if the store holds this value */
    struct plugin_state *next;
} plugin_state;

/* A call that carried state, with the state that it was given. */
typedef struct state_call {
    char *plugin;
    char *event;
    ndfc_value *state;
    ndfc_value *sender_state;
    bool changed;
    bool counted;       /* its change is stored, although its work is not */
    bool awaits_repeat; /* it was made before the work was interrupted, and not since */
    struct state_call *prev, *next;
} state_call;

static const packed_field call_fields[] = {
    PACKED("plugin", state_call, plugin),   PACKED("event", state_call, event),
    PACKED("state", state_call, state),     PACKED("sender_state", state_call, sender_state),
    PACKED("counted", state_call, counted), {0},
};

/* The cache */

static plugin_state *fetch(conversation *conversation, const char *plugin, const char *sender,
                           int64_t version)
{
    for (plugin_state *state = conversation->states.states; state; state = state->next)
        if (state->version == version && strcmp(state->plugin, plugin) == 0 &&
            strcmp(state->sender, sender) == 0)
            return state;
    plugin_state *state = ndfc_alloc(sizeof *state);
    *state = (plugin_state){
        .plugin = ndfc_strdup(plugin),
        .sender = ndfc_strdup(sender),
        .version = version,
        .value = store_state(conversation->chat->store, conversation->id, plugin, sender, version),
    };
    LL_APPEND(conversation->states.states, state);
    return state;
}

/* Writes the states that this work has changed: one plugin's, or with NULL all of them. */
static void write_changed(const state_changes *changes, const char *plugin)
{
    const conversation *conversation = changes->conversation;
    for (plugin_state *state = conversation->states.states; state; state = state->next) {
        if (state->changed_by != changes || (plugin && strcmp(state->plugin, plugin) != 0))
            continue;
        store_set_state(conversation->chat->store, conversation->id, state->plugin, state->sender,
                        state->version, state->value);
        state->changed_by = NULL;
    }
}

static void remove_changed_by(state_cache *cache, const state_changes *changes)
{
    for (plugin_state **link = &cache->states; *link;) {
        plugin_state *state = *link;
        if (state->changed_by != changes) {
            link = &state->next;
            continue;
        }
        *link = state->next;
        ndfc_free(state->value);
        free(state->plugin);
        free(state->sender);
        free(state);
    }
}

void state_cache_forget(state_cache *cache, const char *plugin, const char *sender)
{
    for (plugin_state *state = cache->states; state; state = state->next) {
        if ((plugin && strcmp(state->plugin, plugin) != 0) ||
            (sender && strcmp(state->sender, sender) != 0))
            continue;
        ndfc_replace_take(&state->value, NULL);
        state->changed_by = NULL;
    }
}

void state_cache_trim(state_cache *cache, size_t most)
{
    size_t count = 0;
    const plugin_state *each = NULL;
    LL_COUNT(cache->states, each, count);
    if (count > most)
        remove_changed_by(cache, NULL);
}

void state_cache_clear(state_cache *cache)
{
    state_cache_trim(cache, 0);
    ndfc_replace_take(&cache->counted, NULL);
}

/* Calls that are counted ahead of their work */

static char *key_of(work_id work)
{
    static const char *const kinds[] = {
        [WORK_TURN] = "turn",
        [WORK_MESSAGE] = "message",
        [WORK_JOB] = "job",
        [WORK_REPLY] = "reply",
    };
    return ndfc_format("%s %" PRId64, kinds[work.kind], work.number);
}

/* NULL removes the work's entry. */
static void set_counted_take(conversation *conversation, work_id work, ndfc_value *calls)
{
    ndfc_value **counted = &conversation->states.counted;
    char *key = key_of(work);
    if (!*counted)
        *counted = ndfc_map();
    if (calls)
        ndfc_set_take(*counted, key, calls);
    else
        ndfc_unset(*counted, key);
    if (!ndfc_count(*counted))
        ndfc_replace_take(counted, NULL);
    store_set_counted(conversation->chat->store, conversation->id, *counted);
    free(key);
}

/* Another lane is about to build on what this work has done to a plugin's state. That is stored
 * now, with a record of the calls that did it, so that doing the work again adds nothing. */
static void save_early(state_changes *changes, const char *plugin)
{
    write_changed(changes, plugin);
    ndfc_value *calls = ndfc_list();
    for (state_call *call = changes->calls; call; call = call->next) {
        call->counted |= call->changed && strcmp(call->plugin, plugin) == 0;
        ndfc_push_take(calls, pack(call, call_fields));
    }
    set_counted_take(changes->conversation, changes->work, calls);
}

static void restore_calls(state_changes *changes, const ndfc_value *counted)
{
    char *key = key_of(changes->work);
    const ndfc_value *calls = ndfc_get(counted, key);
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        state_call *call = ndfc_alloc(sizeof *call);
        unpack(call, call_fields, ndfc_at(calls, i));
        call->awaits_repeat = true;
        DL_APPEND(changes->calls, call);
    }
    free(key);
}

static void free_calls(state_changes *changes)
{
    while (changes->calls) {
        state_call *call = changes->calls;
        DL_DELETE(changes->calls, call);
        packed_clear(call, call_fields);
        free(call);
    }
}

/* The earlier call that this one repeats, or else a new one. */
static state_call *find_call(state_changes *changes, const char *event, const char *plugin)
{
    for (state_call *call = changes->calls; call; call = call->next) {
        if (call->awaits_repeat && strcmp(call->event, event) == 0 &&
            strcmp(call->plugin, plugin) == 0) {
            call->awaits_repeat = false;
            return call;
        }
    }
    state_call *call = ndfc_alloc(sizeof *call);
    *call = (state_call){.plugin = ndfc_strdup(plugin), .event = ndfc_strdup(event)};
    DL_APPEND(changes->calls, call);
    return call;
}

/* One call */

static void note_overlap(state_changes *changes, const seam_scope *scope, event_id event)
{
    const conversation *conversation = changes->conversation;
    const state_cache *cache = &conversation->states;
    if (changes->seq || changes->side_changes == cache->side_changes)
        return;
    changes->side_changes = cache->side_changes;
    if (!changes->overlaps)
        changes->overlaps = ndfc_list();
    ndfc_push_take(changes->overlaps,
                   NDFC_MAP({"event", ndfc_text(schema_events[event].short_name)},
                            {"nth", ndfc_int(scope->opened[event])},
                            {"seq", ndfc_int(cache->side_seq)},
                            {"time_ms", ndfc_int(clock_now_ms(conversation->chat->clock))}));
}

static void load(seam_scope *scope, event_id event, const char *plugin, int64_t version,
                 ndfc_value *frame)
{
    state_changes *changes = scope->state_context;
    conversation *conversation = changes->conversation;
    for (const plugin_state *state = conversation->states.states; state; state = state->next)
        if (state->changed_by && state->changed_by != changes && strcmp(state->plugin, plugin) == 0)
            save_early(state->changed_by, plugin);
    note_overlap(changes, scope, event);

    const char *sender = message_sender_id(scope->common);
    state_call *call = find_call(changes, schema_events[event].short_name, plugin);
    changes->current = call;
    if (!call->counted) {
        ndfc_replace_take(&call->state,
                          ndfc_share(fetch(conversation, plugin, "", version)->value));
        if (*sender)
            ndfc_replace_take(&call->sender_state,
                              ndfc_share(fetch(conversation, plugin, sender, version)->value));
    }
    ndfc_set(frame, "state", call->state);
    if (*sender)
        ndfc_set(frame, "sender_state", call->sender_state);
}

static void change(state_changes *changes, const char *sender, int64_t version,
                   const ndfc_value *value)
{
    plugin_state *state = fetch(changes->conversation, changes->current->plugin, sender, version);
    if (ndfc_equal(state->value, value))
        return;
    ndfc_replace_take(&state->value, ndfc_share(value));
    state->changed_by = changes;
    changes->current->changed = true;
}

static void keep(seam_scope *scope, int64_t version, const ndfc_value *reply)
{
    state_changes *changes = scope->state_context;
    state_cache *cache = &changes->conversation->states;
    const char *sender = message_sender_id(scope->common);
    if (changes->current->counted)
        return;
    if (ndfc_has(reply, "state"))
        change(changes, "", version, ndfc_get(reply, "state"));
    if (*sender && ndfc_has(reply, "sender_state"))
        change(changes, sender, version, ndfc_get(reply, "sender_state"));

    if (changes->current->changed && changes->work.kind != WORK_TURN) {
        cache->side_changes++;
        if (changes->seq > cache->side_seq)
            cache->side_seq = changes->seq;
    }
}

/* A piece of work */

void states_begin(state_changes *changes, conversation *conversation, work_id work,
                  seam_scope *scope)
{
    state_cache *cache = &conversation->states;
    *changes = (state_changes){conversation, work, .side_changes = cache->side_changes};
    if (cache->counted)
        restore_calls(changes, cache->counted);
    scope->queue = &cache->queue;
    scope->state_context = changes;
    scope->load_state = load;
    scope->keep_state = keep;
}

void states_abandon(conversation *conversation, work_id work)
{
    if (conversation->states.counted)
        set_counted_take(conversation, work, NULL);
}

void states_save(state_changes *changes)
{
    if (!changes->conversation)
        return;
    write_changed(changes, NULL);
    free_calls(changes);
    states_abandon(changes->conversation, changes->work);
}

void states_drop(state_changes *changes)
{
    if (changes->conversation)
        remove_changed_by(&changes->conversation->states, changes);
    free_calls(changes);
    ndfc_free(changes->overlaps);
    *changes = (state_changes){0};
}
