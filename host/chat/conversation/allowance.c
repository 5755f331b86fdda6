#include "chat/conversation/allowance.h"

#include <stdlib.h>

#include <utlist.h>

#include "chat/conversation/run.h"

typedef struct allowance {
    run *run;
    int64_t bytes;
    int64_t due; /* the budget's `share` at which it has waited for as much as it asks */
    bool is_granted;
    int64_t asked_us;
    timer *wake;
    struct allowance *prev, *next;
} allowance;

static bool has_room(const chat *chat, const allowance *allowance)
{
    int64_t granted = chat->media.granted;
    return !granted || granted + allowance->bytes <= chat->config->limits.media_bytes;
}

static int compare_dues(const allowance *queued, const allowance *added)
{
    return queued->due <= added->due ? -1 : 1;
}

static void enqueue(media_budget *budget, allowance *allowance)
{
    allowance->due = budget->share + allowance->bytes;
    DL_INSERT_INORDER(budget->queue, allowance, compare_dues);
    budget->waiting++;
}

static void dequeue(media_budget *budget, allowance *allowance)
{
    DL_DELETE(budget->queue, allowance);
    budget->waiting--;
}

static void grant(media_budget *budget, allowance *allowance)
{
    budget->share += allowance->bytes / budget->waiting + 1;
    budget->granted += allowance->bytes;
    allowance->is_granted = true;
    dequeue(budget, allowance);
}

static void wake(void *context)
{
    allowance *allowance = context;
    run *run = allowance->run;
    allowance->wake = NULL;
    trace_note(&run->trace,
               "It waited %.1f s for other conversations' pictures and sounds ([limits] "
               "media_bytes).",
               (double)(clock_ticks_us(run->chat->clock) - allowance->asked_us) / 1e6);
    machine_wake(run);
}

void allowance_await(run *run, int64_t bytes)
{
    if (!bytes)
        return;
    chat *chat = run->chat;
    allowance *allowance = run->allowance = ndfc_alloc(sizeof *allowance);
    *allowance = (struct allowance){run, bytes, .asked_us = clock_ticks_us(chat->clock)};
    enqueue(&chat->media, allowance);
    if (chat->media.queue == allowance && has_room(chat, allowance))
        grant(&chat->media, allowance);
    else
        machine_wait(run);
}

void allowance_end(run *run)
{
    chat *chat = run->chat;
    allowance *ended = run->allowance;
    if (!ended)
        return;
    if (ended->is_granted)
        chat->media.granted -= ended->bytes;
    else
        dequeue(&chat->media, ended);
    clock_cancel(chat->clock, &ended->wake);
    free(ended);
    run->allowance = NULL;

    while (chat->media.queue && has_room(chat, chat->media.queue)) {
        allowance *next = chat->media.queue;
        grant(&chat->media, next);
        clock_arm(chat->clock, &next->wake, 0, wake, next);
    }
}
