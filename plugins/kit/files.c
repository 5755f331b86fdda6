#include "plugins/kit/files.h"

#include <ndfc/text.h>

static void add_wanted(ndfc_value *wanted, const ndfc_value *files)
{
    for (size_t i = 0; i < ndfc_count(files); i++)
        if (ndfc_has(ndfc_at(files, i), "url"))
            ndfc_push(wanted, ndfc_at(files, i));
}

ndfc_value *kit_files_wanted(const ndfc_value *message)
{
    const ndfc_value *holders[] = {message, ndfc_get(message, "quoted")};
    ndfc_value *wanted = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(holders); i++) {
        add_wanted(wanted, ndfc_get(holders[i], "images"));
        add_wanted(wanted, ndfc_get(holders[i], "attachments"));
    }
    return wanted;
}

static ndfc_value *with_data(const ndfc_value *file, const ndfc_value *loaded, size_t *next)
{
    ndfc_value *filled = ndfc_copy(file);
    const ndfc_value *data = ndfc_has(file, "url") ? ndfc_at(loaded, (*next)++) : NULL;
    ndfc_unset(filled, "url");
    ndfc_unset(filled, "other_url");
    ndfc_unset(filled, "max_bytes");
    if (data)
        ndfc_set(filled, "data", data);
    return filled;
}

static void fill_images(ndfc_value *holder, const ndfc_value *loaded, size_t *next)
{
    const ndfc_value *images = ndfc_get(holder, "images");
    if (!images)
        return;
    ndfc_buffer text = {0};
    ndfc_buffer_add_text(&text, ndfc_get_text(holder, "text"));
    ndfc_value *kept = ndfc_list();
    for (size_t i = 0; i < ndfc_count(images); i++) {
        ndfc_value *image = with_data(ndfc_at(images, i), loaded, next);
        if (ndfc_get(image, "data"))
            ndfc_push(kept, image);
        else
            ndfc_buffer_join(&text, " ", "[image]");
        ndfc_free(image);
    }
    ndfc_set_take(holder, "images", kept);
    ndfc_set_take(holder, "text", ndfc_text_take(ndfc_buffer_finish(&text)));
}

static void fill_attachments(ndfc_value *holder, const ndfc_value *loaded, size_t *next)
{
    const ndfc_value *attachments = ndfc_get(holder, "attachments");
    if (!attachments)
        return;
    ndfc_value *filled = ndfc_list();
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        ndfc_push_take(filled, with_data(ndfc_at(attachments, i), loaded, next));
    ndfc_set_take(holder, "attachments", filled);
}

/* `holder` is a message or a quote. */
static ndfc_value *filled_copy(const ndfc_value *holder, const ndfc_value *loaded, size_t *next)
{
    ndfc_value *copy = ndfc_copy(holder);
    fill_images(copy, loaded, next);
    fill_attachments(copy, loaded, next);
    return copy;
}

ndfc_value *kit_files_fill(const ndfc_value *message, const ndfc_value *loaded)
{
    size_t next = 0;
    ndfc_value *filled = filled_copy(message, loaded, &next);
    if (ndfc_get(message, "quoted"))
        ndfc_set_take(filled, "quoted", filled_copy(ndfc_get(message, "quoted"), loaded, &next));
    return filled;
}
