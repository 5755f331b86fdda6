#include "chat/timers/calendar.h"

#include "base/dice.h"
#include "chat/conversation/shared.h"
#include "proto/cron.h"
#include "store/background.h"
#include "store/timers.h"
#include "store/values.h"

enum {
    /* After a smaller step back, the times that come round again have had their firing. */
    CORRECTION_MS = 3 * 60 * MINUTE_MS,
    STORE_EVERY_MS = 15 * MINUTE_MS,
    YEAR_DAYS = 366,
    PIECE_ROWS = 100,
};

static const char stored_key[] = "host:calendar";

int64_t calendar_next_ms(const char *expression, int64_t after_ms)
{
    cron cron;
    if (!cron_parse(expression, &cron, NULL))
        return 0;
    return cron_next(&cron, after_ms / SECOND_MS) * SECOND_MS;
}

/* The zone's name would not show a change to the system's zone or to a country's rules, so this
 * mixes two years of offsets. They start on a fixed day, so the digest holds for a year. */
static int64_t digest_zone(int64_t now_ms)
{
    int64_t first_day = now_ms / DAY_MS / YEAR_DAYS * YEAR_DAYS;
    uint64_t digest = 0;
    for (int64_t day = first_day; day < first_day + YEAR_DAYS + YEAR_DAYS; day++)
        digest = dice_mix(digest, (uint64_t)cron_utc_offset(day * (DAY_MS / SECOND_MS)));
    return (int64_t)(digest >> 1 | 1);
}

static void load(calendar *calendar, store *store, int64_t now_ms)
{
    ndfc_value *stored = store_load(store, stored_key);
    calendar->zone = digest_zone(now_ms);
    calendar->stored_zone = stored ? ndfc_get_int(stored, "zone") : calendar->zone;
    calendar->stored_ms = ndfc_get_int(stored, "time");
    ndfc_free(stored);
}

static void save(calendar *calendar, store *store, int64_t zone, int64_t now_ms)
{
    ndfc_value *stored = NDFC_MAP({"zone", ndfc_int(zone)}, {"time", ndfc_int(now_ms)});
    store_save(store, stored_key, stored);
    ndfc_free(stored);
    calendar->stored_zone = zone;
    calendar->stored_ms = now_ms;
}

void calendar_doubt_zone(calendar *calendar)
{
    *calendar = (struct calendar){0};
}

/* What has fallen due still fires. A wait after a failure ends, as its date may be wrong. */
static void revise_row(store *store, const timer_row *row, int64_t now_ms)
{
    int64_t due_ms = row->due_ms;
    if (*row->cron && due_ms > now_ms)
        due_ms = calendar_next_ms(row->cron, now_ms);
    if (due_ms != row->due_ms || row->tries)
        store_set_timer_due(store, row->id, due_ms);
}

static void revise_piece(calendar *calendar, store *store, int64_t now_ms)
{
    for (int i = 0; i < PIECE_ROWS && calendar->is_revising; i++) {
        timer_row row = store_timer_after(store, calendar->revised_id);
        revise_row(store, &row, now_ms);
        calendar->revised_id = row.id;
        calendar->is_revising = row.id != 0;
        timer_row_clear(&row);
    }
    /* No zone is stored meanwhile, so a revision that is cut off begins again. */
    save(calendar, store, calendar->is_revising ? 0 : calendar->zone, now_ms);
    store_hurry(store);
}

bool calendar_revise(calendar *calendar, store *store, int64_t now_ms)
{
    if (!calendar->zone)
        load(calendar, store, now_ms);
    if (calendar->zone != calendar->stored_zone || now_ms < calendar->stored_ms - CORRECTION_MS)
        calendar->is_revising = true;
    if (calendar->is_revising && !store_pause_for_checkpoint(store, STORE_CHECKPOINTS))
        revise_piece(calendar, store, now_ms);
    else if (!calendar->is_revising && now_ms > calendar->stored_ms + STORE_EVERY_MS)
        save(calendar, store, calendar->zone, now_ms);
    return calendar->is_revising;
}
