#include "plugins/onebot/bans.h"

#include <stdlib.h>
#include <time.h>

static const char store_key[] = "onebot.bans";

struct bans {
    ndfc_plugin *plugin;
    ndfc_value *groups; /* by stream id; replaced whole, since a `save` may share it */
};

static void on_loaded(void *context, const ndfc_value *stored, const char *error)
{
    (void)error;
    bans *self = context;
    ndfc_value *groups = ndfc_map();
    if (ndfc_type_of(stored) == NDFC_TYPE_MAP)
        ndfc_set_all(groups, stored);
    ndfc_set_all(groups, self->groups);
    ndfc_replace_take(&self->groups, groups);
}

bans *bans_new(ndfc_plugin *plugin)
{
    bans *self = ndfc_alloc(sizeof *self);
    *self = (bans){plugin, ndfc_map()};
    ndfc_ask_take(plugin, "load", NDFC_MAP({"key", ndfc_text(store_key)}), on_loaded, self);
    return self;
}

void bans_free(bans *self)
{
    if (!self)
        return;
    ndfc_free(self->groups);
    free(self);
}

ban bans_of(const bans *self, const char *stream_id)
{
    const ndfc_value *kept = ndfc_get(self->groups, stream_id);
    return (ban){ndfc_get_int(kept, "own_until"), ndfc_get_int(kept, "group_since"),
                 ndfc_get_bool(kept, "is_admin")};
}

/* Saves this state, with those of the other groups that still matter. */
static void keep(bans *self, const char *stream_id, ban state, int64_t now)
{
    ndfc_value *all = ndfc_copy(self->groups);
    ndfc_set_take(all, stream_id,
                  NDFC_MAP({"own_until", ndfc_int(state.own_until)},
                           {"group_since", ndfc_int(state.group_since)},
                           {"is_admin", ndfc_bool(state.is_admin)}));
    ndfc_replace_take(&self->groups, ndfc_map());
    for (size_t i = 0; i < ndfc_count(all); i++) {
        const ndfc_value *each = ndfc_at(all, i);
        if (ndfc_get_int(each, "own_until") > now || ndfc_get_int(each, "group_since") ||
            ndfc_get_bool(each, "is_admin"))
            ndfc_append_take(self->groups, ndfc_key_at(all, i), ndfc_key_size_at(all, i),
                             ndfc_share(each));
    }
    ndfc_free(all);
    ndfc_ask_take(self->plugin, "save",
                  NDFC_MAP({"key", ndfc_text(store_key)}, {"value", ndfc_share(self->groups)}),
                  NULL, NULL);
}

ndfc_value *bans_read(bans *self, reader *reader, const ndfc_value *event, const char *id)
{
    qq_chat chat = qq_chat_of(event, reader->chat.account);
    const ndfc_value *member = NULL;
    if (ban_needs_role(event))
        member = reader_look_up_take(reader, "get_group_member_info",
                                     NDFC_MAP({"group_id", ndfc_int(chat.peer)},
                                              {"user_id", ndfc_int(chat.account)},
                                              {"no_cache", ndfc_bool(true)}));
    if (reader->wanted)
        return NULL;

    int64_t now = time(NULL);
    ndfc_value *stream_id = qq_chat_stream(chat);
    ban state = bans_of(self, ndfc_as_text(stream_id));
    ndfc_value *notice = ban_apply(&state, chat, event, member, now);
    keep(self, ndfc_as_text(stream_id), state, now);
    ndfc_free(stream_id);
    if (notice)
        ndfc_set_take(notice, "id", ndfc_text(id));
    return notice;
}
