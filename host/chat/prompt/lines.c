#include "chat/prompt/lines.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/characters.h"
#include "chat/conversation/people.h"
#include "chat/prompt/escape.h"

static struct tm local_time(int64_t time_ms)
{
    time_t seconds = time_ms / SECOND_MS;
    struct tm local = {0};
    localtime_r(&seconds, &local);
    return local;
}

static void add_time(ndfc_buffer *out, const char *format, const struct tm *time)
{
    char text[128];
    ndfc_buffer_add(out, text, strftime(text, sizeof text, format, time));
}

char *line_time(const char *format, int64_t time_ms)
{
    ndfc_buffer out = {0};
    struct tm time = local_time(time_ms);
    add_time(&out, format, &time);
    return ndfc_buffer_finish(&out);
}

char *line_placeholder(const chat *chat, int64_t image_number)
{
    ndfc_value *values = NDFC_MAP({"idx", ndfc_int(image_number)});
    char *placeholder = ndfc_render(chat->config->chatter.image_placeholder_template, values);
    ndfc_free(values);
    return placeholder;
}

enum {
    NAME_CHARS = 200,   /* of an attachment */
    MAX_AT_SIGNS = 512, /* in one text, at which a mention is looked for */
};

/* How many characters a line shows of a quote, and of its attachments' texts together. */
typedef struct room {
    int64_t quote;
    int64_t attachments;
} room;

static const room unread_room = {600, 8000};
static const room history_room = {100, 1000};

typedef struct line {
    const conversation *conversation;
    room room;
    int64_t next_image;
    ndfc_buffer out;
} line;

static void add(line *line, const char *text)
{
    ndfc_buffer_add_text(&line->out, text);
}

static void add_cut(line *line, const char *text, int64_t characters, line_place place)
{
    size_t size = size_of_characters(text, characters);
    escape_add(&line->out, text, size, place);
    if (text[size])
        add(line, "…");
}

static void add_whole(line *line, const char *text, line_place place)
{
    escape_add(&line->out, text, strlen(text), place);
}

/* People */

static void add_name(line *line, const char *id, const char *name)
{
    add_whole(line, *name ? name : id, people_have_labels(line->conversation) ? IN_NAME : IN_HEAD);
}

/* In a head, the label is joined to the name. Any form that stands apart distracts a small model
 * from what was asked. */
static void add_person(line *line, const char *id, const char *name)
{
    int64_t number = people_number(line->conversation, id, name);
    add_name(line, id, name);
    if (number)
        ndfc_buffer_printf(&line->out, "@%" PRId64, number);
}

/* Among the words it needs brackets, since anyone may write `pkg@2` there. */
static void add_person_in_words(line *line, const char *id, const char *name)
{
    int64_t number = people_number(line->conversation, id, name);
    if (number)
        ndfc_buffer_printf(&line->out, "[@%" PRId64 "] ", number);
    else
        add(line, "@");
    add_name(line, id, name);
}

/* The size of this name or id if the text starts with it as a whole word, or 0. */
static size_t word_size(const char *text, const char *word)
{
    size_t size = *text == *word ? strlen(word) : 0;
    bool starts = size && strncmp(text, word, size) == 0;
    return starts && !isalnum((unsigned char)text[size]) && text[size] != '_' ? size : 0;
}

/* Finds whom the words after an @ mean, and returns their size or 0. The longest fit wins, and
 * among people of one name the first who has not been shown. */
static size_t find_mention(const char *text, const ndfc_value *mentions, const bool *is_shown,
                           size_t *index)
{
    size_t longest = 0;
    for (size_t i = 0; i < ndfc_count(mentions); i++) {
        size_t by_id = word_size(text, mention_id(ndfc_at(mentions, i)));
        size_t by_name = word_size(text, mention_name(ndfc_at(mentions, i)));
        size_t size = by_id > by_name ? by_id : by_name;
        if (size > longest || (size && size == longest && is_shown[*index])) {
            longest = size;
            *index = i;
        }
    }
    return longest;
}

/* `@33003` or `@Bo` becomes `[@2] Bo`, if the message really mentions that person. */
static void add_words(line *line, const ndfc_value *message, bool *is_shown)
{
    const ndfc_value *mentions = message_mentions(message);
    const char *text = message_text(message);
    size_t left = MAX_AT_SIGNS;
    for (const char *at = strchr(text, '@'); at && left--; at = strchr(at, '@')) {
        size_t index = 0;
        size_t size = find_mention(++at, mentions, is_shown, &index);
        if (!size)
            continue;
        const ndfc_value *mention = ndfc_at(mentions, index);
        escape_add(&line->out, text, (size_t)(at - 1 - text), IN_WORDS);
        add_person_in_words(line, mention_id(mention), mention_name(mention));
        is_shown[index] = true;
        text = at += size;
    }
    add_whole(line, text, IN_WORDS);
}

/* Pictures and attachments */

static void add_remark(line *line, const char *text, int64_t characters, line_place place)
{
    if (!*text)
        return;
    add(line, " (");
    add_cut(line, text, characters, place);
    add(line, ")");
}

static void add_images(line *line, const ndfc_value *images, int64_t characters, line_place place)
{
    for (size_t i = 0; i < ndfc_count(images); i++) {
        char *placeholder = line_placeholder(line->conversation->chat, line->next_image++);
        add(line, " ");
        add(line, placeholder);
        add_remark(line, image_description(ndfc_at(images, i)), characters, place);
        free(placeholder);
    }
}

