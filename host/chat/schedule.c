/* When a conversation acts, and when it leaves memory. */
#include <utlist.h>

#include "chat/conversation.h"
#include "chat/outbox.h"
#include "chat/request.h"
#include "chat/turn.h"

enum {
    IDLE_BUDGET = 3 * 1024 * 1024, /* for those that stay in case they are spoken to again */
    IDLE_OVERHEAD = 4096,
    DEBOUNCES_AT_MOST = 10, /* so that a busy group is still answered */
};

static const int64_t never = INT64_MAX;

static int64_t earlier(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

/* When its next pass through the state machine is due. */
static int64_t due_ms(const conversation *conversation)
{
    const session *session = &conversation->session;
    int64_t debounce_ms = conversation->chat->config->reply.debounce_ms;
    if (conversation->parked_turn)
        return session->retry_ms;
    if (conversation->chores)
        return 0;
    if (conversation->backlog)
        return earlier(conversation->last_post_ms + debounce_ms,
                       conversation->first_post_ms + DEBOUNCES_AT_MOST * debounce_ms);
    if (conversation->has_unasked)
        return session->cooldown_ms;
    return session->timer_ms ? session->timer_ms : never;
}

static void ring(void *context)
{
    conversation *conversation = context;
    conversation->alarm = NULL;
    conversation_stir(conversation);
}

static void go_idle(conversation *conversation)
{
    chat *chat = conversation->chat;
    conversation->list = &chat->idle;
    conversation->idle_bytes = IDLE_OVERHEAD + conversation->context.bytes;
    chat->idle_bytes += conversation->idle_bytes;
    DL_APPEND(chat->idle, conversation);
    while (chat->idle_bytes > IDLE_BUDGET)
        conversation_free(chat->idle);
}

/* It has no turn under way and none is due. */
static void rest(conversation *conversation)
{
    bool settled = !conversation->notices && outbox_is_settled(conversation) &&
                   (conversation->parked_turn || !conversation->backlog);
    while (settled && conversation->settlers)
        request_answer_when_stored_take(conversation->settlers, ndfc_map());
    if (conversation->alarm)
        context_unload(&conversation->context);
    else if (settled && !conversation->courier && !conversation->list)
        go_idle(conversation);
}

static void look(conversation *conversation, int64_t now_ms)
{
    chat *chat = conversation->chat;
    if (chat->director && !conversation->turn && !conversation->notices)
        chat->director->at_rest(chat->director);
    /* A spoiled store takes no write, so a pass would find the same work again, for ever. */
    if (!chat->running || store_is_spoiled(chat->store))
        return;
    outbox_advance(conversation);
    if (conversation->turn)
        return;
    int64_t due = due_ms(conversation);
    clock_cancel(chat->clock, &conversation->alarm);
    if (due <= now_ms) {
        turn_begin(conversation, NULL);
        return;
    }
    if (due != never)
        clock_arm(chat->clock, &conversation->alarm, due - now_ms, ring, conversation);
    rest(conversation);
}

static void look_at_stirred(void *context)
{
    chat *chat = context;
    while (chat->stirred) {
        conversation *conversation = chat->stirred;
        conversation_unlist(conversation);
        look(conversation, chat_now_ms(chat));
    }
    chat->stir_timer = NULL;
}

void conversation_unlist(conversation *conversation)
{
    if (conversation->list)
        DL_DELETE(*conversation->list, conversation);
    conversation->list = NULL;
    conversation->chat->idle_bytes -= conversation->idle_bytes;
    conversation->idle_bytes = 0;
}

void conversation_stir(conversation *conversation)
{
    chat *chat = conversation->chat;
    if (conversation->list == &chat->stirred)
        return;
    conversation_unlist(conversation);
    conversation->list = &chat->stirred;
    DL_APPEND(chat->stirred, conversation);
    if (!chat->stir_timer)
        clock_arm(chat->clock, &chat->stir_timer, 0, look_at_stirred, chat);
}
