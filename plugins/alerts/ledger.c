#include "plugins/alerts/ledger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HOUR = 60 * 60,
    BURST = 5,          /* messages that may go at once */
    LONGEST_REPEAT = 6, /* times repeat_minutes */
    UNTOLD_END_KEPT_SECONDS = 7 * 24 * HOUR,
};

/* The record of one trouble, which is known by its kind and subject. It is kept for a while after
 * an outage, so that the next one is recognised as a repeat. */
typedef struct entry {
    ndfc_value *trouble; /* as it last stood */
    double began;        /* 0 between outages */
    double ended;        /* 0 while the outage lasts */
    bool is_told;        /* the owner knows of it, and not of its end */
    bool was_due;        /* its time to be told has come, whether or not it was */
    bool has_grown;      /* its count has risen since it was told */

    int64_t told_rank; /* These three are about the last time that it was told. */
    double told_at;
    int64_t tellings;
} entry;

struct ledger {
    const ndfc_value *config;
    double started;
    double paid_until; /* the rate limit: each message moves this on by seconds_per_message */
    entry *entries;
    size_t count;
};

static entry *add_entry(ledger *ledger, entry added)
{
    ledger->entries = ndfc_resize(ledger->entries, ledger->count + 1, sizeof added);
    ledger->entries[ledger->count] = added;
    return &ledger->entries[ledger->count++];
}

ledger *ledger_new(const ndfc_value *config, const ndfc_value *saved, double now)
{
    ledger *ledger = ndfc_alloc(sizeof *ledger);
    /* The clock may have been set back since. */
    *ledger = (struct ledger){config, now, fmin(ndfc_get_float(saved, "paid_until"), now + HOUR)};
    const ndfc_value *entries = ndfc_get(saved, "entries");
    for (size_t i = 0; i < ndfc_count(entries); i++) {
        const ndfc_value *each = ndfc_at(entries, i);
        add_entry(ledger, (entry){
                              .trouble = ndfc_share(ndfc_get(each, "trouble")),
                              .began = ndfc_get_float(each, "began"),
                              .ended = ndfc_get_float(each, "ended"),
                              .is_told = ndfc_get_bool(each, "is_told"),
                              .was_due = ndfc_get_bool(each, "was_due"),
                              .has_grown = ndfc_get_bool(each, "has_grown"),
                              .told_rank = ndfc_get_int(each, "told_rank"),
                              .told_at = fmin(ndfc_get_float(each, "told_at"), now),
                              .tellings = ndfc_get_int(each, "tellings"),
                          });
    }
    return ledger;
}

ndfc_value *ledger_save(const ledger *ledger)
{
    ndfc_value *entries = ndfc_list();
    for (size_t i = 0; i < ledger->count; i++) {
        const entry *each = &ledger->entries[i];
        ndfc_push_take(
            entries,
            NDFC_MAP(
                {"trouble", ndfc_share(each->trouble)}, {"began", ndfc_float(each->began)},
                {"ended", ndfc_float(each->ended)}, {"is_told", ndfc_bool(each->is_told)},
                {"was_due", ndfc_bool(each->was_due)}, {"has_grown", ndfc_bool(each->has_grown)},
                {"told_rank", ndfc_int(each->told_rank)}, {"told_at", ndfc_float(each->told_at)},
                {"tellings", ndfc_int(each->tellings)}));
    }
    return NDFC_MAP({"paid_until", ndfc_float(ledger->paid_until)}, {"entries", entries});
}

void ledger_free(ledger *ledger)
{
    if (!ledger)
        return;
    for (size_t i = 0; i < ledger->count; i++)
        ndfc_free(ledger->entries[i].trouble);
    free(ledger->entries);
    free(ledger);
}

/* What a trouble is like */

