/* The check of a task that embeds, which has a route of its own and holds no chat. */
#include "check/model_check.h"

#include "llm/embedding.h"

/* In each, the second text means what the first does, and the third does not. */
static const struct {
    const char *language;
    const char *texts[3];
} samples[] = {
    {"English", {"My dog is ill.", "Our puppy needs a vet.", "My train is late."}},
    {"Chinese", {"我的狗生病了。", "家里宠物得去看兽医。", "我的火车晚点了。"}},
};

static const char *advice_for(const fault *fault)
{
    const char *usual = model_check_usual_advice(fault);
    if (usual)
        return usual;
    if (fault->status == 404)
        return "Check model, and that base_url ends in /v1.";
    return "Set model to one that embeds, and check extra_body. llama-server needs --embeddings.";
}

static ndfc_value *sample_texts(void)
{
    ndfc_value *texts = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(samples); i++)
        for (size_t each = 0; each < NDFC_COUNT(samples[i].texts); each++)
            ndfc_push_take(texts, ndfc_text(samples[i].texts[each]));
    return texts;
}

static void check_meaning(model_check *check, const ndfc_value *vectors, size_t sample)
{
    size_t first = sample * NDFC_COUNT(samples[sample].texts);
    double near = embedding_similarity(ndfc_at(vectors, first), ndfc_at(vectors, first + 1));
    double far = embedding_similarity(ndfc_at(vectors, first), ndfc_at(vectors, first + 2));
    model_check_find(check, "meaning", near > far ? FINDING_OK : FINDING_NOTE,
                     near > far ? NULL
                                : "For chats in that language, choose a model that knows it.",
                     "In %s, the same thing in other words scores %.2f, and another thing %.2f.",
                     samples[sample].language, near, far);
}

void model_check_embedding(model_check *check)
{
    if (!*check->task->base_url) {
        model_check_find(check, "endpoint", FINDING_FAILED, "Set base_url and model.",
                         "None is set, so search goes by words alone.");
        return;
    }
    ndfc_value *texts = sample_texts();
    probe_aim(check->probe, check->task);
    const probe_answer *answer = probe_embed(check->probe, texts);
    ndfc_value *status = probe_status(check->probe);
    if (answer->outcome == MODEL_ANSWERED)
        model_check_find(check, "vectors", FINDING_OK, NULL,
                         "%s gives %zu texts %zu numbers each, in %.1f s.",
                         ndfc_get_text(status, "base_url"), ndfc_count(texts),
                         embedding_size(ndfc_at(answer->vectors, 0)), answer->seconds);
    else
        model_check_find(check, answer->fault.blames_key ? "key" : "vectors", FINDING_FAILED,
                         advice_for(&answer->fault), "It does not embed: %s",
                         answer->fault.reason.text);
    for (size_t i = 0; answer->vectors && i < NDFC_COUNT(samples); i++)
        check_meaning(check, answer->vectors, i);
    ndfc_free(status);
    ndfc_free(texts);
}