static void add_attachments(line *line, const ndfc_value *attachments, int64_t characters,
                            line_place place)
{
    int64_t texts = 0;
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        texts += *attachment_text(ndfc_at(attachments, i)) != '\0';
    for (size_t i = 0; i < ndfc_count(attachments); i++) {
        const ndfc_value *attachment = ndfc_at(attachments, i);
        char *phrase = ndfc_format("attachment_%s", ndfc_get_text(attachment, FIELD_KIND));
        add(line, " [");
        add(line, chat_phrase(line->conversation->chat, phrase));
        add(line, *attachment_name(attachment) ? " " : "");
        add_cut(line, attachment_name(attachment), NAME_CHARS, IN_QUOTE);
        add(line, "]");
        add_remark(line, attachment_text(attachment), characters / (texts ? texts : 1), place);
        free(phrase);
    }
}

/* The head */

static void add_mark(line *line, const char *phrase, const char *id)
{
    char *mark = chat_phrase_with(line->conversation->chat, phrase, "id", id);
    add(line, ", ");
    add_whole(line, mark, IN_HEAD);
    free(mark);
}

/* Names in the head those who are mentioned but do not appear in the text. */
static void add_mentioned(line *line, const ndfc_value *mentions, const bool *is_shown)
{
    for (size_t i = 0; i < ndfc_count(mentions); i++) {
        if (is_shown[i])
            continue;
        add_mark(line, "mentions", "");
        add(line, " ");
        add_person(line, mention_id(ndfc_at(mentions, i)), mention_name(ndfc_at(mentions, i)));
    }
}

static void add_quote(line *line, const ndfc_value *quote, bool is_bots)
{
    add_mark(line, "quoting", "");
    if (!is_bots && (*quote_sender_id(quote) || *quote_sender_name(quote))) {
        add(line, " ");
        add_person(line, quote_sender_id(quote), quote_sender_name(quote));
    }
    struct line words = {line->conversation, .next_image = line->next_image};
    add_cut(&words, quote_text(quote), line->room.quote, IN_QUOTE);
    add_images(&words, quote_images(quote), line->room.quote, IN_QUOTE);
    add_attachments(&words, quote_attachments(quote), line->room.quote, IN_QUOTE);
    char *text = ndfc_buffer_finish(&words.out);
    ndfc_buffer_printf(&line->out, " \"%s\"", text + strspn(text, " "));
    line->next_image = words.next_image;
    free(text);
}

static void add_you(line *line, const char *name)
{
    /* One persona must not take another's words for its own. */
    bool ambiguous = *name && line->conversation->chat->config->persona_count > 1;
    char *you =
        chat_phrase_with(line->conversation->chat, ambiguous ? "you_as" : "you", "name", name);
    add_whole(line, you, IN_HEAD);
    free(you);
}

static void add_sender(line *line, const ndfc_value *message, const bool *is_shown)
{
    add_person(line, message_sender_id(message), message_sender_name(message));
    add(line, " (#");
    add_whole(line, message_id(message), IN_HEAD);
    if (ndfc_is(message, FIELD_SENDER_ROLE, "owner"))
        add_mark(line, "role_owner", "");
    if (ndfc_is(message, FIELD_SENDER_ROLE, "admin"))
        add_mark(line, "role_admin", "");
    if (message_mentions_bot(message))
        add_mark(line, "mentions_you", "");
    add_mentioned(line, message_mentions(message), is_shown);
    if (message_reply_to_bot(message))
        add_mark(line, "replies_to_you", "");
    else if (*message_reply_to(message))
        add_mark(line, "replies_to", message_reply_to(message));
    if (message_quoted(message))
        add_quote(line, message_quoted(message), message_reply_to_bot(message));
    add(line, ")");
}

static void add_time_written(line *line, const ndfc_value *message, int64_t now_ms)
{
    struct tm now = local_time(now_ms);
    struct tm written = now;
    if (ndfc_get(message, FIELD_TIME))
        written = local_time(chat_duration_ms(message_time(message), INT64_MAX / 2));
    add(line, "[");
    if (written.tm_yday != now.tm_yday || written.tm_year != now.tm_year)
        add_time(&line->out, "%F ", &written);
    add_time(&line->out, line->conversation->chat->config->bot.time_format, &written);
    add(line, "] ");
}

/* The words come first, since the head names those whom they do not show. */
static char *write_line(line *line, const ndfc_value *message, int64_t now_ms)
{
    bool *is_shown = ndfc_alloc((ndfc_count(message_mentions(message)) + 1) * sizeof *is_shown);
    add_words(line, message, is_shown);
    char *words = ndfc_buffer_finish(&line->out);
    add_time_written(line, message, now_ms);
    if (message_from_bot(message))
        add_you(line, message_sender_name(message));
    else
        add_sender(line, message, is_shown);
    add(line, *words ? ": " : ":");
    add(line, words);
    free(words);
    free(is_shown);
    add_images(line, message_images(message), INT64_MAX, IN_REMARK);
    add_attachments(line, message_attachments(message), line->room.attachments, IN_WORDS);
    return ndfc_buffer_finish(&line->out);
}

char *line_of(const conversation *conversation, const ndfc_value *message, int64_t first_image,
              int64_t now_ms)
{
    return write_line(&(line){conversation, unread_room, first_image}, message, now_ms);
}

ndfc_value *lines_of(const conversation *conversation, const ndfc_value *messages, int64_t now_ms)
{
    ndfc_value *lines = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        line line = {conversation, history_room, 1};
        ndfc_push_take(lines, ndfc_text_take(write_line(&line, ndfc_at(messages, i), now_ms)));
    }
    return lines;
}
