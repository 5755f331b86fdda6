#include "chat/erasure/telling.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "base/dice.h"
#include "base/log.h"
#include "hook/seam.h"
#include "store/untold.h"
#include "store/values.h"

enum {
    LONGEST_PAUSE_MS = 60 * MINUTE_MS,
    PATIENCE_DAYS = 30, /* The row holds the person's id, so it must not stay for ever. */
};

static const char subscribers_key[] = "host:erase_subscribers";

/* Tells one plugin of one erasure after another. */
typedef struct teller {
    chat *chat;
    char *plugin;
    int64_t row; /* the one whose call is in flight, or 0 */
    seam_scope scope;
    seam seam;
    timer *pause;
    int64_t pause_ms;
    struct teller *next;
} teller;

typedef struct telling {
    void (*told)(chat *chat);
    teller *tellers;
} telling;

/* Returns the names of those that subscribe or once did, less `gone`, which may be NULL. */
static ndfc_value *update_subscribers(const chat *chat, const char *gone)
{
    ndfc_value *saved = store_load(chat->store, subscribers_key);
    ndfc_value *names = hooks_subscribers(chat->hooks, EVENT_ON_ERASE);
    for (size_t i = 0; i < ndfc_count(saved); i++)
        if (!gone || strcmp(ndfc_key_at(saved, i), gone) != 0)
            ndfc_set(names, ndfc_key_at(saved, i), ndfc_at(saved, i));
    if ((saved || ndfc_count(names)) && !ndfc_equal(names, saved))
        store_save(chat->store, subscribers_key, names);
    ndfc_free(saved);
    return names;
}

static ndfc_value *common_of(const chat *chat, const char *platform, const char *sender)
{
    ndfc_value *common = common_for_nobody(chat);
    ndfc_set_take(common, FIELD_PLATFORM, ndfc_text(platform));
    ndfc_set_take(common, FIELD_SENDER_ID, ndfc_text(sender));
    return common;
}

/* One plugin */

static void end_call(teller *teller)
{
    seam_close(&teller->seam);
    ndfc_replace_take(&teller->scope.common, NULL);
    teller->row = 0;
}

static void teller_free(teller *teller)
{
    LL_DELETE(teller->chat->telling->tellers, teller);
    clock_cancel(teller->chat->clock, &teller->pause);
    end_call(teller);
    free(teller->plugin);
    free(teller);
}

static void tell_next(void *context);

static void pause_for(teller *teller, int64_t milliseconds)
{
    teller->pause_ms = milliseconds < LONGEST_PAUSE_MS ? milliseconds : LONGEST_PAUSE_MS;
    clock_arm(teller->chat->clock, &teller->pause, teller->pause_ms, tell_next, teller);
}

static void remove_row(teller *teller, int64_t row)
{
    chat *chat = teller->chat;
    store_remove_untold(chat->store, row);
    pause_for(teller, 0);
    chat->telling->told(chat);
}

static void answered(void *context)
{
    teller *teller = context;
    if (teller->seam.failure || !hooks_room(teller->chat->hooks, teller->plugin))
        pause_for(teller, SECOND_MS + 2 * teller->pause_ms);
    else
        remove_row(teller, teller->row);
    end_call(teller);
}

static void call(teller *teller, const ndfc_value *row)
{
    chat *chat = teller->chat;
    teller->row = ndfc_get_int(row, "id");
    teller->scope = (seam_scope){
        .hooks = chat->hooks,
        .common = common_of(chat, ndfc_get_text(row, "platform"), ndfc_get_text(row, "sender")),
        .seed = dice_mix(chat->seed, (uint64_t)teller->row),
        .owner = teller->plugin,
        .is_suspect = teller->pause_ms > 0,
    };
    seam_open_take(&teller->seam, &teller->scope, EVENT_ON_ERASE, ndfc_map());
    if (!seam_offer(&teller->seam, SEAM_BELOW, answered, teller))
        answered(teller);
}

static void tell_next(void *context)
{
    teller *teller = context;
    chat *chat = teller->chat;
    teller->pause = NULL;
    ndfc_value *row = store_next_untold(chat->store, teller->plugin);
    int64_t age_ms = clock_now_ms(chat->clock) - ndfc_get_int(row, "time");
    if (!row || store_is_spoiled(chat->store)) {
        teller_free(teller);
    } else if (age_ms > (int64_t)PATIENCE_DAYS * DAY_MS) {
        log_warning("plugin %s has not answered on_erase for %d days, and is asked no more",
                    teller->plugin, PATIENCE_DAYS);
        ndfc_free(update_subscribers(chat, teller->plugin));
        remove_row(teller, ndfc_get_int(row, "id"));
    } else if (hooks_room(chat->hooks, teller->plugin)) {
        call(teller, row);
    } else {
        pause_for(teller, LONGEST_PAUSE_MS);
    }
    ndfc_free(row);
}

/* All of them */

static void wake(chat *chat, const char *plugin)
{
    teller *teller = chat->telling->tellers;
    while (teller && strcmp(teller->plugin, plugin) != 0)
        teller = teller->next;
    if (!teller) {
        teller = ndfc_alloc(sizeof *teller);
        *teller = (struct teller){chat, ndfc_strdup(plugin)};
        LL_PREPEND(chat->telling->tellers, teller);
    }
    /* One that crashes on the call joins again at once, and must not be called at once. */
    if (!teller->row && (!teller->pause || teller->pause_ms == LONGEST_PAUSE_MS))
        pause_for(teller, 0);
}

void telling_reconsider(chat *chat)
{
    if (!chat->telling)
        return;
    ndfc_free(update_subscribers(chat, NULL));
    ndfc_value *plugins = store_untold_plugins(chat->store);
    for (size_t i = 0; i < ndfc_count(plugins); i++)
        wake(chat, ndfc_as_text(ndfc_at(plugins, i)));
    ndfc_free(plugins);
}

void telling_add(chat *chat, const char *platform, const char *sender)
{
    ndfc_value *names = update_subscribers(chat, NULL);
    for (size_t i = 0; i < ndfc_count(names); i++)
        store_add_untold(chat->store, ndfc_key_at(names, i), platform, sender);
    ndfc_free(names);
    telling_reconsider(chat);

    seam_scope scope = {.hooks = chat->hooks, .common = common_of(chat, platform, sender)};
    seam seam;
    seam_open_take(&seam, &scope, EVENT_ON_ERASE, ndfc_map());
    seam_publish(&seam);
    seam_close(&seam);
    ndfc_free(scope.common);
}

bool telling_is_busy(const chat *chat)
{
    for (const teller *each = chat->telling->tellers; each; each = each->next)
        if (each->row || !each->pause_ms)
            return true;
    return false;
}

void telling_start(chat *chat, void (*told)(struct chat *chat))
{
    if (chat->telling)
        return;
    chat->telling = ndfc_alloc(sizeof *chat->telling);
    chat->telling->told = told;
    telling_reconsider(chat);
}

void telling_stop(chat *chat)
{
    while (chat->telling && chat->telling->tellers)
        teller_free(chat->telling->tellers);
    free(chat->telling);
    chat->telling = NULL;
}
