#include "store/search.h"

#include <stdlib.h>

#include "config/chats.h"
#include "proto/fields.h"
#include "proto/items.h"
#include "search/relevance.h"
#include "store/documents.h"
#include "store/sql.h"
#include "store/vectors.h"
#include "store/word_index.h"

enum {
    /* A running host splits no more than this for one search, as its indexer is catching up. */
    ALLOWANCE_BYTES = 16 * 1024 * 1024
};

typedef struct search {
    const search_request *request;
    word_reader reader;
    corpus *messages;
    corpus *documents;

    /* These are set in a search by meaning. */
    int64_t space;
    nearness *near_messages;
    nearness *near_documents;

    /* These tell of the scope that is being read. */
    corpus *corpus;
    int64_t after;
    const ndfc_value *left_out;
} search;

static void take_block(void *context, const ndfc_value *block)
{
    const search *search = context;
    block_entry entry;
    for (size_t offset = 0; block_next(block, &offset, &entry);)
        if (entry.key > search->after && !items_cover(search->left_out, entry.key))
            corpus_add(search->corpus, &entry);
}

static void read_scope(search *search, int64_t scope, int64_t after)
{
    corpus *corpus = scope > 0 ? search->messages : search->documents;
    size_t first = corpus->count;
    search->corpus = corpus;
    search->after = after;
    search->left_out = scope == search->request->conversation ? search->request->left_out : NULL;
    word_index_read(&search->reader, scope, after);
    if (corpus->count > first)
        corpus->items[first].is_first = true;
    if (search->space && corpus->count > first)
        vectors_offer(search->reader.store, search->space, scope, first,
                      scope > 0 ? search->near_messages : search->near_documents);
}

static void read_shelf(search *search, int64_t conversation, const char *name)
{
    if (!search->reader.has_index)
        return;
    int64_t shelf = store_find_shelf(search->reader.store, &(document_key){conversation, name});
    if (shelf)
        read_scope(search, -shelf, 0);
}

static bool is_wanted(const search_request *request, const ndfc_value *conversation)
{
    bool wanted =
        !request->conversation || ndfc_get_int(conversation, "id") == request->conversation;
    for (size_t i = 0; !wanted && i < ndfc_count(request->linked); i++)
        wanted = chat_pattern_matches(ndfc_as_text(ndfc_at(request->linked, i)),
                                      ndfc_get_text(conversation, "stream"));
    return wanted;
}

static bool read_conversation(void *context, const ndfc_value *conversation)
{
    search *search = context;
    if (!is_wanted(search->request, conversation))
        return true;
    int64_t id = ndfc_get_int(conversation, "id");
    read_scope(search, id, ndfc_get_int(conversation, "reset_seq"));
    if (search->request->notes)
        read_shelf(search, id, "");
    return true;
}

static bool is_repeated(const ndfc_value *texts, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (ndfc_equal(ndfc_at(texts, i), ndfc_at(texts, index)))
            return true;
    return false;
}

static void read_all(search *search)
{
    const search_request *request = search->request;
    const char *sql = search->reader.has_index
                          ? "SELECT id, stream, reset_seq FROM conversations"
                            " WHERE id BETWEEN ? AND ? ORDER BY id"
                          : "SELECT id, stream FROM conversations WHERE id BETWEEN ? AND ?";
    int64_t only = ndfc_count(request->linked) ? 0 : request->conversation;
    for (size_t i = 0; i < ndfc_count(request->shelves); i++)
        if (!is_repeated(request->shelves, i))
            read_shelf(search, 0, ndfc_as_text(ndfc_at(request->shelves, i)));
    sql_visit(search->reader.store, sql, WITH(NUMBER(only), NUMBER(only ? only : INT64_MAX)),
              read_conversation, search);
}

static ndfc_value *message_vector(void *context, int64_t seq)
{
    const search *search = context;
    return vectors_read(search->reader.store, search->space, seq);
}

static ndfc_value *document_vector(void *context, int64_t id)
{
    return message_vector(context, -id);
}

static void read_with_meaning(search *search)
{
    const ndfc_value *vector = ndfc_get(search->request->meaning, "vector");
    const ndfc_value *space = ndfc_get(search->request->meaning, "space");
    search->space = ndfc_get_int(space, "id");
    search->near_messages = nearness_new(search->messages, vector, ndfc_get(space, "references"));
    search->near_documents = nearness_new(search->documents, vector, ndfc_get(space, "references"));
    read_all(search);
    nearness_measure(search->near_messages, message_vector, search);
    nearness_measure(search->near_documents, document_vector, search);
    nearness_free(search->near_messages);
    nearness_free(search->near_documents);
}

