/* `count`: a counter over a sliding window, shared by all conversations. */
#include <inttypes.h>

#include "chat/conversation/run.h"
#include "chat/methods/methods.h"
#include "store/spending.h"
#include "store/values.h"

static const int64_t max_amount = 1000000000000;

/* A budget's counter starts when the budget is set, so it may lack some of what today has used. */
static int64_t spent_today(store *store, const ndfc_value *measure)
{
    const char *stream = optional_text(measure, FIELD_STREAM_ID);
    if (!measure)
        return 0;
    return ndfc_is(measure, "unit", "tokens")
               ? store_tokens_today(store, stream, CONFIG_EMBEDDING_TASK)
               : store_millionths_today(store, stream);
}

/* {key, total, repeated}. A replay has only one conversation, so it needs the recorded reading. */
static ndfc_value *read_counter(chat *chat, const char *key, const char *once, const char *stream,
                                int64_t least)
{
    ndfc_value *recorded =
        chat->replayer && *stream ? chat->replayer->recorded_reading(chat->replayer, key) : NULL;
    if (recorded)
        return recorded;
    int64_t total = store_counter(chat->store, key);
    return NDFC_MAP({"key", ndfc_text(key)}, {"total", ndfc_int(total > least ? total : least)},
                    {"repeated", ndfc_bool(once && store_has_hit(chat->store, key, once))});
}

static void record_reading(const request *request, const char *stream, const ndfc_value *reading)
{
    const conversation *conversation = conversation_in_memory(request->chat, stream);
    run *run = conversation ? run_behind_request(conversation, request->pid) : NULL;
    if (run)
        trace_add_reading(&run->trace, reading);
}

static void count_again(void *context, const char *error)
{
    (void)error; /* If it lasts, the next try meets it again. */
    request *request = context;
    request->waiter = NULL;
    method_count(request, request->kept);
}

/* Answered before the commit: the hit is stored no later than any reply that it let through. */
void method_count(request *request, const ndfc_value *params)
{
    const char *key = ndfc_get_text(params, FIELD_KEY);
    const char *once = optional_text(params, FIELD_ONCE);
    int64_t amount = ndfc_get(params, FIELD_AMOUNT) ? ndfc_get_int(params, FIELD_AMOUNT) : 1;
    int64_t limit = ndfc_get(params, FIELD_LIMIT) ? ndfc_get_int(params, FIELD_LIMIT) : INT64_MAX;
    int64_t window_ms =
        chat_duration_ms(ndfc_get_float(params, FIELD_WINDOW_SECONDS), INT64_MAX / 4);
    if (amount < 0 || amount > max_amount || !window_ms) {
        request_refuse(request, "amount must be from 0 to %" PRId64 ", and window_seconds above 0",
                       max_amount);
        return;
    }
    const ndfc_value *measure = ndfc_get(params, FIELD_SPENT_TODAY);
    if (measure && !ndfc_is(measure, "unit", "tokens") && !ndfc_is(measure, "unit", "millionths")) {
        request_refuse(request, "the unit of spent_today must be tokens or millionths");
        return;
    }
    if (!store_expire_hits(request->chat->store)) {
        ndfc_replace_take(&request->kept, ndfc_share(params));
        request->waiter = store_yield(request->chat->store, count_again, request);
        return;
    }
    const char *stream = ndfc_get_text(params, FIELD_STREAM_ID);
    /* The call whose amount is being added is in today's spending already. */
    int64_t least = spent_today(request->chat->store, measure) - amount;
    ndfc_value *reading = read_counter(request->chat, key, once, stream, least);
    int64_t total = ndfc_get_int(reading, "total");
    bool repeated = ndfc_get_bool(reading, "repeated");
    record_reading(request, stream, reading);
    ndfc_free(reading);

    bool allowed = repeated || total + (amount ? amount : 1) <= limit;
    if (allowed && amount && !repeated) {
        store_add_hit(request->chat->store, key, amount, window_ms, once);
        total += amount;
    }
    request_answer_read_take(request,
                             NDFC_MAP({"allowed", ndfc_bool(allowed)}, {"total", ndfc_int(total)}));
}
