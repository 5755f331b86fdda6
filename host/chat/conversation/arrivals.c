#include "chat/conversation/arrivals.h"

#include <stdlib.h>

#include <utlist.h>

/* A long backlog waits on disk, so only this many steps and notes stay in memory. */
enum {
    MAX_WITH_STEPS = 200,
    MAX_NOTES = 50,
};

typedef struct arrival {
    int64_t seq;
    ndfc_value *steps;
    int64_t tokens;
    bool collected;
    struct arrival *prev, *next;
} arrival;

void arrivals_add(arrivals *arrivals, int64_t seq, const trace *intake)
{
    arrival *arrival = ndfc_alloc(sizeof *arrival);
    arrival->seq = seq;
    if (intake && ndfc_count(intake->steps) && arrivals->count < MAX_WITH_STEPS)
        arrival->steps = ndfc_share(intake->steps);
    arrival->tokens = intake ? intake->tokens : 0;
    DL_APPEND(arrivals->list, arrival);
    arrivals->count++;
}

void arrivals_add_note_take(arrivals *arrivals, char *note)
{
    if (!arrivals->notes)
        arrivals->notes = ndfc_list();
    if (ndfc_count(arrivals->notes) < MAX_NOTES)
        ndfc_push_take(arrivals->notes, ndfc_text(note));
    free(note);
}

bool arrivals_are_waiting(const arrivals *arrivals)
{
    return arrivals->list && !arrivals->list->prev->collected;
}

int64_t arrivals_collect(arrivals *arrivals, int64_t limit, trace *trace)
{
    int64_t last_seq = 0;
    arrival *each = arrivals->list;
    for (; each && each->seq <= trace->horizon && limit > 0; each = each->next, limit--) {
        trace_add_intake(trace, each->steps);
        trace->tokens += each->tokens;
        each->collected = true;
        each->tokens = 0;
        ndfc_replace_take(&each->steps, NULL);
        last_seq = each->seq;
    }
    for (size_t i = 0; last_seq && i < ndfc_count(arrivals->notes); i++)
        trace_note(trace, "%s", ndfc_as_text(ndfc_at(arrivals->notes, i)));
    ndfc_replace_take(&arrivals->notes, NULL);
    return last_seq;
}

void arrivals_remove(arrivals *arrivals, int64_t first_seq, int64_t last_seq)
{
    arrival *next = NULL;
    for (arrival *each = arrivals->list; each && each->seq <= last_seq; each = next) {
        next = each->next;
        if (each->seq < first_seq)
            continue;
        DL_DELETE(arrivals->list, each);
        arrivals->count--;
        ndfc_free(each->steps);
        free(each);
    }
}

void arrivals_clear(arrivals *arrivals)
{
    arrivals_remove(arrivals, 0, INT64_MAX);
    ndfc_replace_take(&arrivals->notes, NULL);
}
