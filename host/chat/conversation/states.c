#include "chat/conversation/states.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "chat/conversation/conversation.h"
#include "store/conversations.h"
#include "store/redaction.h"

enum {
    BYTES_FOR_AN_ITEM = 64
};

typedef struct plugin_state {
    char *plugin;
    char *sender; /* "" for the conversation's own */
    int64_t version;
    ndfc_value *value;
    state_changes *changed_by; /* NULL if the store holds this value */
    struct plugin_state *next;
} plugin_state;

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

void state_cache_restore(state_cache *cache, const ndfc_value *early_calls)
{
    cache->calls = state_calls_unpack(early_calls);
}

void state_cache_trim(state_cache *cache, size_t most)
{
    size_t count = 0;
    const plugin_state *each = NULL;
    LL_COUNT(cache->states, each, count);
    if (count > most)
        remove_changed_by(cache, NULL);
}

static size_t bytes_of(const ndfc_value *value)
{
    size_t bytes = BYTES_FOR_AN_ITEM + ndfc_size(value);
    for (size_t i = 0; i < ndfc_count(value); i++)
        bytes += bytes_of(ndfc_at(value, i));
    return bytes;
}

size_t state_cache_bytes(const state_cache *cache)
{
    size_t bytes = 0;
    for (const plugin_state *state = cache->states; state; state = state->next)
        bytes += sizeof *state + bytes_of(state->value);
    return bytes;
}

void state_cache_clear(state_cache *cache)
{
    state_cache_trim(cache, 0);
    state_calls_clear(&cache->calls);
}

static void write_early_calls(const conversation *conversation)
{
    ndfc_value *calls = state_calls_pack(conversation->states.calls);
    store_set_early_calls(conversation->chat->store, conversation->id, calls);
    ndfc_free(calls);
}

ndfc_value *states_plugins(const conversation *conversation)
{
    ndfc_value *names = store_plugins_with_state(conversation->chat->store, conversation->id);
    for (const state_call *call = conversation->states.calls; call; call = call->next)
        if (!ndfc_holds_text(names, call->plugin))
            ndfc_push_take(names, ndfc_text(call->plugin));
    return names;
}

void states_forget(conversation *conversation, const char *plugin, const char *sender)
{
    for (plugin_state *state = conversation->states.states; state; state = state->next) {
        if ((plugin && strcmp(state->plugin, plugin) != 0) ||
            (sender && strcmp(state->sender, sender) != 0))
            continue;
        ndfc_replace_take(&state->value, NULL);
        state->changed_by = NULL;
    }
    if (state_calls_forget(conversation->states.calls, plugin, sender))
        write_early_calls(conversation);
}

/* One call */

/* Another lane is about to build on what this work has done to a plugin's state. That is stored
 * now, with a record of the calls that did it, so that doing the work again adds nothing. */
static void save_early(const state_changes *changes, const char *plugin)
{
    write_changed(changes, plugin);
    state_calls_mark_early(changes->conversation->states.calls, changes->work, plugin);
    write_early_calls(changes->conversation);
}

static void note_overlap(state_changes *changes, const seam_scope *scope, event_id event)
{
    const conversation *conversation = changes->conversation;
    const state_cache *cache = &conversation->states;
    trace *trace = changes->trace;
    if (!trace || changes->other_changes == cache->other_changes)
        return;
    changes->other_changes = cache->other_changes;
    if (!trace->overlaps)
        trace->overlaps = ndfc_list();
    ndfc_push_take(trace->overlaps,
                   NDFC_MAP({"event", ndfc_text(schema_events[event].short_name)},
                            {"nth", ndfc_int(scope->opened[event])},
                            {"seq", ndfc_int(cache->other_seq)},
                            {"time_ms", ndfc_int(clock_now_ms(conversation->chat->clock))}));
}

static const ndfc_value *give(const state_changes *changes, carried_state *carried,
                              const char *sender, int64_t version)
{
    if (!carried->stored_early) {
        const plugin_state *state =
            fetch(changes->conversation, changes->current->plugin, sender, version);
        ndfc_replace_take(&carried->given, ndfc_share(state->value));
    }
    return carried->given;
}

static void load(seam_scope *scope, event_id event, const char *plugin, int64_t version,
                 ndfc_value *frame)
{
    state_changes *changes = scope->state_context;
    state_cache *cache = &changes->conversation->states;
    for (const plugin_state *state = cache->states; state; state = state->next)
        if (state->changed_by && state->changed_by != changes && strcmp(state->plugin, plugin) == 0)
            save_early(state->changed_by, plugin);

    state_call *call =
        state_calls_begin(&cache->calls, changes->work, plugin, schema_events[event].short_name,
                          message_sender_id(scope->common));
    changes->current = call;
    if (!call->of_conversation.stored_early)
        note_overlap(changes, scope, event);
    ndfc_set(frame, "state", give(changes, &call->of_conversation, "", version));
    if (*call->sender)
        ndfc_set(frame, "sender_state", give(changes, &call->of_sender, call->sender, version));
}

