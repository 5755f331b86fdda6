/* What model calls have used and cost, summed by local day, task and conversation. */
#ifndef HOST_STORE_SPENDING_H
#define HOST_STORE_SPENDING_H

#include "store/listings.h"

/* One task's answer to one request. */
typedef struct charge {
    const char *task;
    int64_t prompt_tokens;
    int64_t completion_tokens;
    int64_t cached_tokens;
    bool is_estimated;
    bool is_priced;
    double cost;
} charge;

/* `conversation` is 0 for a call that was made for none. */
void store_add_charge(store *store, int64_t conversation, const charge *charge);

/* What today's calls have used in one conversation, or in all if `stream` is NULL: in tokens, and
 * in millionths of the prices' currency. */
int64_t store_tokens_today(store *store, const char *stream, const char *except_task);
int64_t store_millionths_today(store *store, const char *stream);

/* The rest are listings, as in listings.h. docs/costs.md gives the fields of a sum. */

/* {total, days, tasks, conversations, conversation_count} over the last `days` days, of which today
 * is one. It uses the filter's stream, and its search, limit and offset for the conversations. */
ndfc_value *store_list_spending(store *store, const store_filter *filter, int64_t days);

/* {total, today, days, tasks, conversations}, cheap enough for every `status`: the total and the
 * tasks are of all time, the days are the last seven, and the conversations today's first ten.
 * It also has today's date as `day`, and the zone's `utc_offset` in seconds. */
ndfc_value *store_spending_at_a_glance(store *store);

#endif
