#include "chat/methods/search.h"

#include <time.h>

#include "chat/meaning/query.h"
#include "chat/methods/request.h"
#include "chat/methods/search_record.h"
#include "chat/prompt/shown.h"
#include "chat/turn/collection.h"
#include "search/query.h"
#include "store/background.h"
#include "store/listings.h"
#include "store/search.h"
#include "store/word_index.h"

enum {
    MAX_NAMES = 256, /* in `linked`, and in `shelves` */
};

bool check_stream_is_named(const ndfc_value *params, ndfc_error *error)
{
    if (ndfc_get(params, FIELD_STREAM_ID) && !optional_text(params, FIELD_STREAM_ID))
        return ndfc_fail(error, "stream_id is empty; to read every conversation, leave it out");
    return true;
}

static bool check_params(const ndfc_value *params, ndfc_error *error)
{
    if (!check_stream_is_named(params, error))
        return false;
    if (ndfc_size(ndfc_get(params, FIELD_QUERY)) > QUERY_MOST_SIZE)
        return ndfc_fail(error, "query is over the limit of %d bytes", QUERY_MOST_SIZE);
    if (ndfc_count(ndfc_get(params, FIELD_LINKED)) > MAX_NAMES)
        return ndfc_fail(error, "linked is over the limit of %d", MAX_NAMES);
    if (ndfc_count(ndfc_get(params, FIELD_SHELVES)) > MAX_NAMES)
        return ndfc_fail(error, "shelves is over the limit of %d", MAX_NAMES);
    if (ndfc_count(ndfc_get(params, FIELD_LINKED)) && !optional_text(params, FIELD_STREAM_ID))
        return ndfc_fail(error, "linked needs a stream_id");
    if (ndfc_get_bool(params, FIELD_UNSEEN) && !optional_text(params, FIELD_STREAM_ID))
        return ndfc_fail(error, "unseen needs a stream_id");
    return true;
}

/* This runs on the worker. `asked` has the method's `params`, and what the loop has added to them:
 * `now`, `left_out` and `meaning`, as in store/search.h. */
static ndfc_value *read_results(store *store, const ndfc_value *asked, ndfc_error *error)
{
    const ndfc_value *params = ndfc_get(asked, "params");
    const char *stream = optional_text(params, FIELD_STREAM_ID);
    search_request request = {
        .query = ndfc_get_text(params, FIELD_QUERY),
        .linked = ndfc_get(params, FIELD_LINKED),
        .shelves = ndfc_get(params, FIELD_SHELVES),
        .limit = (size_t)request_limit(params),
        .min_relevance = ndfc_get_float(params, FIELD_MIN_RELEVANCE),
        .nearby = ndfc_get_bool(params, FIELD_NEARBY),
        .notes = ndfc_get_bool(params, FIELD_NOTES),
        .now = ndfc_get_int(asked, "now"),
        .left_out = ndfc_get(asked, "left_out"),
        .meaning = ndfc_get(asked, "meaning"),
    };
    int64_t most_documents = ndfc_get_int(params, FIELD_DOCUMENT_LIMIT);
    request.document_limit = most_documents > 0 && (size_t)most_documents < request.limit
                                 ? (size_t)most_documents
                                 : request.limit;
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

static void begin_reading(request *request, const ndfc_value *meaning)
{
    static const store_query searching = {STORE_SEARCHES, read_results};
    ndfc_value *asked = ndfc_copy(ndfc_get(request->kept, "asked"));
    ndfc_set(asked, "meaning", meaning);
    request->waiter = store_read(request->chat->store, &searching, asked, end_search, request);
    ndfc_free(asked);
}

static void query_embedded(void *context, const model_answer *answer)
{
    request *request = context;
    request->asking = NULL;
    ndfc_value *meaning = query_meaning(request->chat, ndfc_get(request->kept, "noted"), answer);
    begin_reading(request, meaning);
    ndfc_free(meaning);
}

static void begin_search(request *request, const ndfc_value *asked)
{
    const ndfc_value *params = ndfc_get(asked, "params");
    ndfc_value *noted = NULL;
    request->asking =
        query_embed(request->chat, ndfc_get_text(params, FIELD_QUERY),
                    optional_text(params, FIELD_STREAM_ID), &noted, query_embedded, request);
    request->kept = NDFC_MAP({"asked", ndfc_share(asked)}, {"noted", noted});
    if (!request->asking)
        begin_reading(request, NULL);
}

/* A young conversation is all in its context, and needs neither a worker nor an embedding. */
static bool has_nothing_unseen(const conversation *reader, const ndfc_value *params,
                               const ndfc_value *shown)
{
    return ndfc_count(shown) == 1 && !ndfc_count(ndfc_get(params, FIELD_LINKED)) &&
           !ndfc_count(ndfc_get(params, FIELD_SHELVES)) &&
           !store_has_earlier(reader->chat->store, reader->id,
                              ndfc_as_int(ndfc_at(ndfc_at(shown, 0), 0)));
}

void method_search(request *request, const ndfc_value *params)
{
    ndfc_error error;
    if (!check_params(params, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    if (!search_record_begin(request, params))
        return;
    conversation *reader =
        ndfc_get_bool(params, FIELD_UNSEEN)
            ? conversation_open(request->chat, ndfc_get_text(params, FIELD_STREAM_ID),
                                CHAT_TYPE_NONE)
            : NULL;
    if (reader && reader->runs[LANE_TURN])
        collection_read_earlier(reader->runs[LANE_TURN]);
    ndfc_value *shown = reader ? shown_ranges(reader) : NULL;
    if (reader && has_nothing_unseen(reader, params, shown)) {
        ndfc_free(shown);
        request_answer_read_take(request, ndfc_list());
        return;
    }
    ndfc_value *asked = NDFC_MAP({"params", ndfc_share(params)}, {"left_out", shown},
                                 {"now", ndfc_int(clock_now_ms(request->chat->clock) / SECOND_MS)});
    begin_search(request, asked);
    ndfc_free(asked);
}

ndfc_value *search_ask(store *store, const ndfc_value *params, ndfc_error *error)
{
    ndfc_value *asked = NDFC_MAP({"params", ndfc_share(params)}, {"now", ndfc_int(time(NULL))});
    ndfc_value *found = check_params(params, error) ? read_results(store, asked, error) : NULL;
    ndfc_value *results = ndfc_share(ndfc_get(found, "results"));
    ndfc_free(found);
    ndfc_free(asked);
    return results;
}
