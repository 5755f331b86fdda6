#include "replay/rerun.h"

#include "chat/images.h"
#include "chat/methods.h"
#include "chat/outbox.h"
#include "chat/report.h"
#include "chat/turn.h"
#include "replay/compare.h"
#include "store/conversations.h"
#include "store/messages.h"
#include "store/traces.h"
#include "store/values.h"

/* The next trace after *id, with its prompts; or NULL. */
static ndfc_value *next_trace(store *store, int64_t conversation, int64_t *id)
{
    ndfc_value *row = store_trace_after(store, conversation, *id);
    if (!row)
        return NULL;
    *id = ndfc_get_int(row, "id");
    ndfc_value *trace = report_ask(store, "trace", row, NULL);
    ndfc_free(row);
    return trace;
}

static ndfc_value *with_own_images(const rerun *rerun, const ndfc_value *posted)
{
    const ndfc_value *images = ndfc_get(posted, "images");
    ndfc_value *message = ndfc_copy(posted);
    ndfc_value *filled = ndfc_list();
    for (size_t i = 0; i < ndfc_count(images); i++) {
        ndfc_value *image = ndfc_copy(ndfc_at(images, i));
        ndfc_set_take(image, "data", store_blob(rerun->source, ndfc_get_int(image, "ref")));
        ndfc_unset(image, "ref");
        ndfc_push_take(filled, image);
    }
    if (images)
        ndfc_set(message, "images", filled);
    ndfc_free(filled);
    images_stash(rerun->conversation->chat, message);
    return message;
}

static void feed(rerun *rerun, int64_t last_seq)
{
    conversation *conversation = rerun->conversation;
    ndfc_value *rows =
        store_posted_messages(rerun->source, rerun->source_id, rerun->fed_seq, last_seq);
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *row = ndfc_at(rows, i);
        ndfc_value *message = with_own_images(rerun, ndfc_get(row, "body"));
        bool live = ndfc_is(row, "origin", "live");
        if (ndfc_is(row, "origin", "own"))
            outbox_remember(conversation, message, ndfc_get_int(row, "time"));
        else
            store_add_message(conversation->chat->store, conversation->id,
                              live ? ORIGIN_LIVE : ORIGIN_PAST, ndfc_get_int(row, "time"), message);
        conversation->backlog += live;
        rerun->fed_seq = ndfc_get_int(row, "seq");
        ndfc_free(message);
    }
    ndfc_free(rows);
}

static void recall_message(rerun *rerun)
{
    conversation *conversation = rerun->conversation;
    const char *id = ndfc_get_text(ndfc_last(ndfc_get(rerun->trace, "messages")), "id");
    ndfc_value *row = store_message(rerun->source, rerun->source_id, id);
    feed(rerun, ndfc_get_int(row, "seq"));
    ndfc_replace_take(&row, store_message(conversation->chat->store, conversation->id, id));
    if (row)
        inbox_recall(conversation, row);
    ndfc_free(row);
}

static void note_plugins(ndfc_value *names, const ndfc_value *trace)
{
    const ndfc_value *steps = ndfc_get(trace, "steps");
    for (size_t i = 0; i < ndfc_count(steps); i++) {
        const ndfc_value *plugin = ndfc_get(ndfc_at(steps, i), "plugin");
        event_id event = schema_event(ndfc_get_text(ndfc_at(steps, i), "event"));
        if (plugin && !schema_events[event].effects &&
            !ndfc_holds_text(names, ndfc_as_text(plugin)))
            ndfc_push(names, plugin);
    }
}

