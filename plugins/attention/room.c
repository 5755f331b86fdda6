#include "plugins/attention/room.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/words/naming.h"
#include "plugins/words/timeline.h"
#include "plugins/words/words.h"

typedef struct person {
    const char *id;
    name name;
} person;

/* Those who have spoken so far. */
typedef struct roster {
    person people[ROOM_MAX_LINES];
    size_t count;
    ndfc_value *bot_names; /* with those of the personas that have spoken */
} roster;

bool line_is_to(const line *line, const char *id)
{
    for (size_t i = 0; i < line->to_count; i++)
        if (strcmp(line->to[i], id) == 0)
            return true;
    return false;
}

bool line_is_to_bot(const line *line)
{
    return line->mentions_bot || line->names_bot;
}

bool line_is_from(const line *line, const char *id)
{
    return !line->is_bots && strcmp(line->sender, id) == 0;
}

static void add_id(line *line, const char *id)
{
    if (*id && line->to_count < ROOM_MAX_ADDRESSEES && !line_is_to(line, id))
        line->to[line->to_count++] = id;
}

/* `id` is empty for somebody unknown. */
static void add_addressee(line *line, const char *id, naming naming)
{
    if (!naming || line_is_from(line, id))
        return;
    add_id(line, id);
    if (naming > line->names_others)
        line->names_others = naming;
}

static void read_mentions(line *line, const ndfc_value *messages)
{
    const ndfc_value *mentions = ndfc_get(line->message, "mentions");
    for (size_t i = 0; i < ndfc_count(mentions); i++)
        add_addressee(line, ndfc_get_text(ndfc_at(mentions, i), "id"), NAMING_SURE);
    if (ndfc_get_bool(line->message, "reply_to_bot"))
        return;
    const char *id = ndfc_get_text(line->message, "reply_to");
    const ndfc_value *quoted = *id ? ndfc_find(messages, "id", id) : NULL;
    quoted = quoted ? quoted : ndfc_get(line->message, "quoted");
    if (*id || quoted)
        add_addressee(line, ndfc_get_text(quoted, "sender_id"), NAMING_SURE);
}

static naming find_bot(const ends *ends, const ndfc_value *names, const ndfc_value *message)
{
    bool is_in_text = naming_is_in(names, message);
    naming best = is_in_text ? NAMING_LIKELY : NAMING_NONE;
    for (size_t i = 0; i < ndfc_count(names) && best != NAMING_SURE; i++) {
        name name = name_of(ndfc_as_text(ndfc_at(names, i)));
        naming found = names_match(ends, &name);
        if (found)
            best = is_in_text ? found : NAMING_LIKELY;
    }
    return best;
}

static bool is_everyone(const char *word)
{
    static const char *const words[] = {"all", "everyone", "here", "全体成员", "所有人"};
    for (size_t i = 0; i < NDFC_COUNT(words); i++)
        if (strcmp(word, words[i]) == 0)
            return true;
    return false;
}

static void read_names(line *line, const roster *roster)
{
    ends ends = ends_of(ndfc_get_text(line->message, "text"));
    if (!line->is_bots)
        line->names_bot = find_bot(&ends, roster->bot_names, line->message);
    for (size_t i = 0; i < roster->count; i++)
        add_addressee(line, roster->people[i].id,
                      names_match_person(&ends, &roster->people[i].name));
    if (ends.has_at && !line_is_to_bot(line) && !is_everyone(ends.first))
        add_addressee(line, "", NAMING_SURE);

    /* Where the name is only like the bot's, it is the person's whose name it is. */
    if (line->names_others == NAMING_SURE && line->names_bot &&
        !naming_is_in(roster->bot_names, line->message))
        line->names_bot = NAMING_NONE;
    ends_clear(&ends);
}

/* The host notes whom a reply answers. One that was written elsewhere and names nobody is taken to
 * answer the message before it. */
static void read_answered(line *line, const struct line *before)
{
    const ndfc_value *extra = ndfc_get(line->message, "extra");
    const ndfc_value *also_to = ndfc_get(extra, "also_to");
    if (*ndfc_get_text(extra, "at"))
        add_addressee(line, ndfc_get_text(extra, "at"), NAMING_SURE);
    if (!line->to_count)
        add_id(line, ndfc_get_text(ndfc_get(extra, "to"), "sender_id"));
    for (size_t i = 0; i < ndfc_count(also_to); i++)
        add_id(line, ndfc_as_text(ndfc_at(also_to, i)));
    if (!line->to_count && before && (!before->names_others || line_is_to_bot(before)))
        add_id(line, before->sender);
}

static void add_speaker(roster *roster, const line *line)
{
    const char *shown = ndfc_get_text(line->message, "sender_name");
    if (line->is_bots) {
        char *folded = ndfc_text_fold(shown);
        if (!ndfc_holds_text(roster->bot_names, folded))
            words_add(roster->bot_names, folded);
        free(folded);
        return;
    }
    size_t i = 0;
    while (i < roster->count && strcmp(roster->people[i].id, line->sender) != 0)
        i++;
    roster->count += i == roster->count;
    roster->people[i] = (person){line->sender, name_of(shown)};
}

static line line_of(const ndfc_value *message, const ndfc_value *gate)
{
    const ndfc_value *unreads = ndfc_get(gate, "unreads");
    const char *text = ndfc_get_text(message, "text");
    line made = {
        .message = message,
        .sender = ndfc_get_text(message, "sender_id"),
        .time = ndfc_get_float(message, "time"),
        .is_bots = ndfc_get_bool(message, "from_bot"),
        .is_command = text[0] == '!' && isalpha((unsigned char)text[1]),
        .mentions_bot =
            ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot"),
    };
    for (size_t left = 0; left < ndfc_count(unreads) && !made.is_unread; left++) {
        made.is_unread = ndfc_at(unreads, ndfc_count(unreads) - 1 - left) == message;
        made.is_fresh = made.is_unread && (int64_t)left < ndfc_get_int(gate, "fresh");
    }
    return made;
}

room room_read(const ndfc_value *gate, const ndfc_value *bot_names)
{
    room room = {.messages = timeline_of(gate)};
    size_t total = ndfc_count(room.messages);
    room.count = total < ROOM_MAX_LINES ? total : ROOM_MAX_LINES;
    room.lines = ndfc_alloc((room.count + 1) * sizeof *room.lines);
    roster *roster = ndfc_alloc(sizeof *roster);
    roster->bot_names = ndfc_copy(bot_names);
    const line *last_heard = NULL;
    for (size_t i = 0; i < room.count; i++) {
        line *line = &room.lines[i];
        *line = line_of(ndfc_at(room.messages, total - room.count + i), gate);
        read_mentions(line, room.messages);
        read_names(line, roster);
        if (line->is_bots)
            read_answered(line, last_heard);
        else
            last_heard = line;
        add_speaker(roster, line);
    }
    ndfc_free(roster->bot_names);
    free(roster);
    return room;
}

void room_clear(room *room)
{
    ndfc_free(room->messages);
    free(room->lines);
}
