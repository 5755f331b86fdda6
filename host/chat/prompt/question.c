#include "chat/prompt/question.h"

#include <stdlib.h>

#include "chat/inbox/contents.h"
#include "chat/prompt/briefing.h"
#include "chat/prompt/lines.h"
#include "chat/prompt/recalled.h"
#include "chat/prompt/shown.h"
#include "chat/prompt/template.h"
#include "chat/prompt/window.h"

static const double unread_share = 0.4;

/* Some providers refuse an empty message. */
static const char in_place_of_nothing[] = "…";

const packed_field question_fields[] = {
    PACKED("question", question, passage),  PACKED("prompt", question, text),
    PACKED("images", question, images),     PACKED("notes", question, notes),
    PACKED("recalled", question, recalled), {0},
};

/* A line for each message */

static const ndfc_value *next_to_format(const run *run)
{
    return ndfc_at(run->subject.unreads, ndfc_count(run->question->lines));
}

static bool lacks_line(const run *run)
{
    return next_to_format(run) != NULL;
}

static ndfc_value *propose_line(run *run)
{
    return NDFC_MAP({FIELD_MESSAGE, ndfc_share(next_to_format(run))},
                    {FIELD_TIME_FORMAT, ndfc_text(run->chat->config->bot.time_format)},
                    {FIELD_FORMATTED_LINE, ndfc_text("")});
}

static void format_line(run *run, seam *seam)
{
    char *line = line_of(run->conversation, next_to_format(run), run->question->image_count + 1,
                         run->trace.began_ms);
    seam_fill_take(seam, FIELD_FORMATTED_LINE, ndfc_text_take(line));
}

static void take_line(run *run, const seam *seam)
{
    question *question = run->question;
    question->image_count += (int64_t)contents_count(next_to_format(run), FIELD_IMAGES);
    if (!question->lines)
        question->lines = ndfc_list();
    ndfc_push(question->lines, ndfc_get(seam->params, FIELD_FORMATTED_LINE));
}

const step line_steps[] = {
    {"format each", lacks_line, .repeats = true, EVENT_FORMAT_UNREAD_LINE, propose_line,
     format_line, .resume = take_line},
    {0},
};

/* The rest */

static bool is_woken(const run *run)
{
    return run->trace.cause == CAUSE_TIMER || run->trace.cause == CAUSE_RESUME;
}

static ndfc_value *propose_resume(run *run)
{
    return NDFC_MAP({FIELD_SOURCE, ndfc_text(run->job.id ? run->job.source : "timer")},
                    {FIELD_TEXT, ndfc_text(run->job.text)}, {FIELD_PROMPT, ndfc_text("")});
}

static void write_resume(run *run, seam *seam)
{
    const char *phrase = chat_phrase(run->chat, run->job.id ? "resume" : "resume_timer");
    seam_fill_take(seam, FIELD_PROMPT, ndfc_text_take(ndfc_render(phrase, seam->params)));
}

static void take_resume(run *run, const seam *seam)
{
    run->question->resume_text = ndfc_text_trim(ndfc_get_text(seam->params, FIELD_PROMPT));
}

static ndfc_value *propose_reminders(run *run)
{
    (void)run;
    return NDFC_MAP({FIELD_FRAGMENTS, ndfc_list()});
}

static void add_reminder(run *run, seam *seam)
{
    if (!run->chat->config->chatter.reinforce_negative_behaviors)
        return;
    ndfc_value *fragments = ndfc_copy(ndfc_get(seam->params, FIELD_FRAGMENTS));
    ndfc_push_take(fragments, ndfc_text(chat_phrase(run->chat, "negative")));
    ndfc_set_take(seam->params, FIELD_FRAGMENTS, fragments);
}

static void take_reminders(run *run, const seam *seam)
{
    run->question->reminders = ndfc_share(ndfc_get(seam->params, FIELD_FRAGMENTS));
}

static char *tell_time(const run *run)
{
    char *day = line_time("weekday_%u", run->trace.began_ms);
    ndfc_value *values =
        NDFC_MAP({"time", ndfc_text_take(line_time("%F %H:%M", run->trace.began_ms))},
                 {"weekday", ndfc_text(chat_phrase(run->chat, day))});
    char *clock = ndfc_render(chat_phrase(run->chat, "clock"), values);
    ndfc_free(values);
    free(day);
    return clock;
}

static ndfc_value *write_notes(const run *run)
{
    char *clock = tell_time(run);
    char *reminders = ndfc_text_join(run->question->reminders, "\n");
    ndfc_buffer notes = {0};
    ndfc_buffer_join(&notes, "\n", clock);
    ndfc_buffer_join(&notes, "\n", run->question->mutations ? run->question->mutations : "");
    ndfc_buffer_join(&notes, "\n", reminders);
    free(reminders);
    free(clock);
    return ndfc_text_take(ndfc_buffer_finish(&notes));
}

static ndfc_value *propose_prompt(run *run)
{
    ndfc_value *lines = window_fit_texts(run->question->lines, run->chat->config, unread_share);
    ndfc_value *values =
        NDFC_MAP({"history", ndfc_text(run->briefing->history_text)},
                 {"unreads", ndfc_text_take(ndfc_text_join(lines, "\n"))},
                 {"resume", ndfc_text(run->question->resume_text)}, {"extra", write_notes(run)});
    ndfc_free(lines);
    ndfc_value *params = template_params_take(run, "user", briefing_has_tools(run), values);
    ndfc_set(params, FIELD_UNREADS, run->subject.unreads);
    return params;
}

