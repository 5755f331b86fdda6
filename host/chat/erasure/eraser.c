#include "chat/erasure/eraser.h"

#include <stdlib.h>

#include "base/log.h"
#include "chat/erasure/freeze.h"
#include "chat/erasure/telling.h"
#include "store/background.h"
#include "store/values.h"
#include "store/wipe.h"

enum {
    BETWEEN_PIECES_MS = 1,
    BETWEEN_LOOKS_MS = 10,
    PLUGINS_PATIENCE_MS = 2 * SECOND_MS,
    READERS_PATIENCE_MS = 10 * SECOND_MS,
};

/* It is saved while the log may hold what has been erased. */
static const char wipe_due_key[] = "host:wipe_due";

static const char still_read[] =
    "the person is erased, but another program is reading the database, so old copies remain in "
    "its -wal file. The host removes them as soon as it can";

typedef struct eraser {
    timer *timer;
    store_waiter *checkpoint;
    erasure *erasure;     /* the one in hand, or NULL */
    conversation *frozen; /* or NULL */
    bool is_finished;     /* it is out of the tables, and yet to be answered */
    int64_t finished_us;
} eraser;

static void advance(void *context);

static void pause_for(chat *chat, int64_t milliseconds)
{
    clock_arm(chat->clock, &chat->eraser->timer, milliseconds, advance, chat);
}

static void note_wipe_due(chat *chat, bool is_due)
{
    ndfc_value *mark = is_due ? ndfc_bool(true) : NULL;
    store_save(chat->store, wipe_due_key, mark);
    ndfc_free(mark);
}

static bool is_wipe_due(const chat *chat)
{
    ndfc_value *mark = store_load(chat->store, wipe_due_key);
    bool is_due = mark != NULL;
    ndfc_free(mark);
    return is_due;
}

/* A plugin has answered on_erase, so its row has gone, and perhaps some of what it had saved. */
static void told(chat *chat)
{
    note_wipe_due(chat, true);
    eraser_start(chat);
}

/* The tables */

static void finish(chat *chat)
{
    eraser *eraser = chat->eraser;
    const erasure *erasure = eraser->erasure;
    erasure_finish(eraser->erasure);
    note_wipe_due(chat, true);
    telling_add(chat, erasure->platform, ndfc_as_text(erasure->sender));
    eraser->is_finished = true;
    eraser->finished_us = clock_ticks_us(chat->clock);
}

static void do_piece(chat *chat)
{
    eraser *eraser = chat->eraser;
    erasure *erasure = eraser->erasure;
    if (erasure_advance(erasure))
        return;
    if (erasure->phase == ERASURE_REST) {
        finish(chat);
        return;
    }
    if (eraser->frozen)
        freeze_end(eraser->frozen, erasure);
    char *stream = erasure_next_conversation(erasure);
    eraser->frozen = stream ? conversation_open(chat, stream, CHAT_TYPE_NONE) : NULL;
    if (eraser->frozen)
        freeze_begin(eraser->frozen, erasure);
    free(stream);
}

/* The disk */

static int64_t waited_ms(const chat *chat)
{
    return (clock_ticks_us(chat->clock) - chat->eraser->finished_us) / 1000;
}

static void answer(chat *chat, const char *error)
{
    eraser *eraser = chat->eraser;
    erasure *erasure = eraser->erasure;
    eraser->erasure = NULL;
    eraser->is_finished = false;
    if (error)
        log_warning("%s", error);
    else
        log_info("a person has been erased");
    chat->callbacks->answer_erasers(chat, erasure->id, erasure->removed, error);
    erasure_free(erasure);
}

static void wipe(void *context)
{
    chat *chat = context;
    chat->eraser->timer = NULL;
    bool is_wiped = store_wipe_log(chat->store);
    eraser *eraser = chat->eraser;
    if (!eraser) /* The commit has failed. */
        return;
    pause_for(chat, eraser->is_finished || is_wiped ? BETWEEN_LOOKS_MS : SECOND_MS);
    if (is_wiped)
        note_wipe_due(chat, false);
    if (eraser->is_finished && (is_wiped || waited_ms(chat) > READERS_PATIENCE_MS))
        answer(chat, is_wiped ? NULL : still_read);
}

/* This may run inside a commit, where there cannot be another. */
static void checkpoint_made(void *context, const ndfc_value *answer, const char *error, bool again)
{
    (void)answer, (void)error, (void)again;
    chat *chat = context;
    chat->eraser->checkpoint = NULL;
    clock_arm(chat->clock, &chat->eraser->timer, 0, wipe, chat);
}

/* Both */

static void eraser_free(chat *chat)
{
    eraser *eraser = chat->eraser;
    if (!eraser)
        return;
    clock_cancel(chat->clock, &eraser->timer);
    store_cancel(chat->store, eraser->checkpoint);
    erasure_free(eraser->erasure);
    free(eraser);
    chat->eraser = NULL;
}

static void advance(void *context)
{
    chat *chat = context;
    eraser *eraser = chat->eraser;
    eraser->timer = NULL;
    if (!eraser->erasure)
        eraser->erasure = erasure_open(chat->store, chat->files);
    if (eraser->erasure && !eraser->is_finished) {
        do_piece(chat);
        pause_for(chat, BETWEEN_PIECES_MS);
    } else if (eraser->is_finished && telling_is_busy(chat) &&
               waited_ms(chat) < PLUGINS_PATIENCE_MS) {
        pause_for(chat, BETWEEN_LOOKS_MS);
    } else if (eraser->is_finished || is_wipe_due(chat)) {
        eraser->checkpoint = store_checkpoint(chat->store, checkpoint_made, chat);
    } else {
        eraser_free(chat);
    }
}

void eraser_start(chat *chat)
{
    telling_start(chat, told);
    if (chat->eraser)
        return;
    chat->eraser = ndfc_alloc(sizeof *chat->eraser);
    pause_for(chat, 0);
}

void eraser_stop(chat *chat)
{
    if (chat->eraser && chat->eraser->is_finished)
        chat->callbacks->answer_erasers(chat, chat->eraser->erasure->id, NULL,
                                        "the erasure was interrupted, and ends later");
    telling_stop(chat);
    eraser_free(chat);
}