/* A higher rank is worse. An urgent state will not end by itself soon, so it is told at once. */
static const struct severity {
    const char *state;
    int64_t rank;
    bool is_urgent;
} severities[] = {
    {"nearly", 1, true}, {"cheaper", 2, true},      {"spent", 3, true},    {"exited", 2, false},
    {"quota", 3, true},  {"unauthorized", 3, true}, {"unpriced", 1, true},
};

static struct severity severity_of(const entry *entry)
{
    for (size_t i = 0; i < NDFC_COUNT(severities); i++)
        if (ndfc_is(entry->trouble, "state", severities[i].state))
            return severities[i];
    return (struct severity){.rank = 1};
}

static int64_t count_of(const ndfc_value *trouble)
{
    return ndfc_get_int(ndfc_get(trouble, "data"), "count");
}

/* A trouble with a count, such as waiting drafts, ends because the owner has dealt with it, so its
 * end is no news to them. */
static bool has_end_to_tell(const entry *entry)
{
    return !count_of(entry->trouble) && (entry->is_told || entry->was_due);
}

static bool is_ignored(const ledger *ledger, const ndfc_value *trouble)
{
    const ndfc_value *ignored = ndfc_get(ledger->config, "ignore");
    const char *kind = ndfc_get_text(trouble, "kind");
    char *with_state = ndfc_format("%s:%s", kind, ndfc_get_text(trouble, "state"));
    bool is_listed = ndfc_holds_text(ignored, kind) || ndfc_holds_text(ignored, with_state);
    free(with_state);
    return is_listed;
}

/* When it is due */

static double grace_of(const ledger *ledger)
{
    return ndfc_get_float(ledger->config, "grace_seconds");
}

static double quiet_until(const ledger *ledger, const entry *entry)
{
    double times = fmin(exp2((double)entry->tellings - 1), LONGEST_REPEAT);
    return entry->told_at + times * ndfc_get_float(ledger->config, "repeat_minutes") * 60;
}

static double due_time(const ledger *ledger, const entry *entry)
{
    if (!entry->began)
        return INFINITY;
    if (entry->ended)
        return entry->ended + grace_of(ledger);
    struct severity severity = severity_of(entry);
    /* After a start, everything is given time to connect. */
    double earliest =
        severity.is_urgent ? 0 : fmax(entry->began, ledger->started) + grace_of(ledger);
    if (severity.rank > entry->told_rank)
        return earliest;
    return !entry->is_told || entry->has_grown ? fmax(earliest, quiet_until(ledger, entry))
                                               : INFINITY;
}

static double seconds_per_message(const ledger *ledger)
{
    return HOUR / fmax(ndfc_get_float(ledger->config, "hourly_limit"), 1);
}

static double next_allowed_time(const ledger *ledger)
{
    double burst = fmin(BURST, fmax(ndfc_get_float(ledger->config, "hourly_limit"), 1));
    return ledger->paid_until - (burst - 1) * seconds_per_message(ledger);
}

double ledger_next_time(const ledger *ledger, bool is_reachable, double now)
{
    double next = INFINITY;
    for (size_t i = 0; i < ledger->count; i++) {
        double due = due_time(ledger, &ledger->entries[i]);
        if (due > now)
            next = fmin(next, due);
        else if (is_reachable)
            next = fmin(next, next_allowed_time(ledger));
    }
    return next;
}

/* Changes */

static void close_outage(entry *entry)
{
    entry->began = entry->ended = 0;
    entry->is_told = entry->was_due = entry->has_grown = false;
}

/* Closes the outages that have ended with nothing to tell, and forgets those that are long past. */
static void drop_stale(ledger *ledger, double now)
{
    size_t kept = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        entry *each = &ledger->entries[i];
        if (each->ended && now >= each->ended + grace_of(ledger) &&
            (!has_end_to_tell(each) || now >= each->ended + UNTOLD_END_KEPT_SECONDS))
            close_outage(each);
        /* An entry is kept for twice its quiet time, so that a trouble which returns just after
         * that time still counts as a repeat. */
        double forgotten = 2 * quiet_until(ledger, each) - each->told_at;
        if (each->began || (each->tellings && now < forgotten))
            ledger->entries[kept++] = *each;
        else
            ndfc_free(each->trouble);
    }
    ledger->count = kept;
}

