#include "chat/prompt/window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

double window_share_of(int64_t tokens, size_t bytes, const config *config)
{
    return fmax((double)tokens / (double)config->context.max_tokens,
                (double)bytes / (double)config->context.max_bytes);
}

double window_share(const context *context, const config *config)
{
    return window_share_of(context->tokens, context->bytes, config);
}

static double share_of_text(const char *text, const config *config)
{
    return window_share_of(estimate_tokens(text), strlen(text), config);
}

/* Drops groups of passages that each begin with this role, from index `from` on, but never the last
 * group. */
static void drop_groups(context *context, size_t from, passage_role role, const config *config,
                        double share)
{
    int64_t tokens = context->tokens;
    size_t bytes = context->bytes;
    size_t kept = from;
    for (size_t next = from + 1; next < context->count; next++) {
        if (context->passages[next].role != role)
            continue;
        if (window_share_of(tokens, bytes, config) <= share)
            break;
        for (; kept < next; kept++) {
            tokens -= context->passages[kept].tokens;
            bytes -= ndfc_size(context->passages[kept].json);
        }
    }
    context_remove(context, from, kept - from);
}

bool window_trim(context *context, const config *config, double share)
{
    size_t before = context->count;
    if (before < 2)
        return false;
    drop_groups(context, 0, PASSAGE_USER, config, share);
    drop_groups(context, 1, PASSAGE_ASSISTANT, config, share);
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

ndfc_value *window_fit_texts(const ndfc_value *texts, const config *config, double share)
{
    size_t count = ndfc_count(texts);
    double *shares = ndfc_resize(NULL, count + 1, sizeof *shares);
    for (size_t i = 0; i < count; i++)
        shares[i] = share_of_text(ndfc_as_text(ndfc_at(texts, i)), config);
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
