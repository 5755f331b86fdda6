#include "chat/conversation/indexing.h"

#include "store/word_index.h"

enum {
    GATHER_MS = 250, /* so that a run of changes to one block has it made only once */
    BETWEEN_PIECES_MS = 1,
};

/* The timer's slot is cleared last, so that the piece's own writes wake nothing. */
static void fill_piece(void *context)
{
    chat *chat = context;
    bool has_more = word_index_fill(chat->store);
    chat->index_timer = NULL;
    if (has_more)
        clock_arm(chat->clock, &chat->index_timer, BETWEEN_PIECES_MS, fill_piece, chat);
}

static void wake(void *context)
{
    chat *chat = context;
    if (!chat->index_timer)
        clock_arm(chat->clock, &chat->index_timer, GATHER_MS, fill_piece, chat);
}

void indexing_start(chat *chat)
{
    word_index_on_work(chat->store, wake, chat);
    clock_arm(chat->clock, &chat->index_timer, 0, fill_piece, chat);
}

void indexing_stop(chat *chat)
{
    word_index_on_work(chat->store, NULL, NULL);
    clock_cancel(chat->clock, &chat->index_timer);
}