bool question_is_for_bot(const run *run, const ndfc_value *message)
{
    chat_type type = run->conversation->type;
    return type == CHAT_TYPE_PRIVATE || message_mentions_bot(message) ||
           message_reply_to_bot(message) ||
           (type == CHAT_TYPE_COMMENT && !*message_reply_to(message));
}

/* A small model acts on the last thing that it is told, so the request to answer ends the notes. */
static char *finish_notes(const run *run, const char *extra)
{
    const ndfc_value *unreads = run->subject.unreads;
    bool is_asked = false;
    for (size_t i = 0; i < ndfc_count(unreads); i++)
        is_asked |= question_is_for_bot(run, ndfc_at(unreads, i));
    char *text = ndfc_format("%s\n%s", extra, is_asked ? chat_phrase(run->chat, "addressed") : "");
    char *notes = template_as_notes(run->chat, text);
    free(text);
    return notes;
}

/* The part of the question that later turns do not see. */
static char *write_extra(const question *question)
{
    ndfc_buffer extra = {0};
    ndfc_buffer_join(&extra, "\n", question->recalled ? question->recalled : "");
    ndfc_buffer_join(&extra, "\n", question->notes);
    return ndfc_buffer_finish(&extra);
}

/* The notes are marked last of all, so that those which plugins have added are marked too. */
static void take_prompt(run *run, const seam *seam)
{
    question *question = run->question;
    ndfc_value *values = ndfc_copy(ndfc_get(seam->params, FIELD_VALUES));
    question->notes = finish_notes(run, ndfc_get_text(values, "extra"));
    free(question->resume_text);
    question->resume_text = template_as_notes(run->chat, ndfc_get_text(values, "resume"));
    recalled_take(run, seam);
    ndfc_set_take(values, "extra", ndfc_text_take(write_extra(question)));
    ndfc_set_take(values, "resume", ndfc_text(question->resume_text));
    question->text = template_render(seam, values);
    ndfc_free(values);
}

static ndfc_value *propose_payload(run *run)
{
    return NDFC_MAP(
        {FIELD_UNREAD_MSGS, ndfc_share(run->subject.unreads)},
        {FIELD_FORMATTED_TEXT, ndfc_text(run->question->text)},
        {FIELD_NATIVE_MULTIMODAL, ndfc_bool(run->chat->config->chatter.native_multimodal)},
        {FIELD_SKIP, ndfc_bool(false)});
}

/* The latest images that fit, each with the number of its placeholder. */
static ndfc_value *choose_images(const run *run)
{
    ndfc_value *all = ndfc_list();
    for (size_t i = 0; i < ndfc_count(run->subject.unreads); i++) {
        const ndfc_value *message = ndfc_at(run->subject.unreads, i);
        for (size_t j = 0; j < contents_count(message, FIELD_IMAGES); j++) {
            int64_t ref = image_ref(contents_at(message, FIELD_IMAGES, j));
            ndfc_push_take(all, NDFC_MAP({FIELD_REF, ndfc_int(ref)},
                                         {"number", ndfc_int((int64_t)ndfc_count(all) + 1)}));
        }
    }
    ndfc_value *latest = last_items(all, run->chat->config->context.max_images);
    ndfc_free(all);
    return latest;
}

static void take_payload(run *run, const seam *seam)
{
    question *question = run->question;
    ndfc_buffer text = {0};
    if (ndfc_get_bool(seam->params, FIELD_SKIP)) {
        char *extra = write_extra(question);
        ndfc_buffer_join(&text, "\n\n", extra);
        ndfc_buffer_join(&text, "\n\n", question->resume_text);
        free(extra);
    } else {
        ndfc_buffer_add_text(&text, ndfc_get_text(seam->params, FIELD_FORMATTED_TEXT));
        if (ndfc_get_bool(seam->params, FIELD_NATIVE_MULTIMODAL) && question->image_count)
            question->images = choose_images(run);
    }
    ndfc_assign(&question->text, text.size ? text.data : in_place_of_nothing);
    free(text.data);
}

const step question_steps[] = {
    {"say why it was woken", is_woken, .event = EVENT_BUILD_RESUME_PROMPT, propose_resume,
     write_resume, .resume = take_resume},
    {"collect reminders", .event = EVENT_BUILD_NEGATIVE_EXTRA, propose_reminders, add_reminder,
     .resume = take_reminders},
    {"fill in the template", .event = EVENT_ON_PROMPT_BUILD, propose_prompt, .resume = take_prompt},
    {"put it in the request", .event = EVENT_INJECT_UNREAD_PAYLOAD, propose_payload,
     .resume = take_payload},
    {0},
};

static void clear_pieces(question *question)
{
    ndfc_replace_take(&question->lines, NULL);
    ndfc_replace_take(&question->reminders, NULL);
    ndfc_assign(&question->mutations, NULL);
    ndfc_assign(&question->resume_text, NULL);
}

void question_install(run *run)
{
    question *question = run->question;
    context *context = &run->conversation->context;
    char *extra = write_extra(question);
    char *lasting = template_without(question->text, extra);
    question->passage = context->end;
    context_add_take(context, PASSAGE_USER,
                     NDFC_MAP({"role", ndfc_text("user")},
                              {"content", ndfc_text(*lasting ? lasting : in_place_of_nothing)}));
    shown_note(run, &context->passages[context->count - 1]);
    free(lasting);
    free(extra);
    clear_pieces(question);
}

void question_clear(question *question)
{
    clear_pieces(question);
    packed_clear(question, question_fields);
}
