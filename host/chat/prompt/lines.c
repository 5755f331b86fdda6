#include "chat/prompt/lines.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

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

/* The size of the line break that the text starts with, or 0. A model may take any of Unicode's
 * for one. */
static size_t break_size(const char *text)
{
    static const char *const breaks[] = {"\r\n", "\n",       "\r",     "\v",
                                         "\f",   "\xc2\x85", "\u2028", "\u2029"};
    for (size_t i = 0; i < NDFC_COUNT(breaks); i++)
        if (*text == *breaks[i] && strncmp(text, breaks[i], strlen(breaks[i])) == 0)
            return strlen(breaks[i]);
    return 0;
}

static void add_text(ndfc_buffer *out, const char *text, const char *for_line_break)
{
    for (;;) {
        size_t size = 0;
        while (text[size] && !break_size(text + size))
            size++;
        ndfc_buffer_add(out, text, size);
        if (!text[size])
            return;
        ndfc_buffer_add_text(out, for_line_break);
        text += size + break_size(text + size);
    }
}

static void add_mark(ndfc_buffer *out, const chat *chat, const char *phrase, const char *id)
{
    char *mark = chat_phrase_with(chat, phrase, "id", id);
    ndfc_buffer_add_text(out, ", ");
    add_text(out, mark, " ");
    free(mark);
}

static void add_sender(ndfc_buffer *out, const chat *chat, const ndfc_value *message)
{
    const char *name = message_sender_name(message);
    if (message_from_bot(message)) {
        /* One persona must not take another's words for its own. */
        bool ambiguous = *name && chat->config->persona_count > 1;
        char *you = chat_phrase_with(chat, ambiguous ? "you_as" : "you", "name", name);
        add_text(out, you, " ");
        free(you);
        return;
    }
    add_text(out, *name ? name : message_sender_id(message), " ");
    ndfc_buffer_add_text(out, " (#");
    add_text(out, message_id(message), " ");
    if (message_mentions_bot(message))
        add_mark(out, chat, "mentions_you", "");
    if (message_reply_to_bot(message))
        add_mark(out, chat, "replies_to_you", "");
    else if (*message_reply_to(message))
        add_mark(out, chat, "replies_to", message_reply_to(message));
    ndfc_buffer_add_text(out, ")");
}

static void add_images(ndfc_buffer *out, const chat *chat, const ndfc_value *images, int64_t first)
{
    for (size_t i = 0; i < ndfc_count(images); i++) {
        char *placeholder = line_placeholder(chat, first + (int64_t)i);
        ndfc_buffer_printf(out, " %s", placeholder);
        free(placeholder);
        const char *description = image_description(ndfc_at(images, i));
        if (!*description)
            continue;
        ndfc_buffer_add_text(out, " (");
        add_text(out, description, " ");
        ndfc_buffer_add_text(out, ")");
    }
}

char *line_of(const chat *chat, const ndfc_value *message, int64_t first_image, int64_t now_ms)
{
    struct tm now = local_time(now_ms);
    struct tm written = now;
    if (ndfc_get(message, FIELD_TIME))
        written = local_time(chat_duration_ms(message_time(message), INT64_MAX / 2));

    ndfc_buffer out = {0};
    ndfc_buffer_add_text(&out, "[");
    if (written.tm_yday != now.tm_yday || written.tm_year != now.tm_year)
        add_time(&out, "%F ", &written);
    add_time(&out, chat->config->bot.time_format, &written);
    ndfc_buffer_add_text(&out, "] ");
    add_sender(&out, chat, message);
    ndfc_buffer_add_text(&out, *message_text(message) ? ": " : ":");
    add_text(&out, message_text(message), "\n  ");
    add_images(&out, chat, message_images(message), first_image);
    return ndfc_buffer_finish(&out);
}

ndfc_value *lines_of(const chat *chat, const ndfc_value *messages, int64_t now_ms)
{
    ndfc_value *lines = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++)
        ndfc_push_take(lines, ndfc_text_take(line_of(chat, ndfc_at(messages, i), 1, now_ms)));
    return lines;
}
