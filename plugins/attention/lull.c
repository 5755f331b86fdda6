#include "plugins/attention/lull.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/attention/exchange.h"
#include "plugins/words/filler.h"
#include "plugins/words/words.h"

enum {
    READ_SIZE = 2000,
    SHORTEST_QUESTION = 9,    /* in bytes: more than "really", and as much as "有人吗" */
    TALK_SECONDS = 180,       /* for this long, a person goes on with the one they spoke with */
    LONGEST_BARE_ANSWER = 16, /* in bytes: "until five", or five Chinese characters */
    SHORTEST_ECHO = 5,        /* in bytes: five letters, or two Chinese characters */
};

lull_words lull_words_of(const ndfc_value *phrases)
{
    return (lull_words){words_of_phrases(phrases, "to_room"), words_of_phrases(phrases, "asks"),
                        words_of_phrases(phrases, "asks_first"),
                        words_of_phrases(phrases, "asks_last"),
                        words_of_phrases(phrases, "reactions")};
}

void lull_words_clear(lull_words *words)
{
    ndfc_free(words->to_room);
    ndfc_free(words->asks);
    ndfc_free(words->asks_first);
    ndfc_free(words->asks_last);
    ndfc_free(words->reactions);
}

/* What was typed or else spoken, folded, without faces or an opening @name. */
static char *words_of(const ndfc_value *message)
{
    const char *text = ndfc_get_text(message, "text");
    if (!*text)
        text = ndfc_get_text(ndfc_find(ndfc_get(message, "attachments"), "kind", "audio"), "text");
    char *folded = words_fold_start(text, READ_SIZE);
    filler_blank_faces(folded);
    const char *space = *folded == '@' ? strchr(folded, ' ') : NULL;
    char *trimmed = ndfc_text_trim(space ? space : folded);
    free(folded);
    return trimmed;
}

/* A question mark with a letter right after it is part of a link, and does not count. */
static bool has_question_mark(const char *text)
{
    for (const char *at = strchr(text, '?'); at; at = strchr(at + 1, '?'))
        if (!words_is_spaced_letter(words_point_at(at + 1)))
            return true;
    return false;
}

static void cut_after_last_letter(char *text)
{
    char *end = text;
    for (char *at = text; *at;) {
        int32_t point = 0;
        at += words_point(at, &point);
        end = words_is_letter(point) ? at : end;
    }
    *end = '\0';
}

static speech read_speech(const char *said, const lull_words *words)
{
    char *text = ndfc_strdup(said);
    bool asks = has_question_mark(text);
    cut_after_last_letter(text);
    size_t size = strlen(text);
    asks = asks || words_any(words->asks, text) || words_starting(words->asks_first, text) ||
           words_ending(words->asks_last, text, text + size);
    speech found = asks ? SPEECH_QUESTION : SPEECH_STATEMENT;
    if ((asks && size < SHORTEST_QUESTION) || filler_is_all(text, words->reactions, NULL))
        found = SPEECH_REACTION;
    else if (words_any(words->to_room, text))
        found = SPEECH_ROOM_QUESTION;
    free(text);
    return found;
}

/* Works out the line's `speech` and `words` at the first call. */
static speech speech_of(line *line, const lull_words *words)
{
    if (!line->words) {
        ndfc_value *message = line_message(line);
        line->words = words_of(message);
        line->speech = read_speech(line->words, words);
        ndfc_free(message);
    }
    return line->speech;
}

/* Whether its sender has just spoken to another person, or been spoken to by one. */
static bool is_in_talk(const room *room, size_t index)
{
    const line *from = &room->lines[index];
    while (index-- > 0 && from->time - room->lines[index].time <= TALK_SECONDS) {
        const line *earlier = &room->lines[index];
        if (line_is_from(earlier, from->sender)
                ? earlier->names_others
                : !earlier->is_bots && line_is_to(earlier, from->sender))
            return true;
    }
    return false;
}

static bool asks_room(const room *room, size_t index, const lull_words *words)
{
    line *line = &room->lines[index];
    if (line->names_others || line->is_command)
        return false;
    speech speech = speech_of(line, words);
    return speech == SPEECH_ROOM_QUESTION ||
           (speech == SPEECH_QUESTION && !is_in_talk(room, index));
}

/* Whether a row of letters in `text` stands in `question` too. */
static bool echoes(const char *text, const char *question)
{
    int32_t point = 0;
    for (; *text; text += words_point(text, &point)) {
        char row[2 * SHORTEST_ECHO] = {0};
        size_t size = 0;
        while (size < SHORTEST_ECHO && words_is_letter(words_point_at(text + size)))
            size += words_point(text + size, &point);
        if (size >= SHORTEST_ECHO && strstr(question, memcpy(row, text, size)))
            return true;
    }
    return false;
}

/* A remark on another subject is a whole sentence, and takes up none of the question's words. */
static bool reads_as_answer(const line *statement, const line *question)
{
    char *text = ndfc_strdup(statement->words);
    cut_after_last_letter(text);
    bool answers = strlen(text) <= LONGEST_BARE_ANSWER || echoes(text, question->words);
    free(text);
    return answers;
}

/* An answer is addressed to the asker, or else is the next thing that anyone says to the room. */
static bool is_answered(const room *room, size_t index, const lull_words *words)
{
    const line *question = &room->lines[index];
    bool is_next = true;
    while (++index < room->count) {
        line *later = &room->lines[index];
        bool is_to_asker = line_is_to(later, question->sender);
        if (!is_to_asker && (!is_next || line_is_from(later, question->sender)))
            continue;
        speech speech = speech_of(later, words);
        if (is_to_asker && (speech != SPEECH_REACTION || later->is_bots || later->has_images))
            return true;
        if (speech == SPEECH_STATEMENT && !later->names_others && !later->is_bots &&
            !line_is_to_bot(later) && !is_in_talk(room, index) && reads_as_answer(later, question))
            return true;
        is_next = is_next && speech == SPEECH_REACTION;
    }
    return false;
}

ndfc_value *lull_open_questions(const room *room, const lull_words *words, const ndfc_value *config,
                                const ndfc_value *judged, double since)
{
    ndfc_value *ids = ndfc_list();
    for (size_t i = 0; i < room->count; i++) {
        const line *line = &room->lines[i];
        if (line->is_unread && line->time >= since && asks_room(room, i, words) &&
            !ndfc_holds_text(judged, line->id) &&
            !standing_may_be_for_bot(exchange_standing(room, i, config)) &&
            !is_answered(room, i, words))
            ndfc_push_take(ids, ndfc_text(line->id));
    }
    return ids;
}

ndfc_value *lull_overdue(const room *room, const lull_words *words, const ndfc_value *open,
                         double seconds)
{
    ndfc_value *ids = ndfc_list();
    for (size_t i = 0; i < room->count; i++) {
        line *line = &room->lines[i];
        if (room->lines[room->count - 1].time - line->time >= seconds &&
            ndfc_holds_text(open, line->id) && speech_of(line, words) == SPEECH_ROOM_QUESTION)
            ndfc_push_take(ids, ndfc_text(line->id));
    }
    return ids;
}