/* A linked conversation's message must first have been through intake, where a plugin may change
 * it or it may prove to be a command. */
static ndfc_value *show_message(const search *search, int64_t seq)
{
    return sql_intact_row(search->reader.store,
                          "SELECT stream AS stream_id, body AS message, seq FROM messages"
                          " CROSS JOIN conversations c ON c.id = conversation"
                          " WHERE seq = ?1 AND state IN " STORE_READABLE_STATES
                          " AND (state != 'new' OR ?2 IN (0, conversation))",
                          WITH(NUMBER(seq), NUMBER(search->request->conversation)));
}

static ndfc_value *show_document(const search *search, int64_t id)
{
    ndfc_value *row =
        sql_row(search->reader.store,
                "SELECT d.id, stream AS stream_id, nullif(s.name, '') AS shelf, d.name, text,"
                "  d.time / 1000.0 AS time, nullif(sender, '') AS sender_id"
                " FROM documents d CROSS JOIN shelves s ON s.id = shelf"
                " LEFT JOIN conversations c ON c.id = conversation WHERE d.id = ?",
                WITH(NUMBER(id)));
    if (!row)
        return NULL;
    return NDFC_MAP({FIELD_STREAM_ID, ndfc_share(ndfc_get(row, FIELD_STREAM_ID))},
                    {"document", row});
}

typedef ndfc_value *item_shower(const search *search, int64_t key);

static ndfc_value *best_of(const search *search, corpus *corpus, item_shower *show)
{
    const search_request *request = search->request;
    ranking_options options = {
        .is_loose = request->nearby,
        .has_neighbours = request->nearby && corpus == search->messages,
    };
    ranking_score(corpus, options);
    size_t *best = ndfc_resize(NULL, request->limit, sizeof *best);
    size_t count = ranking_best(
        corpus, best, corpus == search->messages ? request->limit : request->document_limit);
    ndfc_value *results = ndfc_list();
    for (size_t i = 0; i < count; i++) {
        const corpus_item *item = &corpus->items[best[i]];
        float relevance = relevance_of(corpus, options, best[i]);
        ndfc_value *result = relevance < request->min_relevance ? NULL : show(search, item->key);
        if (!result)
            continue;
        ndfc_set_take(result, "score", ndfc_float(item->score));
        ndfc_set_take(result, "relevance", ndfc_float(relevance));
        ndfc_push_take(results, result);
    }
    free(best);
    return results;
}

static ndfc_value *merge_take(ndfc_value *messages, ndfc_value *documents)
{
    ndfc_value *merged = ndfc_list();
    size_t message = 0;
    size_t document = 0;
    while (message < ndfc_count(messages) || document < ndfc_count(documents)) {
        const ndfc_value *one = ndfc_at(messages, message);
        const ndfc_value *other = ndfc_at(documents, document);
        if (!other || (one && ndfc_get_float(one, "score") > ndfc_get_float(other, "score")))
            ndfc_push(merged, ndfc_at(messages, message++));
        else
            ndfc_push(merged, ndfc_at(documents, document++));
    }
    ndfc_free(messages);
    ndfc_free(documents);
    return merged;
}

ndfc_value *store_search(store *store, const search_request *request, ndfc_value *damaged,
                         ndfc_error *error)
{
    splitter *splitter = splitter_new(store->database, error);
    if (!splitter)
        return NULL;
    search_query query;
    query_parse(&query, splitter, request->query, request->now);
    search search = {request, .messages = corpus_new(&query), .documents = corpus_new(&query)};
    search.reader = (word_reader){
        .store = store,
        .splitter = splitter,
        .has_index = sql_number(store, "PRAGMA user_version", NULL) > 1,
        .take = take_block,
        .context = &search,
        .allowance = store->role == STORE_BACKGROUND ? ALLOWANCE_BYTES : INT64_MAX,
        .damaged = damaged,
    };
    if (request->meaning)
        read_with_meaning(&search);
    else
        read_all(&search);
    ndfc_value *results = merge_take(best_of(&search, search.messages, show_message),
                                     best_of(&search, search.documents, show_document));
    corpus_free(search.messages);
    corpus_free(search.documents);
    splitter_free(splitter);
    return results;
}
