#include "chat/meaning/backlog.h"

#include <stdlib.h>

#include "config/chats.h"
#include "store/vectors.h"

enum {
    TOUCHED_A_PIECE = 64,
    /* A message is touched several times in a row, as it is stored, taken in and read. */
    COMPARED_ITEMS = 256,
    /* A query may have to wait behind one batch at a local server. */
    BATCH_SIZE = 2048,
};

static void push(item_stack *stack, int64_t item)
{
    if (stack->count == stack->capacity) {
        stack->capacity = (2 * stack->capacity) + 16;
        stack->items = ndfc_resize(stack->items, stack->capacity, sizeof *stack->items);
    }
    stack->items[stack->count++] = item;
}

static void push_once(item_stack *stack, int64_t item)
{
    for (size_t back = 1; back <= stack->count && back <= COMPARED_ITEMS; back++)
        if (stack->items[stack->count - back] == item)
            return;
    push(stack, item);
}

static void empty(item_stack *stack)
{
    free(stack->items);
    *stack = (item_stack){0};
}

static int64_t pop(item_stack *stack)
{
    int64_t item = stack->items[--stack->count];
    if (!stack->count)
        empty(stack);
    return item;
}

void backlog_clear(backlog *backlog)
{
    empty(&backlog->touched);
    empty(&backlog->recent);
    empty(&backlog->old);
    *backlog = (struct backlog){backlog->chat};
}

void backlog_survey(backlog *backlog, int64_t space)
{
    backlog_clear(backlog);
    backlog->space = space;
    backlog->is_surveying = true;
}

void backlog_touch(backlog *backlog, int64_t item)
{
    push_once(&backlog->touched, item);
}

size_t backlog_count(const backlog *backlog)
{
    return backlog->recent.count + backlog->old.count;
}

static bool is_switched_on(const backlog *backlog, const ndfc_value *row)
{
    return config_chat(backlog->chat->config, ndfc_get_text(row, "stream")).enabled;
}

ndfc_value *backlog_wanted(const backlog *backlog, int64_t item)
{
    ndfc_value *wanted =
        vectors_wanted(backlog->chat->store, backlog->space, item, BACKLOG_TEXT_SIZE);
    if (!is_switched_on(backlog, wanted))
        ndfc_replace_take(&wanted, NULL);
    return wanted;
}

static void enter_next_scope(backlog *backlog)
{
    ndfc_value *next =
        vectors_next_scope(backlog->chat->store, backlog->is_at_shelves, backlog->scope_id);
    backlog->scope_id = ndfc_get_int(next, "id");
    backlog->scope = is_switched_on(backlog, next) ? ndfc_get_int(next, "scope") : 0;
    backlog->after = ndfc_get_int(next, "after");
    if (!next) {
        backlog->is_surveying = !backlog->is_at_shelves;
        backlog->is_at_shelves = true;
    }
    ndfc_free(next);
}

static void survey_piece(backlog *backlog)
{
    enum {
        SCOPES_A_PIECE = 32
    };
    bool has_read = false;
    for (int left = SCOPES_A_PIECE; left && backlog->is_surveying && !has_read; left--) {
        if (!backlog->scope) {
            enter_next_scope(backlog);
            continue;
        }
        ndfc_value *items =
            vectors_missing(backlog->chat->store, backlog->space, backlog->scope, &backlog->after);
        for (size_t i = 0; i < ndfc_count(items); i++)
            push(&backlog->old, ndfc_as_int(ndfc_at(items, i)));
        has_read = items;
        if (!items)
            backlog->scope = 0;
        ndfc_free(items);
    }
}

bool backlog_gather(backlog *backlog)
{
    survey_piece(backlog);
    for (int left = TOUCHED_A_PIECE; left && backlog->touched.count; left--) {
        int64_t item = pop(&backlog->touched);
        ndfc_value *wanted = backlog_wanted(backlog, item);
        if (wanted)
            push_once(&backlog->recent, item);
        ndfc_free(wanted);
    }
    return backlog->is_surveying || backlog->touched.count;
}

static bool holds(const ndfc_value *batch, int64_t item)
{
    for (size_t i = 0; i < ndfc_count(batch); i++)
        if (ndfc_get_int(ndfc_at(batch, i), "item") == item)
            return true;
    return false;
}

ndfc_value *backlog_take(backlog *backlog, size_t most)
{
    ndfc_value *batch = ndfc_list();
    for (size_t size = 0; most && size < BATCH_SIZE && backlog_count(backlog); most--) {
        int64_t item = pop(backlog->recent.count ? &backlog->recent : &backlog->old);
        ndfc_value *wanted = holds(batch, item) ? NULL : backlog_wanted(backlog, item);
        size += ndfc_size(ndfc_get(wanted, "text"));
        if (wanted)
            ndfc_push_take(batch, wanted);
    }
    return batch;
}

void backlog_put_back(backlog *backlog, const ndfc_value *batch)
{
    for (size_t i = ndfc_count(batch); i-- > 0;)
        push(&backlog->recent, ndfc_get_int(ndfc_at(batch, i), "item"));
}
