#include "chat/conversation/date.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/dice.h"
#include "base/log.h"
#include "chat/conversation/conversation.h"
#include "store/values.h"

enum {
    CLOCK_JUMP_MS = 5 * SECOND_MS
};

static const char first_start_key[] = "host:first_start";

/* A first start that lies in the future was noted by a wrong clock. If it were kept, every new
 * message would count as history. */
void chat_save_identity(chat *chat)
{
    if (!chat->first_start_ms || chat->first_start_ms > chat->start_ms)
        chat->first_start_ms = chat->start_ms;
    ndfc_value *first_start = ndfc_int(chat->first_start_ms);
    ndfc_value *tag = ndfc_text(chat->tag);
    store_save(chat->store, first_start_key, first_start);
    store_save(chat->store, STORE_TAG_KEY, tag);
    ndfc_free(first_start);
    ndfc_free(tag);
}

static void load_identity(chat *chat)
{
    ndfc_value *first_start = store_load(chat->store, first_start_key);
    ndfc_value *tag = store_load(chat->store, STORE_TAG_KEY);
    uint64_t random = dice_mix((uint64_t)chat->start_ms, (uint64_t)clock_ticks_us(chat->clock));
    chat->first_start_ms = ndfc_as_int(first_start);
    chat->tag = tag ? ndfc_strdup(ndfc_as_text(tag)) : ndfc_format("%08" PRIx32, (uint32_t)random);
    ndfc_free(first_start);
    ndfc_free(tag);
}

static int64_t clock_offset_ms(const chat *chat, int64_t now_ms)
{
    return now_ms - (clock_ticks_us(chat->clock) / 1000);
}

void chat_note_start(chat *chat)
{
    chat->start_ms = clock_now_ms(chat->clock);
    chat->clock_offset_ms = clock_offset_ms(chat, chat->start_ms);
    load_identity(chat);
    chat_save_identity(chat);
}

int64_t chat_now_ms(chat *chat)
{
    int64_t now_ms = clock_now_ms(chat->clock);
    int64_t jump_ms = clock_offset_ms(chat, now_ms) - chat->clock_offset_ms;
    chat->clock_offset_ms += jump_ms;
    if (llabs(jump_ms) < CLOCK_JUMP_MS)
        return now_ms;
    log_warning("the clock jumped %s by %" PRId64 " s; timers and cooldowns keep their length",
                jump_ms > 0 ? "forward" : "back", (int64_t)llabs(jump_ms) / SECOND_MS);
    chat->start_ms += jump_ms;
    chat_save_identity(chat);
    /* Counters move back with the clock, or a limit for an hour could last a day. They do not move
     * forward, because that jump may be time that has really passed. */
    if (jump_ms < 0)
        store_shift_hits(chat->store, jump_ms);
    for (conversation *each = chat->conversations; each; each = each->hh.next)
        conversation_shift_time(each, jump_ms);
    return now_ms;
}
