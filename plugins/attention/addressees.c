#include "plugins/attention/addressees.h"

#include <string.h>

#include "plugins/words/naming.h"
#include "plugins/words/words.h"
#include "proto/items.h"

/* Those who have spoken so far. */
typedef struct roster {
    const line *people[ROOM_MAX_LINES]; /* the last line of each */
    size_t count;
    ndfc_value *bot_names; /* with those of the personas that have spoken */
} roster;

static void add_person(line *line, key person)
{
    if (person && line->to_count < LINE_MAX_ADDRESSEES && !line_is_to(line, person))
        line->to[line->to_count++] = person;
}

/* `person` is 0 for somebody unknown. */
static void add_addressee(line *line, key person, naming naming)
{
    if (!naming || line_is_from(line, person))
        return;
    add_person(line, person);
    if (naming > line->names_others)
        line->names_others = naming;
}

static key key_at(const ndfc_value *map, const char *field)
{
    return key_of(ndfc_get_text(map, field));
}

static key find_quoted_sender(const room *room, const line *line, const ndfc_value *message)
{
    for (size_t i = 0; line->reply_to && i < room->count; i++)
        if (room->lines[i].id_key == line->reply_to)
            return room->lines[i].sender;
    return key_at(ndfc_get(message, "quoted"), "sender_id");
}

static void read_mentions(const room *room, line *line, const ndfc_value *message)
{
    const ndfc_value *mentions = ndfc_get(message, "mentions");
    for (size_t i = 0; i < ndfc_count(mentions); i++)
        add_addressee(line, key_at(ndfc_at(mentions, i), "id"), NAMING_SURE);
    if (!ndfc_get_bool(message, "reply_to_bot") && (line->reply_to || ndfc_get(message, "quoted")))
        add_addressee(line, find_quoted_sender(room, line, message), NAMING_SURE);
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
    return is_among_texts(word, words, NDFC_COUNT(words));
}

static void read_names(line *line, const ndfc_value *message, const roster *roster)
{
    ends ends = ends_of(ndfc_get_text(message, "text"));
    if (!line->is_bots)
        line->names_bot = find_bot(&ends, roster->bot_names, message);
    for (size_t i = 0; i < roster->count; i++)
        add_addressee(line, roster->people[i]->sender,
                      names_match_person(&ends, roster->people[i]->speaker));
    if (ends.has_at && !line_is_to_bot(line) && !is_everyone(ends.first))
        add_addressee(line, 0, NAMING_SURE);

    /* A name that is surely another person's, and only resembles the bot's, does not address the
     * bot. */
    if (line->names_others == NAMING_SURE && line->names_bot &&
        !naming_is_in(roster->bot_names, message))
        line->names_bot = NAMING_NONE;
    ends_clear(&ends);
}

/* The host notes whom a reply answers. One that was written elsewhere and names nobody is taken to
 * answer the message before it. */
static void read_answered(line *line, const ndfc_value *message, const struct line *before)
{
    const ndfc_value *extra = ndfc_get(message, "extra");
    const ndfc_value *also_to = ndfc_get(extra, "also_to");
    if (key_at(extra, "at"))
        add_addressee(line, key_at(extra, "at"), NAMING_SURE);
    if (!line->to_count)
        add_person(line, key_at(ndfc_get(extra, "to"), "sender_id"));
    for (size_t i = 0; i < ndfc_count(also_to); i++)
        add_person(line, key_of(ndfc_as_text(ndfc_at(also_to, i))));
    if (!line->to_count && before && (!before->names_others || line_is_to_bot(before)))
        add_person(line, before->sender);
}

static void read_line(const room *room, line *line, const roster *roster, const struct line *before)
{
    ndfc_value *message = line_message(line);
    line->names_bot = line->names_others = NAMING_NONE;
    line->to_count = 0;
    read_mentions(room, line, message);
    read_names(line, message, roster);
    if (line->is_bots)
        read_answered(line, message, before);
    line->is_stale = false;
    ndfc_free(message);
}

static void add_speaker(roster *roster, const line *line)
{
    if (line->is_bots) {
        if (!ndfc_holds_text(roster->bot_names, line->speaker->whole))
            words_add(roster->bot_names, line->speaker->whole);
        return;
    }
    size_t i = 0;
    while (i < roster->count && roster->people[i]->sender != line->sender)
        i++;
    roster->count += i == roster->count;
    roster->people[i] = line;
}

void addressees_find(room *room, const ndfc_value *bot_names)
{
    roster roster = {.bot_names = ndfc_copy(bot_names)};
    const line *last_heard = NULL;
    /* Whether `last_heard` was stale. The bot's lines after it depend on it. */
    bool was_stale = false;
    for (size_t i = 0; i < room->count; i++) {
        line *line = &room->lines[i];
        if (!line->is_bots)
            was_stale = line->is_stale;
        if (line->is_stale || was_stale)
            read_line(room, line, &roster, last_heard);
        if (!line->is_bots)
            last_heard = line;
        add_speaker(&roster, line);
    }
    ndfc_free(roster.bot_names);
}

static bool have_one_speaker(const line *left, const line *right)
{
    if (left->is_bots)
        return right->is_bots && strcmp(left->speaker->whole, right->speaker->whole) == 0;
    return line_is_from(right, left->sender);
}

/* Until the first line's speaker speaks again, later lines know their name only from that line, so
 * those may lose an addressee. In lines after that, only the order of the addressees can change. */
void addressees_note_leaving(room *room)
{
    const line *first = room->lines;
    bool is_only_one = true;
    for (size_t i = 1; i < room->count; i++) {
        line *line = &room->lines[i];
        bool may_name = first->is_bots || !first->sender || line_is_to(line, first->sender);
        line->is_stale |= (is_only_one && may_name) || (may_name && line->to_count > 1) ||
                          line->to_count == LINE_MAX_ADDRESSEES ||
                          (line->reply_to && line->reply_to == first->id_key);
        is_only_one = is_only_one && !have_one_speaker(first, line);
    }
}

void addressees_note_entering(room *room)
{
    key id = room->lines[room->count - 1].id_key;
    for (size_t i = 0; id && i < room->count; i++)
        room->lines[i].is_stale |= room->lines[i].reply_to == id;
}
