#include "chat/turn/collection.h"

#include "base/log.h"
#include "chat/conversation/notification.h"
#include "chat/inbox/images.h"
#include "chat/turn/phases.h"
#include "store/values.h"

static bool has_arrived(const run *run, const message_row *row)
{
    return row->seq > run->conversation->session.seen_seq;
}

static void read_rows(run *run)
{
    collection *collection = &run->turn->collection;
    message_rows_clear(&collection->rows);
    collection->rows = store_unread(run->chat->store, run->conversation->id, collection->seen_seq);
}

/* A plugin that limits spending must have heard of the last call before it allows the next. */
static void await_counting(run *run, seam *seam)
{
    (void)seam;
    notification_await(run, EVENT_ON_MODEL_USAGE);
}

/* Describing images */

static message_row *current_row(const run *run)
{
    collection *collection = &run->turn->collection;
    return collection->row_index < collection->rows.count
               ? &collection->rows.items[collection->row_index]
               : NULL;
}

static const ndfc_value *current_image(const run *run)
{
    return images_at(current_row(run)->message, run->turn->collection.image_index);
}

static bool needs_describing(const run *run, const message_row *row)
{
    return has_arrived(run, row) && row->seq > run->conversation->session.described_seq;
}

/* Moves on to the next image that needs a description, or else past the last row. */
static void find_image(run *run)
{
    collection *collection = &run->turn->collection;
    if (run->chat->config->chatter.native_multimodal)
        collection->row_index = collection->rows.count;
    while (current_row(run) && !(needs_describing(run, current_row(run)) && current_image(run))) {
        collection->row_index++;
        collection->image_index = 0;
    }
}

static bool has_image(const run *run)
{
    return current_row(run) != NULL;
}

static ndfc_value *present_image(run *run)
{
    const message_row *row = current_row(run);
    ndfc_value *image = ndfc_copy(current_image(run));
    run->turn->collection.has_waited = true;
    run->states.work = (work_id){WORK_MESSAGE, row->seq};
    run_set_sender(run, row->message, row->time_ms);
    if (hooks_handle(run->chat->hooks, EVENT_ON_MEDIA_RECOGNIZE))
        ndfc_set_take(image, FIELD_DATA, store_blob(run->chat->store, image_ref(image)));
    return NDFC_MAP({FIELD_IMAGE, image}, {FIELD_DESCRIPTION, ndfc_text(image_description(image))});
}

static void described(run *run, const model_answer *answer)
{
    if (answer->outcome == MODEL_ANSWERED)
        seam_fill_take(machine_seam(run, EVENT_ON_MEDIA_RECOGNIZE), FIELD_DESCRIPTION,
                       ndfc_text(answer->text));
    else
        log_warning("an image in %s could not be described: %s", run->conversation->stream,
                    answer->error);
}

static void ask_vision(run *run, seam *seam)
{
    chat *chat = run->chat;
    if (seam_changed(seam, FIELD_DESCRIPTION) || optional_text(seam->params, FIELD_DESCRIPTION) ||
        !config_model(chat->config, "vision") || !chat->config->chatter.enabled)
        return;
    ndfc_value *image = images_part(chat, image_ref(current_image(run)));
    if (!image)
        return;
    ndfc_value *content = NDFC_LIST(model_text_part(chat_phrase(chat, "vision")), image);
    ndfc_value *messages = NDFC_LIST(NDFC_MAP({"role", ndfc_text("user")}, {"content", content}));
    model_request request = {"vision", "vision", run->conversation->stream, messages};
    run_ask_model_take(run, "complete", &request, trace_bounded(messages), described);
    ndfc_free(messages);
}

/* Describing a message's images is a piece of work with a checkpoint of its own, so that a turn
 * that begins again does not repeat it. */
static void save_descriptions(run *run, const message_row *row)
{
    store_edit_message(run->chat->store, row->seq, row->message);
    states_save(&run->states);
    run->states.work = (work_id){WORK_TURN};
    run->conversation->session.described_seq = row->seq;
    conversation_save(run->conversation, NULL);
}

static void take_description(run *run, const seam *seam)
{
    collection *collection = &run->turn->collection;
    message_row *row = current_row(run);
    const char *description = optional_text(seam->params, FIELD_DESCRIPTION);
    if (description)
        ndfc_replace_take(&row->message, images_with_description(
                                             row->message, collection->image_index, description));
    collection->image_index++;
    if (!current_image(run))
        save_descriptions(run, row);
    find_image(run);
}

