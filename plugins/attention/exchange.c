#include "plugins/attention/exchange.h"

enum {
    FOLLOW_SECONDS = 180,
    EXCHANGE_MESSAGES = 30, /* from other people, after which an exchange is over */
};

/* What lies between a message and an earlier one. */
typedef struct distance {
    bool is_found;
    double seconds;
    int64_t others;   /* messages from other people */
    bool turned_away; /* its sender has spoken to someone else */
} distance;

typedef bool line_test(const line *earlier, key sender);

static bool is_exchange(const line *earlier, key sender)
{
    if (earlier->is_bots)
        return line_is_to(earlier, sender);
    return line_is_from(earlier, sender) && line_is_to_bot(earlier);
}

static bool is_bots_to_room(const line *earlier, key sender)
{
    (void)sender;
    return earlier->is_bots && !earlier->names_others;
}

static distance look_back(const room *room, size_t index, line_test *test)
{
    const line *from = &room->lines[index];
    distance found = {0};
    while (index-- > 0 && !found.is_found) {
        const line *earlier = &room->lines[index];
        found.is_found = test(earlier, from->sender);
        found.seconds = from->time - earlier->time;
        if (found.is_found || earlier->is_bots)
            continue;
        if (line_is_from(earlier, from->sender))
            found.turned_away |= earlier->names_others && !line_is_to_bot(earlier);
        else
            found.others++;
    }
    return found;
}

/* Another bot answers a command at once, and addresses whomever the command named. */
static bool answers_command(const room *room, size_t index)
{
    const line *answer = &room->lines[index];
    const line *command = index ? answer - 1 : NULL;
    if (!command || !command->is_bots || !command->is_command ||
        answer->time - command->time > FOLLOW_SECONDS)
        return false;
    return !answer->to_count || line_is_to(command, answer->to[0]);
}

standing exchange_standing(const room *room, size_t index, const ndfc_value *config)
{
    const line *line = &room->lines[index];
    if (line->mentions_bot)
        return STANDING_MENTIONS_BOT;
    if (line->names_bot)
        return line->names_bot == NAMING_SURE ? STANDING_CALLS_BOT : STANDING_NAMES_BOT;
    if (answers_command(room, index))
        return STANDING_AFTER_COMMAND;

    /* While nobody else speaks, an exchange outlasts any pause and a name said in passing. */
    distance exchange = look_back(room, index, is_exchange);
    if (exchange.is_found && !exchange.others && line->names_others != NAMING_SURE)
        return STANDING_IN_EXCHANGE;
    if (line->names_others)
        return STANDING_TO_OTHER;
    bool is_recent = exchange.is_found && exchange.others <= EXCHANGE_MESSAGES &&
                     exchange.seconds <= ndfc_get_float(config, "exchange_minutes") * 60;
    if (is_recent && !exchange.turned_away)
        return STANDING_IN_EXCHANGE;
    if (line->is_command)
        return STANDING_COMMAND;

    distance remark = look_back(room, index, is_bots_to_room);
    if (remark.is_found && !remark.turned_away && remark.seconds <= FOLLOW_SECONDS &&
        remark.others < ndfc_get_int(config, "follow_messages"))
        return STANDING_AFTER_BOT;
    return is_recent ? STANDING_TURNED_AWAY : STANDING_OUTSIDE;
}

bool standing_may_be_for_bot(standing standing)
{
    return standing >= STANDING_AFTER_BOT;
}

const char *standing_explain(standing standing)
{
    static const char *const clauses[] = {
        [STANDING_OUTSIDE] = "the sender is in no exchange with the bot, and does not name it",
        [STANDING_COMMAND] = "the message is a command for another bot",
        [STANDING_TURNED_AWAY] = "the sender has turned from the bot to someone else",
        [STANDING_TO_OTHER] = "the message is addressed to someone else",
        [STANDING_AFTER_BOT] = "the message comes right after the bot spoke",
        [STANDING_AFTER_COMMAND] = "the message may answer a command that the bot gave",
        [STANDING_IN_EXCHANGE] = "the sender is in an exchange with the bot",
        [STANDING_NAMES_BOT] = "the message seems to hold the bot's name",
        [STANDING_MENTIONS_BOT] = "the message mentions the bot or replies to it",
        [STANDING_CALLS_BOT] = "the message opens by calling the bot's name",
    };
    return clauses[standing];
}
