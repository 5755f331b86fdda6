#include "chat/turn/recognition.h"

#include <ndfc/text.h>

#include "base/log.h"
#include "chat/conversation/media.h"
#include "chat/inbox/contents.h"
#include "chat/inbox/images.h"
#include "chat/inbox/revisions.h"
#include "chat/inbox/text_file.h"
#include "chat/turn/phases.h"
#include "chat/turn/priority.h"
#include "store/values.h"

/* Finding the next item. A message's items are its pictures and then its attachments. */

message_row *recognition_row(const run *run)
{
    collection *collection = &run->turn->collection;
    return collection->row_index < collection->rows.count
               ? &collection->rows.items[collection->row_index]
               : NULL;
}

static size_t count_pictures(const run *run)
{
    return contents_count(recognition_row(run)->message, FIELD_IMAGES);
}

static bool is_picture(const run *run)
{
    return run->turn->collection.item_index < count_pictures(run);
}

static const char *current_key(const run *run)
{
    return is_picture(run) ? FIELD_IMAGES : FIELD_ATTACHMENTS;
}

/* Among the row's pictures, or among its attachments. */
static size_t current_index(const run *run)
{
    return run->turn->collection.item_index - (is_picture(run) ? 0 : count_pictures(run));
}

/* NULL past the last of the row. */
static const ndfc_value *current_item(const run *run)
{
    return contents_at(recognition_row(run)->message, current_key(run), current_index(run));
}

static int64_t current_ref(const run *run)
{
    return ndfc_get_int(current_item(run), FIELD_REF);
}

static bool is_unread_attachment(const run *run, const char *kind)
{
    const ndfc_value *item = current_item(run);
    return ndfc_is(item, FIELD_KIND, kind) && current_ref(run) && !*attachment_text(item);
}

static bool is_voice(const run *run)
{
    return is_unread_attachment(run, "audio");
}

static bool is_file(const run *run)
{
    return is_unread_attachment(run, "file");
}

/* False if the row has no further item that needs words. */
static bool find_in_row(run *run)
{
    for (; current_item(run); run->turn->collection.item_index++)
        if (is_picture(run) ? !run->chat->config->chatter.native_multimodal
                            : is_voice(run) || is_file(run))
            return true;
    return false;
}

void recognition_find(run *run)
{
    collection *collection = &run->turn->collection;
    const session *session = &run->conversation->session;
    for (const message_row *row; (row = recognition_row(run)); collection->row_index++) {
        if (row->seq > session->seen_seq && row->seq > session->described_seq && find_in_row(run))
            return;
        collection->item_index = 0;
    }
}

/* What pictures and voice messages share */

static bool can_ask(const run *run, const char *task)
{
    return run->chat->config->chatter.enabled && run->conversation->settings.enabled &&
           config_model(run->chat->config, task);
}

static void await_room(run *run, const char *task, event_id event)
{
    if (can_ask(run, task) || hooks_handle(run->chat->hooks, event))
        media_await(run, (int64_t)store_file_head(run->chat->store, current_ref(run)).size);
}

/* The item as the handlers of this event get it. */
static ndfc_value *present_item(run *run, event_id event)
{
    const message_row *row = recognition_row(run);
    ndfc_value *item = ndfc_copy(current_item(run));
    run->states.work = (work_id){WORK_MESSAGE, row->seq};
    run_set_sender(run, row->message, row->time_ms);
    if (hooks_handle(run->chat->hooks, event))
        ndfc_set_take(item, FIELD_DATA, store_blob(run->chat->store, current_ref(run)));
    return item;
}

static void keep_words(run *run, const char *words)
{
    message_row *row = recognition_row(run);
    if (*words)
        ndfc_replace_take(&row->message, contents_with_words(row->message, current_key(run),
                                                             current_index(run), words));
}

/* Pictures */

static void await_room_for_picture(run *run, seam *seam)
{
    (void)seam;
    await_room(run, "vision", EVENT_ON_MEDIA_RECOGNIZE);
}

