/* Plugins' state during a turn: read once, and written at the next checkpoint. */
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "chat/turn.h"
#include "store/conversations.h"

typedef struct plugin_state {
    char *plugin;
    char *sender;
    int64_t version;
    ndfc_value *value;
    bool changed;
    struct plugin_state *next;
} plugin_state;

static plugin_state *fetch(turn *turn, const char *plugin, const char *sender, int64_t version)
{
    for (plugin_state *state = turn->states; state; state = state->next)
        if (state->version == version && strcmp(state->plugin, plugin) == 0 &&
            strcmp(state->sender, sender) == 0)
            return state;
    plugin_state *state = ndfc_alloc(sizeof *state);
    *state = (plugin_state){
        .plugin = ndfc_strdup(plugin),
        .sender = ndfc_strdup(sender),
        .version = version,
        .value = store_state(turn->chat->store, turn->conversation->id, plugin, sender, version),
    };
    LL_APPEND(turn->states, state);
    return state;
}

static ndfc_value *load(seam_scope *scope, const char *plugin, const char *sender, int64_t version)
{
    return ndfc_share(fetch((turn *)scope, plugin, sender, version)->value);
}

static void keep(seam_scope *scope, const char *plugin, const char *sender, int64_t version,
                 const ndfc_value *value)
{
    plugin_state *state = fetch((turn *)scope, plugin, sender, version);
    state->changed |= !ndfc_equal(state->value, value);
    ndfc_replace_take(&state->value, ndfc_share(value));
}

void states_attach(turn *turn)
{
    turn->scope.load_state = load;
    turn->scope.keep_state = keep;
}

void states_save(turn *turn)
{
    for (plugin_state *state = turn->states; state; state = state->next) {
        if (state->changed)
            store_set_state(turn->chat->store, turn->conversation->id, state->plugin, state->sender,
                            state->version, state->value);
        state->changed = false;
    }
}

void states_forget(turn *turn, const char *plugin, const char *sender)
{
    for (plugin_state *state = turn->states; state; state = state->next) {
        if ((plugin && strcmp(state->plugin, plugin) != 0) ||
            (sender && strcmp(state->sender, sender) != 0))
            continue;
        ndfc_replace_take(&state->value, NULL);
        state->changed = false;
    }
}

void states_drop(turn *turn)
{
    while (turn->states) {
        plugin_state *state = turn->states;
        turn->states = state->next;
        ndfc_free(state->value);
        free(state->plugin);
        free(state->sender);
        free(state);
    }
}
