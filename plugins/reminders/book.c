#include "plugins/reminders/book.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <sha2.h>

#include "plugins/reminders/when.h"
#include "plugins/words/words.h"
#include "proto/prefix.h"

enum {
    LATE_SECONDS = 120,
    DIGEST_SIZE = 16, /* in hexadecimal digits */
};

static const char *sender_of(const book *book)
{
    return ndfc_get_text(book->asker.message, "sender_id");
}

static const ndfc_value *data_of(const ndfc_value *job)
{
    return ndfc_get(job, "data");
}

static bool is_here(const book *book, const ndfc_value *job)
{
    return ndfc_is(job, "stream_id", ndfc_get_text(book->params, "stream_id"));
}

static bool is_on_platform(const book *book, const ndfc_value *job)
{
    const char *stream = ndfc_get_text(job, "stream_id");
    return strncmp(stream, ndfc_get_text(book->params, "stream_id"), strcspn(stream, ":") + 1) == 0;
}

/* Wording */

/* Every phrase may name the person, the time now, the prefix and each setting. */
static char *say_take(const book *book, const char *key, ndfc_value *more)
{
    const char *name = ndfc_get_text(book->asker.message, "sender_name");
    ndfc_value *values =
        NDFC_MAP({"name", ndfc_text(*name ? name : sender_of(book))},
                 {"now", when_show(book->language, ndfc_get_float(book->params, "now"))},
                 {"prefix", ndfc_text(book->prefix)});
    ndfc_set_all(values, book->config);
    ndfc_set_all(values, more);
    ndfc_free(more);
    return words_say_take(book->language, key, values);
}

static ruling decline(const book *book, const char *key)
{
    return (ruling){say_take(book, key, NULL)};
}

static char *line_of(const book *book, const ndfc_value *job)
{
    return say_take(book, *ndfc_get_text(job, "cron") ? "line_recurring" : "line",
                    NDFC_MAP({"number", ndfc_share(ndfc_get(data_of(job), "number"))},
                             {"time", when_show(book->language, ndfc_get_float(job, "due"))},
                             {"cron", ndfc_share(ndfc_get(job, "cron"))},
                             {"text", ndfc_share(ndfc_get(data_of(job), "text"))}));
}

static char *say_of(const book *book, const char *key, const ndfc_value *job)
{
    return say_take(book, key, NDFC_MAP({"line", ndfc_text_take(line_of(book, job))}));
}

char *book_remind(const ndfc_value *language, const ndfc_value *params)
{
    double due = ndfc_get_float(params, "due");
    return words_say_take(language,
                          ndfc_get_float(params, "now") > due + LATE_SECONDS ? "late" : "reminder",
                          NDFC_MAP({"text", ndfc_text(ndfc_get_text(data_of(params), "text"))},
                                   {"time", when_show(language, due)}));
}

/* Setting */

/* Line breaks are removed, so that the text cannot pass for a further reminder or message. */
static char *on_one_line(const char *text)
{
    ndfc_buffer line = {0};
    bool is_after_space = false;
    int32_t point = 0;
    for (size_t size = 0; *text; text += size) {
        size = words_point(text, &point);
        bool is_space = point < ' ' || words_is_space(point);
        if (!is_space && is_after_space && line.size)
            ndfc_buffer_add_text(&line, " ");
        if (!is_space)
            ndfc_buffer_add(&line, text, size);
        is_after_space = is_space;
    }
    return ndfc_buffer_finish(&line);
}

/* Whether the job is this very reminder, set already. A turn that is tried again has a later `now`
 * and so a later due time. A delay is therefore compared by its length and by the message that
 * asked for it. */
static bool is_repeated(const book *book, const ndfc_value *job, const char *text, const when *when)
{
    const ndfc_value *data = data_of(job);
    if (!is_here(book, job) || strcmp(ndfc_get_text(job, "cron"), when->cron) != 0 ||
        !words_are_same(ndfc_get_text(data, "text"), text))
        return false;
    if (when->minutes != 0)
        return ndfc_get_float(data, "minutes") == when->minutes &&
               ndfc_is(data, "message_id", ndfc_get_text(book->asker.message, "id"));
    return *when->cron || ndfc_get_float(job, "due") == when->due;
}

/* Keys reach the log, and ids may be long, so a digest stands for the chat and the person. */
static ndfc_value *key_for(const book *book, int64_t number)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    char *whose = ndfc_format("%s\n%s", ndfc_get_text(book->params, "stream_id"), sender_of(book));
    SHA256Data((const uint8_t *)whose, strlen(whose), digest);
    free(whose);
    return ndfc_textf("%.*s-%" PRId64, DIGEST_SIZE, digest, number);
}

