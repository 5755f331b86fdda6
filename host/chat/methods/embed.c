/* `embed`: vectors for a plugin's texts. */
#include "chat/conversation/bill.h"
#include "chat/conversation/spending.h"
#include "chat/methods/methods.h"
#include "llm/embedding.h"

enum {
    MAX_TEXTS = 256
};

static ndfc_value *present(const ndfc_value *vectors)
{
    ndfc_value *lists = ndfc_list();
    for (size_t i = 0; i < ndfc_count(vectors); i++) {
        const ndfc_value *vector = ndfc_at(vectors, i);
        ndfc_value *numbers = ndfc_list();
        for (size_t at = 0; at < embedding_size(vector); at++)
            ndfc_push_take(numbers, ndfc_float(embedding_at(vector, at)));
        ndfc_push_take(lists, numbers);
    }
    return lists;
}

static void embedded(void *context, const model_answer *answer)
{
    request *request = context;
    request->asking = NULL;
    ndfc_free(spending_count(request->chat, (spender){0}, request->kept, answer));
    if (answer->outcome == MODEL_ANSWERED)
        request_answer_take(request, present(answer->vectors));
    else
        request_refuse(request, "%s", answer->error);
}

static bool check(const config *config, const model_request *asked, ndfc_error *error)
{
    const model_config *model = config_model(config, asked->task);
    if (!model)
        return ndfc_fail(error, "the config has no [model.%.100s], and no other task stands in",
                         asked->task);
    if (!*model->base_url)
        return ndfc_fail(error, "[model.%s] has no base_url", model->task);
    if (ndfc_count(asked->texts) > MAX_TEXTS)
        return ndfc_fail(error, "embed takes at most %d texts, not %zu", MAX_TEXTS,
                         ndfc_count(asked->texts));
    for (size_t i = 0; i < ndfc_count(asked->texts); i++)
        if (!ndfc_size(ndfc_at(asked->texts, i)))
            return ndfc_fail(error, "texts[%zu] is empty", i);
    return true;
}

void method_embed(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *task = optional_text(params, FIELD_TASK);
    model_request asked = {task ? task : CONFIG_EMBEDDING_TASK, "embed",
                           .texts = ndfc_get(params, FIELD_TEXTS)};
    ndfc_error error;
    if (!check(chat->config, &asked, &error)) {
        request_refuse(request, "%s", error.text);
    } else if (!ndfc_count(asked.texts)) {
        request_answer_take(request, ndfc_list());
    } else {
        request->kept = bill_note_request(&asked);
        request->asking = chat->model->ask(chat->model, &asked, embedded, request);
    }
}
