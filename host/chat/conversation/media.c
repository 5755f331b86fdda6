#include "chat/conversation/media.h"

#include <stdlib.h>

#include <utlist.h>

#include "chat/conversation/run.h"

typedef struct claim {
    run *run;
    int64_t bytes;
    int64_t due; /* the budget's `share` at which it has waited for as much as it asks */
    bool is_granted;
    int64_t asked_us;
    timer *wake;
    struct claim *prev, *next;
} claim;

static bool has_room(const chat *chat, const claim *claim)
{
    int64_t granted = chat->media.granted;
    return !granted || granted + claim->bytes <= chat->config->limits.media_bytes;
}

static int compare_dues(const claim *queued, const claim *added)
{
    return queued->due <= added->due ? -1 : 1;
}

static void enqueue(media_budget *budget, claim *claim)
{
    claim->due = budget->share + claim->bytes;
    DL_INSERT_INORDER(budget->queue, claim, compare_dues);
    budget->waiting++;
}

static void dequeue(media_budget *budget, claim *claim)
{
    DL_DELETE(budget->queue, claim);
    budget->waiting--;
}

static void grant(media_budget *budget, claim *claim)
{
    budget->share += claim->bytes / budget->waiting + 1;
    budget->granted += claim->bytes;
    claim->is_granted = true;
    dequeue(budget, claim);
}

static void wake(void *context)
{
    claim *claim = context;
    run *run = claim->run;
    claim->wake = NULL;
    trace_note(&run->trace,
               "It waited %.1f s for other conversations' pictures and sounds ([limits] "
               "media_bytes).",
               (double)(clock_ticks_us(run->chat->clock) - claim->asked_us) / 1e6);
    machine_wake(run);
}

void media_await(run *run, int64_t bytes)
{
    if (!bytes)
        return;
    chat *chat = run->chat;
    claim *claim = run->claim = ndfc_alloc(sizeof *claim);
    *claim = (struct claim){run, bytes, .asked_us = clock_ticks_us(chat->clock)};
    enqueue(&chat->media, claim);
    if (chat->media.queue == claim && has_room(chat, claim))
        grant(&chat->media, claim);
    else
        machine_wait(run);
}

void media_release(run *run)
{
    chat *chat = run->chat;
    claim *ended = run->claim;
    if (!ended)
        return;
    if (ended->is_granted)
        chat->media.granted -= ended->bytes;
    else
        dequeue(&chat->media, ended);
    clock_cancel(chat->clock, &ended->wake);
    free(ended);
    run->claim = NULL;

    while (chat->media.queue && has_room(chat, chat->media.queue)) {
        claim *next = chat->media.queue;
        grant(&chat->media, next);
        clock_arm(chat->clock, &next->wake, 0, wake, next);
    }
}
