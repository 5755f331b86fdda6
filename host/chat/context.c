#include "chat/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "store/conversations.h"

/* No tokenizer is at hand. Most give about one token for four letters, or for one CJK character. */
static int64_t estimate_tokens(const char *text)
{
    int64_t twelfths = 11;
    for (const char *byte = text; *byte; byte++)
        twelfths += (unsigned char)*byte < 0x80 ? 3 : 4;
    return twelfths / 12;
}

static double share_of(int64_t tokens, size_t bytes, const config *config)
{
    return fmax((double)tokens / (double)config->context.max_tokens,
                (double)bytes / (double)config->context.max_bytes);
}

double context_share(const context *context, const config *config)
{
    return share_of(context->tokens, context->bytes, config);
}

double context_share_of_text(const char *text, const config *config)
{
    return share_of(estimate_tokens(text), strlen(text), config);
}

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
                                  ndfc_get_int(row, "tokens"), ndfc_share(ndfc_get(row, "json"))});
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
                          each[unsaved].tokens, ndfc_as_text(each[unsaved].json));
    context->saved_end = context->end;
}

static void forget(context *context, const passage *passage)
{
    context->tokens -= passage->tokens;
    context->bytes -= ndfc_size(passage->json);
    ndfc_free(passage->json);
}

void context_unload(context *context)
{
    for (size_t i = 0; i < context->count; i++)
        forget(context, &context->passages[i]);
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

void context_add_take(context *context, passage_role role, ndfc_value *message)
{
    ndfc_value *json = ndfc_text_take(ndfc_json_write(message, NDFC_JSON_COMPACT));
    append(context, (passage){context->end++, role, estimate_tokens(ndfc_as_text(json)), json});
    ndfc_free(message);
}

bool context_ends_with(const context *context, passage_role role)
{
    return context->count && context->passages[context->count - 1].role == role;
}

/* Drops runs that each begin with this role, from index `from` on, but never the last run. */
static void drop_runs(context *context, size_t from, passage_role role, const config *config,
                      double share)
{
    size_t kept = from;
    for (size_t next = from + 1; next < context->count; next++) {
        if (context->passages[next].role != role)
            continue;
        if (context_share(context, config) <= share)
            break;
        for (; kept < next; kept++)
            forget(context, &context->passages[kept]);
    }
    memmove(context->passages + from, context->passages + kept,
            (context->count - kept) * sizeof(passage));
    context->count -= kept - from;
}

bool context_trim(context *context, const config *config, double share)
{
    size_t before = context->count;
    if (before < 2)
        return false;
    drop_runs(context, 0, PASSAGE_USER, config, share);
    drop_runs(context, 1, PASSAGE_ASSISTANT, config, share);

    const passage *passages = context->passages;
    bool gap = context->count > 1 && passages[1].number != passages[0].number + 1;
    context->head = gap ? passages[0].number : 0;
    context->first = passages[gap].number;
    return context->count < before;
}

/* The most that any one text may take, so that what the short ones leave goes to the long ones. */
static double fair_share(const double *shares, size_t count, double total)
{
    double fair = 0;
    for (size_t long_before = count + 1;;) {
        double left = total;
        size_t long_ones = 0;
        for (size_t i = 0; i < count; i++) {
            if (shares[i] > fair)
                long_ones++;
            else
                left -= shares[i];
        }
        if (!long_ones || long_ones == long_before)
            return fair;
        long_before = long_ones;
        fair = left / (double)long_ones;
    }
}

ndfc_value *context_fit_texts(const ndfc_value *texts, const config *config, double share)
{
    size_t count = ndfc_count(texts);
    double *shares = ndfc_resize(NULL, count + 1, sizeof *shares);
    for (size_t i = 0; i < count; i++)
        shares[i] = context_share_of_text(ndfc_as_text(ndfc_at(texts, i)), config);
    double fair = fair_share(shares, count, share);

    ndfc_value *fitted = ndfc_list();
    for (size_t i = 0; i < count; i++) {
        const ndfc_value *text = ndfc_at(texts, i);
        if (shares[i] <= fair) {
            ndfc_push(fitted, text);
            continue;
        }
        size_t size = (size_t)((double)ndfc_size(text) * fair / shares[i]);
        ndfc_push_take(fitted,
                       ndfc_textf("%.*s%s", (int)ndfc_text_fit(ndfc_as_text(text), size),
                                  ndfc_as_text(text), ndfc_get_text(config->phrases, "cut")));
    }
    free(shares);
    return fitted;
}
