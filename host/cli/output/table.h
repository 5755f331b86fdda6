/* Listings in columns. */
#ifndef HOST_CLI_OUTPUT_TABLE_H
#define HOST_CLI_OUTPUT_TABLE_H

#include "cli/cli.h"

typedef struct table {
    const char *const *headings;                /* ends with NULL */
    ndfc_value *(*row)(const ndfc_value *item); /* a list with a text for each heading */
    const char *if_empty;
} table;

/* Each row takes one line. The last column is cut to fit a terminal, and whole in a pipe. */
void table_print(const table *table, const ndfc_value *items);

/* The end of a listing command: prints `items` as the table, or as JSON. NULL is a failure that
 * has been reported. */
cli_exit table_show_take(const cli_call *call, const table *table, ndfc_value *items);

/* Cells */

ndfc_value *table_field(const ndfc_value *item, const char *key); /* its text or whole number */
ndfc_value *table_time(const ndfc_value *item, const char *key);
ndfc_value *table_message(const ndfc_value *message); /* "name: text" */

#endif
