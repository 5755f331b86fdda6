/* Channels whose events must wait, while all others go on. There are two reasons:
 *
 *   - The stream id is not known. A thread's holds its parent, and a private channel's its person.
 *     It is never guessed, since the conversation would then have two.
 *   - A new session has begun, so the channel's history may have messages that no event brought.
 *     Those go to the host first. */
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/dispatch.h"
#include "plugins/kit/clock.h"

enum {
    MAX_MESSAGES = 100, /* the most that Discord gives, and the most that is caught up */
    SPACING_MS = 50,    /* between channels, which leaves half of the rate to replies */
    MAX_WAIT_MS = 120 * 1000,
    CODE_UNKNOWN_CHANNEL = 10003,
};

typedef struct hold {
    discord *bot;
    discord_id guild; /* empty in private */
    discord_id channel;
    event *events;
    int64_t gaps;      /* the bookmark's count, when the history was last asked for */
    discord_id after;  /* and its id */
    bool wants_newest; /* more than a page is missing */
    int64_t give_up_at;
    kit_backoff backoff;
    UT_hash_handle hh;
} hold;

static hold *find(const discord *bot, const char *channel)
{
    hold *hold;
    HASH_FIND_STR(bot->holds, channel, hold);
    return hold;
}

static hold *hold_new(discord *bot, const char *guild, const char *channel)
{
    hold *hold = ndfc_alloc(sizeof *hold);
    *hold = (struct hold){bot, .give_up_at = kit_now(bot->plugin) + MAX_WAIT_MS};
    discord_id_read(guild, hold->guild);
    discord_id_read(channel, hold->channel);
    HASH_ADD_STR(bot->holds, channel, hold);
    return hold;
}

/* Makes up an event for the held channel, which it names as the gateway's events do. */
static event *event_in(const hold *hold, const char *type, const ndfc_value *fields)
{
    ndfc_value *data = ndfc_map();
    ndfc_set_all(data, fields);
    ndfc_set_take(data, "guild_id", ndfc_text(hold->guild));
    ndfc_set_take(data, "channel_id", ndfc_text(hold->channel));
    event *event = event_new(hold->bot, type, data);
    ndfc_free(data);
    return event;
}

static void release(hold *hold)
{
    discord *bot = hold->bot;
    event *events = hold->events;
    if (hold->gaps) {
        event *end = event_in(hold, "", NULL);
        end->gaps = hold->gaps;
        DL_APPEND(events, end);
    }
    HASH_DEL(bot->holds, hold);
    free(hold);
    intake_put_back(bot, events);
}

/* Asking */

typedef void asking(hold *hold, int64_t delay_ms);
static asking ask_place, ask_history;

static void get_take(hold *hold, char *path, int64_t delay_ms,
                     void (*answered)(void *context, const api_answer *answer))
{
    api_call_take(hold->bot, (api_call){
                                 .method = "GET",
                                 .path = path,
                                 .delay_ms = delay_ms,
                                 .timeout_ms = LOOKUP_TIMEOUT_MS,
                                 .answered = answered,
                                 .context = hold,
                             });
}

/* Asks again after a temporary failure, and returns false if the answer is final. With a refused
 * token the hold stays until a reload. */
static bool tries_again(hold *hold, const api_answer *answer, asking *ask)
{
    if (answer->status == 401) {
        gateway_refuse_token(hold->bot);
        return true;
    }
    int64_t pause_ms = kit_backoff_next(&hold->backoff) + answer->retry_after_ms;
    if (answer->is_ok || api_is_final(answer) ||
        kit_now(hold->bot->plugin) + pause_ms > hold->give_up_at)
        return false;
    ask(hold, pause_ms);
    return true;
}

static void advance(hold *hold, int64_t delay_ms)
{
    const discord *bot = hold->bot;
    const ndfc_value *bookmark = ndfc_get(bot->saved.bookmarks, hold->channel);
    if (!bot->http)
        return;
    if (!directory_knows(bot->directory, hold->guild, hold->channel)) {
        ask_place(hold, delay_ms);
    } else if (ndfc_get_int(bookmark, "gaps") > hold->gaps) {
        hold->gaps = ndfc_get_int(bookmark, "gaps");
        discord_id_read(discord_id_in(bookmark, "after"), hold->after);
        hold->wants_newest = false;
        ask_history(hold, delay_ms);
    } else {
        release(hold);
    }
}

/* The channel's place */

static bool lacks_route(const api_answer *answer)
{
    return (answer->status == 404 && answer->code != CODE_UNKNOWN_CHANNEL) ||
           answer->status == 405 || answer->status == 501;
}

/* Discord gives each message its channel's type. A server that does not, and cannot be asked, has
 * no threads to speak of. */
static bool has_no_threads(const hold *hold, const api_answer *answer)
{
    const event *first = hold->events;
    return lacks_route(answer) && first && strcmp(first->type, "MESSAGE_CREATE") == 0 &&
           !ndfc_get(first->data, "channel_type");
}

