/* The reports that report.c offers. They run on a worker thread, under the rules of
 * store/background.h. */
#ifndef HOST_CHAT_METHODS_REPORTS_REPORTS_H
#define HOST_CHAT_METHODS_REPORTS_REPORTS_H

#include "store/listings.h"

#define REPORT_DAMAGED_TEXT "[damaged]"

typedef struct report_query {
    store *store;
    const ndfc_value *params;
    store_filter filter;
    ndfc_error *error; /* A report fails only because what it names is not there. */
} report_query;

/* report.c */
int64_t report_conversation_id(const report_query *query); /* 0, with an error, if there is none */
ndfc_value *report_rows_take(ndfc_value *rows, ndfc_value *(*change)(const ndfc_value *row));

/* directory.c */
ndfc_value *report_conversations(const report_query *query);
ndfc_value *report_people(const report_query *query);
ndfc_value *report_erasure(const report_query *query);
ndfc_value *report_notes(const report_query *query);
ndfc_value *report_states(const report_query *query);
ndfc_value *report_jobs(const report_query *query);
ndfc_value *report_documents(const report_query *query);
ndfc_value *report_private_chat(const report_query *query);

/* thread.c */
ndfc_value *report_message_row(const ndfc_value *row);
ndfc_value *report_messages(const report_query *query);
ndfc_value *report_traces(const report_query *query);
ndfc_value *report_trace(const report_query *query);

/* replies.c */
ndfc_value *report_records(const report_query *query);
ndfc_value *report_unanswered(const report_query *query);
ndfc_value *report_replies(const report_query *query);

/* fate.c. Adds to a trace what has become of the drafts that it wrote. */
void report_add_fate(store *store, ndfc_value *trace);

/* figures.c */
ndfc_value *report_activity(const report_query *query);
ndfc_value *report_costs(const report_query *query);
ndfc_value *report_totals(const report_query *query);

#endif
