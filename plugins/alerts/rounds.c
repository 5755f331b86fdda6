#include "plugins/alerts/rounds.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "plugins/alerts/ledger.h"
#include "plugins/alerts/wording.h"
#include "plugins/words/words.h"

enum {
    RETRY_SECONDS = 2,
    LONGEST_SLEEP_SECONDS = 60, /* while something is due later, in case the clock is set */
};

static const char saved_key[] = "alerts.ledgers";

typedef struct owner {
    alert_rounds *rounds;
    char *name; /* platform:id */
    ledger *ledger;
    char *stream;  /* NULL while they cannot be reached */
    char *problem; /* the last that was logged */
} owner;

struct alert_rounds {
    ndfc_plugin *plugin;
    owner *owners;
    size_t owner_count;
    ndfc_value *events;  /* those that the ledgers have yet to take in */
    ndfc_value *letters; /* the params of `send`; NULL until they are loaded */
    ndfc_value *saved;

    ndfc_timer *timer;
    bool is_busy;     /* a request to the host is open */
    bool has_changed; /* the troubles have changed since the round began */
    size_t lookups;   /* how many owners' chats the host has yet to name */
};

static void begin_round(void *context);

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void schedule_round(alert_rounds *self, double seconds)
{
    self->is_busy = false;
    ndfc_timer_cancel(self->timer);
    self->timer = NULL;
    if (isinf(seconds))
        return;
    double milliseconds = ceil(fmin(fmax(seconds, 0), LONGEST_SLEEP_SECONDS) * 1000);
    self->timer = ndfc_after(self->plugin, (int64_t)milliseconds, begin_round, self);
}

static bool is_temporary(const alert_rounds *self)
{
    return strcmp(ndfc_error_code(self->plugin), NDFC_CODE_AGAIN) == 0;
}

static void end_round(alert_rounds *self)
{
    double now = now_seconds();
    double next = self->has_changed ? now : INFINITY;
    for (const owner *each = self->owners; each < self->owners + self->owner_count; each++)
        next = fmin(next, ledger_next_time(each->ledger, each->stream, now));
    schedule_round(self, next - now);
}

/* Saving and sending */

static void save(alert_rounds *self);

static void on_sent(void *context, const ndfc_value *answer, const char *error)
{
    (void)answer;
    alert_rounds *self = context;
    if (error && is_temporary(self)) {
        schedule_round(self, RETRY_SECONDS);
        return;
    }
    if (error)
        ndfc_log("an alert for %s is lost: %s",
                 ndfc_get_text(ndfc_at(self->letters, 0), "stream_id"), error);
    ndfc_value *later = ndfc_list();
    for (size_t i = 1; i < ndfc_count(self->letters); i++)
        ndfc_push(later, ndfc_at(self->letters, i));
    ndfc_replace_take(&self->letters, later);
    save(self);
}

static void on_saved(void *context, const ndfc_value *answer, const char *error)
{
    (void)answer;
    alert_rounds *self = context;
    if (error) {
        ndfc_replace_take(&self->saved, NULL);
        schedule_round(self, RETRY_SECONDS);
    } else if (ndfc_count(self->letters)) {
        ndfc_ask_take(self->plugin, "send", ndfc_share(ndfc_at(self->letters, 0)), on_sent, self);
    } else {
        end_round(self);
    }
}

static void save(alert_rounds *self)
{
    ndfc_value *ledgers = ndfc_map();
    for (const owner *each = self->owners; each < self->owners + self->owner_count; each++)
        ndfc_set_take(ledgers, each->name, ledger_save(each->ledger));
    ndfc_value *state = NDFC_MAP({"ledgers", ledgers}, {"letters", ndfc_copy(self->letters)});
    bool is_saved = ndfc_equal(state, self->saved);
    ndfc_replace_take(&self->saved, state);
    if (is_saved)
        on_saved(self, NULL, NULL);
    else
        ndfc_ask_take(self->plugin, "save",
                      NDFC_MAP({"key", ndfc_text(saved_key)}, {"value", ndfc_share(state)}),
                      on_saved, self);
}

/* The news */

static void write_letter(alert_rounds *self, const owner *owner, double now)
{
    const ndfc_value *phrases = words_language(ndfc_setup(self->plugin));
    ndfc_value *news = ledger_take_news(owner->ledger, owner->stream, now);
    if (ndfc_count(news))
        ndfc_push_take(self->letters,
                       NDFC_MAP({"stream_id", ndfc_text(owner->stream)},
                                {"text", ndfc_text_take(wording_of(phrases, news))},
                                {"once", ndfc_textf("alerts %s %.6f", owner->name, now)},
                                {"verbatim", ndfc_bool(true)}, {"aside", ndfc_bool(true)}));
    ndfc_free(news);
}

