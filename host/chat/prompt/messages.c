#include "chat/prompt/messages.h"

#include <math.h>
#include <stdlib.h>

#include <ndfc/json.h>

#include "chat/inbox/images.h"
#include "chat/prompt/briefing.h"
#include "chat/prompt/lines.h"
#include "chat/prompt/question.h"
#include "chat/prompt/recalled.h"
#include "chat/prompt/summary_use.h"
#include "chat/prompt/template.h"
#include "chat/prompt/window.h"

/* The share of the bounds that is left for the context. */
static double room_of(run *run)
{
    const config *config = run->chat->config;
    const brief *brief = briefing_brief(run);
    size_t bytes = ndfc_size(brief->system) + ndfc_size(brief->tools);
    double room =
        1 - window_share_of(brief->tokens, bytes, config) - summary_share(run->conversation);
    double recalled = window_share_of(run->conversation->session.recalled_tokens, 0, config);
    return room - fmin(recalled, fmax(room, 0) / 2);
}

/* It trims in large steps, so that the start of the prompt seldom changes. */
bool prompt_trim(run *run, context *context)
{
    const config *config = run->chat->config;
    double room = room_of(run);
    return window_share(context, config) > room && window_trim(context, config, room / 2);
}

void prompt_fit(run *run)
{
    context *context = &run->conversation->context;
    int64_t first = context->first;
    if (prompt_trim(run, context)) {
        trace_note(&run->trace, "The context was full, so its oldest part was left out.");
        summary_note_trim(run, first);
    }
    recalled_keep_room(run);
    summary_prepare(run, room_of(run));
}

bool prompt_shorten(run *run)
{
    const config *config = run->chat->config;
    context *context = &run->conversation->context;
    int64_t first = context->first;
    if (window_trim(context, config, window_share(context, config) / 2)) {
        summary_note_trim(run, first);
        return true;
    }
    if (recalled_drop(run))
        return true;
    if (!run->briefing->history_text)
        return summary_drop(run);
    char *shorter = template_without(run->question->text, run->briefing->history_text);
    free(run->question->text);
    run->question->text = shorter;
    ndfc_assign(&run->briefing->history_text, NULL);
    return true;
}

static ndfc_value *question_content(const run *run)
{
    const question *question = run->question;
    ndfc_value *parts = NDFC_LIST(model_text_part(question->text));
    for (size_t i = 0; i < ndfc_count(question->images); i++) {
        const ndfc_value *image = ndfc_at(question->images, i);
        int64_t number = ndfc_get_int(image, "number");
        ndfc_value *part = images_part(run->chat, image_ref(image));
        if (!part)
            continue;
        /* An image whose place differs from its placeholder's number gets a label. */
        if (number != (int64_t)ndfc_count(parts)) {
            char *label = line_placeholder(run->chat, number);
            ndfc_push_take(parts, model_text_part(label));
            free(label);
        }
        ndfc_push_take(parts, part);
    }
    if (ndfc_count(parts) == 1)
        ndfc_replace_take(&parts, ndfc_text(question->text));
    return parts;
}

ndfc_value *prompt_messages(run *run)
{
    const context *context = &run->conversation->context;
    const brief *brief = briefing_brief(run);
    ndfc_value *messages = ndfc_list();
    if (brief->system)
        ndfc_push(messages, brief->system);
    for (size_t i = 0; i < context->count; i++) {
        if (context->passages[i].number == run->question->passage)
            ndfc_push_take(messages, NDFC_MAP({"role", ndfc_text("user")},
                                              {"content", question_content(run)}));
        else
            ndfc_push(messages, context->passages[i].json);
    }
    ndfc_replace_take(&messages, summary_put_into(messages, run->briefing->summary));
    return messages;
}

static ndfc_value *parsed(const ndfc_value *message)
{
    return ndfc_size(message) ? ndfc_json(ndfc_as_text(message)) : ndfc_share(message);
}

ndfc_value *prompt_payloads(run *run)
{
    ndfc_value *messages = prompt_messages(run);
    ndfc_value *payloads = ndfc_transform(messages, parsed);
    ndfc_free(messages);
    return payloads;
}

ndfc_value *prompt_tools(run *run)
{
    const ndfc_value *tools = briefing_brief(run)->tools;
    return tools ? parsed(tools) : ndfc_list();
}

/* Thousands of turns may wait for the model, so the trace shares the request's copy of the text. */
static ndfc_value *question_text(const question *question, const ndfc_value *messages)
{
    const ndfc_value *last = ndfc_last(messages);
    bool is_same = question->text && ndfc_size(ndfc_get(last, "content")) &&
                   ndfc_is(last, "content", question->text);
    return is_same ? ndfc_share(ndfc_get(last, "content")) : ndfc_text(question->text);
}

ndfc_value *prompt_places(const run *run, const ndfc_value *messages)
{
    const conversation *conversation = run->conversation;
    const question *question = run->question;
    ndfc_value *places = NDFC_MAP({"brief", ndfc_int(conversation->session.brief)},
                                  {"head", ndfc_int(conversation->context.head)},
                                  {"first", ndfc_int(conversation->context.first)},
                                  {"end", ndfc_int(conversation->context.end)},
                                  {"question", ndfc_int(question->passage)},
                                  {"text", question_text(question, messages)},
                                  {"images", ndfc_int((int64_t)ndfc_count(question->images))});
    if (conversation->session.withheld) {
        ndfc_set(places, "withheld", conversation->session.withheld);
        ndfc_set_take(places, "stand_in", ndfc_text(chat_phrase(run->chat, "withheld")));
    }
    return places;
}
