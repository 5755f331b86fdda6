/* Taking in one posted message: plugins see it, its images are described, and it becomes unread or
 * history. That and the plugins' state are stored together, so each message counts once. */
#include <stdlib.h>

#include "base/dice.h"
#include "base/log.h"
#include "chat/images.h"
#include "chat/steps.h"
#include "chat/trace.h"
#include "store/messages.h"
#include "store/replies.h"
#include "store/values.h"

static const ndfc_value *row_in_hand(const turn *turn)
{
    return ndfc_at(turn->arrivals, turn->arrival_index);
}

static ndfc_value *present(turn *turn)
{
    const ndfc_value *message = ndfc_get(row_in_hand(turn), "body");
    turn_focus(turn, message, ndfc_get_int(row_in_hand(turn), "time"));
    return NDFC_MAP({"message", ndfc_share(message)}, {"ignore", ndfc_bool(false)},
                    {"reason", ndfc_text("")});
}

static void take_changes(turn *turn, const seam *seam)
{
    const ndfc_value *posted = ndfc_get(row_in_hand(turn), "body");
    const ndfc_value *changed = ndfc_get(seam->params, "message");
    turn->image_index = 0;
    turn->arrival = ndfc_copy(changed);
    if (changed != posted)
        images_stash(turn->chat, turn->arrival);
    turn->ignoring = ndfc_get_bool(seam->params, "ignore");
    if (!turn->ignoring)
        return;
    const char *reason = ndfc_get_text(seam->params, "reason");
    free(turn->ignored);
    turn->ignored =
        ndfc_format("%s ignored the message%s%s", seam->decided_by, *reason ? ": " : ".", reason);
    ndfc_assign(&turn->decided_by, seam->decided_by);
    if (ndfc_count(turn->arrivals) > 1 || turn->errand) /* the outcome may be about another */
        trace_note(turn, "About #%s: %s", ndfc_get_text(posted, "id"), turn->ignored);
}

static const ndfc_value *image_in_hand(const turn *turn)
{
    return ndfc_at(ndfc_get(turn->arrival, "images"), turn->image_index);
}

static bool has_image_to_describe(const turn *turn)
{
    return image_in_hand(turn) && !turn->ignoring && !turn->chat->config->chatter.native_multimodal;
}

static ndfc_value *present_image(turn *turn)
{
    ndfc_value *image = ndfc_copy(image_in_hand(turn));
    if (hooks_handle(turn->chat->hooks, EVENT_ON_MEDIA_RECOGNIZE))
        ndfc_set_take(image, "data", store_blob(turn->chat->store, ndfc_get_int(image, "ref")));
    return NDFC_MAP({"image", image},
                    {"description", ndfc_text(ndfc_get_text(image_in_hand(turn), "description"))});
}

static void described(void *context, const model_answer *answer)
{
    turn *turn = context;
    turn->asking = NULL;
    trace_answer(turn, answer);
    if (answer->outcome == MODEL_ANSWERED)
        seam_fill_take(machine_seam(turn, EVENT_ON_MEDIA_RECOGNIZE), "description",
                       ndfc_text(answer->text));
    else
        log_warning("an image in %s could not be described: %s", turn->conversation->stream,
                    answer->error);
    machine_wake(turn);
}

static void ask_vision(turn *turn, seam *seam)
{
    chat *chat = turn->chat;
    if (seam_changed(seam, "description") || *ndfc_get_text(seam->params, "description") ||
        !config_model(chat->config, "vision"))
        return;
    ndfc_value *image = images_part(chat, ndfc_get_int(image_in_hand(turn), "ref"));
    if (!image)
        return;
    ndfc_value *content = NDFC_LIST(model_text_part(chat_phrase(chat, "vision")), image);
    ndfc_value *messages = NDFC_LIST(NDFC_MAP({"role", ndfc_text("user")}, {"content", content}));
    model_request request = {"vision", "vision", turn->conversation->stream, messages};
    trace_request(turn, "complete", &request, trace_bounded(messages));
    turn->asking = chat->model->ask(chat->model, &request, described, turn);
    machine_wait(turn);
    ndfc_free(messages);
}

static void take_description(turn *turn, const seam *seam)
{
    const ndfc_value *images = ndfc_get(turn->arrival, "images");
    const ndfc_value *description = ndfc_get(seam->params, "description");
    ndfc_value *changed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(images); i++) {
        ndfc_value *image = ndfc_copy(ndfc_at(images, i));
        if (i == turn->image_index && ndfc_size(description))
            ndfc_set(image, "description", description);
        ndfc_push_take(changed, image);
    }
    ndfc_set_take(turn->arrival, "images", changed);
    turn->image_index++;
}

static void try_waking(turn *turn, const ndfc_value *message)
{
    session *session = &turn->conversation->session;
    bool direct = conversation_is(turn->conversation, "private") ||
                  ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot");
    if (!direct || session->cooldown_ms <= turn->began_ms || session->wake_probability <= 0)
        return;
    double roll = dice_roll(dice_mix_text((uint64_t)turn->seed, ndfc_get_text(message, "id")));
    bool woken = roll < session->wake_probability;
    trace_note(turn, "A direct message %s the cooldown: the die was %.2f against %.2f.",
               woken ? "ended" : "did not end", roll, session->wake_probability);
    if (woken)
        session->cooldown_ms = 0;
}

static void file_arrival(turn *turn, seam *seam)
{
    (void)seam;
    conversation *conversation = turn->conversation;
    const ndfc_value *row = row_in_hand(turn);
    bool changed = !ndfc_equal(turn->arrival, ndfc_get(row, "body"));
    if (store_take_in(turn->chat->store, ndfc_get_int(row, "seq"), !turn->ignoring,
                      changed ? turn->arrival : NULL)) {
        states_save(turn);
        conversation->backlog--;
        ndfc_push(turn->received, turn->arrival);
        if (!turn->ignoring) {
            turn->kept++;
            conversation->has_unasked = true;
            try_waking(turn, turn->arrival);
        }
    } else {
        states_drop(turn); /* it has been recalled meanwhile */
    }
    ndfc_replace_take(&turn->arrival, NULL);
    turn->arrival_index++;
}

bool intake_drop(turn *turn)
{
    const ndfc_value *row = row_in_hand(turn);
    if (!row)
        return false;
    turn->record = ndfc_get_int(row, "seq");
    turn->ignoring = true;
    ndfc_replace_take(&turn->arrival, ndfc_share(ndfc_get(row, "body")));
    file_arrival(turn, NULL);
    return true;
}

const step intake_steps[] = {
    {"show it to plugins", .event = EVENT_ON_MESSAGE_RECEIVED, present, .resume = take_changes},
    {"describe each image", has_image_to_describe, .repeats = true, EVENT_ON_MEDIA_RECOGNIZE,
     present_image, ask_vision, .resume = take_description},
    {"file it", .act = file_arrival},
    {0},
};
