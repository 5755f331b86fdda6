#include "chat/prompt/shown.h"

#include <stdlib.h>

#include <ndfc/json.h>

#include "chat/prompt/briefing.h"
#include "chat/prompt/line_parts.h"
#include "chat/prompt/messages.h"
#include "chat/prompt/question.h"

enum {
    REPLIES_AMONG = 100, /* the first skipped messages, where the last turn's replies stand */
};

void shown_note(const run *run, passage *question)
{
    const briefing *briefing = run->briefing;
    int64_t unread = run->subject.first_seq ? run->subject.first_seq : run->trace.horizon + 1;
    bool starts_with_history =
        briefing->history_seq && (briefing->skips_history || briefing->history_seq < unread);
    question->first_seq = starts_with_history ? briefing->history_seq : unread;
    question->gap_seq = briefing->skips_history ? run->conversation->session.shown_seq : 0;
}

/* A question from store version 1 has noted nothing, but its lines have ids. */
static int64_t first_seq_by_id(const conversation *conversation, const passage *question)
{
    ndfc_value *message = ndfc_json(ndfc_as_text(question->json));
    int64_t seq = 0;
    for (const char *text = ndfc_get_text(message, "content"); *text && !seq;) {
        char *line = line_next(&text);
        char *id = line_id(line);
        message_row row = {0};
        if (id)
            row = store_message(conversation->chat->store, conversation->id, id);
        seq = row.seq;
        message_row_clear(&row);
        free(id);
        free(line);
    }
    ndfc_free(message);
    return seq;
}

static void add_range(ndfc_value *ranges, int64_t first, int64_t last)
{
    if (first <= last)
        ndfc_push_take(ranges, NDFC_LIST(ndfc_int(first), ndfc_int(last)));
}

/* The model has written its own replies, so it holds them even where all around them is skipped. */
static void add_replies(ndfc_value *ranges, const conversation *conversation, const passage *next)
{
    message_rows rows = store_own_among(conversation->chat->store, conversation->id, next->gap_seq,
                                        next->first_seq - 1, REPLIES_AMONG);
    for (size_t i = 0; i < rows.count; i++)
        if (!message_is_scripted(rows.items[i].message))
            add_range(ranges, rows.items[i].seq, rows.items[i].seq);
    message_rows_clear(&rows);
}

static ndfc_value *ranges_of(const conversation *conversation, const context *context)
{
    ndfc_value *ranges = ndfc_list();
    int64_t first = 0;
    for (size_t i = 0; i < context->count; i++) {
        const passage *each = &context->passages[i];
        if (each->role != PASSAGE_USER)
            continue;
        if (!first) {
            first = each->first_seq ? each->first_seq : first_seq_by_id(conversation, each);
        } else if (each->gap_seq && each->first_seq > each->gap_seq) {
            add_range(ranges, first, each->gap_seq);
            add_replies(ranges, conversation, each);
            first = each->first_seq;
        }
    }
    if (first)
        add_range(ranges, first, INT64_MAX);
    return ranges;
}

/* The context is trimmed only after the question is added, so this tries both on a copy. Otherwise
 * a message that is about to be trimmed would be missing from both the search and the context. */
static ndfc_value *ranges_with_question(run *turn)
{
    const context *now = &turn->conversation->context;
    context next = context_copy(turn->briefing->opens_session ? &(context){0} : now);
    char *lines = ndfc_text_join(turn->question->lines, "\n");
    const char *history = turn->briefing->history_text;
    context_add_take(&next, PASSAGE_USER,
                     NDFC_MAP({"role", ndfc_text("user")},
                              {"content", ndfc_textf("%s%s", history ? history : "", lines)}));
    shown_note(turn, &next.passages[next.count - 1]);
    prompt_trim(turn, &next);
    ndfc_value *ranges = ranges_of(turn->conversation, &next);
    context_unload(&next);
    free(lines);
    return ranges;
}

ndfc_value *shown_ranges(conversation *conversation)
{
    run *turn = conversation->runs[LANE_TURN];
    context *context = &conversation->context;
    if (!context->loaded && !context_load(context, conversation->chat->store, conversation->id))
        conversation->session.brief = 0; /* The next turn must still find that it has no context. */
    if (turn && turn->subject.unreads && !turn->question->passage)
        return ranges_with_question(turn);
    return ranges_of(conversation, context);
}
