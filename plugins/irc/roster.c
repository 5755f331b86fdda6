#include "plugins/irc/roster.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uthash.h>

#include "plugins/irc/modes.h"
#include "proto/prefix.h"

enum {
    MAX_CHANNELS = 1000,
    MAX_MEMBERS = 200000, /* in all of them together */
};

typedef struct member {
    char *id; /* the nickname, folded */
    char *nick;
    irc_ranks ranks;
    UT_hash_handle hh;
} member;

typedef struct channel {
    char *id;
    member *members;
    bool has_modes; /* The server has listed them, which it does after the names. */
    bool is_moderated;
    UT_hash_handle hh;
} channel;

struct irc_roster {
    irc_casing casing;
    irc_modes modes;
    channel *channels;
    size_t member_count;
};

/* The reading of one line. */
typedef struct reading {
    irc_roster *roster;
    const irc_line *line;
    const char *own_nick;
    ndfc_value *notices;
} reading;

/* Channels and their members */

static channel *find_channel(const irc_roster *roster, const char *name)
{
    char *id = irc_fold(name, roster->casing);
    channel *found;
    HASH_FIND_STR(roster->channels, id, found);
    free(id);
    return found;
}

static member *find_member(const irc_roster *roster, const channel *channel, const char *nick)
{
    char *id = irc_fold(nick, roster->casing);
    member *found = NULL;
    if (channel)
        HASH_FIND_STR(channel->members, id, found);
    free(id);
    return found;
}

static void drop_member(irc_roster *roster, channel *channel, member *member)
{
    if (!member)
        return;
    HASH_DEL(channel->members, member);
    roster->member_count--;
    free(member->id);
    free(member->nick);
    free(member);
}

static void put_member(irc_roster *roster, channel *channel, const char *nick, irc_ranks ranks)
{
    drop_member(roster, channel, find_member(roster, channel, nick));
    if (!irc_is_nick(nick) || roster->member_count == MAX_MEMBERS)
        return;
    member *added = ndfc_alloc(sizeof *added);
    *added = (member){irc_fold(nick, roster->casing), ndfc_strdup(nick), ranks};
    HASH_ADD_STR(channel->members, id, added);
    roster->member_count++;
}

static void drop_channel(irc_roster *roster, channel *channel)
{
    while (channel->members)
        drop_member(roster, channel, channel->members);
    HASH_DEL(roster->channels, channel);
    free(channel->id);
    free(channel);
}

static channel *add_channel(irc_roster *roster, const char *name)
{
    if (!irc_is_channel(name) || HASH_COUNT(roster->channels) == MAX_CHANNELS)
        return NULL;
    channel *added = ndfc_alloc(sizeof *added);
    added->id = irc_fold(name, roster->casing);
    HASH_ADD_STR(roster->channels, id, added);
    return added;
}

irc_roster *roster_new(void)
{
    irc_roster *roster = ndfc_alloc(sizeof *roster);
    *roster = (irc_roster){IRC_RFC1459, modes_usual()};
    return roster;
}

void roster_free(irc_roster *roster)
{
    while (roster && roster->channels)
        drop_channel(roster, roster->channels);
    free(roster);
}

irc_casing roster_casing(const irc_roster *roster)
{
    return roster->casing;
}

/* What the server says */

static bool is_us(const reading *reading, const char *nick)
{
    return irc_same(nick, reading->own_nick, reading->roster->casing);
}

/* `nick` and `by` may be a server's name or "", and are then left out. */
static void notify(reading *reading, const channel *channel, const char *kind, const char *nick,
                   const char *by)
{
    irc_casing casing = reading->roster->casing;
    ndfc_value *data = ndfc_map();
    ndfc_value *notice = NDFC_MAP({"stream_id", ndfc_textf("irc:%s", channel->id)},
                                  {"kind", ndfc_text(kind)}, {"data", data});
    if (irc_is_nick(nick)) {
        ndfc_set_take(notice, "sender_id", ndfc_text_take(irc_fold(nick, casing)));
        ndfc_set_take(data, "name", ndfc_text(nick));
    }
    if (irc_is_nick(by))
        ndfc_set_take(data, "by", ndfc_text_take(irc_fold(by, casing)));
    ndfc_push_take(reading->notices, notice);
}

static void notify_mute(reading *reading, const channel *channel, const char *by)
{
    const member *us = find_member(reading->roster, channel, reading->own_nick);
    bool is_muted = channel->is_moderated && us && !us->ranks;
    if (channel->has_modes)
        notify(reading, channel, is_muted ? "muted" : "unmuted", by, "");
}

static void on_features(reading *reading)
{
    static const char key[] = "CASEMAPPING=";
    for (size_t i = 1; i < reading->line->count; i++) {
        const char *feature = reading->line->params[i];
        if (has_prefix(feature, key))
            reading->roster->casing = irc_casing_named(feature + strlen(key));
        modes_learn(&reading->roster->modes, feature);
    }
}

static void on_names(reading *reading)
{
    const irc_line *line = reading->line;
    irc_roster *roster = reading->roster;
    channel *channel = line->count > 2 ? find_channel(roster, line->params[line->count - 2]) : NULL;
    char *names = ndfc_strdup(line->last);
    for (char *rest = names; channel && rest;) {
        const char *nick = strsep(&rest, " ");
        irc_ranks ranks = modes_read_symbols(&roster->modes, &nick);
        put_member(roster, channel, nick, ranks);
    }
    free(names);
}