static ndfc_value *present_picture(run *run)
{
    return NDFC_MAP({FIELD_IMAGE, present_item(run, EVENT_ON_MEDIA_RECOGNIZE)},
                    {FIELD_DESCRIPTION, ndfc_text(image_description(current_item(run)))});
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
        !can_ask(run, "vision"))
        return;
    ndfc_value *image = images_part(chat, current_ref(run));
    if (!image)
        return;
    ndfc_value *content = NDFC_LIST(model_text_part(chat_phrase(chat, "vision")), image);
    ndfc_value *messages = NDFC_LIST(NDFC_MAP({"role", ndfc_text("user")}, {"content", content}));
    model_request request = {"vision", "vision", run->conversation->stream, messages,
                             .priority = priority_of(run)};
    run_ask_model_take(run, "complete", &request, trace_bounded(messages), described);
    ndfc_free(messages);
}

static void take_description(run *run, const seam *seam)
{
    keep_words(run, ndfc_get_text(seam->params, FIELD_DESCRIPTION));
}

/* Voice messages */

static void await_room_for_voice(run *run, seam *seam)
{
    (void)seam;
    await_room(run, "speech", EVENT_ON_SPEECH_RECOGNIZE);
}

static ndfc_value *present_voice(run *run)
{
    return NDFC_MAP({FIELD_ATTACHMENT, present_item(run, EVENT_ON_SPEECH_RECOGNIZE)},
                    {FIELD_TEXT, ndfc_text("")});
}

static void transcribed(run *run, const model_answer *answer)
{
    size_t size = ndfc_text_fit(answer->text, (size_t)run->chat->config->limits.message_bytes);
    if (answer->outcome == MODEL_ANSWERED)
        seam_fill_take(machine_seam(run, EVENT_ON_SPEECH_RECOGNIZE), FIELD_TEXT,
                       ndfc_text_sized(answer->text, size));
    else
        log_warning("a voice message in %s could not be transcribed: %s", run->conversation->stream,
                    answer->error);
}

static void ask_speech(run *run, seam *seam)
{
    if (seam_changed(seam, FIELD_TEXT))
        return;
    const model_config *task = config_model(run->chat->config, "speech");
    if (!task || !*task->base_url) {
        trace_note(&run->trace, "A voice message was not transcribed, since the config has no "
                                "[model.speech] with a base_url.");
        return;
    }
    ndfc_value *audio = ndfc_copy(current_item(run));
    ndfc_set_take(audio, FIELD_DATA, store_blob(run->chat->store, current_ref(run)));
    model_request request = {"speech", "speech", run->conversation->stream, .audio = audio,
                             .priority = priority_of(run)};
    if (can_ask(run, "speech") && ndfc_size(attachment_data(audio)))
        run_ask_model_take(run, "complete", &request, NULL, transcribed);
    ndfc_free(audio);
}

static void take_transcript(run *run, const seam *seam)
{
    keep_words(run, ndfc_get_text(seam->params, FIELD_TEXT));
}

/* Files */

static void read_file(run *run, seam *seam)
{
    (void)seam;
    ndfc_error error;
    ndfc_value *text = text_file_read(run->chat, current_ref(run), &error);
    if (!text)
        trace_note(&run->trace, "The file \"%s\" was not read, since %s.",
                   attachment_name(current_item(run)), error.text);
    keep_words(run, ndfc_as_text(text));
    ndfc_free(text);
}

/* Moving on */

/* The message may have been edited meanwhile, or what it quotes recalled. */
static void save_row(run *run, const message_row *row)
{
    ndfc_value *message = ndfc_share(row->message);
    revisions_catch_up(run->chat, row->seq, &message);
    store_edit_message(run->chat->store, row->seq, message);
    ndfc_free(message);

    states_save(&run->states);
    run->states.work = (work_id){WORK_TURN};
    run->conversation->session.described_seq = row->seq;
    conversation_save(run->conversation, NULL);
}

static void move_on(run *run, seam *seam)
{
    (void)seam;
    collection *collection = &run->turn->collection;
    media_release(run);
    collection->has_waited = true;
    collection->item_index++;
    if (!find_in_row(run))
        save_row(run, recognition_row(run));
    recognition_find(run);
}

const step recognition_steps[] = {
    {"find room for a picture", is_picture, .act = await_room_for_picture},
    {"describe it", is_picture, .event = EVENT_ON_MEDIA_RECOGNIZE, present_picture, ask_vision,
     .resume = take_description},
    {"find room for a voice message", is_voice, .act = await_room_for_voice},
    {"transcribe it", is_voice, .event = EVENT_ON_SPEECH_RECOGNIZE, present_voice, ask_speech,
     .resume = take_transcript},
    {"read a file", is_file, .act = read_file},
    {"move on", .act = move_on},
    {0},
};
