#include "chat/conversation/bill.h"

#include <math.h>

#include "chat/conversation/context.h"
#include "proto/fields.h"

enum {
    PICTURE_TOKENS = 1000, /* a guess: it depends on the provider and the picture's size */
    PRICED_TOKENS = 1000 * 1000,
};

ndfc_value *bill_note_request(const model_request *request)
{
    return NDFC_MAP({"task", ndfc_text(request->task)}, {"name", ndfc_text(request->name)},
                    {"messages", ndfc_share(request->texts ? request->texts : request->messages)},
                    {"tools", ndfc_share(request->tools)});
}

static int64_t estimate(const ndfc_value *value)
{
    if (ndfc_is(value, "type", "image_url"))
        return PICTURE_TOKENS;
    int64_t tokens = estimate_tokens(ndfc_as_text(value));
    for (size_t i = 0; i < ndfc_count(value); i++)
        tokens += estimate(ndfc_at(value, i));
    return tokens;
}

static ndfc_value *estimate_usage(const ndfc_value *noted, const model_answer *answer)
{
    int64_t read = estimate(ndfc_get(noted, "messages")) + estimate(ndfc_get(noted, "tools"));
    int64_t written = estimate_tokens(answer->written ? answer->written : answer->text) +
                      estimate(answer->calls) + estimate(answer->vendor);
    return NDFC_MAP(
        {FIELD_PROMPT_TOKENS, ndfc_int(read)}, {FIELD_COMPLETION_TOKENS, ndfc_int(written)},
        {FIELD_TOTAL_TOKENS, ndfc_int(read + written)}, {FIELD_CACHED_TOKENS, ndfc_int(0)});
}

int64_t bill_written_tokens(const ndfc_value *usage)
{
    int64_t rest = usage_total_tokens(usage) - usage_prompt_tokens(usage);
    return rest > usage_completion_tokens(usage) ? rest : usage_completion_tokens(usage);
}

/* The prompt's tokens include those that were read from the cache or written to it. */
static double cost_of(const model_config *model, const ndfc_value *usage)
{
    double cached = (double)usage_cached_tokens(usage);
    double stored = (double)usage_cache_write_tokens(usage);
    double fresh = fmax((double)usage_prompt_tokens(usage) - cached - stored, 0);
    return (fresh * model->price_in + cached * model->price_cached +
            stored * model->price_cache_write +
            (double)bill_written_tokens(usage) * model->price_out) /
           PRICED_TOKENS;
}

static void add_item(ndfc_value *bill, const config *config, const char *task,
                     const ndfc_value *usage, bool estimated)
{
    if (usage_total_tokens(usage) <= 0)
        return;
    const model_config *model = config_model(config, task);
    ndfc_value *item =
        NDFC_MAP({FIELD_TASK, ndfc_text(model ? model->task : task)},
                 {FIELD_USAGE, ndfc_share(usage)}, {FIELD_ESTIMATED, ndfc_bool(estimated)});
    if (model_config_has_price(model))
        ndfc_set_take(item, FIELD_COST, ndfc_float(cost_of(model, usage)));
    ndfc_push_take(bill, item);
}

ndfc_value *bill_of(const config *config, const ndfc_value *noted, const model_answer *answer)
{
    ndfc_value *bill = ndfc_list();
    size_t count = ndfc_count(answer->spent);
    if (!count)
        add_item(bill, config, ndfc_get_text(noted, "task"), answer->usage, false);
    for (size_t i = 0; i < count; i++) {
        const ndfc_value *spent = ndfc_at(answer->spent, i);
        ndfc_value *usage = ndfc_share(ndfc_get(spent, FIELD_USAGE));
        bool has_answered = i + 1 == count && answer->outcome == MODEL_ANSWERED;
        bool estimated = has_answered && usage_total_tokens(usage) <= 0;
        if (estimated)
            ndfc_replace_take(&usage, estimate_usage(noted, answer));
        add_item(bill, config, ndfc_get_text(spent, FIELD_TASK), usage, estimated);
        ndfc_free(usage);
    }
    return bill;
}

ndfc_value *bill_total_cost(const ndfc_value *items)
{
    double total = 0;
    bool is_priced = false;
    for (size_t i = 0; i < ndfc_count(items); i++) {
        total += ndfc_get_float(ndfc_at(items, i), FIELD_COST);
        is_priced = is_priced || ndfc_get(ndfc_at(items, i), FIELD_COST);
    }
    return is_priced ? ndfc_float(total) : NULL;
}