static ruling add(const book *book, const char *text, const when *when, int64_t number)
{
    ndfc_value *data = NDFC_MAP({"number", ndfc_int(number)}, {"text", ndfc_text(text)},
                                {"message_id", ndfc_share(ndfc_get(book->asker.message, "id"))},
                                {"minutes", ndfc_float(when->minutes)});
    ndfc_value *job = NDFC_MAP({"key", key_for(book, number)},
                               {"stream_id", ndfc_share(ndfc_get(book->params, "stream_id"))},
                               {"sender_id", ndfc_text(sender_of(book))}, {"data", data},
                               {"due", ndfc_float(when->due)});
    if (*when->cron)
        ndfc_set_take(job, "cron", ndfc_text(when->cron));
    else
        ndfc_set_take(job, "at", ndfc_float(when->due));
    char *words = say_of(book, "set", job);
    ndfc_unset(job, "due");
    return (ruling){words, job};
}

static ruling set(const book *book, const char *text, const when *when)
{
    if (book->asker.has_rival)
        return decline(book, "for_whom");
    if (!*text)
        return decline(book, "no_text");
    if ((int64_t)ndfc_text_length(text) > ndfc_get_int(book->config, "max_chars"))
        return decline(book, "too_long");
    if (when->refusal)
        return (ruling){
            say_take(book, when->refusal, NDFC_MAP({"detail", ndfc_text(when->detail.text)}))};

    int64_t count = 0;
    int64_t highest = 0;
    for (size_t i = 0; i < ndfc_count(book->jobs); i++) {
        const ndfc_value *job = ndfc_at(book->jobs, i);
        if (is_repeated(book, job, text, when))
            return (ruling){say_of(book, "set", job)};
        count += is_on_platform(book, job);
        if (is_here(book, job) && ndfc_get_int(data_of(job), "number") > highest)
            highest = ndfc_get_int(data_of(job), "number");
    }
    if (count >= ndfc_get_int(book->config, "max_per_person"))
        return decline(book, "too_many");
    return add(book, text, when, highest + 1);
}

ruling book_set(const book *book)
{
    const ndfc_value *args = ndfc_get(book->params, "args");
    char *text = on_one_line(ndfc_get_text(args, "text"));
    when when = when_read(ndfc_get_text(args, "when"), ndfc_get_float(book->params, "now"),
                          ndfc_get_int(book->config, "min_interval_minutes"));
    ruling ruling = set(book, text, &when);
    free(text);
    return ruling;
}

/* Listing and cancelling */

static ruling list(const book *book, const char *key)
{
    ndfc_buffer lines = {0};
    for (size_t i = 0; i < ndfc_count(book->jobs); i++) {
        const ndfc_value *job = ndfc_at(book->jobs, i);
        char *line = is_here(book, job) ? line_of(book, job) : NULL;
        ndfc_buffer_join(&lines, "\n", line ? line : "");
        free(line);
    }
    if (!lines.size)
        return decline(book, "none");
    return (ruling){
        say_take(book, key, NDFC_MAP({"lines", ndfc_text_take(ndfc_buffer_finish(&lines))}))};
}

ruling book_list(const book *book)
{
    return list(book, "list");
}

/* Such as `3` or `#3`; 0 for anything else. */
static int64_t number_in(const char *text)
{
    char *end = NULL;
    int64_t number = strtoll(text + strspn(text, " #"), &end, 10);
    return *end ? 0 : number;
}

static ruling cancel(const book *book, int64_t number)
{
    for (size_t i = 0; i < ndfc_count(book->jobs); i++) {
        const ndfc_value *job = ndfc_at(book->jobs, i);
        if (is_here(book, job) && ndfc_get_int(data_of(job), "number") == number)
            return (ruling){say_of(book, "cancelled", job),
                            NDFC_MAP({"key", ndfc_share(ndfc_get(job, "key"))})};
    }
    return list(book, "no_such");
}

ruling book_cancel(const book *book)
{
    const ndfc_value *given = ndfc_get(ndfc_get(book->params, "args"), "number");
    if (!book->asker.is_certain)
        return decline(book, "unclear");
    return cancel(book, ndfc_size(given) ? number_in(ndfc_as_text(given)) : ndfc_as_int(given));
}

ruling book_command(const book *book)
{
    char *folded = ndfc_text_fold(ndfc_get_text(book->params, "args"));
    char *args = on_one_line(folded);
    const char *verbs[] = {"cancel", ndfc_get_text(book->language, "cancel_word")};
    int64_t number = 0;
    for (size_t i = 0; i < NDFC_COUNT(verbs) && !number; i++)
        if (has_prefix(args, verbs[i]))
            number = number_in(args + strlen(verbs[i]));
    ruling ruling = number ? cancel(book, number) : list(book, "list_with_usage");
    free(args);
    free(folded);
    return ruling;
}
