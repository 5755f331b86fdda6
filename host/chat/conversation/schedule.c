#include "chat/conversation/schedule.h"

#include <utlist.h>

#include "chat/conversation/conversation.h"
#include "chat/conversation/date.h"

enum {
    /* Idle conversations stay in memory, up to this many bytes, in case more messages come. Groups
     * get messages all day, so they have a budget of their own. */
    IDLE_BUDGET = 3 * 1024 * 1024,
    IDLE_GROUPS_BUDGET = 16 * 1024 * 1024,
    WAITING_GROUP_STATE_BYTES = 16 * 1024,
    IDLE_OVERHEAD = 4096,
    MOST_CACHED_STATES = 32,
    DEBOUNCES_AT_MOST = 10, /* so that a busy group is still answered */
};

static const int64_t never = INT64_MAX;

static int64_t lesser(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

static void begin(conversation *conversation, lane lane)
{
    conversation->chat->callbacks->begin[lane](conversation, NULL);
}

/* Intake */

/* Messages that were posted together belong in one turn, so intake works in batches, and no turn
 * begins during one. The turn gets its chance after each, so a flood cannot starve it. */
static void advance_intake(conversation *conversation)
{
    int64_t jobs = conversation->jobs[LANE_INTAKE];
    bool has_work = jobs || conversation->new_messages;
    if (conversation->in_batch && !(has_work && conversation->batch_left)) {
        conversation->in_batch = false;
        if (has_work)
            conversation_schedule(conversation);
    } else if (has_work) {
        int64_t most = conversation->chat->config->context.max_unread;
        if (!conversation->in_batch)
            conversation->batch_left = jobs + lesser(conversation->new_messages, most);
        conversation->in_batch = true;
        conversation->batch_left--;
        begin(conversation, LANE_INTAKE);
    }
}

/* The turn */

static int64_t turn_due_ms(const conversation *conversation)
{
    const session *session = &conversation->session;
    int64_t debounce_ms = conversation->chat->config->reply.debounce_ms;
    if (conversation->parked_turn)
        return session->retry_ms;
    if (conversation->in_batch)
        return never;
    if (conversation->jobs[LANE_TURN])
        return 0;
    if (conversation->arrivals.count)
        return lesser(conversation->last_post_ms + debounce_ms,
                      conversation->first_post_ms + DEBOUNCES_AT_MOST * debounce_ms);
    if (conversation->has_unasked)
        return session->cooldown_ms;
    return lesser(session->timer_ms ? session->timer_ms : never,
                  session->recheck_ms ? session->recheck_ms : never);
}

static void on_alarm(void *context)
{
    conversation *conversation = context;
    conversation->alarm = NULL;
    conversation_schedule(conversation);
}

static void advance_turn(conversation *conversation, int64_t now_ms)
{
    host_clock *clock = conversation->chat->clock;
    int64_t due_ms = turn_due_ms(conversation);
    if (due_ms < conversation->muted_until_ms)
        due_ms = conversation->muted_until_ms;
    clock_cancel(clock, &conversation->alarm);
    if (due_ms <= now_ms)
        begin(conversation, LANE_TURN);
    else if (due_ms != never)
        clock_arm(clock, &conversation->alarm, due_ms - now_ms, on_alarm, conversation);
}

/* At rest */

/* Whether nothing will happen before a timer, a message or its adapter comes. */
static bool is_settled(const conversation *conversation)
{
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        if (conversation->runs[lane])
            return false;
    bool is_held = conversation->parked_turn || conversation_is_muted(conversation);
    return !conversation->notifications && (is_held || !conversation->arrivals.count) &&
           (!conversation->delivery || conversation->delivery_stage == DELIVERY_WAITING);
}

/* A conversation's type changes only while it is scheduled, so never while it is in one of these
 * lists. */
static idle_list *idle_list_of(const conversation *conversation)
{
    chat *chat = conversation->chat;
    return conversation->type == CHAT_TYPE_GROUP ? &chat->idle_groups : &chat->idle_others;
}

static void go_idle(conversation *conversation)
{
    idle_list *idle = idle_list_of(conversation);
    size_t budget = conversation->type == CHAT_TYPE_GROUP ? IDLE_GROUPS_BUDGET : IDLE_BUDGET;
    conversation->list = &idle->first;
    conversation->idle_bytes =
        IDLE_OVERHEAD + conversation->context.bytes + state_cache_bytes(&conversation->states);
    idle->bytes += conversation->idle_bytes;
    DL_APPEND(idle->first, conversation);
    while (idle->bytes > budget)
        conversation_free(idle->first);
}

/* A conversation that waits for an alarm or a delivery counts against no idle budget, so it drops
 * its cached states. A group keeps them if they are small, since its talk goes on meanwhile. */
static bool may_keep_states(const conversation *conversation)
{
    if (!conversation->alarm && conversation->delivery_stage != DELIVERY_WAITING)
        return true;
    return conversation->type == CHAT_TYPE_GROUP &&
           state_cache_bytes(&conversation->states) <= WAITING_GROUP_STATE_BYTES;
}

static void rest(conversation *conversation)
{
    bool settled = is_settled(conversation);
    if (settled && !conversation->parked_turn)
        states_end_all(conversation);
    if (settled)
        conversation->chat->callbacks->answer_settlers(conversation, false);
    if (!may_keep_states(conversation))
        state_cache_trim(&conversation->states, 0);
    if (conversation->alarm)
        context_unload(&conversation->context);
    else if (settled && !conversation->delivery && !conversation->list &&
             !conversation->summary.asking)
        go_idle(conversation);
}

static void advance(conversation *conversation, int64_t now_ms)
{
    chat *chat = conversation->chat;
    if (chat->replayer)
        chat->replayer->advance(chat->replayer);
    /* A spoiled store takes no write, so a run would find the same work again, for ever. */
    if (!chat->running || store_is_spoiled(chat->store) || conversation->is_frozen)
        return;

    chat->callbacks->advance_outbox(conversation);
    if (!conversation->runs[LANE_DELIVERY] && conversation->jobs[LANE_DELIVERY])
        begin(conversation, LANE_DELIVERY);

    if (!conversation->runs[LANE_COMMAND] && conversation->jobs[LANE_COMMAND])
        begin(conversation, LANE_COMMAND);
    if (!conversation->runs[LANE_INTAKE] && !conversation->awaits_command)
        advance_intake(conversation);
    if (!conversation->runs[LANE_TURN]) {
        if (conversation->summary.batches)
            chat->callbacks->advance_summary(conversation);
        advance_turn(conversation, now_ms);
    }

    state_cache_trim(&conversation->states, MOST_CACHED_STATES);
    bool is_scheduled_again = conversation->list != NULL;
    if (!is_scheduled_again)
        rest(conversation);
}

static void advance_scheduled(void *context)
{
    chat *chat = context;
    while (chat->scheduled) {
        conversation *conversation = chat->scheduled;
        conversation_unschedule(conversation);
        advance(conversation, chat_now_ms(chat));
    }
    chat->schedule_timer = NULL;
}

void conversation_unschedule(conversation *conversation)
{
    if (conversation->list)
        DL_DELETE(*conversation->list, conversation);
    conversation->list = NULL;
    idle_list_of(conversation)->bytes -= conversation->idle_bytes;
    conversation->idle_bytes = 0;
}

void conversation_schedule(conversation *conversation)
{
    chat *chat = conversation->chat;
    if (conversation->list == &chat->scheduled)
        return;
    conversation_unschedule(conversation);
    conversation->list = &chat->scheduled;
    DL_APPEND(chat->scheduled, conversation);
    if (!chat->schedule_timer)
        clock_arm(chat->clock, &chat->schedule_timer, 0, advance_scheduled, chat);
}
