/* Tokens and money, as the method `costs` sums them. */
#ifndef HOST_CLI_OUTPUT_SPENDING_H
#define HOST_CLI_OUTPUT_SPENDING_H

#include <ndfc/value.h>

/* A table each for the days, the tasks and the conversations, and then the total. */
void spending_print_tables(const ndfc_value *costs);

/* "1.20 today, 35.00 in all" and the like, from `status`; NULL if no call has had a price. */
char *spending_describe_totals(const ndfc_value *costs);

/* "actor 1.20, vision 0.0300": those of the sums that have a cost, each named by `key`.
 * NULL if there are none. */
char *spending_describe_each(const ndfc_value *sums, const char *key);

#endif