static const step image_steps[] = {
    {"describe it", .event = EVENT_ON_MEDIA_RECOGNIZE, present_image, ask_vision,
     .resume = take_description},
    {"let plugins count that", .act = await_counting},
    {0},
};

/* Collecting */

static void collect_arrivals(run *run, seam *seam)
{
    (void)seam;
    conversation *conversation = run->conversation;
    int64_t last_seq = arrivals_collect(&conversation->arrivals,
                                        run->chat->config->context.max_unread, &run->trace);
    run->scope.began_us = run->trace.began_us;
    run->turn->collection.seen_seq = last_seq ? last_seq : conversation->session.seen_seq;
    read_rows(run);
    find_image(run);
}

/* Only the latest stay unread. The gate has refused the others, or a cooldown has held them. */
static void choose_unreads(run *run)
{
    collection *collection = &run->turn->collection;
    conversation *conversation = run->conversation;
    subject *subject = &run->subject;
    int64_t excess = (int64_t)collection->rows.count - run->chat->config->context.max_unread;
    for (size_t i = 0; i < collection->rows.count; i++) {
        const message_row *row = &collection->rows.items[i];
        if ((int64_t)i < excess)
            store_flush_message(run->chat->store, conversation->id, message_id(row->message));
        else
            ndfc_push(subject->unreads, row->message);
        subject->seq = row->seq;
    }
    conversation->has_unasked = subject->seq > conversation->session.asked_seq;
    collection->asked_seq =
        conversation->has_unasked ? subject->seq : conversation->session.asked_seq;
}

static void choose_named_message(run *run)
{
    message_row row = store_message(run->chat->store, run->conversation->id, run->job.message_id);
    if (row.seq)
        ndfc_push(run->subject.unreads, row.message);
    run->subject.seq = row.seq;
    if (row.state == MESSAGE_RECALLED)
        trace_decide(&run->trace, OUTCOME_RECALLED,
                     "The message was recalled before it was answered.");
    message_row_clear(&row);
}

static void choose_messages(run *run, seam *seam)
{
    (void)seam;
    collection *collection = &run->turn->collection;
    if (collection->has_waited)
        read_rows(run);
    collection->arrived = ndfc_list();
    for (size_t i = 0; i < collection->rows.count; i++) {
        const message_row *row = &collection->rows.items[i];
        if (!has_arrived(run, row))
            continue;
        ndfc_push(collection->arrived, row->message);
        run->conversation->has_unasked = true;
        cooldown_try_waking(run, row->message);
    }
    run->subject.unreads = ndfc_list();
    if (run->trace.cause == CAUSE_MANUAL)
        choose_named_message(run);
    else
        choose_unreads(run);
    message_rows_clear(&collection->rows);
    turn_set_sender(run);
}

const step collection_steps[] = {
    {"let plugins count earlier calls", .act = await_counting},
    {"collect what has arrived", .act = collect_arrivals},
    {"take each image", has_image, .repeats = true, .inner = image_steps},
    {"choose the messages", .act = choose_messages},
    {0},
};

void collection_save(run *run)
{
    const collection *collection = &run->turn->collection;
    conversation *conversation = run->conversation;
    const ndfc_value *unreads = run->subject.unreads;
    for (size_t i = 0; i < ndfc_count(unreads) && (int64_t)i < collection->flush_count; i++)
        store_flush_message(run->chat->store, conversation->id, message_id(ndfc_at(unreads, i)));
    conversation->session.seen_seq = collection->seen_seq;
    arrivals_remove(&conversation->arrivals, 0, collection->seen_seq);
    if (collection->asked_seq) {
        conversation->session.asked_seq = collection->asked_seq;
        conversation->has_unasked = false;
    }
}

void collection_give_up(run *run)
{
    collection *collection = &run->turn->collection;
    const message_row *row = current_row(run);
    collection->flush_count = INT64_MAX;
    if (!row)
        return;
    run->subject.unreads = NDFC_LIST(ndfc_share(row->message));
    run->subject.seq = row->seq;
    run->conversation->has_unasked = true;
    collection->seen_seq = row->seq;
}

void collection_clear(collection *collection)
{
    message_rows_clear(&collection->rows);
    ndfc_replace_take(&collection->arrived, NULL);
}