static void on_join(reading *reading)
{
    const irc_line *line = reading->line;
    channel *channel = find_channel(reading->roster, line->params[0]);
    if (!channel && is_us(reading, line->nick))
        channel = add_channel(reading->roster, line->params[0]);
    if (!channel || !irc_is_nick(line->nick) || find_member(reading->roster, channel, line->nick))
        return;
    put_member(reading->roster, channel, line->nick, 0);
    if (!is_us(reading, line->nick))
        notify(reading, channel, "joined", line->nick, "");
}

static void leave(reading *reading, channel *channel, const char *nick, const char *by)
{
    member *member = find_member(reading->roster, channel, nick);
    if (channel && is_us(reading, nick)) {
        drop_channel(reading->roster, channel);
    } else if (member) {
        notify(reading, channel, "left", member->nick, by);
        drop_member(reading->roster, channel, member);
    }
}

static void on_part(reading *reading)
{
    const irc_line *line = reading->line;
    leave(reading, find_channel(reading->roster, line->params[0]), line->nick, "");
}

static void on_kick(reading *reading)
{
    const irc_line *line = reading->line;
    leave(reading, find_channel(reading->roster, line->params[0]), line->params[1], line->nick);
}

static void on_quit(reading *reading)
{
    channel *channel, *next;
    HASH_ITER (hh, reading->roster->channels, channel, next)
        leave(reading, channel, reading->line->nick, "");
}

static void on_nick(reading *reading)
{
    irc_roster *roster = reading->roster;
    for (channel *channel = roster->channels; channel; channel = channel->hh.next) {
        member *member = find_member(roster, channel, reading->line->nick);
        if (!member)
            continue;
        irc_ranks ranks = member->ranks;
        drop_member(roster, channel, member);
        put_member(roster, channel, reading->line->params[0], ranks);
    }
}

/* Applies `#channel +mv-o ann bob`, which starts at the parameter `first`. */
static channel *change_modes(reading *reading, size_t first)
{
    const irc_line *line = reading->line;
    const irc_roster *roster = reading->roster;
    channel *channel = find_channel(roster, line->params[first]);
    size_t next = first + 2;
    bool is_set = true;
    for (const char *mode = line->params[first + 1]; channel && *mode; mode++) {
        if (*mode == '+' || *mode == '-') {
            is_set = *mode == '+';
        } else if (*mode == 'm') {
            channel->is_moderated = is_set;
        } else if (modes_take_argument(&roster->modes, *mode, is_set) && next < line->count) {
            member *member = find_member(roster, channel, line->params[next++]);
            irc_ranks rank = modes_rank(&roster->modes, *mode);
            if (member)
                member->ranks = is_set ? member->ranks | rank : member->ranks & ~rank;
        }
    }
    return channel;
}

static void on_mode(reading *reading)
{
    const channel *channel = change_modes(reading, 0);
    if (channel)
        notify_mute(reading, channel, reading->line->nick);
}

static void on_mode_list(reading *reading)
{
    channel *channel = change_modes(reading, 1);
    if (!channel)
        return;
    channel->has_modes = true;
    notify_mute(reading, channel, "");
}

static const struct {
    const char *command;
    void (*handle)(reading *reading);
} handlers[] = {
    {"005", on_features}, {"353", on_names}, {"JOIN", on_join},
    {"PART", on_part},    {"KICK", on_kick}, {"QUIT", on_quit},
    {"NICK", on_nick},    {"MODE", on_mode}, {"324", on_mode_list},
};

ndfc_value *roster_read(irc_roster *roster, const irc_line *line, const char *own_nick)
{
    reading reading = {roster, line, own_nick, ndfc_list()};
    for (size_t i = 0; i < NDFC_COUNT(handlers); i++)
        if (strcasecmp(handlers[i].command, line->command) == 0)
            handlers[i].handle(&reading);
    return reading.notices;
}

/* Messages */

void roster_describe(const irc_roster *roster, ndfc_value *message, const char *channel_name,
                     const char *own_nick)
{
    const channel *channel = find_channel(roster, channel_name);
    const member *us = find_member(roster, channel, own_nick);
    const member *sender = find_member(roster, channel, ndfc_get_text(message, "sender_id"));
    if (sender)
        ndfc_set_take(message, "sender_role", ndfc_text(modes_role(&roster->modes, sender->ranks)));

    ndfc_value *words = irc_possible_nicks(ndfc_get_text(message, "text"));
    ndfc_value *mentions = ndfc_list();
    for (size_t i = 0; i < ndfc_count(words); i++) {
        const member *named = find_member(roster, channel, ndfc_as_text(ndfc_at(words, i)));
        if (named && named != us && named != sender && !ndfc_find(mentions, "id", named->id))
            ndfc_push_take(
                mentions, NDFC_MAP({"id", ndfc_text(named->id)}, {"name", ndfc_text(named->nick)}));
    }
    if (ndfc_count(mentions))
        ndfc_set(message, "mentions", mentions);
    ndfc_free(mentions);
    ndfc_free(words);
}
