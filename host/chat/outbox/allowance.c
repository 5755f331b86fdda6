#include "chat/outbox/allowance.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "chat/outbox/attachments.h"
#include "hook/seam.h"

/* It exists while any reply of its platform has a share or waits for one. */
typedef struct allowance {
    chat *chat;
    char *platform;
    size_t bytes; /* that are granted */
    int64_t calls;
    share *waiting;
    struct allowance *next;
} allowance;

struct share {
    allowance *allowance;
    size_t bytes;
    bool is_granted;
    timer *timer;
    void (*granted)(void *context);
    void *context;
    share *prev, *next;
};

static allowance *allowance_of(chat *chat, const char *platform)
{
    allowance *found = chat->allowances;
    while (found && strcmp(found->platform, platform) != 0)
        found = found->next;
    if (found)
        return found;
    found = ndfc_alloc(sizeof *found);
    *found = (allowance){chat, ndfc_strdup(platform)};
    LL_PREPEND(chat->allowances, found);
    return found;
}

static bool has_room(const allowance *allowance, size_t bytes)
{
    const ndfc_value *adapter = hooks_adapter(allowance->chat->hooks, allowance->platform);
    return !allowance->calls || (allowance->bytes + bytes <= ATTACHMENTS_MAX_BYTES &&
                                 allowance->calls < ndfc_get_int(adapter, FIELD_MAX_IN_FLIGHT) / 2);
}

static void announce(void *context)
{
    share *share = context;
    share->timer = NULL;
    share->granted(share->context);
}

static void grant(allowance *allowance)
{
    while (allowance->waiting && has_room(allowance, allowance->waiting->bytes)) {
        share *first = allowance->waiting;
        DL_DELETE(allowance->waiting, first);
        first->is_granted = true;
        allowance->bytes += first->bytes;
        allowance->calls++;
        clock_arm(allowance->chat->clock, &first->timer, 0, announce, first);
    }
}

share *allowance_ask(chat *chat, const char *platform, size_t bytes, void (*granted)(void *context),
                     void *context)
{
    allowance *allowance = allowance_of(chat, platform);
    share *share = ndfc_alloc(sizeof *share);
    *share = (struct share){allowance, bytes, .granted = granted, .context = context};
    DL_APPEND(allowance->waiting, share);
    grant(allowance);
    return share;
}

void allowance_return(share **slot)
{
    share *share = *slot;
    if (!share)
        return;
    allowance *allowance = share->allowance;
    if (share->is_granted) {
        allowance->bytes -= share->bytes;
        allowance->calls--;
    } else {
        DL_DELETE(allowance->waiting, share);
    }
    clock_cancel(allowance->chat->clock, &share->timer);
    free(share);
    *slot = NULL;
    grant(allowance);
    if (allowance->calls)
        return;
    LL_DELETE(allowance->chat->allowances, allowance);
    free(allowance->platform);
    free(allowance);
}
