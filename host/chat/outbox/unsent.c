#include "chat/outbox/unsent.h"

#include <inttypes.h>
#include <stdlib.h>

#include "store/replies.h"

enum {
    MOMENT_MS = 200,
    MOST_COUNTED = 1000, /* in each state, to keep it quick */
};

static const struct tally {
    reply_state state;
    const char *kind;
    const char *subject;
    const char *word;
    const char *detail;
} tallies[] = {
    {REPLY_STATE_DRAFT, TROUBLE_DRAFTS, "", "waiting", "Drafts that wait for approval"},
    {REPLY_STATE_QUEUED, TROUBLE_REPLIES, "queued", "stuck", "Replies that cannot be sent for now"},
    {REPLY_STATE_UNKNOWN, TROUBLE_REPLIES, "unknown", "stuck", "Replies that may not have arrived"},
    {REPLY_STATE_FAILED, TROUBLE_REPLIES, "failed", "stuck", "Replies that a platform refused"},
    {REPLY_STATE_EXPIRED, TROUBLE_REPLIES, "expired", "stuck", "Replies that expired unsent"},
};

static bool report(const chat *chat, const struct tally *tally)
{
    int64_t count = store_count_held_replies(chat->store, tally->state, MOST_COUNTED);
    char *detail = ndfc_format("%s: %" PRId64 "%s", tally->detail, count,
                               count == MOST_COUNTED ? " or more" : "");
    ndfc_value *data = NDFC_MAP({"count", ndfc_int(count)});
    if (!store_is_spoiled(chat->store))
        troubles_set(chat->troubles, &(trouble){tally->kind, tally->subject,
                                                count ? tally->word : NULL, detail, .data = data});
    ndfc_free(data);
    free(detail);
    return count > 0;
}

static void count_all(void *context)
{
    chat *chat = context;
    chat->unsent_timer = NULL;
    chat->unsent_changed = false;
    bool has_any = false;
    for (size_t i = 0; i < NDFC_COUNT(tallies); i++)
        has_any |= report(chat, &tallies[i]);
    if (has_any)
        clock_arm(chat->clock, &chat->unsent_timer, MINUTE_MS, count_all, chat);
}

void unsent_recount(chat *chat)
{
    if (!chat->troubles || chat->unsent_changed)
        return;
    chat->unsent_changed = true;
    clock_arm(chat->clock, &chat->unsent_timer, MOMENT_MS, count_all, chat);
}
