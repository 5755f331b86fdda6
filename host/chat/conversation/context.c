#include "chat/conversation/context.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "store/conversations.h"

static void append(context *context, passage added)
{
    if (context->count == context->capacity) {
        context->capacity = context->capacity ? 2 * context->capacity : 8;
        context->passages = ndfc_resize(context->passages, context->capacity, sizeof added);
    }
    context->passages[context->count++] = added;
    context->tokens += added.tokens;
    context->bytes += ndfc_size(added.json);
}

static void load_range(context *context, store *store, int64_t conversation, int64_t first,
                       int64_t end)
{
    ndfc_value *rows = first < end ? store_passages(store, conversation, first, end) : NULL;
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *row = ndfc_at(rows, i);
        append(context, (passage){ndfc_get_int(row, "number"), ndfc_get_int(row, "role"),
                                  ndfc_get_int(row, "tokens"), ndfc_share(ndfc_get(row, "json")),
                                  ndfc_get_int(row, "first_seq"), ndfc_get_int(row, "gap_seq")});
    }
    ndfc_free(rows);
}

bool context_load(context *context, store *store, int64_t conversation)
{
    if (context->loaded)
        return true;
    context->loaded = true;
    context->saved_end = context->end;
    if (context->head)
        load_range(context, store, conversation, context->head, context->head + 1);
    load_range(context, store, conversation, context->first, context->end);
    if ((int64_t)context->count == context->end - context->first + (context->head != 0))
        return true;
    context_empty(context);
    return false;
}

void context_save(context *context, store *store, int64_t conversation)
{
    size_t unsaved = context->count;
    while (unsaved > 0 && context->passages[unsaved - 1].number >= context->saved_end)
        unsaved--;
    for (const passage *each = context->passages; unsaved < context->count; unsaved++)
        store_add_passage(store, conversation, each[unsaved].number, each[unsaved].role,
                          each[unsaved].tokens, ndfc_as_text(each[unsaved].json),
                          each[unsaved].first_seq, each[unsaved].gap_seq);
    context->saved_end = context->end;
}

static void release(context *context, const passage *passage)
{
    context->tokens -= passage->tokens;
    context->bytes -= ndfc_size(passage->json);
    ndfc_free(passage->json);
}

void context_unload(context *context)
{
    for (size_t i = 0; i < context->count; i++)
        release(context, &context->passages[i]);
    free(context->passages);
    *context = (struct context){context->head, context->first, context->end, context->end};
}

void context_empty(context *context)
{
    context_unload(context);
    context->loaded = true;
    context->head = 0;
    context->end += !context->end; /* 0 means no passage */
    context->first = context->end;
}

context context_copy(const context *original)
{
    context copy = {original->head, original->first, original->end, .loaded = true};
    for (size_t i = 0; i < original->count; i++) {
        append(&copy, original->passages[i]);
        copy.passages[i].json = ndfc_share(original->passages[i].json);
    }
    return copy;
}

void context_add_take(context *context, passage_role role, ndfc_value *message)
{
    ndfc_value *json = ndfc_text_take(ndfc_json_write(message, NDFC_JSON_COMPACT));
    append(context, (passage){context->end++, role, estimate_tokens(ndfc_as_text(json)), json});
    ndfc_free(message);
}

static void renumber(context *context)
{
    context->head = 0;
    context->first = context->end;
    for (size_t i = 0; i < context->count; i++)
        context->passages[i].number = context->end++;
}

void context_replace(context *context, size_t index, const ndfc_value *message)
{
    passage *passage = &context->passages[index];
    release(context, passage);
    passage->json = ndfc_text_take(ndfc_json_write(message, NDFC_JSON_COMPACT));
    passage->tokens = estimate_tokens(ndfc_as_text(passage->json));
    context->tokens += passage->tokens;
    context->bytes += ndfc_size(passage->json);
    if (passage->number < context->saved_end)
        renumber(context);
}

void context_take_back_answer(context *context)
{
    while (context->count && !context_ends_with(context, PASSAGE_USER))
        release(context, &context->passages[--context->count]);
    renumber(context);
}

bool context_ends_with(const context *context, passage_role role)
{
    return context->count && context->passages[context->count - 1].role == role;
}

void context_remove(context *context, size_t index, size_t count)
{
    passage *passages = context->passages;
    for (size_t i = index; i < index + count; i++)
        release(context, &passages[i]);
    context->count -= count;
    memmove(passages + index, passages + index + count,
            (context->count - index) * sizeof *passages);
    bool gap = context->count > 1 && passages[1].number != passages[0].number + 1;
    context->head = gap ? passages[0].number : 0;
    context->first = passages[gap].number;
}
