#include "plugins/onebot/uploads.h"

enum {
    KEPT_MS = 60 * 1000,
};

void uploads_clear(uploads *self)
{
    for (size_t i = 0; i < UPLOADS_KEPT; i++)
        ndfc_replace_take(&self->recent[i].post, NULL);
}

static const ndfc_value *file_of(const ndfc_value *post)
{
    return ndfc_find(ndfc_get(ndfc_get(post, "message"), "attachments"), "kind", "file");
}

/* The two give a file different ids, and in a CQ string Lagrange leaves out its name. */
bool uploads_match(const ndfc_value *post, const ndfc_value *other)
{
    const ndfc_value *name = ndfc_get(file_of(post), "name");
    const ndfc_value *other_name = ndfc_get(file_of(other), "name");
    return file_of(post) && file_of(other) &&
           ndfc_is(other, "stream_id", ndfc_get_text(post, "stream_id")) &&
           ndfc_is(ndfc_get(other, "message"), "sender_id",
                   ndfc_get_text(ndfc_get(post, "message"), "sender_id")) &&
           (!name || !other_name || ndfc_equal(name, other_name));
}

bool uploads_is_file(const ndfc_value *post)
{
    return file_of(post) != NULL;
}

void uploads_add(uploads *self, const ndfc_value *post, bool is_notice, int64_t now_ms)
{
    struct uploads_entry *entry = &self->recent[self->total++ % UPLOADS_KEPT];
    ndfc_free(entry->post);
    *entry = (struct uploads_entry){ndfc_share(post), is_notice, now_ms};
}

bool uploads_is_double(const uploads *self, const ndfc_value *post, bool is_notice, int64_t now_ms)
{
    for (size_t i = 0; i < UPLOADS_KEPT; i++) {
        const struct uploads_entry *old = &self->recent[i];
        if (old->is_notice != is_notice && now_ms - old->time_ms < KEPT_MS &&
            uploads_match(post, old->post))
            return true;
    }
    return false;
}
