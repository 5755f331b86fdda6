#include "chat/methods/search.h"

#include "chat/methods/request.h"
#include "search/query.h"
#include "store/background.h"
#include "store/listings.h"
#include "store/search.h"
#include "store/word_index.h"

enum {
    USUAL_LIMIT = 50,
    MAX_LIMIT = 500,
    MAX_NAMES = 256, /* in `linked`, and in `shelves` */
};

static bool check_params(const ndfc_value *params, ndfc_error *error)
{
    if (ndfc_size(ndfc_get(params, FIELD_QUERY)) > QUERY_MOST_SIZE)
        return ndfc_fail(error, "query is over the limit of %d bytes", QUERY_MOST_SIZE);
    if (ndfc_count(ndfc_get(params, FIELD_LINKED)) > MAX_NAMES)
        return ndfc_fail(error, "linked is over the limit of %d", MAX_NAMES);
    if (ndfc_count(ndfc_get(params, FIELD_SHELVES)) > MAX_NAMES)
        return ndfc_fail(error, "shelves is over the limit of %d", MAX_NAMES);
    if (ndfc_count(ndfc_get(params, FIELD_LINKED)) && !optional_text(params, FIELD_STREAM_ID))
        return ndfc_fail(error, "linked needs a stream_id");
    return true;
}

/* This runs on the worker. `asked` has the method's `params`, and what the loop has added to them:
 * `left_out`, as in store/search.h. */
static ndfc_value *read_results(store *store, const ndfc_value *asked, ndfc_error *error)
{
    const ndfc_value *params = ndfc_get(asked, "params");
    const char *stream = optional_text(params, FIELD_STREAM_ID);
    int64_t limit = ndfc_get_int(params, FIELD_LIMIT);
    search_request request = {
        .query = ndfc_get_text(params, FIELD_QUERY),
        .linked = ndfc_get(params, FIELD_LINKED),
        .shelves = ndfc_get(params, FIELD_SHELVES),
        .limit = limit > 0 ? (size_t)limit : USUAL_LIMIT,
        .nearby = ndfc_get_bool(params, FIELD_NEARBY),
        .notes = ndfc_get_bool(params, FIELD_NOTES),
        .left_out = ndfc_get(asked, "left_out"),
    };
    if (limit > MAX_LIMIT)
        request.limit = MAX_LIMIT;
    if (stream) {
        int64_t id = store_find_conversation(store, stream);
        request.conversation = id ? id : SEARCH_NO_CONVERSATION;
    }
    ndfc_value *damaged = ndfc_list();
    ndfc_value *results = store_search(store, &request, damaged, error);
    if (results)
        return NDFC_MAP({"results", results}, {"damaged", damaged});
    ndfc_free(damaged);
    return NULL;
}

static void end_search(void *context, const ndfc_value *found, const char *error, bool again)
{
    request *request = context;
    request->waiter = NULL;
    word_index_mend(request->chat->store, ndfc_get(found, "damaged"));
    if (found)
        request_answer_take(request, ndfc_share(ndfc_get(found, "results")));
    else if (again)
        request_refuse_for_now(request, "%s", error);
    else
        request_refuse(request, "%s", error);
}

void method_search(request *request, const ndfc_value *params)
{
    static const store_query searching = {STORE_SEARCHES, read_results};
    ndfc_error error;
    if (!check_params(params, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    ndfc_value *asked = NDFC_MAP({"params", ndfc_share(params)});
    request->waiter = store_read(request->chat->store, &searching, asked, end_search, request);
    ndfc_free(asked);
}

ndfc_value *search_ask(store *store, const ndfc_value *params, ndfc_error *error)
{
    ndfc_value *asked = NDFC_MAP({"params", ndfc_share(params)});
    ndfc_value *found = check_params(params, error) ? read_results(store, asked, error) : NULL;
    ndfc_value *results = ndfc_share(ndfc_get(found, "results"));
    ndfc_free(found);
    ndfc_free(asked);
    return results;
}