static void on_place(void *context, const api_answer *answer)
{
    hold *hold = context;
    directory *directory = hold->bot->directory;
    if (tries_again(hold, answer, ask_place))
        return;
    if (answer->is_ok)
        directory_learn_channel(directory, hold->guild, answer->result);
    else if (has_no_threads(hold, answer))
        directory_note_parent(directory, hold->guild, hold->channel, "");

    if (directory_knows(directory, hold->guild, hold->channel)) {
        advance(hold, 0);
        return;
    }
    ndfc_log("left out what happened in the channel %s, since its conversation is not known: %s",
             hold->channel, answer->is_ok ? "Discord does not say" : answer->problem.text);
    release(hold);
}

static void ask_place(hold *hold, int64_t delay_ms)
{
    get_take(hold, ndfc_format("/channels/%s", hold->channel), delay_ms, on_place);
}

/* Its history */

static uint64_t number_of(const ndfc_value *message)
{
    return discord_id_number(discord_id_in(message, "id"));
}

/* Each message goes before the first event about it or a later one. Where the gateway has brought
 * a message too, its copy is kept, since only that has the sender's nickname and roles. */
static void merge(hold *hold, const ndfc_value *newest_first)
{
    event *next = hold->events;
    for (size_t i = ndfc_count(newest_first); i-- > 0;) {
        const ndfc_value *message = ndfc_at(newest_first, i);
        uint64_t id = number_of(message);
        while (next && number_of(next->data) < id)
            next = next->next;
        bool is_held =
            next && number_of(next->data) == id && strcmp(next->type, "MESSAGE_CREATE") == 0;
        if (is_held || id <= discord_id_number(hold->after))
            continue;
        event *late = event_in(hold, "MESSAGE_CREATE", message);
        late->is_late = true;
        DL_PREPEND_ELEM(hold->events, next, late);
    }
}

static void on_history(void *context, const api_answer *answer)
{
    hold *hold = context;
    if (tries_again(hold, answer, ask_history))
        return;
    if (ndfc_count(answer->result) >= MAX_MESSAGES && !hold->wants_newest) {
        ndfc_log("of what was written in the channel %s while the bot was away, only the last %d "
                 "messages are read",
                 hold->channel, MAX_MESSAGES);
        hold->wants_newest = true;
        ask_history(hold, 0);
        return;
    }
    if (!answer->is_ok)
        ndfc_log("what was written in the channel %s while the bot was away is not read: %s",
                 hold->channel, answer->problem.text);
    merge(hold, answer->result);
    advance(hold, 0);
}

static void ask_history(hold *hold, int64_t delay_ms)
{
    char *path =
        ndfc_format("/channels/%s/messages?limit=%d%s%s", hold->channel, MAX_MESSAGES,
                    hold->wants_newest ? "" : "&after=", hold->wants_newest ? "" : hold->after);
    get_take(hold, path, delay_ms, on_history);
}

/* Beginning */

void holds_catch_up(discord *bot)
{
    const ndfc_value *bookmarks = bot->saved.bookmarks;
    int64_t delay_ms = 0;
    for (size_t i = ndfc_count(bookmarks); i-- > 0;) {
        const ndfc_value *bookmark = ndfc_at(bookmarks, i);
        const char *channel = ndfc_key_at(bookmarks, i);
        discord_chat chat;
        if (!discord_is_id(channel) ||
            !discord_chat_read(ndfc_get_text(bookmark, "stream_id"), &chat))
            continue;
        directory_note_chat(bot->directory, &chat, channel);
        if (ndfc_get_int(bookmark, "gaps") > 0 && !find(bot, channel)) {
            advance(hold_new(bot, chat.guild, channel), delay_ms);
            delay_ms += SPACING_MS;
        }
    }
}

/* A slash command has no time to wait for a history. */
bool holds_wants(const discord *bot, const event *event)
{
    const char *guild = discord_id_in(event->data, "guild_id");
    const char *channel = discord_id_in(event->data, "channel_id");
    bool is_command = *guild && strcmp(event->type, "INTERACTION_CREATE") == 0;
    if (!*channel || !(is_command || dispatch_is_about_message(event->type)))
        return false;
    return !directory_knows(bot->directory, guild, channel) || (!is_command && find(bot, channel));
}

void holds_add(discord *bot, event *event)
{
    const char *channel = discord_id_in(event->data, "channel_id");
    hold *known = find(bot, channel);
    hold *hold = known ? known : hold_new(bot, discord_id_in(event->data, "guild_id"), channel);
    DL_APPEND(hold->events, event);
    if (!known)
        advance(hold, 0);
}

void holds_free_all(discord *bot)
{
    hold *hold = bot->holds;
    HASH_CLEAR(hh, bot->holds);
    while (hold) {
        struct hold *next = hold->hh.next;
        while (hold->events)
            event_free(&hold->events, hold->events);
        free(hold);
        hold = next;
    }
}
