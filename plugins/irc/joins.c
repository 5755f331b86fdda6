#include "plugins/irc/joins.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    FIRST_PAUSE_MS = 1000,
    TIMEOUTS_IN_LONGEST_PAUSE = 4,
};

typedef enum standing {
    ASKED,
    INSIDE,
    OUTSIDE,
} standing;

typedef struct join {
    irc_joins *all;
    const char *channel;
    standing standing;
    char *trouble; /* It stays while the channel is asked for again. */
    int64_t pause_ms;
    ndfc_timer *timer;
} join;

struct irc_joins {
    ndfc_plugin *plugin;
    const irc_settings *settings;
    const joins_handlers *handlers;
    void *context;
    size_t count;
    join items[];
};

static void on_time(void *context);

static void stand(join *join, standing standing, int64_t for_ms)
{
    join->standing = standing;
    ndfc_timer_cancel(join->timer);
    join->timer = ndfc_after(join->all->plugin, for_ms, on_time, join);
}

static void ask(join *join)
{
    const irc_joins *all = join->all;
    stand(join, ASKED, all->settings->timeout_ms);
    all->handlers->ask(all->context, join->channel,
                       ndfc_get_text(all->settings->channels, join->channel));
}

static int64_t longest_pause(const join *join)
{
    return TIMEOUTS_IN_LONGEST_PAUSE * join->all->settings->timeout_ms;
}

static void enter(join *join)
{
    stand(join, INSIDE, longest_pause(join));
    ndfc_assign(&join->trouble, NULL);
    join->all->handlers->on_change(join->all->context);
}

/* `detail` is the server's or the kicker's own words, or "". */
static void stay_out(join *join, int64_t least_ms, const char *why, const char *detail)
{
    int64_t pause_ms = 2 * join->pause_ms > least_ms ? 2 * join->pause_ms : least_ms;
    join->pause_ms = pause_ms < longest_pause(join) ? pause_ms : longest_pause(join);
    stand(join, OUTSIDE, join->pause_ms);
    free(join->trouble);
    join->trouble = *detail ? ndfc_format("%s (%s)", why, detail) : ndfc_strdup(why);
    join->all->handlers->on_change(join->all->context);
}

/* Only a stay that lasts resets the pause, or a channel that drops the bot at once would loop. */
static void on_time(void *context)
{
    join *join = context;
    join->timer = NULL;
    if (join->standing == INSIDE)
        join->pause_ms = 0;
    else if (join->standing == ASKED)
        stay_out(join, FIRST_PAUSE_MS, "the server did not answer the join", "");
    else
        ask(join);
}

/* Servers refuse with numerics of their own, so any answer that names the channel counts. */
static bool is_refusal(const join *join, const irc_line *line, irc_casing casing)
{
    bool is_named = false;
    for (size_t i = 1; i < line->count; i++)
        is_named |= irc_same(line->params[i], join->channel, casing);
    return is_named && irc_line_number(line) >= IRC_FIRST_ERROR;
}

static void read_for(join *join, const irc_line *line, const char *own_nick, irc_casing casing)
{
    bool is_here = irc_same(line->params[0], join->channel, casing);
    bool is_from_us = is_here && irc_same(line->nick, own_nick, casing);
    if (is_from_us && !strcasecmp(line->command, "JOIN"))
        enter(join);
    else if (is_from_us && !strcasecmp(line->command, "PART"))
        stay_out(join, FIRST_PAUSE_MS, "parted", line->params[1]);
    /* Coming straight back after a kick is rude, and gets a bot banned. */
    else if (is_here && !strcasecmp(line->command, "KICK") &&
             irc_same(line->params[1], own_nick, casing))
        stay_out(join, join->all->settings->timeout_ms, "kicked", line->params[2]);
    else if (join->standing == ASKED && is_refusal(join, line, casing))
        stay_out(join, FIRST_PAUSE_MS, line->last, line->command);
}

void joins_read(irc_joins *joins, const irc_line *line, const char *own_nick, irc_casing casing)
{
    for (size_t i = 0; joins && i < joins->count; i++)
        read_for(&joins->items[i], line, own_nick, casing);
}

char *joins_troubles(const irc_joins *joins)
{
    ndfc_buffer troubles = {0};
    for (size_t i = 0; joins && i < joins->count; i++)
        if (joins->items[i].trouble)
            ndfc_buffer_printf(&troubles, "; not in %s: %s", joins->items[i].channel,
                               joins->items[i].trouble);
    return ndfc_buffer_finish(&troubles);
}

irc_joins *joins_new(ndfc_plugin *plugin, const irc_settings *settings,
                     const joins_handlers *handlers, void *context)
{
    size_t count = ndfc_count(settings->channels);
    irc_joins *joins = ndfc_alloc(sizeof *joins + count * sizeof(join));
    *joins = (irc_joins){plugin, settings, handlers, context, count};
    for (size_t i = 0; i < count; i++) {
        joins->items[i] = (join){joins, ndfc_key_at(settings->channels, i)};
        ask(&joins->items[i]);
    }
    return joins;
}

void joins_free(irc_joins *joins)
{
    for (size_t i = 0; joins && i < joins->count; i++) {
        ndfc_timer_cancel(joins->items[i].timer);
        free(joins->items[i].trouble);
    }
    free(joins);
}
