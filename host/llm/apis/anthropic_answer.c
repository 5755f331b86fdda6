/* An answer from Anthropic's Messages API, whole or as events. */
#include <string.h>

#include <ndfc/json.h>

#include "llm/apis/api.h"
#include "llm/apis/deltas.h"
#include "llm/apis/translate.h"
#include "llm/message.h"

static ndfc_value *translate_usage(const ndfc_value *usage)
{
    if (ndfc_type_of(usage) != NDFC_TYPE_MAP)
        return NULL;
    int64_t read = message_tokens(usage, "cache_read_input_tokens");
    int64_t written = message_tokens(usage, "cache_creation_input_tokens");
    return NDFC_MAP(
        {"prompt_tokens", ndfc_int(message_tokens(usage, "input_tokens") + read + written)},
        {"completion_tokens", ndfc_share(ndfc_get(usage, "output_tokens"))},
        {"prompt_tokens_details",
         NDFC_MAP({"cached_tokens", ndfc_int(read)}, {"cache_write_tokens", ndfc_int(written)})});
}

static void add_block(incoming *answer, const ndfc_value *block, bool is_cut)
{
    if (ndfc_is(block, "type", "text")) {
        incoming_add_text(answer, ndfc_get_text(block, "text"), false);
    } else if (ndfc_is(block, "type", "tool_use")) {
        /* The input of a call that was cut looks whole. It must not be run. */
        ndfc_value *input = is_cut ? ndfc_text("{") : ndfc_share(ndfc_get(block, "input"));
        incoming_add_call(answer, ndfc_get_text(block, "id"), ndfc_get_text(block, "name"), input);
        ndfc_free(input);
    } else if (*ndfc_get_text(block, "type")) {
        incoming_add_opaque(answer, block);
    }
}

ndfc_value *anthropic_completion(const ndfc_value *body)
{
    const ndfc_value *blocks = ndfc_get(body, "content");
    if (!ndfc_is(body, "type", "message") && ndfc_type_of(blocks) != NDFC_TYPE_LIST)
        return NULL;
    const char *reason = ndfc_get_text(body, "stop_reason");
    bool is_cut = strcmp(reason, "max_tokens") == 0 || strstr(reason, "context_window");
    incoming answer = {0};
    /* What came before a refusal is to be thrown away. */
    for (size_t i = 0; i < ndfc_count(blocks) && strcmp(reason, "refusal") != 0; i++)
        add_block(&answer, ndfc_at(blocks, i), is_cut && i + 1 == ndfc_count(blocks));
    return translate_completion_take(incoming_message(&answer), reason,
                                     translate_usage(ndfc_get(body, "usage")));
}

ndfc_value *anthropic_resumed(const ndfc_value *paused, const ndfc_value *body)
{
    const ndfc_value *rest = ndfc_get(body, "content");
    if (ndfc_type_of(paused) != NDFC_TYPE_LIST || ndfc_type_of(rest) != NDFC_TYPE_LIST)
        return ndfc_share(body);
    ndfc_value *blocks = ndfc_copy(paused);
    for (size_t i = 0; i < ndfc_count(rest); i++)
        ndfc_push(blocks, ndfc_at(rest, i));
    ndfc_value *whole = ndfc_copy(body);
    ndfc_set_take(whole, "content", blocks);
    return whole;
}

/* Events */

/* An input that is not JSON stays text, and becomes the call's error. */
static ndfc_value *finish_block(const ndfc_value *joined)
{
    ndfc_value *block = ndfc_copy(joined);
    const char *json = ndfc_get_text(block, "partial_json");
    ndfc_value *input = ndfc_json(json);
    if (*json)
        ndfc_set_take(block, "input", input ? input : ndfc_text(json));
    ndfc_unset(block, "partial_json");
    ndfc_unset(block, "citation");
    ndfc_unset(block, "index");
    return block;
}

/* Only the start of a block has its type. */
static ndfc_value *piece_of(const ndfc_value *event)
{
    bool starts = ndfc_is(event, "type", "content_block_start");
    const ndfc_value *given = ndfc_get(event, starts ? "content_block" : "delta");
    ndfc_value *piece = ndfc_type_of(given) == NDFC_TYPE_MAP ? ndfc_copy(given) : ndfc_map();
    ndfc_set_take(piece, "index", ndfc_int(ndfc_get_int(event, "index")));
    if (!starts)
        ndfc_unset(piece, "type");
    return piece;
}

/* Counts are totals so far. A later event may leave some out or give them as 0, but input_tokens
 * is truly 0 where the event says that the prompt came from the cache. */
static void add_usage(ndfc_value *usage, const ndfc_value *later)
{
    static const char *const keys[] = {"input_tokens", "output_tokens", "cache_read_input_tokens",
                                       "cache_creation_input_tokens"};
    for (size_t i = 0; i < NDFC_COUNT(keys); i++)
        if (ndfc_get_int(later, keys[i]))
            ndfc_set(usage, keys[i], ndfc_get(later, keys[i]));
    if (ndfc_get_int(later, "cache_read_input_tokens") && ndfc_get(later, "input_tokens"))
        ndfc_set(usage, "input_tokens", ndfc_get(later, "input_tokens"));
}

ndfc_value *anthropic_join(const ndfc_value *events)
{
    if (!ndfc_find(events, "type", "message_start"))
        return NULL;
    ndfc_value *pieces = ndfc_list();
    ndfc_value *usage = ndfc_map();
    const char *reason = ndfc_find(events, "type", "message_stop") ? "end_turn" : "";
    for (size_t i = 0; i < ndfc_count(events); i++) {
        const ndfc_value *event = ndfc_at(events, i);
        add_usage(usage, ndfc_get(ndfc_get(event, "message"), "usage"));
        add_usage(usage, ndfc_get(event, "usage"));
        if (ndfc_is(event, "type", "content_block_start") ||
            ndfc_is(event, "type", "content_block_delta"))
            ndfc_push_take(pieces, piece_of(event));
        else if (*ndfc_get_text(ndfc_get(event, "delta"), "stop_reason"))
            reason = ndfc_get_text(ndfc_get(event, "delta"), "stop_reason");
    }
    ndfc_value *blocks = *reason ? deltas_join_items(pieces) : NULL;
    /* The prompt is paid for even if the stream breaks, so its usage is kept. */
    ndfc_value *body = NDFC_MAP({"type", ndfc_text("message")}, {"usage", usage},
                                {"content", ndfc_transform(blocks, finish_block)},
                                {"stop_reason", ndfc_text(blocks ? reason : "error")});
    ndfc_free(blocks);
    ndfc_free(pieces);
    return body;
}