/* Reads on to the next trace of a pass, and stores what that pass could see. */
static bool prepare_pass(rerun *rerun)
{
    for (;;) {
        ndfc_replace_take(&rerun->trace,
                          next_trace(rerun->source, rerun->source_id, &rerun->source_trace));
        if (!rerun->trace)
            return false;
        rerun->damaged_traces += ndfc_get_bool(rerun->trace, "damaged");
        bool is_pass = ndfc_has(rerun->trace, "seed");
        bool recalled = ndfc_is(rerun->trace, "outcome", "recalled");
        if (recalled && !is_pass)
            recall_message(rerun);
        if (is_pass && !recalled)
            break;
    }
    rerun->lacks_start |= !rerun->turns && ndfc_get_int(rerun->trace, "pass") > 2;
    feed(rerun, ndfc_get_int(rerun->trace, "horizon"));
    if (!ndfc_is(rerun->trace, "cause", "retry")) /* the recording went on to something else */
        ndfc_replace_take(&rerun->conversation->parked_turn, NULL);
    return true;
}

static void play_pass(rerun *rerun)
{
    conversation *conversation = rerun->conversation;
    const ndfc_value *errand = ndfc_get(rerun->trace, "errand");
    recording_play(rerun->recording, rerun->trace);
    recording_wind_to(rerun->recording, ndfc_get_float(rerun->trace, "time"));
    conversation->chat->epoch += ndfc_get_bool(rerun->trace, "refreshed");
    if (errand && !ndfc_is(errand, "kind", "sent"))
        conversation_add_chore_take(conversation, ndfc_share(errand));
    rerun->playing = true;
    turn_begin(conversation, rerun->trace);
}

static void judge_pass(rerun *rerun)
{
    const conversation *conversation = rerun->conversation;
    ndfc_value *replayed = NULL;
    do
        ndfc_replace_take(&replayed, next_trace(conversation->chat->store, conversation->id,
                                                &rerun->scratch_trace));
    while (replayed && !ndfc_has(replayed, "seed"));
    compare_turns(rerun->trace, replayed, rerun->recording->missing, rerun->differences);
    note_plugins(rerun->recorded_plugins, rerun->trace);
    note_plugins(rerun->replayed_plugins, replayed);
    ndfc_free(replayed);
    ndfc_replace_take(&rerun->trace, NULL);
    rerun->playing = false;
    rerun->turns++;
}

static void at_rest(chat_director *director)
{
    rerun *rerun = (struct rerun *)director;
    conversation *conversation = rerun->conversation;
    if (rerun->playing)
        judge_pass(rerun);
    if (!rerun->trace && !prepare_pass(rerun)) {
        conversation->chat->director = NULL;
        rerun->done(rerun->context);
    } else if (conversation->chores && !conversation->parked_turn) {
        turn_begin(conversation, NULL); /* tells plugins of a reply that was sent */
    } else {
        play_pass(rerun);
    }
}

static const ndfc_value *recall(chat_director *director, const ndfc_value *call, bool needed)
{
    recording *recording = ((rerun *)director)->recording;
    const ndfc_value *step = recording_tool_step(recording, call);
    if (!step && needed)
        ndfc_push_take(recording->missing, ndfc_textf("the tool %s", ndfc_get_text(call, "name")));
    return step;
}

static ndfc_value *recall_reading(chat_director *director, const char *key)
{
    return recording_reading(((rerun *)director)->recording, key);
}

void rerun_start(rerun *rerun, chat *chat)
{
    ndfc_value *row = store_conversation(rerun->source, rerun->stream);
    rerun->director = (chat_director){at_rest, recall, recall_reading};
    rerun->differences = ndfc_list();
    rerun->recorded_plugins = ndfc_list();
    rerun->replayed_plugins = ndfc_list();
    rerun->source_id = ndfc_get_int(row, "id");
    rerun->conversation = conversation_open(chat, rerun->stream, ndfc_get_text(row, "chat_type"));
    chat->director = &rerun->director;
    ndfc_replace_take(&row, store_page(rerun->source, rerun->source_id));
    if (row)
        store_set_page(chat->store, rerun->conversation->id, row);
    ndfc_free(row);
}

void rerun_close(rerun *rerun)
{
    ndfc_free(rerun->differences);
    ndfc_free(rerun->recorded_plugins);
    ndfc_free(rerun->replayed_plugins);
    ndfc_free(rerun->trace);
}
