#include "chat/meaning/space.h"

#include "search/references.h"
#include "search/vector.h"
#include "store/values.h"

enum {
    REFERENCES_A_REQUEST = 8 /* Some providers take no more than ten texts. */
};

static const char saved_key[] = "host:vector_space";

/* A server's answers differ a little with the size of the batch. */
static const float least_sameness = 0.97F;

static ndfc_value *space_of_take(int64_t id, const ndfc_value *name, ndfc_value *references)
{
    return NDFC_MAP({"id", ndfc_int(id)}, {"name", ndfc_share(name)}, {"references", references});
}

ndfc_value *space_open(store *store, const model_config *model)
{
    ndfc_value *settings = NDFC_LIST(ndfc_text(model->model), ndfc_share(model->body));
    ndfc_value *name = ndfc_int((int64_t)store_hash(settings));
    ndfc_value *space = store_load(store, saved_key);
    if (!ndfc_equal(ndfc_get(space, "name"), name))
        ndfc_replace_take(&space, space_of_take(ndfc_get_int(space, "id") + 1, name, NULL));
    ndfc_free(name);
    ndfc_free(settings);
    return space;
}

ndfc_value *space_after(const ndfc_value *space)
{
    return space_of_take(ndfc_get_int(space, "id") + 1, ndfc_get(space, "name"), NULL);
}

static size_t known(const ndfc_value *space)
{
    return ndfc_count(ndfc_get(space, "references"));
}

bool space_is_ready(const ndfc_value *space)
{
    return known(space) >= REFERENCE_COUNT;
}

ndfc_value *space_texts(const ndfc_value *space)
{
    ndfc_value *texts = NDFC_LIST(ndfc_text(reference_texts[0]));
    for (size_t i = known(space) ? known(space) : 1;
         i < REFERENCE_COUNT && ndfc_count(texts) <= REFERENCES_A_REQUEST; i++)
        ndfc_push_take(texts, ndfc_text(reference_texts[i]));
    return texts;
}

bool space_fits(const ndfc_value *space, const ndfc_value *vectors)
{
    const ndfc_value *first = ndfc_at(ndfc_get(space, "references"), 0);
    return !first || ndfc_equal(first, ndfc_at(vectors, 0)) ||
           vector_cosine(first, ndfc_at(vectors, 0)) >= least_sameness;
}

ndfc_value *space_extend(store *store, const ndfc_value *space, const ndfc_value *vectors)
{
    ndfc_value *references = known(space) ? ndfc_copy(ndfc_get(space, "references")) : ndfc_list();
    for (size_t i = known(space) ? 1 : 0; i < ndfc_count(vectors); i++)
        ndfc_push(references, ndfc_at(vectors, i));
    ndfc_value *extended =
        space_of_take(ndfc_get_int(space, "id"), ndfc_get(space, "name"), references);
    if (space_is_ready(extended))
        store_save(store, saved_key, extended);
    return extended;
}