static ndfc_value *without_erased(const state_changes *changes, const ndfc_value *value)
{
    ndfc_value *left = ndfc_share(value);
    for (size_t i = 0; i < ndfc_count(changes->erased); i++) {
        const ndfc_value *person = ndfc_at(changes->erased, i);
        erasure erasure = {.platform = (char *)ndfc_get_text(person, FIELD_PLATFORM),
                           .sender = (ndfc_value *)ndfc_get(person, FIELD_SENDER_ID)};
        ndfc_replace_take(&left, redaction_of_state(&erasure, left));
    }
    return left;
}

static void take(state_changes *changes, carried_state *carried, const char *sender,
                 int64_t version, const ndfc_value *value)
{
    plugin_state *state = fetch(changes->conversation, changes->current->plugin, sender, version);
    if (carried->stored_early || changes->current->is_outdated || ndfc_equal(state->value, value))
        return;
    ndfc_replace_take(&state->value, without_erased(changes, value));
    state->changed_by = changes;
    carried->changed = true;
}

static void keep(seam_scope *scope, int64_t version, const ndfc_value *reply)
{
    state_changes *changes = scope->state_context;
    state_cache *cache = &changes->conversation->states;
    state_call *call = changes->current;
    if (ndfc_has(reply, "state"))
        take(changes, &call->of_conversation, "", version, ndfc_get(reply, "state"));
    if (*call->sender && ndfc_has(reply, "sender_state"))
        take(changes, &call->of_sender, call->sender, version, ndfc_get(reply, "sender_state"));

    if (changes->work.kind == WORK_TURN ||
        !(call->of_conversation.changed || call->of_sender.changed))
        return;
    cache->other_changes++;
    if (changes->seq > cache->other_seq)
        cache->other_seq = changes->seq;
}

/* A piece of work */

void states_begin(state_changes *changes, conversation *conversation, work_id work,
                  seam_scope *scope)
{
    state_cache *cache = &conversation->states;
    *changes = (state_changes){conversation, work, .other_changes = cache->other_changes};
    scope->queue = &cache->queue;
    scope->state_context = changes;
    scope->load_state = load;
    scope->keep_state = keep;
}

void states_assume_overlap(state_changes *changes, int64_t seq)
{
    state_cache *cache = &changes->conversation->states;
    cache->other_changes++;
    cache->other_seq = seq;
}

void states_note_erasure(state_changes *changes, const erasure *erasure)
{
    if (!changes->erased)
        changes->erased = ndfc_list();
    ndfc_push_take(changes->erased, NDFC_MAP({FIELD_PLATFORM, ndfc_text(erasure->platform)},
                                             {FIELD_SENDER_ID, ndfc_share(erasure->sender)}));
}

ndfc_value *states_changed(const state_changes *changes)
{
    ndfc_value *changed = NULL;
    for (plugin_state *state = changes->conversation->states.states; state; state = state->next) {
        if (state->changed_by != changes)
            continue;
        changed = changed ? changed : ndfc_list();
        ndfc_push_take(changed, NDFC_MAP({FIELD_PLUGIN, ndfc_text(state->plugin)},
                                         {FIELD_SENDER_ID, ndfc_text(state->sender)},
                                         {FIELD_VERSION, ndfc_int(state->version)},
                                         {FIELD_VALUE, ndfc_share(state->value)}));
    }
    return changed;
}

void states_repeat(conversation *conversation, const ndfc_value *changed)
{
    state_changes changes = {conversation};
    for (size_t i = 0; i < ndfc_count(changed); i++) {
        const ndfc_value *item = ndfc_at(changed, i);
        plugin_state *state =
            fetch(conversation, ndfc_get_text(item, FIELD_PLUGIN),
                  ndfc_get_text(item, FIELD_SENDER_ID), ndfc_get_int(item, FIELD_VERSION));
        ndfc_replace_take(&state->value, ndfc_share(ndfc_get(item, FIELD_VALUE)));
        state->changed_by = &changes;
    }
    write_changed(&changes, NULL);
}

void states_save(state_changes *changes)
{
    if (!changes->conversation)
        return;
    write_changed(changes, NULL);
    states_end_work(changes->conversation, changes->work);
}

void states_end_work(conversation *conversation, work_id work)
{
    if (state_calls_end(&conversation->states.calls, work))
        write_early_calls(conversation);
}

void states_end_all(conversation *conversation)
{
    if (!conversation->states.calls)
        return;
    state_calls_clear(&conversation->states.calls);
    write_early_calls(conversation);
}

void states_drop(state_changes *changes)
{
    if (changes->conversation) {
        remove_changed_by(&changes->conversation->states, changes);
        state_calls_interrupt(&changes->conversation->states.calls, changes->work);
    }
    ndfc_free(changes->erased);
    *changes = (state_changes){0};
}
