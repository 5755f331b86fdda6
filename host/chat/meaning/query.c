#include "chat/meaning/query.h"

#include <string.h>

#include <ndfc/text.h>

#include "chat/conversation/bill.h"
#include "chat/conversation/spending.h"
#include "chat/meaning/embedder.h"
#include "chat/meaning/space.h"
#include "llm/embedding.h"

enum {
    MOST_QUERY_SIZE = 1000,
    FIRST_REST_MS = 2 * SECOND_MS,
    MOST_REST_MS = 5 * MINUTE_MS,
};

static bool can_ask(embedder *embedder)
{
    if (!embedder || embedder->is_down || !space_is_ready(embedder->space))
        return false;
    if (embedder->is_slow)
        embedder_check(embedder);
    return !embedder->is_slow && clock_ticks_us(embedder->chat->clock) >= embedder->ready_us;
}

model_call *query_embed(chat *chat, const char *text, const char *stream, ndfc_value **noted,
                        model_answered *answered, void *context)
{
    text += strspn(text, " \t\r\n");
    if (!can_ask(chat->embedder) || !*text || !config_chat(chat->config, stream).enabled)
        return NULL;
    ndfc_value *texts = NDFC_LIST(ndfc_text_sized(text, ndfc_text_fit(text, MOST_QUERY_SIZE)));
    model_request asked = {CONFIG_EMBEDDING_TASK, "search", stream, .texts = texts,
                           .deadline_ms = chat->config->limits.query_ms};
    *noted = bill_note_request(&asked);
    ndfc_set_take(*noted, FIELD_STREAM_ID, text_or_nil(stream));
    ndfc_set(*noted, "space", chat->embedder->space);
    model_call *call = chat->model->ask(chat->model, &asked, answered, context);
    ndfc_free(texts);
    return call;
}

/* A quick check does not prove that queries will be quick, so each failure in a row also rests them
 * for longer. Those that were out together count as one. */
static void note_failure(embedder *embedder)
{
    int64_t now_us = clock_ticks_us(embedder->chat->clock);
    if (now_us < embedder->ready_us)
        return;
    int64_t rest_ms = embedder->rest_ms ? 2 * embedder->rest_ms : FIRST_REST_MS;
    embedder->rest_ms = rest_ms < MOST_REST_MS ? rest_ms : MOST_REST_MS;
    embedder->ready_us = now_us + (embedder->rest_ms * 1000);
    embedder->is_slow = true;
    embedder_check(embedder);
}

ndfc_value *query_meaning(chat *chat, const ndfc_value *noted, const model_answer *answer)
{
    const char *stream = optional_text(noted, FIELD_STREAM_ID);
    spender spender = {stream ? conversation_open(chat, stream, CHAT_TYPE_NONE) : NULL};
    ndfc_free(spending_count(chat, spender, noted, answer));
    embedder *embedder = chat->embedder;
    const ndfc_value *space = ndfc_get(noted, "space");
    if (!embedder || embedder->space != space || embedder_blames_text(answer))
        return NULL;
    if (answer->outcome != MODEL_ANSWERED) {
        log_warning("%s; this search goes by words alone", answer->error);
        note_failure(embedder);
        return NULL;
    }
    embedder->rest_ms = 0;
    ndfc_value *vectors = embedding_quantize(answer->vectors);
    const ndfc_value *vector = ndfc_at(vectors, 0);
    ndfc_value *meaning = NULL;
    if (ndfc_size(vector) == ndfc_size(ndfc_at(ndfc_get(space, "references"), 0)))
        meaning = NDFC_MAP({"space", ndfc_share(space)}, {"vector", ndfc_share(vector)});
    else
        embedder_check(embedder);
    ndfc_free(vectors);
    return meaning;
}
