/* The reports that count turns, tokens and money. */
#include "chat/methods/reports/reports.h"
#include "chat/methods/request.h"
#include "store/activity.h"
#include "store/spending.h"

ndfc_value *report_activity(const report_query *query)
{
    int64_t hours = ndfc_get_int(query->params, FIELD_HOURS);
    int64_t days = ndfc_get_int(query->params, FIELD_DAYS);
    if (days > 0)
        return store_activity_by_day(query->store, days);
    return store_activity_by_hour(query->store, hours > 0 ? hours : 24);
}

ndfc_value *report_costs(const report_query *query)
{
    int64_t days = ndfc_get_int(query->params, FIELD_DAYS);
    if (query->filter.stream && !report_conversation_id(query))
        return NULL;
    return store_list_spending(query->store, &query->filter, days > 0 ? days : 30);
}

ndfc_value *report_totals(const report_query *query)
{
    return store_totals(query->store);
}