static void on_found(void *context, const ndfc_value *answer, const char *error)
{
    owner *owner = context;
    alert_rounds *self = owner->rounds;
    ndfc_assign(&owner->stream, error ? NULL : ndfc_get_text(answer, "stream_id"));
    if (error && !is_temporary(self) && !(owner->problem && strcmp(owner->problem, error) == 0))
        ndfc_log("the owner %s cannot be reached: %s", owner->name, error);
    ndfc_assign(&owner->problem, error);
    if (--self->lookups)
        return;
    /* A platform may have gone down since its answer, and must not be given the news of that. */
    if (self->has_changed) {
        schedule_round(self, 0);
        return;
    }
    double now = now_seconds();
    for (size_t i = 0; i < self->owner_count; i++)
        write_letter(self, &self->owners[i], now);
    save(self);
}

static void find_chat(owner *owner)
{
    size_t size = strcspn(owner->name, ":");
    ndfc_ask_take(owner->rounds->plugin, "private_chat",
                  NDFC_MAP({"platform", ndfc_text_sized(owner->name, size)},
                           {"sender_id", ndfc_text(owner->name + size + 1)}),
                  on_found, owner);
}

static void take_in_events(alert_rounds *self)
{
    for (size_t i = 0; i < ndfc_count(self->events); i++) {
        const ndfc_value *event = ndfc_at(self->events, i);
        for (owner *each = self->owners; each < self->owners + self->owner_count; each++) {
            ledger_drop(each->ledger, ndfc_get(event, "dropped"));
            ledger_observe(each->ledger, ndfc_get(event, "troubles"), now_seconds());
        }
    }
    ndfc_replace_take(&self->events, ndfc_list());
}

static void on_loaded(void *context, const ndfc_value *saved, const char *error)
{
    alert_rounds *self = context;
    if (error) {
        schedule_round(self, RETRY_SECONDS);
        return;
    }
    const ndfc_value *letters = ndfc_get(saved, "letters");
    self->letters = ndfc_type_of(letters) == NDFC_TYPE_LIST ? ndfc_copy(letters) : ndfc_list();
    self->saved = ndfc_share(saved);
    for (owner *each = self->owners; each < self->owners + self->owner_count; each++)
        each->ledger = ledger_new(ndfc_config(self->plugin),
                                  ndfc_get(ndfc_get(saved, "ledgers"), each->name), now_seconds());
    take_in_events(self);
    schedule_round(self, 0);
}

static void begin_round(void *context)
{
    alert_rounds *self = context;
    self->timer = NULL;
    self->is_busy = true;
    self->has_changed = false;
    if (!self->letters) {
        ndfc_ask_take(self->plugin, "load", NDFC_MAP({"key", ndfc_text(saved_key)}), on_loaded,
                      self);
        return;
    }
    self->lookups = self->owner_count;
    for (size_t i = 0; i < self->owner_count; i++)
        find_chat(&self->owners[i]);
}

void rounds_observe(alert_rounds *self, const ndfc_value *params)
{
    ndfc_push(self->events, params);
    if (self->letters)
        take_in_events(self);
    self->has_changed = true;
    if (!self->is_busy)
        schedule_round(self, 0);
}

/* The owners */

/* As for commands, the letter case of the platform makes no difference. */
static void add_owner(alert_rounds *self, const char *written)
{
    char *name = ndfc_strdup(written);
    char *end = name;
    for (; *end && *end != ':'; end++)
        *end = (char)tolower((unsigned char)*end);
    bool is_new = *end == ':';
    for (size_t i = 0; i < self->owner_count; i++)
        is_new = is_new && strcmp(self->owners[i].name, name) != 0;
    if (is_new)
        self->owners[self->owner_count++] = (owner){self, name};
    else
        free(name);
}

alert_rounds *rounds_new(ndfc_plugin *plugin, const ndfc_value *owners)
{
    alert_rounds *self = ndfc_alloc(sizeof *self);
    self->plugin = plugin;
    self->events = ndfc_list();
    self->owners = ndfc_resize(NULL, ndfc_count(owners), sizeof *self->owners);
    for (size_t i = 0; i < ndfc_count(owners); i++)
        add_owner(self, ndfc_as_text(ndfc_at(owners, i)));
    return self;
}

void rounds_free(alert_rounds *self)
{
    if (!self)
        return;
    for (owner *each = self->owners; each < self->owners + self->owner_count; each++) {
        free(each->name);
        ledger_free(each->ledger);
        free(each->stream);
        free(each->problem);
    }
    free(self->owners);
    ndfc_free(self->events);
    ndfc_free(self->letters);
    ndfc_free(self->saved);
    free(self);
}
