/* Chores: work that waited for the conversation to be between turns. A pass sees to one.
 *
 *     {kind: "sent", now_ms, trigger, event}     tell plugins that a reply went out
 *     {kind: "send", text, reply_to, at, persona}  speak first
 *     {kind: "resume", source, text}             a turn with no gate
 *     {kind: "manual", message_id}               the same, for one stored message */
#include "chat/steps.h"
#include "store/conversations.h"

static void pick_up(turn *turn, seam *seam)
{
    ndfc_value *row = store_next_chore(turn->chat->store, turn->conversation->id);
    turn->chore = ndfc_get_int(row, "id");
    turn->errand = ndfc_share(ndfc_get(row, "body"));
    ndfc_assign(&turn->cause, ndfc_get_text(turn->errand, "kind"));
    if (!row) {
        turn->conversation->chores = 0;
        turn_finish(turn, seam);
    }
    ndfc_free(row);
}

static bool is_announcement(const turn *turn)
{
    return turn_has_cause(turn, "sent");
}

static ndfc_value *announce(turn *turn)
{
    turn_focus(turn, ndfc_get(turn->errand, "trigger"), ndfc_get_int(turn->errand, "now_ms"));
    return ndfc_copy(ndfc_get(turn->errand, "event"));
}

static void end_announcement(turn *turn, const seam *seam)
{
    (void)seam;
    turn_finish(turn, NULL);
}

static bool is_speech(const turn *turn)
{
    return turn_has_cause(turn, "send");
}

static void write_speech(turn *turn, seam *seam)
{
    (void)seam;
    ndfc_assign(&turn->persona, ndfc_get_text(turn->errand, "persona"));
    turn->reply = review_new_reply(turn, ndfc_get_text(turn->errand, "text"), turn->errand);
    ndfc_set_take(turn->reply, "scripted", ndfc_bool(true));
}

static void end_speech(turn *turn, const seam *seam)
{
    (void)seam;
    if (turn->sent)
        turn_decide(turn, "replied", "It was told to speak.");
    else if (turn->drafted)
        turn_decide(turn, "drafted", "It was told to speak, and the text waits as a draft.");
    else
        turn_decide(turn, "dropped", "%s", turn->dropped ? turn->dropped : turn->rejection);
    turn_finish(turn, NULL);
}

const step chore_steps[] = {
    {"pick it up", .act = pick_up},
    {"announce a reply", is_announcement, .event = EVENT_ON_MESSAGE_SENT, announce,
     .resume = end_announcement},
    {"speak first", is_speech, .act = write_speech, review_steps, end_speech},
    {0},
};