static size_t index_of(ledger *ledger, const ndfc_value *trouble)
{
    const char *kind = ndfc_get_text(trouble, "kind");
    const char *subject = ndfc_get_text(trouble, "subject");
    for (size_t i = 0; i < ledger->count; i++)
        if (ndfc_is(ledger->entries[i].trouble, "subject", subject) &&
            ndfc_is(ledger->entries[i].trouble, "kind", kind))
            return i;
    add_entry(ledger, (entry){0});
    return ledger->count - 1;
}

static void note_standing(entry *entry, const ndfc_value *trouble, double now)
{
    if (!entry->began)
        entry->began = fmax(fmin(ndfc_get_float(trouble, "since"), now), 1);
    entry->has_grown |= count_of(trouble) > (entry->ended ? 0 : count_of(entry->trouble));
    entry->ended = 0;
    ndfc_replace_take(&entry->trouble, ndfc_share(trouble));
}

void ledger_observe(ledger *ledger, const ndfc_value *troubles, double now)
{
    drop_stale(ledger, now);
    bool *is_listed = ndfc_alloc((ledger->count + ndfc_count(troubles) + 1) * sizeof *is_listed);
    for (size_t i = 0; i < ndfc_count(troubles); i++) {
        if (is_ignored(ledger, ndfc_at(troubles, i)))
            continue;
        size_t index = index_of(ledger, ndfc_at(troubles, i));
        note_standing(&ledger->entries[index], ndfc_at(troubles, i), now);
        is_listed[index] = true;
    }
    for (size_t i = 0; i < ledger->count; i++) {
        entry *each = &ledger->entries[i];
        if (is_listed[i] || !each->began || each->ended)
            continue;
        each->ended = now;
        /* It has not ended if the operator has only asked to hear no more of it. */
        if (is_ignored(ledger, each->trouble))
            close_outage(each);
    }
    free(is_listed);
}

void ledger_drop(ledger *ledger, const ndfc_value *troubles)
{
    for (size_t i = 0; i < ndfc_count(troubles); i++) {
        size_t index = index_of(ledger, ndfc_at(troubles, i));
        close_outage(&ledger->entries[index]);
    }
}

static ndfc_value *tell(entry *entry, double now)
{
    const char *ending = entry->is_told ? "over" : "missed";
    ndfc_value *item =
        NDFC_MAP({"news", ndfc_text(entry->ended ? ending : "stands")},
                 {"trouble", ndfc_share(entry->trouble)}, {"began", ndfc_float(entry->began)},
                 {"ended", ndfc_float(entry->ended)});
    if (!entry->ended || !entry->is_told) {
        int64_t rank = severity_of(entry).rank;
        entry->told_rank = rank > entry->told_rank ? rank : entry->told_rank;
        entry->told_at = now;
        entry->tellings++;
    }
    entry->is_told = true;
    entry->has_grown = false;
    if (entry->ended)
        close_outage(entry);
    return item;
}

ndfc_value *ledger_take_news(ledger *ledger, bool is_reachable, double now)
{
    drop_stale(ledger, now);
    ndfc_value *news = ndfc_list();
    bool may_tell = is_reachable && now >= next_allowed_time(ledger);
    for (size_t i = 0; i < ledger->count; i++) {
        entry *each = &ledger->entries[i];
        if (now < due_time(ledger, each))
            continue;
        each->was_due = true;
        if (may_tell)
            ndfc_push_take(news, tell(each, now));
    }
    if (ndfc_count(news))
        ledger->paid_until = fmax(ledger->paid_until, now) + seconds_per_message(ledger);
    return news;
}
