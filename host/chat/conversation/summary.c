#include "chat/conversation/summary.h"

#include <math.h>
#include <stdlib.h>

#include <ndfc/json.h>

#include "chat/conversation/conversation.h"
#include "store/conversations.h"

static const double most_share = 0.1;
static const double most_tokens = 1000;

const packed_field summary_fields[] = {
    PACKED("lowest", summary, lowest),           PACKED("shown", summary, shown),
    PACKED("latest", summary, latest),           PACKED("since_ms", summary, since_ms),
    PACKED("batches", summary, batches),         PACKED("queued_end", summary, queued_end),
    PACKED("is_outdated", summary, is_outdated), PACKED("failures", summary, failures),
    PACKED("overflows", summary, overflows),     PACKED("turns_to_wait", summary, turns_to_wait),
    PACKED("problem", summary, problem),         {0},
};

/* In a comment thread each turn is a session, so no summary would ever be read. */
double summary_share(const conversation *conversation)
{
    const config *config = conversation->chat->config;
    const model_config *model = config_model(config, CONFIG_SUMMARY_TASK);
    if (!model || !*model->base_url || conversation->type == CHAT_TYPE_COMMENT)
        return 0;
    return fmin(most_share, most_tokens / (double)config->context.max_tokens);
}

bool summary_is_due(const summary *summary)
{
    return summary->batches && !summary->turns_to_wait && !summary->is_outdated;
}

ndfc_value *summary_read(store *store, int64_t conversation, int64_t number)
{
    if (!number)
        return NULL;
    ndfc_value *rows = store_passages(store, conversation, number, number + 1);
    ndfc_value *message = ndfc_json(ndfc_get_text(ndfc_at(rows, 0), "json"));
    ndfc_free(rows);
    return message;
}

void summary_write(conversation *conversation, const ndfc_value *message)
{
    summary *summary = &conversation->summary;
    char *json = ndfc_json_write(message, NDFC_JSON_COMPACT);
    summary->latest = --summary->lowest;
    store_add_passage(conversation->chat->store, conversation->id, summary->latest, PASSAGE_USER,
                      estimate_tokens(json), json, 0, 0);
    free(json);
}

void summary_cancel_call(conversation *conversation)
{
    summary *summary = &conversation->summary;
    model *model = conversation->chat->model;
    if (summary->asking)
        model->cancel(model, summary->asking);
    summary->asking = NULL;
    ndfc_replace_take(&summary->noted_request, NULL);
    ndfc_replace_take(&summary->outcome, NULL);
}

void summary_forget(conversation *conversation)
{
    summary *summary = &conversation->summary;
    int64_t lowest = summary->lowest;
    summary_cancel_call(conversation);
    packed_clear(summary, summary_fields);
    summary->lowest = lowest;
}
