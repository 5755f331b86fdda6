#include "chat/timers/timers.h"

#include <stdlib.h>

#include "chat/conversation/date.h"
#include "chat/timers/calendar.h"
#include "chat/timers/firing.h"
#include "hook/seam.h"

enum {
    MOST_AT_ONCE = 32, /* for one plugin */

    /* The first that are due may all wait for one conversation. So many are then searched, but only
     * once in a second. */
    MOST_SEARCHED = 2000,

    /* An alarm counts ticks, so this is how late a jump of the date or a suspension is noticed. */
    LONGEST_SLEEP_MS = 30 * SECOND_MS,
};

typedef struct timers {
    timer *alarm;
    calendar calendar;
    int64_t next_search_us;
} timers;

static void look(void *context);

static void look_in(chat *chat, int64_t delay_ms)
{
    if (chat->timers)
        clock_arm(chat->clock, &chat->timers->alarm, delay_ms, look, chat);
}

void timers_reconsider(chat *chat)
{
    look_in(chat, 0);
}

/* The end of each firing brings another look, which finds those that have to wait now. Returns
 * whether there may be more that could begin, behind the `most` that it has tried. */
static bool fire_due(chat *chat, const char *plugin, int64_t now_ms, int64_t most)
{
    int64_t room = hooks_room(chat->hooks, plugin);
    room = (room < MOST_AT_ONCE ? room : MOST_AT_ONCE) - firings_count(chat, plugin);
    ndfc_value *due = room > 0 ? store_timers_to_try(chat->store, plugin, now_ms, most) : NULL;
    for (size_t i = 0; i < ndfc_count(due) && room > 0; i++)
        room -= firing_begin(chat, ndfc_get_int(ndfc_at(due, i), "id"),
                             ndfc_get_text(ndfc_at(due, i), "stream"), timers_reconsider);
    bool has_more = room > 0 && (int64_t)ndfc_count(due) == most;
    ndfc_free(due);
    return has_more;
}

static void look(void *context)
{
    chat *chat = context;
    chat->timers->alarm = NULL;
    if (!chat->running || store_is_spoiled(chat->store))
        return;
    ndfc_value *plugin = store_timer_owner_after(chat->store, "");
    if (!plugin)
        return;
    int64_t now_ms = chat_now_ms(chat);
    bool is_revising = calendar_revise(&chat->timers->calendar, chat->store, now_ms);
    int64_t sleep_ms = is_revising ? 1 : LONGEST_SLEEP_MS;
    int64_t now_us = clock_ticks_us(chat->clock);
    bool may_search = now_us >= chat->timers->next_search_us;
    while (plugin) {
        const char *name = ndfc_as_text(plugin);
        bool has_more = fire_due(chat, name, now_ms, MOST_AT_ONCE);
        if (has_more && may_search) {
            fire_due(chat, name, now_ms, MOST_SEARCHED);
            chat->timers->next_search_us = now_us + (int64_t)SECOND_MS * 1000;
        }
        if (has_more && sleep_ms > SECOND_MS)
            sleep_ms = SECOND_MS;
        int64_t next_ms = store_next_try_ms(chat->store, name, now_ms);
        if (next_ms && next_ms - now_ms < sleep_ms)
            sleep_ms = next_ms - now_ms;
        ndfc_replace_take(&plugin, store_timer_owner_after(chat->store, name));
    }
    if (!chat->timers->alarm)
        look_in(chat, sleep_ms);
}

void timers_start(chat *chat)
{
    if (!chat->timers)
        chat->timers = ndfc_alloc(sizeof *chat->timers);
    timers_reconsider(chat);
}

void timers_stop(chat *chat)
{
    firings_cancel(chat);
    if (chat->timers)
        clock_cancel(chat->clock, &chat->timers->alarm);
    free(chat->timers);
    chat->timers = NULL;
}

void timers_reconfigure(chat *chat)
{
    if (chat->timers)
        calendar_doubt_zone(&chat->timers->calendar);
    timers_reconsider(chat);
}

/* A handler that sets its own next time must not lose its reply if the host then crashes. */
static void retire(chat *chat, const timer_row *row, int pid)
{
    if (firing_is_with(chat, row->id, pid)) {
        store_supersede_timer(chat->store, row->id);
    } else if (row->id) {
        firing_withdraw(chat, row->id);
        store_remove_timer(chat->store, row->id);
    }
}

int64_t timers_set(chat *chat, const timer_row *wanted, int pid)
{
    timer_row old = store_timer_named(chat->store, wanted->plugin, wanted->key, false);
    bool keeps_time = old.id && strcmp(old.cron, wanted->cron) == 0 &&
                      (*old.cron || old.due_ms == wanted->due_ms);
    int64_t due_ms = keeps_time ? old.due_ms : wanted->due_ms;
    if (keeps_time) {
        firing_withdraw(chat, old.id);
        store_amend_timer(chat->store, old.id, wanted);
    } else {
        retire(chat, &old, pid);
        store_add_timer(chat->store, wanted);
    }
    timer_row_clear(&old);
    timers_reconsider(chat);
    return due_ms;
}

void timers_cancel(chat *chat, const char *plugin, const char *key, int pid)
{
    const bool superseded[] = {true, false};
    for (size_t i = 0; i < NDFC_COUNT(superseded); i++) {
        timer_row row = store_timer_named(chat->store, plugin, key, superseded[i]);
        retire(chat, &row, pid);
        timer_row_clear(&row);
    }
    timers_reconsider(chat);
}
