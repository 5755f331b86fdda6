#include "chat/conversation/spending.h"

#include <inttypes.h>

#include "chat/conversation/bill.h"
#include "chat/conversation/notification.h"
#include "store/spending.h"

static void store_item(chat *chat, spender spender, const ndfc_value *item)
{
    const ndfc_value *usage = ndfc_get(item, FIELD_USAGE);
    charge charge = {
        .task = ndfc_get_text(item, FIELD_TASK),
        .prompt_tokens = usage_prompt_tokens(usage),
        .completion_tokens = bill_written_tokens(usage),
        .cached_tokens = usage_cached_tokens(usage),
        .is_estimated = ndfc_get_bool(item, FIELD_ESTIMATED),
        .is_priced = ndfc_has(item, FIELD_COST),
        .cost = ndfc_get_float(item, FIELD_COST),
    };
    store_add_charge(chat->store, spender.conversation ? spender.conversation->id : 0, &charge);
}

static void announce_item(chat *chat, spender spender, const ndfc_value *noted,
                          const ndfc_value *item)
{
    ndfc_value *params = ndfc_copy(item);
    ndfc_set(params, FIELD_REQUEST_NAME, ndfc_get(noted, "name"));
    ndfc_set_take(params, FIELD_USAGE_ID,
                  ndfc_textf("%" PRId64 "-%" PRId64, chat->start_ms, ++chat->usages));
    if (spender.conversation)
        notification_send_take(spender.conversation, EVENT_ON_MODEL_USAGE, spender.message, params);
    else
        notification_send_for_nobody_take(chat, EVENT_ON_MODEL_USAGE, params);
}

ndfc_value *spending_count(chat *chat, spender spender, const ndfc_value *noted,
                           const model_answer *answer)
{
    ndfc_value *bill = bill_of(chat->config, noted, answer);
    for (size_t i = 0; i < ndfc_count(bill); i++) {
        store_item(chat, spender, ndfc_at(bill, i));
        if (hooks_want(chat->hooks, EVENT_ON_MODEL_USAGE))
            announce_item(chat, spender, noted, ndfc_at(bill, i));
    }
    return bill;
}
