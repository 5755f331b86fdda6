/* All that the model writes for the chat leaves through here, be it plain or inside send_text.
 * Plugins and the context get what is left, so the model never reads its own slips again. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "chat/conversation/people.h"
#include "chat/prompt/line_parts.h"
#include "chat/turn/phases.h"
#include "speech/speech.h"

static const char send_text[] = "send_text";
static const char content[] = "content";

static ndfc_value *sending(const char *text)
{
    return NDFC_MAP({FIELD_NAME, ndfc_text(send_text)},
                    {FIELD_ARGS, NDFC_MAP({content, ndfc_text(text)})});
}

static char *name_of(const void *conversation, int64_t number)
{
    char *id = people_id_of(conversation, number);
    char *name = id ? people_name_of(conversation, id) : NULL;
    if (!name)
        return id;
    free(id);
    return name;
}

static char *heads_read(const run *run)
{
    const context *context = &run->conversation->context;
    ndfc_buffer heads = {0};
    for (size_t i = 0; i < context->count; i++) {
        if (context->passages[i].role != PASSAGE_USER)
            continue;
        ndfc_value *message = ndfc_json(ndfc_as_text(context->passages[i].json));
        line_add_heads(&heads, ndfc_get_text(message, content));
        ndfc_free(message);
    }
    return ndfc_buffer_finish(&heads);
}

/* The marker by itself is how some models say that they have nothing to say. */
static speech read_speech(run *run, const char *written, bool is_cut, const speech_setting *setting)
{
    char *heads = setting->name_of && strchr(written, '@') ? heads_read(run) : NULL;
    speech_setting with_heads = *setting;
    with_heads.heads = heads;
    speech speech = speech_read(written, is_cut, &with_heads);
    free(heads);
    if (speech.changes) {
        char *changes = ndfc_text_join(speech.changes, "; ");
        trace_note(&run->trace, "The model's text was changed: %s.", changes);
        free(changes);
    }
    if (speech.has_marker && !*speech.text)
        ndfc_assign(&speech.text, setting->marker);
    return speech;
}

/* A built-in action that is written inside send_text takes its place. */
static ndfc_value *with_speech_alone(run *run, const ndfc_value *given,
                                     const speech_setting *setting)
{
    ndfc_value *call = ndfc_copy(given);
    for (int depth = 0; depth < 2 && ndfc_is(call, FIELD_NAME, send_text); depth++) {
        const ndfc_value *written = ndfc_get(tool_call_args(call), content);
        if (!ndfc_size(written))
            break;
        speech speech = read_speech(run, ndfc_as_text(written), false, setting);
        const ndfc_value *inner = ndfc_at(speech.calls, 0);
        bool gives_way = !depth && schema_is_action(tool_call_name(inner));
        if (gives_way) {
            ndfc_set_all(call, inner);
        } else if (speech.changes) {
            ndfc_value *args = ndfc_copy(tool_call_args(call));
            ndfc_set_take(args, content, ndfc_text(speech.text));
            ndfc_set_take(call, FIELD_ARGS, args);
        }
        speech_clear(&speech);
        if (!gives_way)
            break;
    }
    return call;
}

static const char *why_empty(const model_answer *answer)
{
    if (answer->cut == MODEL_CUT_FILTER)
        return "the provider's content filter cut the model's answer off";
    if (answer->cut == MODEL_CUT_LENGTH)
        return "the model ran out of tokens before it ended a sentence (raise max_tokens)";
    return *answer->text || answer->written ? "nothing in the model's answer was speech"
                                            : "the model's answer was empty";
}

static char *list_notes(const run *run)
{
    static const char *const phrases[] = {"conduct", "speak",        "speak_by_tool",
                                          "opening", "resume_timer", "withheld"};
    ndfc_buffer notes = {0};
    ndfc_buffer_add_text(&notes, run->question->notes ? run->question->notes : "");
    const char *recalled = run->question->recalled;
    if (recalled) /* Only its heading is a note. */
        ndfc_buffer_printf(&notes, "\n%.*s", (int)strcspn(recalled, "\n"), recalled);
    for (size_t i = 0; i < NDFC_COUNT(phrases); i++)
        ndfc_buffer_join(&notes, "\n", chat_phrase(run->chat, phrases[i]));
    return ndfc_buffer_finish(&notes);
}

void exit_take_answer(run *run, const model_answer *answer)
{
    const config *config = run->chat->config;
    const brief *brief = briefing_brief(run);
    generation *generation = &run->turn->generation;
    char *notes = list_notes(run);
    speech_setting setting = {
        .name = run_persona(run)->name,
        .you = chat_phrase(run->chat, "you"),
        .marker = chat_phrase(run->chat, "suspend"),
        .question = run->question->text,
        .notes = notes,
        .recalled = run->question->recalled,
        .note_mark = chat_phrase(run->chat, "note_mark"),
        .people = run->subject.unreads,
        .name_of = people_have_labels(run->conversation) ? name_of : NULL,
        .names = run->conversation,
        .tools = brief->registry,
        .declarations = ndfc_as_text(brief->tools),
        .max_repeats = config->reply.max_repeats,
        .max_chars = config->reply.max_chars,
    };
    if (answer->written)
        trace_note(&run->trace,
                   "The model's text was changed: reasoning or a template's token was taken out.");
    bool is_filtered = answer->cut == MODEL_CUT_FILTER;
    speech speech = read_speech(run, is_filtered ? "" : answer->text,
                                answer->cut == MODEL_CUT_LENGTH, &setting);
    const ndfc_value *calls =
        ndfc_count(answer->calls) && !is_filtered ? answer->calls : speech.calls;
    generation->text = ndfc_strdup(speech.text);
    generation->why_empty = why_empty(answer);
    generation->calls = ndfc_list();
    for (size_t i = 0; i < ndfc_count(calls); i++)
        ndfc_push_take(generation->calls, with_speech_alone(run, ndfc_at(calls, i), &setting));
    speech_clear(&speech);
    free(notes);
}

static bool only_pause(const ndfc_value *calls)
{
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const char *name = tool_call_name(ndfc_at(calls, i));
        if (!schema_is_action(name) || strcmp(name, send_text) == 0)
            return false;
    }
    return ndfc_count(calls) > 0;
}

/* This applies only to private chats. In a group, text beside a pause is just as often the model's
 * reason for keeping quiet. */
ndfc_value *exit_calls_with_text(run *run, const ndfc_value *calls)
{
    generation *generation = &run->turn->generation;
    if (run->conversation->type != CHAT_TYPE_PRIVATE || !ndfc_count(run->subject.unreads) ||
        !run->chat->config->reply.send_plain_text || review_has_spoken(run->review) ||
        !only_pause(calls) || !*generation->text ||
        strcmp(generation->text, chat_phrase(run->chat, "suspend")) == 0)
        return ndfc_share(calls);
    trace_note(&run->trace, "The model wrote its answer beside %s, so that text is the reply.",
               tool_call_name(ndfc_at(calls, 0)));
    ndfc_value *all = NDFC_LIST(sending(generation->text));
    for (size_t i = 0; i < ndfc_count(calls); i++)
        ndfc_push(all, ndfc_at(calls, i));
    ndfc_assign(&generation->text, "");
    return all;
}
