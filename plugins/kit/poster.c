#include "plugins/kit/poster.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>
#include <utlist.h>

#include "plugins/kit/backoff.h"

enum {
    HURRIED_RETRY_MS = 50,
};

typedef struct line line;

struct kit_place {
    line *line;
    bool is_filled;
    const char *method;
    ndfc_value *params;
    kit_place *prev, *next;
};

/* One conversation's places. Only the first is ever with the host, so none overtakes a retry. */
struct line {
    kit_poster *poster;
    char *stream_id;
    kit_place *places;
    kit_backoff backoff;
    ndfc_timer *retry;
    UT_hash_handle hh;
};

struct kit_poster {
    ndfc_plugin *plugin;
    line *lines;
    size_t waiting;
    bool is_finishing;
    void (*drained)(void *context);
    void *context;
};

kit_poster *kit_poster_new(ndfc_plugin *plugin)
{
    kit_poster *poster = ndfc_alloc(sizeof *poster);
    poster->plugin = plugin;
    return poster;
}

static void announce_if_drained(kit_poster *poster)
{
    void (*drained)(void *context) = poster->drained;
    if (poster->waiting > 0 || !drained)
        return;
    poster->drained = NULL;
    drained(poster->context);
}

static void drop_first(line *line)
{
    kit_place *place = line->places;
    DL_DELETE(line->places, place);
    line->poster->waiting--;
    ndfc_free(place->params);
    free(place);
}

static void line_free(line *line)
{
    while (line->places)
        drop_first(line);
    ndfc_timer_cancel(line->retry);
    free(line->stream_id);
    free(line);
}

static ndfc_asked answered;

static void advance(void *context)
{
    line *line = context;
    kit_poster *poster = line->poster;
    line->retry = NULL;
    while (line->places && line->places->is_filled && !line->places->params)
        drop_first(line);

    const kit_place *first = line->places;
    if (!first) {
        HASH_DEL(poster->lines, line);
        line_free(line);
        announce_if_drained(poster);
    } else if (first->is_filled) {
        ndfc_ask_take(poster->plugin, first->method, ndfc_share(first->params), answered, line);
    }
}

static void retry_after(line *line, int64_t milliseconds)
{
    ndfc_timer_cancel(line->retry);
    line->retry = ndfc_after(line->poster->plugin, milliseconds, advance, line);
}

static void answered(void *context, const ndfc_value *answer, const char *error)
{
    line *line = context;
    (void)answer;

    if (strcmp(ndfc_error_code(line->poster->plugin), NDFC_CODE_AGAIN) == 0) {
        if (line->backoff.last_ms == 0)
            ndfc_log("messages of %s are waiting: %s", line->stream_id, error);
        int64_t pause_ms = kit_backoff_next(&line->backoff);
        retry_after(line, line->poster->is_finishing ? HURRIED_RETRY_MS : pause_ms);
        return;
    }
    if (error)
        ndfc_log("the host did not take a message of %s: %s", line->stream_id, error);
    kit_backoff_reset(&line->backoff);
    drop_first(line);
    advance(line);
}

kit_place *kit_poster_reserve(kit_poster *poster, const char *stream_id)
{
    line *line;
    HASH_FIND_STR(poster->lines, stream_id, line);
    if (!line) {
        line = ndfc_alloc(sizeof *line);
        line->poster = poster;
        line->stream_id = ndfc_strdup(stream_id);
        HASH_ADD_STR(poster->lines, stream_id, line);
    }

    kit_place *place = ndfc_alloc(sizeof *place);
    place->line = line;
    DL_APPEND(line->places, place);
    poster->waiting++;
    return place;
}

void kit_place_fill_take(kit_place *place, const char *method, ndfc_value *params)
{
    place->is_filled = true;
    place->method = method;
    place->params = params;
    if (place == place->line->places)
        advance(place->line);
}

void kit_post_take(kit_poster *poster, const char *method, ndfc_value *params)
{
    kit_place *place = kit_poster_reserve(poster, ndfc_get_text(params, "stream_id"));
    kit_place_fill_take(place, method, params);
}

size_t kit_poster_waiting(const kit_poster *poster)
{
    return poster->waiting;
}

void kit_poster_when_drained(kit_poster *poster, void (*drained)(void *context), void *context)
{
    poster->drained = drained;
    poster->context = context;
    announce_if_drained(poster);
}

static void leave(void *plugin)
{
    ndfc_leave(plugin);
}

void kit_poster_finish(kit_poster *poster)
{
    poster->is_finishing = true;
    for (line *line = poster->lines; line; line = line->hh.next)
        if (line->retry)
            retry_after(line, 0);
    kit_poster_when_drained(poster, leave, poster->plugin);
}

void kit_poster_free(kit_poster *poster)
{
    if (!poster)
        return;
    if (poster->is_finishing && poster->waiting > 0)
        ndfc_log("messages that may be lost, since the host did not confirm them in time: %zu",
                 poster->waiting);

    line *line = poster->lines;
    HASH_CLEAR(hh, poster->lines);
    while (line) {
        struct line *next = line->hh.next;
        line_free(line);
        line = next;
    }
    free(poster);
}
