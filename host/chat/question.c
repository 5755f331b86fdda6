/* The user prompt. Its notes (the clock, moods, reminders) and its images are for this turn alone:
 * later turns see it without them. */
#include <stdlib.h>

#include "chat/lines.h"
#include "chat/steps.h"

static const double unread_share = 0.4;

static bool is_woken(const turn *turn)
{
    return turn_has_cause(turn, "timer") || turn_has_cause(turn, "resume");
}

static ndfc_value *propose_resume(turn *turn)
{
    const char *source = turn->errand ? ndfc_get_text(turn->errand, "source") : "timer";
    return NDFC_MAP({"source", ndfc_text(source)},
                    {"text", ndfc_text(ndfc_get_text(turn->errand, "text"))},
                    {"prompt", ndfc_text("")});
}

static void write_resume(turn *turn, seam *seam)
{
    const char *phrase = chat_phrase(turn->chat, turn->errand ? "resume" : "resume_timer");
    seam_fill_take(seam, "prompt", ndfc_text_take(ndfc_render(phrase, seam->params)));
}

static void take_resume(turn *turn, const seam *seam)
{
    turn->resume_text = ndfc_text_trim(ndfc_get_text(seam->params, "prompt"));
}

static ndfc_value *propose_reminders(turn *turn)
{
    (void)turn;
    return NDFC_MAP({"fragments", ndfc_list()});
}

static void add_reminder(turn *turn, seam *seam)
{
    if (!turn->chat->config->chatter.reinforce_negative_behaviors)
        return;
    ndfc_value *fragments = ndfc_copy(ndfc_get(seam->params, "fragments"));
    ndfc_push_take(fragments, ndfc_text(chat_phrase(turn->chat, "negative")));
    ndfc_set_take(seam->params, "fragments", fragments);
}

static void take_reminders(turn *turn, const seam *seam)
{
    turn->fragments = ndfc_share(ndfc_get(seam->params, "fragments"));
}

static char *tell_time(const turn *turn)
{
    char *day = line_time("weekday_%u", turn->began_ms);
    ndfc_value *values = NDFC_MAP({"time", ndfc_text_take(line_time("%F %H:%M", turn->began_ms))},
                                  {"weekday", ndfc_text(chat_phrase(turn->chat, day))});
    char *clock = ndfc_render(chat_phrase(turn->chat, "clock"), values);
    ndfc_free(values);
    free(day);
    return clock;
}

static ndfc_value *write_notes(const turn *turn)
{
    char *clock = tell_time(turn);
    char *reminders = ndfc_text_join(turn->fragments, "\n");
    ndfc_buffer notes = {0};
    ndfc_buffer_join(&notes, "\n", clock);
    ndfc_buffer_join(&notes, "\n", turn->mutations ? turn->mutations : "");
    ndfc_buffer_join(&notes, "\n", reminders);
    free(reminders);
    free(clock);
    return ndfc_text_take(ndfc_buffer_finish(&notes));
}

static ndfc_value *propose_prompt(turn *turn)
{
    ndfc_value *lines = context_fit_texts(turn->lines, turn->chat->config, unread_share);
    ndfc_value *values =
        NDFC_MAP({"history", ndfc_text(turn->history_text)},
                 {"unreads", ndfc_text_take(ndfc_text_join(lines, "\n"))},
                 {"resume", ndfc_text(turn->resume_text)}, {"extra", write_notes(turn)});
    ndfc_free(lines);
    return prompt_params_take(turn, "user", values);
}

static void take_prompt(turn *turn, const seam *seam)
{
    turn->prompt = prompt_render(seam);
    turn->notes = prompt_tidy(ndfc_get_text(ndfc_get(seam->params, "values"), "extra"));
}

static ndfc_value *propose_payload(turn *turn)
{
    return NDFC_MAP({"unread_msgs", ndfc_share(turn->unreads)},
                    {"formatted_text", ndfc_text(turn->prompt)},
                    {"native_multimodal", ndfc_bool(turn->chat->config->chatter.native_multimodal)},
                    {"skip", ndfc_bool(false)});
}

/* The latest that fit, each with the number of its placeholder. */
static ndfc_value *choose_images(const turn *turn)
{
    ndfc_value *all = ndfc_list();
    for (size_t i = 0; i < ndfc_count(turn->unreads); i++) {
        const ndfc_value *images = ndfc_get(ndfc_at(turn->unreads, i), "images");
        for (size_t j = 0; j < ndfc_count(images); j++)
            ndfc_push_take(all, NDFC_MAP({"ref", ndfc_int(ndfc_get_int(ndfc_at(images, j), "ref"))},
                                         {"number", ndfc_int((int64_t)ndfc_count(all) + 1)}));
    }
    ndfc_value *latest = lines_latest(all, turn->chat->config->context.max_images);
    ndfc_free(all);
    return latest;
}

static void take_payload(turn *turn, const seam *seam)
{
    ndfc_buffer prompt = {0};
    if (ndfc_get_bool(seam->params, "skip")) {
        ndfc_buffer_join(&prompt, "\n\n", turn->resume_text ? turn->resume_text : "");
        ndfc_buffer_join(&prompt, "\n\n", turn->notes);
    } else {
        ndfc_buffer_add_text(&prompt, ndfc_get_text(seam->params, "formatted_text"));
        if (ndfc_get_bool(seam->params, "native_multimodal") && turn->image_count)
            turn->images = choose_images(turn);
    }
    ndfc_assign(&turn->prompt, prompt.size ? prompt.data : "…"); /* some refuse an empty one */
    free(prompt.data);
    turn->lasting = prompt_without(turn->prompt, turn->notes);
    if (!*turn->lasting)
        ndfc_assign(&turn->lasting, "…");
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
