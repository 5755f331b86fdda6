#include "cli/client/pages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sorted.h"
#include "cli/client/lookup.h"
#include "cli/client/remote.h"

enum {
    USUAL_LIMIT = 50
};

static bool is_oldest_first(const char *method)
{
    return strcmp(method, "messages") == 0;
}

static bool is_soonest_first(const char *method)
{
    return strcmp(method, "jobs") == 0;
}

/* The first `count` rows. */
static ndfc_value *cut_take(ndfc_value *rows, size_t count, bool reversed)
{
    count = count < ndfc_count(rows) ? count : ndfc_count(rows);
    ndfc_value *kept = rows ? ndfc_list_sized(count) : NULL;
    for (size_t i = 0; i < count; i++)
        ndfc_push(kept, ndfc_at(rows, reversed ? count - 1 - i : i));
    ndfc_free(rows);
    return kept;
}

/* Asks for each next page by setting the param `cursor` to the `key` of the last row so far,
 * or with no key to the number of rows. */
static ndfc_value *walk(cli_call *call, const char *method, ndfc_value *params, int64_t count,
                        const char *cursor, const char *key)
{
    ndfc_value *rows = ndfc_list();
    for (; count > 0; count -= REMOTE_PAGE) {
        ndfc_set_take(params, "limit", ndfc_int(count < REMOTE_PAGE ? count : REMOTE_PAGE));
        ndfc_value *page = cut_take(lookup_take(call, method, ndfc_copy(params)), SIZE_MAX,
                                    is_oldest_first(method));
        size_t size = ndfc_count(page);
        for (size_t i = 0; i < size; i++)
            ndfc_push(rows, ndfc_at(page, i));
        if (!page)
            ndfc_replace_take(&rows, NULL);
        ndfc_free(page);
        if (size < REMOTE_PAGE)
            break;
        ndfc_set_take(params, cursor,
                      key ? ndfc_share(ndfc_get(ndfc_last(rows), key))
                          : ndfc_int((int64_t)ndfc_count(rows)));
    }
    return rows;
}

static int newer_first(const ndfc_value *left, const ndfc_value *right)
{
    double one = ndfc_get_float(left, "time");
    double other = ndfc_get_float(right, "time");
    return (one < other) - (one > other);
}

static ndfc_value *without_cursor(const ndfc_value *row)
{
    ndfc_value *copy = ndfc_copy(row);
    ndfc_unset(copy, "cursor");
    return copy;
}

/* The cursor of `state` does not go by time, so the latest are known only when all are read. */
static ndfc_value *all_states(cli_call *call, ndfc_value *params)
{
    ndfc_set_take(params, "after", ndfc_text(""));
    ndfc_value *rows = walk(call, "state", params, INT64_MAX, "after", "cursor");
    if (rows)
        ndfc_replace_take(&rows, ndfc_transform(rows, without_cursor));
    return sorted_take(rows, newer_first);
}

ndfc_value *pages_latest_take(cli_call *call, const char *method, ndfc_value *params, int64_t count)
{
    ndfc_value *rows = NULL;
    if (strcmp(method, "state") == 0 && count > REMOTE_PAGE)
        rows = cut_take(all_states(call, params), (size_t)count, false);
    else if (is_soonest_first(method))
        rows = walk(call, method, params, count, "offset", NULL);
    else
        rows = walk(call, method, params, count, "before", is_oldest_first(method) ? "seq" : "id");
    ndfc_free(params);
    return rows;
}

ndfc_value *pages_documents_take(cli_call *call, ndfc_value *params)
{
    ndfc_value *rows = walk(call, "documents", params, INT64_MAX, "after", "id");
    ndfc_free(params);
    return rows;
}

ndfc_value *pages_list_take(cli_call *call, const char *method, ndfc_value *params)
{
    int64_t limit = ndfc_get_int(call->flags, "limit");
    limit = limit > 0 ? limit : USUAL_LIMIT;
    ndfc_value *rows = pages_latest_take(call, method, params, limit + (limit < INT64_MAX));
    if (ndfc_count(rows) > (size_t)limit)
        fprintf(stderr, "Only the %s %" PRId64 " are shown; a higher --limit shows more.\n",
                is_soonest_first(method) ? "soonest" : "latest", limit);
    return cut_take(rows, (size_t)limit, is_oldest_first(method));
}
